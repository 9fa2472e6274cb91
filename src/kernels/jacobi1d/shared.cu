// Each block first copies its unknowns to shared memory, with one
// more at each end: the halo.
#include "kernels/jacobi1d/jacobi1d.h"
#include "kernels/kernel.cuh"

__global__ void jacobi1d_shared(real *next, const real *u,
                                const real *b, int n) {
  extern __shared__ real tile[];
  int tx = threadIdx.x, i = blockIdx.x * blockDim.x + tx, t = tx + 1;

  tile[t] = element(u, i, n); // 0 beyond the ends.
  if (tx == 0) tile[t - 1] = element(u, i - 1, n);
  if (tx == blockDim.x - 1) tile[t + 1] = element(u, i + 1, n);
  __syncthreads(); // Below, each thread reads what others loaded.

  if (i >= n) return; // Only now: all must reach a barrier.
  next[i] = relax(tile[t - 1], tile[t + 1], b[i]);
}

static size_t line_bytes(dim3 block) {
  return sizeof(real) * (block.x + 2);
}

static void launch(const Launch *job) {
  dim3 block = to_dim3(job->block);
  dim3 grid = blocks_to_cover(job->size, block);
  jacobi1d_shared<<<grid, block, line_bytes(block), job->stream>>>(
      LINE_ARGUMENTS(job));
}
EXPORT_KERNEL(jacobi1d_shared, launch, line_bytes);
