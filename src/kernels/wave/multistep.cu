// A tile stays in shared memory for several steps. Each step writes
// over the one before last, which only the cell itself still needs.
#include "kernels/engine/tile.cuh"
#include "kernels/wave/wave.h"

__global__ void wave_multistep(real *next, const real *p,
                               const real *before, const real *c2,
                               int w, int h, real *next_before,
                               int steps) {
  __shared__ real tiles[2][CELLS];
  __shared__ real c2s[CELLS]; // 0 outside, which keeps p at 0 there.
  FOR_EACH_CELL(i, 0) {
    tiles[0][i] = cell(p, x_of(i), y_of(i), w, h);
    tiles[1][i] = cell(before, x_of(i), y_of(i), w, h);
    c2s[i] = cell(c2, x_of(i), y_of(i), w, h);
  }
  for (int step = 1; step <= steps; step++) {
    __syncthreads(); // The step before is whole before it is read.
    real *now = tiles[(step - 1) % 2], *other = tiles[step % 2];
    FOR_EACH_CELL(i, step)
      other[i] = ripple(now[i], other[i], around(now, i), c2s[i]);
  }
  __syncthreads(); // Threads store cells that others computed.
  FOR_EACH_CELL(i, STEPS) {
    if (!is_own(i, w, h)) continue;
    next[at(x_of(i), y_of(i), w)] = tiles[steps % 2][i];
    next_before[at(x_of(i), y_of(i), w)] = tiles[1 - steps % 2][i];
  }
}

static void launch(const Launch *job) {
  dim3 block = to_dim3(job->block), grid = tiles_to_cover(job->size);
  wave_multistep<<<grid, block, 0, job->stream>>>(
      WAVE_ARGUMENTS(job), (real *)job->out[2], job->steps);
}
EXPORT_MULTISTEP_KERNEL(wave_multistep, launch);
