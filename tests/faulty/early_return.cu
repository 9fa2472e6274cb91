// A copy whose threads beyond the field leave before the barrier.
#include "kernels/kernel.cuh"

__global__ void early_return(real *b, const real *a, int w, int h) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= w || y >= h) return;
  __syncthreads();
  b[at(x, y, w)] = a[at(x, y, w)];
}

static void launch(const Launch *job) {
  dim3 block = to_dim3(job->block), grid = blocks_to_cover(job->size, block);
  early_return<<<grid, block, 0, job->stream>>>(MATRIX_ARGUMENTS(job));
}
EXPORT_KERNEL(early_return, launch, no_shared_memory);
