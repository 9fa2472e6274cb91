// The padded kernel waits for each load before it asks for the next.
// Here a thread asks for all its cells first, so enough bytes are in
// flight to keep memory busy. Blocks go down a's columns, so that the
// writes of neighbouring blocks lie side by side.
//
//   a: | 0 | 3 |        b: | 0 | 1 | 2 |
//      | 1 | 4 |   ->      | 3 | 4 | 5 |
//      | 2 | 5 |
#include "kernels/kernel.cuh"

constexpr int SIDE = 64, ROWS = 8, EACH = SIDE / ROWS;

__global__ void __launch_bounds__(SIDE *ROWS)
    transpose_tuned(real *b, const real *a, int w, int h) {
  __shared__ real tile[SIDE][SIDE + 1];
  int i = threadIdx.x, j = threadIdx.y;
  int left = blockIdx.y * SIDE, top = blockIdx.x * SIDE;
  real own[EACH];
#pragma unroll
  for (int n = 0; n < EACH; n++)
    own[n] = cell(a, left + i, top + j + n * ROWS, w, h);
#pragma unroll
  for (int n = 0; n < EACH; n++)
    tile[j + n * ROWS][i] = own[n];
  __syncthreads(); // Below, each thread reads what others loaded.
#pragma unroll
  for (int n = 0; n < EACH; n++)
    if (top + i < h && left + j + n * ROWS < w)
      b[at(top + i, left + j + n * ROWS, h)] = tile[i][j + n * ROWS];
}

static Plan plan(const Launch *job) {
  return plan_turned(plan_tiles(FUNCTION(transpose_tuned), job->size,
                                {SIDE, ROWS}, {SIDE, SIDE}),
                     job);
}

static void launch(const Launch *job) {
  transpose_tuned<<<to_dim3(plan(job).grid), dim3(SIDE, ROWS), 0,
                    job->stream>>>(MATRIX_ARGUMENTS(job));
}
EXPORT_PLANNED_KERNEL(plan, launch);
