// One block per cell, and one thread for each of 64 times. The Bessel
// functions do not depend on time, so the block shares them. All 64
// fields are kept, and the one that was asked for is also shown.
#include "kernels/kernel.cuh"
#include "kernels/pulse/pulse.h"

__global__ void pulse_timeline(real *all, real *shown, Pulse pulse,
                               Times times) {
  __shared__ real terms[TIMES];
  int t = threadIdx.x;
  Polar cell = polar(pulse, blockIdx.x, blockIdx.y);
  real time = (real)((double)(times.first + t) * times.dt), sum = 0;
  for (int first = 0; first < pulse.terms; first += TIMES) {
    terms[t] = amplitude(pulse, first + t) *
               bessel_j2(omega(pulse, first + t) * cell.r);
    __syncthreads(); // All terms are written before any is read.
    for (int i = 0; i < min_int(TIMES, pulse.terms - first); i++)
      sum = fma(terms[i], cos(omega(pulse, first + i) * time), sum);
    __syncthreads(); // All are read before the next batch comes.
  }
  size_t i = at(blockIdx.x, blockIdx.y, pulse.w);
  all[i * TIMES + t] = cell.cos_2_theta * sum;
  if (t == times.shown) shown[i] = cell.cos_2_theta * sum;
}

static void launch(const Launch *job) {
  pulse_timeline<<<to_dim3(job->size), TIMES, 0, job->stream>>>(
      (real *)job->scratch, (real *)job->out[0], pulse_for_times(job),
      times_for(job));
}

static Plan plan(const Launch *job) {
  Plan result = plan_tiles(FUNCTION(pulse_timeline), job->size,
                           {TIMES, 1}, {1, 1});
  result.steps_per_pass = result.least_steps = TIMES;
  result.scratch_bytes = sizeof(real[TIMES]) * extent_area(job->size);
  return result;
}
EXPORT_PLANNED_KERNEL(plan, launch);
