// A tile stays in shared memory for several sweeps, so the field
// crosses global memory that many times less often.
#include "kernels/engine/tile.cuh"
#include "kernels/jacobi/jacobi.h"

__global__ void jacobi_multistep(real *next, const real *u,
                                 const real *b, int w, int h,
                                 int steps) {
  __shared__ real tiles[2][CELLS];
  __shared__ real bs[CELLS];
  FOR_EACH_CELL(i, 0) {
    tiles[0][i] = cell(u, x_of(i), y_of(i), w, h);
    bs[i] = cell(b, x_of(i), y_of(i), w, h);
  }
  for (int step = 1; step <= steps; step++) {
    __syncthreads(); // The sweep before is whole before it is read.
    const real *now = tiles[(step - 1) % 2];
    FOR_EACH_CELL(i, step) {
      real value = relax(around(now, i), bs[i]);
      tiles[step % 2][i] = in_field(i, w, h) ? value : 0;
    }
  }
  __syncthreads(); // Threads store cells that others computed.
  FOR_EACH_CELL(i, STEPS)
    if (is_own(i, w, h))
      next[at(x_of(i), y_of(i), w)] = tiles[steps % 2][i];
}

static void launch(const Launch *job) {
  dim3 block = to_dim3(job->block), grid = tiles_to_cover(job->size);
  jacobi_multistep<<<grid, block, 0, job->stream>>>(
      STENCIL_ARGUMENTS(job), job->steps);
}
EXPORT_MULTISTEP_KERNEL(jacobi_multistep, launch);
