// The turn is made in shared memory, so both global accesses go along
// rows. But a column of this tile lies in one bank, which serves the
// 32 lanes that read it one at a time.
#include "kernels/kernel.cuh"

constexpr int SIDE = 32;

__global__ void transpose_shared(real *b, const real *a, int w,
                                 int h) {
  __shared__ real tile[SIDE][SIDE];
  int left = blockIdx.x * SIDE, top = blockIdx.y * SIDE;
  for (int j = threadIdx.y; j < SIDE; j += blockDim.y)
    for (int i = threadIdx.x; i < SIDE; i += blockDim.x)
      tile[j][i] = cell(a, left + i, top + j, w, h);
  __syncthreads(); // Below, each thread reads what others loaded.
  for (int j = threadIdx.y; j < SIDE; j += blockDim.y)
    for (int i = threadIdx.x; i < SIDE; i += blockDim.x)
      if (top + i < h && left + j < w)
        b[at(top + i, left + j, h)] = tile[i][j];
}

static void launch(const Launch *job) {
  dim3 grid = blocks_to_cover(job->size, dim3(SIDE, SIDE));
  transpose_shared<<<grid, to_dim3(job->block), 0, job->stream>>>(
      MATRIX_ARGUMENTS(job));
}
EXPORT_TILED_KERNEL(transpose_shared, launch, SIDE);
