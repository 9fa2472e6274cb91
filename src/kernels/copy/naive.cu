// Neighbouring threads copy neighbouring cells of a row, so a warp's
// 32 loads merge into a few whole sectors: they are coalesced.
#include "kernels/kernel.cuh"

__global__ void copy_naive(real *b, const real *a, int w, int h) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= w || y >= h) return;
  b[at(x, y, w)] = a[at(x, y, w)];
}

static void launch(const Launch *job) {
  dim3 block = to_dim3(job->block);
  dim3 grid = blocks_to_cover(job->size, block);
  copy_naive<<<grid, block, 0, job->stream>>>(MATRIX_ARGUMENTS(job));
}
EXPORT_KERNEL(copy_naive, launch, no_shared_memory);
