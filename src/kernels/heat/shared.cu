// Each block first copies its cells and a halo to shared memory.
#include "kernels/heat/heat.h"
#include "kernels/kernel.cuh"

__global__ void heat_shared(real *next, const real *u, const real *k,
                            int w, int h) {
  extern __shared__ real tile[];
  int tx = threadIdx.x, x = blockIdx.x * blockDim.x + tx;
  int ty = threadIdx.y, y = blockIdx.y * blockDim.y + ty;
  int row = blockDim.x + 2, t = (ty + 1) * row + tx + 1;
  int mx = mirror(x, w), my = mirror(y, h);

  real own_k = k[at(mx, my, w)];
  tile[t] = u[at(mx, my, w)];
  if (tx == 0) tile[t - 1] = u[at(mirror(x - 1, w), my, w)];
  if (ty == 0) tile[t - row] = u[at(mx, mirror(y - 1, h), w)];
  if (tx == blockDim.x - 1)
    tile[t + 1] = u[at(mirror(x + 1, w), my, w)];
  if (ty == blockDim.y - 1)
    tile[t + row] = u[at(mx, mirror(y + 1, h), w)];
  __syncthreads(); // Below, each thread reads what others loaded.

  if (x >= w || y >= h) return; // Only now: all must reach a barrier.
  real around =
      (tile[t - 1] + tile[t - row]) + (tile[t + 1] + tile[t + row]);
  next[at(x, y, w)] = diffuse(tile[t], around, own_k);
}

static void launch(const Launch *job) {
  dim3 block = to_dim3(job->block);
  dim3 grid = blocks_to_cover(job->size, block);
  heat_shared<<<grid, block, tile_bytes(block), job->stream>>>(
      STENCIL_ARGUMENTS(job));
}
EXPORT_KERNEL(heat_shared, launch, tile_bytes);
