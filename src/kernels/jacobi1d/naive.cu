// One thread per unknown. It writes to a second buffer, because its
// neighbours still need its old value, and nothing says whether they
// run before or after it.
#include "kernels/jacobi1d/jacobi1d.h"
#include "kernels/kernel.cuh"

__global__ void jacobi1d_naive(real *next, const real *u,
                               const real *b, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return; // The last block hangs over the end.
  real left = i > 0 ? u[i - 1] : 0;
  real right = i < n - 1 ? u[i + 1] : 0;
  next[i] = relax(left, right, b[i]);
}

static void launch(const Launch *job) {
  dim3 block = to_dim3(job->block);
  dim3 grid = blocks_to_cover(job->size, block);
  jacobi1d_naive<<<grid, block, 0, job->stream>>>(
      LINE_ARGUMENTS(job));
}
EXPORT_KERNEL(jacobi1d_naive, launch, no_shared_memory);
