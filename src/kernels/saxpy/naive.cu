// One thread per element. The host allocates x, y and z on the card,
// copies x and y in, launches this, and copies z out.
#include "kernels/kernel.cuh"
#include "kernels/saxpy/saxpy.h"

__global__ void saxpy_naive(real *z, real a, const real *x,
                            const real *y, int n, bool square) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return; // The last block hangs over the end.
  z[i] = square ? x[i] * x[i] : fma(a, x[i], y[i]);
}

static void launch(const Launch *job) {
  dim3 block = to_dim3(job->block);
  dim3 grid = blocks_to_cover(job->size, block);
  saxpy_naive<<<grid, block, 0, job->stream>>>(SAXPY_ARGUMENTS(job));
}
EXPORT_KERNEL(saxpy_naive, launch, no_shared_memory);
