// The weights do not depend on r, so a block works them out once.
#include "kernels/kernel.cuh"
#include "kernels/pulse/pulse.h"

constexpr int BATCH = 256;

__global__ void pulse_shared(real *p, Pulse pulse) {
  __shared__ real weights[BATCH];
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  int thread = threadIdx.y * blockDim.x + threadIdx.x;

  Polar cell = polar(pulse, x, y);
  real sum = 0;
  for (int first = 0; first < pulse.terms; first += BATCH) {
    int count = min(BATCH, pulse.terms - first);
    for (int i = thread; i < count; i += blockDim.x * blockDim.y)
      weights[i] = weight(pulse, first + i);
    __syncthreads(); // All weights are written before any is read.
    for (int i = 0; i < count; i++) {
      real bessel = bessel_j2(omega(pulse, first + i) * cell.r);
      sum = fma(weights[i], bessel, sum);
    }
    __syncthreads(); // All are read before the next batch comes.
  }
  if (x < pulse.w && y < pulse.h)
    p[at(x, y, pulse.w)] = cell.cos_2_theta * sum;
}

static void launch(const Launch *job) {
  dim3 block = to_dim3(job->block);
  dim3 grid = blocks_to_cover(job->size, block);
  pulse_shared<<<grid, block, 0, job->stream>>>((real *)job->out[0],
                                                pulse_for(job));
}
EXPORT_KERNEL(pulse_shared, launch, no_shared_memory);
