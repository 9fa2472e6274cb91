// The weights are worked out once and put in constant memory, which
// is at its best when all lanes of a warp read one address, as here.
#include "kernels/kernel.cuh"
#include "kernels/pulse/pulse.h"

__constant__ real weights[MOST_CONSTANT_TERMS];

__global__ void pulse_weights(real *staged, Pulse pulse) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  staged[i] = weight(pulse, i); // A kernel cannot write constants.
}

__global__ void pulse_constant(real *p, Pulse pulse) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= pulse.w || y >= pulse.h) return;
  Polar cell = polar(pulse, x, y);
  real sum = 0;
  for (int i = 0; i < pulse.terms; i++)
    sum = fma(weights[i], bessel_j2(omega(pulse, i) * cell.r), sum);
  p[at(x, y, pulse.w)] = cell.cos_2_theta * sum;
}

static void launch(const Launch *job) {
  Pulse pulse = pulse_for(job);
  int terms = pulse.terms; // A multiple of 32.
  real *p = (real *)job->out[0], *staged = (real *)job->scratch;
  pulse_weights<<<terms / 32, 32, 0, job->stream>>>(staged, pulse);
  cudaMemcpyToSymbolAsync(weights, staged, terms * sizeof(real), 0,
                          cudaMemcpyDeviceToDevice, job->stream);
  dim3 block = to_dim3(job->block);
  dim3 grid = blocks_to_cover(job->size, block);
  pulse_constant<<<grid, block, 0, job->stream>>>(p, pulse);
}
static Plan plan(const Launch *job) {
  Plan result = plan_cells(FUNCTION(pulse_constant), job);
  result.scratch_bytes = sizeof weights;
  return result;
}
EXPORT_PLANNED_KERNEL(plan, launch);
