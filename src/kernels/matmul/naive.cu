// One thread per cell of c walks a row of a and a column of b. Each
// multiply-add waits for two loads.
#include "kernels/kernel.cuh"
#include "kernels/matmul/matmul.h"

__global__ void matmul_naive(real *c, const real *a, const real *b,
                             int w, int h, int n) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= w || y >= h) return;

  real sum = 0;
  for (int k = 0; k < n; k++)
    sum = fma(a[at(k, y, n)], b[at(x, k, w)], sum);
  c[at(x, y, w)] = sum;
}

static void launch(const Launch *job) {
  dim3 block = to_dim3(job->block);
  dim3 grid = blocks_to_cover(job->size, block);
  matmul_naive<<<grid, block, 0, job->stream>>>(
      MATMUL_ARGUMENTS(job));
}
EXPORT_KERNEL(matmul_naive, launch, no_shared_memory);
