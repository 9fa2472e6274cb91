// A grid-stride loop: the grid is sized for the card, not for the
// data, and each thread takes every stride-th element. Neighbouring
// threads still read neighbouring elements.
#include "kernels/kernel.cuh"
#include "kernels/saxpy/saxpy.h"

__global__ void saxpy_strided(real *z, real a, const real *x,
                              const real *y, int n, bool square) {
  int stride = gridDim.x * blockDim.x;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n;
       i += stride)
    z[i] = square ? x[i] * x[i] : fma(a, x[i], y[i]);
}

static Plan plan(const Launch *job) {
  Plan result = plan_tiles(FUNCTION(saxpy_strided), job->size,
                           job->block, job->block);
  result.grid.width =
      min_int(result.grid.width, 32 * job->device->processors);
  return result;
}

static void launch(const Launch *job) {
  dim3 block = to_dim3(job->block), grid = to_dim3(plan(job).grid);
  saxpy_strided<<<grid, block, 0, job->stream>>>(
      SAXPY_ARGUMENTS(job));
}
EXPORT_PLANNED_KERNEL(plan, launch);
