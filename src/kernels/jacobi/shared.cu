// Each block first copies its cells and a halo to shared memory.
#include "kernels/jacobi/jacobi.h"
#include "kernels/kernel.cuh"

__global__ void jacobi_shared(real *next, const real *u,
                              const real *b, int w, int h) {
  extern __shared__ real tile[];
  int tx = threadIdx.x, x = blockIdx.x * blockDim.x + tx;
  int ty = threadIdx.y, y = blockIdx.y * blockDim.y + ty;
  int row = blockDim.x + 2, t = (ty + 1) * row + tx + 1;

  real own_b = cell(b, x, y, w, h); // cell() is 0 outside the field.
  tile[t] = cell(u, x, y, w, h);
  if (tx == 0) tile[t - 1] = cell(u, x - 1, y, w, h);
  if (ty == 0) tile[t - row] = cell(u, x, y - 1, w, h);
  if (tx == blockDim.x - 1) tile[t + 1] = cell(u, x + 1, y, w, h);
  if (ty == blockDim.y - 1) tile[t + row] = cell(u, x, y + 1, w, h);
  __syncthreads(); // Below, each thread reads what others loaded.

  if (x >= w || y >= h) return; // Only now: all must reach a barrier.
  real around =
      (tile[t - 1] + tile[t - row]) + (tile[t + 1] + tile[t + row]);
  next[at(x, y, w)] = relax(around, own_b);
}

static void launch(const Launch *job) {
  dim3 block = to_dim3(job->block);
  dim3 grid = blocks_to_cover(job->size, block);
  jacobi_shared<<<grid, block, tile_bytes(block), job->stream>>>(
      STENCIL_ARGUMENTS(job));
}
EXPORT_KERNEL(jacobi_shared, launch, tile_bytes);
