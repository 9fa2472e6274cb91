// The block loads a slice of a and of b once, and then each value is
// used by a whole row or column of its threads.
#include "kernels/kernel.cuh"
#include "kernels/matmul/matmul.h"

constexpr int SLICE = 32, PADDED = SLICE + 1; // No bank conflicts.

__global__ void matmul_shared(real *c, const real *a, const real *b,
                              int w, int h, int n) {
  extern __shared__ real slices[];
  int tx = threadIdx.x, x = blockIdx.x * blockDim.x + tx;
  int ty = threadIdx.y, y = blockIdx.y * blockDim.y + ty;
  real *row = &slices[at(0, ty, SLICE)];
  real *column = &slices[blockDim.y * SLICE + tx * PADDED];
  real sum = 0;
  for (int first = 0; first < n; first += SLICE) {
    for (int k = tx; k < SLICE; k += blockDim.x)
      row[k] = cell(a, first + k, y, n, h); // 0 outside the matrix.
    for (int k = ty; k < SLICE; k += blockDim.y)
      column[k] = cell(b, x, first + k, w, n);
    __syncthreads(); // The slices are whole before they are read.
    for (int k = 0; k < SLICE; k++)
      sum = fma(row[k], column[k], sum);
    __syncthreads(); // All are read before the next slices come.
  }
  if (x < w && y < h) c[at(x, y, w)] = sum;
}

static size_t slice_bytes(dim3 block) {
  return sizeof(real) * (SLICE * block.y + PADDED * block.x);
}

static void launch(const Launch *job) {
  dim3 block = to_dim3(job->block);
  dim3 grid = blocks_to_cover(job->size, block);
  matmul_shared<<<grid, block, slice_bytes(block), job->stream>>>(
      MATMUL_ARGUMENTS(job));
}
EXPORT_KERNEL(matmul_shared, launch, slice_bytes);
