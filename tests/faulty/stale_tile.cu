// A copy whose blocks, after the first, read a tile that they have not written.
#include "kernels/kernel.cuh"

__global__ void stale_tile(real *b, const real *a, int w, int h) {
  __shared__ real tile[32];
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  int t = threadIdx.y * blockDim.x + threadIdx.x;
  if (blockIdx.x == 0) tile[t] = cell(a, x, y, w, h);
  if (x < w && y < h) b[at(x, y, w)] = tile[t];
}

static void launch(const Launch *job) {
  dim3 block = to_dim3(job->block), grid = blocks_to_cover(job->size, block);
  stale_tile<<<grid, block, 0, job->stream>>>(MATRIX_ARGUMENTS(job));
}
EXPORT_KERNEL(stale_tile, launch, no_shared_memory);
