// A copy through a tile that holds only 32 cells, whatever the block.
#include "kernels/kernel.cuh"

__global__ void small_tile(real *b, const real *a, int w, int h) {
  extern __shared__ real tile[];
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  int t = threadIdx.y * blockDim.x + threadIdx.x;
  tile[t] = cell(a, x, y, w, h);
  __syncthreads();
  if (x < w && y < h) b[at(x, y, w)] = tile[t];
}

static void launch(const Launch *job) {
  dim3 block = to_dim3(job->block), grid = blocks_to_cover(job->size, block);
  small_tile<<<grid, block, 32 * sizeof(real), job->stream>>>(MATRIX_ARGUMENTS(job));
}
EXPORT_KERNEL(small_tile, launch, no_shared_memory);
