// One thread per cell; every neighbour comes from global memory.
#include "kernels/heat/heat.h"
#include "kernels/kernel.cuh"

__global__ void heat_naive(real *next, const real *u, const real *k,
                           int w, int h) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= w || y >= h) return; // The last blocks hang over the edge.

  real west = u[at(mirror(x - 1, w), y, w)];
  real east = u[at(mirror(x + 1, w), y, w)];
  real north = u[at(x, mirror(y - 1, h), w)];
  real south = u[at(x, mirror(y + 1, h), w)];
  size_t i = at(x, y, w);
  next[i] = diffuse(u[i], (west + north) + (east + south), k[i]);
}

static void launch(const Launch *job) {
  dim3 block = to_dim3(job->block);
  dim3 grid = blocks_to_cover(job->size, block);
  heat_naive<<<grid, block, 0, job->stream>>>(STENCIL_ARGUMENTS(job));
}
EXPORT_KERNEL(heat_naive, launch, no_shared_memory);
