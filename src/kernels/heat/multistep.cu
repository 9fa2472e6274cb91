// A tile stays in shared memory for several steps, so the field
// crosses global memory that many times less often.
#include "kernels/engine/tile.cuh"
#include "kernels/heat/heat.h"

__global__ void heat_multistep(real *next, const real *u,
                               const real *k, int w, int h,
                               int steps) {
  __shared__ real tiles[2][CELLS];
  __shared__ real ks[CELLS];
  FOR_EACH_CELL(i, 0) {
    size_t from = at(reflect(x_of(i), w), reflect(y_of(i), h), w);
    tiles[0][i] = u[from];
    ks[i] = k[from];
  }
  for (int step = 1; step <= steps; step++) {
    __syncthreads(); // The step before is whole before it is read.
    const real *now = tiles[(step - 1) % 2];
    FOR_EACH_CELL(i, step)
      tiles[step % 2][i] = diffuse(now[i], around(now, i), ks[i]);
  }
  __syncthreads(); // Threads store cells that others computed.
  FOR_EACH_CELL(i, STEPS)
    if (is_own(i, w, h))
      next[at(x_of(i), y_of(i), w)] = tiles[steps % 2][i];
}

static void launch(const Launch *job) {
  dim3 block = to_dim3(job->block), grid = tiles_to_cover(job->size);
  heat_multistep<<<grid, block, 0, job->stream>>>(
      STENCIL_ARGUMENTS(job), job->steps);
}
EXPORT_MULTISTEP_KERNEL(heat_multistep, launch);
