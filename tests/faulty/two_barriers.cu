// A copy whose threads beyond the field wait at a barrier of their own.
#include "kernels/kernel.cuh"

__global__ void two_barriers(real *b, const real *a, int w, int h) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= w || y >= h) {
    __syncthreads();
    return;
  }
  __syncthreads();
  b[at(x, y, w)] = a[at(x, y, w)];
}

static void launch(const Launch *job) {
  dim3 block = to_dim3(job->block), grid = blocks_to_cover(job->size, block);
  two_barriers<<<grid, block, 0, job->stream>>>(MATRIX_ARGUMENTS(job));
}
EXPORT_KERNEL(two_barriers, launch, no_shared_memory);
