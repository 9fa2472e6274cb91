// A warp reads along a row of a, and so writes down a column of b:
// 32 lanes, 32 sectors, and an eighth of each one used.
#include "kernels/kernel.cuh"

__global__ void transpose_naive(real *b, const real *a, int w,
                                int h) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= w || y >= h) return;
  b[at(y, x, h)] = a[at(x, y, w)];
}

static void launch(const Launch *job) {
  dim3 block = to_dim3(job->block);
  dim3 grid = blocks_to_cover(job->size, block);
  transpose_naive<<<grid, block, 0, job->stream>>>(
      MATRIX_ARGUMENTS(job));
}
EXPORT_KERNEL(transpose_naive, launch, no_shared_memory);
