// One thread per cell. It writes to a second buffer, because other
// threads still need this cell's old value.
#include "kernels/jacobi/jacobi.h"
#include "kernels/kernel.cuh"

__global__ void jacobi_naive(real *next, const real *u, const real *b,
                             int w, int h) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= w || y >= h) return; // The last blocks hang over the edge.

  size_t i = at(x, y, w);
  real west = x > 0 ? u[i - 1] : 0; // Zero outside the field.
  real east = x < w - 1 ? u[i + 1] : 0;
  real north = y > 0 ? u[i - w] : 0;
  real south = y < h - 1 ? u[i + w] : 0;
  next[i] = relax((west + north) + (east + south), b[i]);
}

static void launch(const Launch *job) {
  dim3 block = to_dim3(job->block);
  dim3 grid = blocks_to_cover(job->size, block);
  jacobi_naive<<<grid, block, 0, job->stream>>>(
      STENCIL_ARGUMENTS(job));
}
EXPORT_KERNEL(jacobi_naive, launch, no_shared_memory);
