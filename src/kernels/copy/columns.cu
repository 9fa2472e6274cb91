// The same copy with x and y swapped. Neighbouring threads now go
// down a column, a whole row apart in memory, and each lane's load
// fetches a 32-byte sector of its own.
#include "kernels/kernel.cuh"

__global__ void copy_columns(real *b, const real *a, int w, int h) {
  int y = blockIdx.x * blockDim.x + threadIdx.x;
  int x = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= w || y >= h) return;
  b[at(x, y, w)] = a[at(x, y, w)];
}

static void launch(const Launch *job) {
  dim3 block = to_dim3(job->block);
  dim3 grid = blocks_to_cover(extent_turned(job->size), block);
  copy_columns<<<grid, block, 0, job->stream>>>(
      MATRIX_ARGUMENTS(job));
}

static Plan plan(const Launch *job) {
  return plan_turned(plan_cells(FUNCTION(copy_columns), job), job);
}
EXPORT_PLANNED_KERNEL(plan, launch);
