// The shared kernel still makes two shared loads per multiply-add.
// Here a thread keeps 8 x 8 cells of c in registers, so 16 loaded
// values feed 64 multiply-adds. The next slices are on their way from
// memory while the present ones are used.
//
//               b: 8 values
//             +-------------+
//   a: 8      |  8 x 8 sums |   in one thread's registers
//   values    +-------------+
#include <cuda_pipeline.h>

#include "kernels/kernel.cuh"
#include "kernels/matmul/matmul.h"

constexpr int SIDE = 128, THREADS = 256, EACH = 8, ACROSS = 16;
constexpr int SLICE = 64 / sizeof(real), PACKS = EACH / PACK;

// a is stored turned, so that both are read in packs. Its rows are
// padded against bank conflicts while it is being turned.
struct alignas(16) Slices {
  real a[SLICE][SIDE + PACK], b[SLICE][SIDE];
};

static __device__ void fetch(real *to, const real *matrix, int x,
                             int y, int w, int h) {
  if (x < w && y < h)
    __pipeline_memcpy_async(to, matrix + at(x, y, w), sizeof(real));
  else
    *to = 0;
}

static __device__ void fetch_slices(Slices &to, const real *a,
                                    const real *b, int w, int h,
                                    int n, int first) {
#pragma unroll
  for (int turn = 0; turn < SLICE * SIDE / THREADS; turn++) {
    unsigned i = turn * THREADS + threadIdx.x;
    fetch(&to.a[i % SLICE][i / SLICE], a, first + i % SLICE,
          blockIdx.y * SIDE + i / SLICE, n, h);
    fetch(&to.b[i / SIDE][i % SIDE], b, blockIdx.x * SIDE + i % SIDE,
          first + i / SIDE, w, n);
  }
  __pipeline_commit();
}

// A thread's packs lie far apart, so a warp's loads are contiguous.
static __device__ int place(int thread, int i) {
  return (i / PACK * ACROSS + thread) * PACK + i % PACK;
}

__global__ void __launch_bounds__(THREADS)
    matmul_tuned(real *c, const real *a, const real *b, int w, int h,
                 int n) {
  __shared__ Slices slices[2];
  int tx = threadIdx.x % ACROSS, ty = threadIdx.x / ACROSS;
  real sums[EACH][EACH] = {};
  fetch_slices(slices[0], a, b, w, h, n, 0);
  for (int first = 0, now = 0; first < n; first += SLICE, now ^= 1) {
    __pipeline_wait_prior(0);
    __syncthreads(); // These have arrived, and the others are spent.
    if (first + SLICE < n)
      fetch_slices(slices[now ^ 1], a, b, w, h, n, first + SLICE);
#pragma unroll
    for (int k = 0; k < SLICE; k++) {
      Pack as[PACKS], bs[PACKS];
#pragma unroll
      for (int p = 0; p < PACKS; p++) {
        as[p] = (const Pack &)slices[now].a[k][place(ty, p * PACK)];
        bs[p] = (const Pack &)slices[now].b[k][place(tx, p * PACK)];
      }
#pragma unroll
      for (int i = 0; i < EACH * EACH; i++) {
        int y = i / EACH, x = i % EACH;
        sums[y][x] = fma(as[y / PACK].at[y % PACK],
                         bs[x / PACK].at[x % PACK], sums[y][x]);
      }
    }
  }
#pragma unroll
  for (int i = 0; i < EACH * EACH; i++) {
    int x = blockIdx.x * SIDE + place(tx, i % EACH);
    int y = blockIdx.y * SIDE + place(ty, i / EACH);
    if (x < w && y < h) c[at(x, y, w)] = sums[i / EACH][i % EACH];
  }
}

static Plan plan(const Launch *job) {
  return plan_tiles(FUNCTION(matmul_tuned), job->size, {THREADS, 1},
                    {SIDE, SIDE});
}

static void launch(const Launch *job) {
  matmul_tuned<<<to_dim3(plan(job).grid), THREADS, 0, job->stream>>>(
      MATMUL_ARGUMENTS(job));
}
EXPORT_PLANNED_KERNEL(plan, launch);
