// The padded kernel waits for each load before it asks for the next.
// Here a thread asks for all its cells first, so enough bytes are in
// flight to keep memory busy. Blocks go down a's columns, so that the
// writes of neighbouring blocks lie side by side.
//
//   a: | 0 | 3 |        b: | 0 | 1 | 2 |
//      | 1 | 4 |   ->      | 3 | 4 | 5 |
//      | 2 | 5 |
//
// If b's rows do not start at a sector, two blocks would each write
// part of one, which costs a sixth of the speed. Then a block
// loads a few more rows, and starts each of its writes at a sector.
#include "kernels/kernel.cuh"

constexpr int SIDE = 64, ROWS = 8, SECTOR = 8;

// A thread moves N neighbouring cells in one access.
template <int N> struct alignas(N * sizeof(real)) Run { real at[N]; };

// The tile keeps even and odd cells apart, or banks would conflict.
template <int N> __device__ int place(int cell) {
  return cell / N + cell % N * (SIDE / N);
}

template <int SKEW, int N>
__device__ void move_tile(real *b, const real *a, int w, int h) {
  constexpr int APART = ROWS * N, EACH = (SIDE + SKEW) / APART;
  __shared__ real tile[SIDE + SKEW][SIDE + 1];
  int i = threadIdx.x * N % SIDE;
  int j = threadIdx.y * N + threadIdx.x * N / SIDE;
  int left = blockIdx.y * SIDE, top = blockIdx.x * SIDE - SKEW;
  // Beyond an edge it loads the nearest cell, which is never stored.
  const char *column = (const char *)&a[min(left + i, w - N)];
  unsigned pitch = w * sizeof(real);
  Run<N> loaded[EACH];
#pragma unroll
  for (int n = 0; n < EACH; n++) {
    unsigned y = min(max(top + j + n * APART, 0), h - 1);
    loaded[n] = *(const Run<N> *)(column + (size_t)y * pitch);
  }
#pragma unroll
  for (int n = 0; n < EACH; n++)
    for (int k = 0; k < N; k++)
      tile[place<N>(j + n * APART)][place<N>(i + k)] =
          loaded[n].at[k];
  __syncthreads(); // Below, each thread reads what others loaded.
#pragma unroll
  for (int n = 0; n < SIDE / APART; n++) {
    int x = j + n * APART, y = i + SKEW;
    if (SKEW) y -= (unsigned)(left + x) * h % SECTOR;
    Run<N> run;
    for (int k = 0; k < N; k++)
      run.at[k] = tile[place<N>(y + k)][place<N>(x)];
    if (top + y >= 0 && top + y < h && left + x < w)
      *(Run<N> *)&b[at(top + y, left + x, h)] = run;
  }
}

#define TRANSPOSE(name, SKEW, N)                                     \
  __global__ void __launch_bounds__(SIDE *ROWS)                      \
      name(real *b, const real *a, int w, int h) {                   \
    move_tile<SKEW, N>(b, a, w, h);                                  \
  }

TRANSPOSE(transpose_tuned, 0, 8 / sizeof(real))
TRANSPOSE(transpose_odd, 0, 1)
TRANSPOSE(transpose_skewed, SECTOR, 1)

static bool is_skewed(const Launch *job) {
  return job->size.height % SECTOR != 0;
}

static Plan plan(const Launch *job) {
  Function function = FUNCTION(transpose_tuned);
  if (job->size.width % 2) function = FUNCTION(transpose_odd);
  if (is_skewed(job)) function = FUNCTION(transpose_skewed);
  Plan plan = plan_transposed(
      plan_tiles(function, job->size, {SIDE, ROWS}, {SIDE, SIDE}),
      job);
  if (is_skewed(job))
    plan.grid.width = ceil_div(job->size.height + SECTOR - 1, SIDE);
  return plan;
}

static void launch(const Launch *job) {
  Plan chosen = plan(job);
  auto kernel =
      (void (*)(real *, const real *, int, int))chosen.function;
  kernel<<<to_dim3(chosen.grid), dim3(SIDE, ROWS), 0, job->stream>>>(
      MATRIX_ARGUMENTS(job));
}
EXPORT_KERNEL(plan, launch);
