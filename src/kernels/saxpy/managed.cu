// The naive kernel on unified memory. Its buffers come from
//
//   cudaMallocManaged(&x, n * sizeof(real));
//
// so host and card use the same pointers, and nobody copies. The
// cost has only moved: a page crosses over when the other side first
// touches it, inside the kernel or while the host reads z.
#include "kernels/kernel.cuh"
#include "kernels/saxpy/saxpy.h"

__global__ void saxpy_managed(real *z, real a, const real *x,
                              const real *y, int n, bool square) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) z[i] = square ? x[i] * x[i] : fma(a, x[i], y[i]);
}

static void launch(const Launch *job) {
  dim3 block = to_dim3(job->block);
  dim3 grid = blocks_to_cover(job->size, block);
  saxpy_managed<<<grid, block, 0, job->stream>>>(
      SAXPY_ARGUMENTS(job));
}
EXPORT_KERNEL(saxpy_managed, launch, no_shared_memory);
