// One thread per cell. After the step the host turns the buffers
// round: next becomes p, and p becomes before.
#include "kernels/kernel.cuh"
#include "kernels/wave/wave.h"

__global__ void wave_naive(real *next, const real *p,
                           const real *before, const real *c2, int w,
                           int h) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= w || y >= h) return; // The last blocks hang over the edge.

  size_t i = at(x, y, w);
  real west = x > 0 ? p[i - 1] : 0; // Zero outside the field.
  real east = x < w - 1 ? p[i + 1] : 0;
  real north = y > 0 ? p[i - w] : 0;
  real south = y < h - 1 ? p[i + w] : 0;
  real around = (west + north) + (east + south);
  next[i] = ripple(p[i], before[i], around, c2[i]);
}

static void launch(const Launch *job) {
  dim3 block = to_dim3(job->block);
  dim3 grid = blocks_to_cover(job->size, block);
  wave_naive<<<grid, block, 0, job->stream>>>(WAVE_ARGUMENTS(job));
}
EXPORT_KERNEL(wave_naive, launch, no_shared_memory);
