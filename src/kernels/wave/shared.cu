// Each block first copies its cells and a halo to shared memory.
#include "kernels/kernel.cuh"
#include "kernels/wave/wave.h"

__global__ void wave_shared(real *next, const real *p,
                            const real *before, const real *c2, int w,
                            int h) {
  extern __shared__ real tile[];
  int tx = threadIdx.x, x = blockIdx.x * blockDim.x + tx;
  int ty = threadIdx.y, y = blockIdx.y * blockDim.y + ty;
  int row = blockDim.x + 2, t = (ty + 1) * row + tx + 1;

  real own_before = cell(before, x, y, w, h); // 0 outside the field.
  real own_c2 = cell(c2, x, y, w, h);
  tile[t] = cell(p, x, y, w, h);
  if (tx == 0) tile[t - 1] = cell(p, x - 1, y, w, h);
  if (ty == 0) tile[t - row] = cell(p, x, y - 1, w, h);
  if (tx == blockDim.x - 1) tile[t + 1] = cell(p, x + 1, y, w, h);
  if (ty == blockDim.y - 1) tile[t + row] = cell(p, x, y + 1, w, h);
  __syncthreads(); // Below, each thread reads what others loaded.

  if (x >= w || y >= h) return; // Only now: all must reach a barrier.
  real around =
      (tile[t - 1] + tile[t - row]) + (tile[t + 1] + tile[t + row]);
  next[at(x, y, w)] = ripple(tile[t], own_before, around, own_c2);
}

static void launch(const Launch *job) {
  dim3 block = to_dim3(job->block);
  dim3 grid = blocks_to_cover(job->size, block);
  wave_shared<<<grid, block, tile_bytes(block), job->stream>>>(
      WAVE_ARGUMENTS(job));
}
EXPORT_KERNEL(wave_shared, launch, tile_bytes);
