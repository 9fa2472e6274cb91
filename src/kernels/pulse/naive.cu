// One thread per cell, and each works out the whole sum by itself.
#include "kernels/kernel.cuh"
#include "kernels/pulse/pulse.h"

__global__ void pulse_naive(real *p, Pulse pulse) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= pulse.w || y >= pulse.h) return;

  Polar cell = polar(pulse, x, y);
  real sum = 0;
  for (int i = 0; i < pulse.terms; i++) {
    real bessel = bessel_j2(omega(pulse, i) * cell.r);
    sum = fma(weight(pulse, i), bessel, sum);
  }
  p[at(x, y, pulse.w)] = cell.cos_2_theta * sum;
}

static void launch(const Launch *job) {
  dim3 block = to_dim3(job->block);
  dim3 grid = blocks_to_cover(job->size, block);
  pulse_naive<<<grid, block, 0, job->stream>>>((real *)job->out[0],
                                               pulse_for(job));
}
EXPORT_KERNEL(pulse_naive, launch, no_shared_memory);
