// The tile of the multistep kernels. Each step spoils one more ring of its cells, since their
// neighbours lie outside it, so tiles overlap and a block stores only the middle of its own.
//
//   +-----------------+
//   |  . . . . . . .  |   spoilt after STEPS steps
//   |  . +-------+ .  |
//   |  . |  own  | .  |
//   |  . +-------+ .  |
//   +-----------------+
#pragma once

#include "kernels/kernel.cuh"

// Three tiles of this size are the 48 KiB that every card grants.
constexpr int WIDTH = 64, HEIGHT = 256 / sizeof(real), CELLS = WIDTH * HEIGHT;
constexpr int STEPS = HEIGHT / 8;
constexpr int OWN_WIDTH = WIDTH - 2 * STEPS, OWN_HEIGHT = HEIGHT - 2 * STEPS;

// The block's threads share out the tile, less `rows` rows at its top and bottom.
#define FOR_EACH_CELL(i, rows)                                                                     \
  _Pragma("unroll 4") for (int(i) = (rows)*WIDTH + (int)(threadIdx.y * blockDim.x + threadIdx.x);  \
                           (i) < CELLS - (rows)*WIDTH; (i) += (int)(blockDim.x * blockDim.y))

// Where cell i of the tile lies in the field, or beyond it.
static __device__ int x_of(unsigned i) {
  return (int)(blockIdx.x * OWN_WIDTH + i % WIDTH) - STEPS;
}

static __device__ int y_of(unsigned i) {
  return (int)(blockIdx.y * OWN_HEIGHT + i / WIDTH) - STEPS;
}

static __device__ bool in_field(int i, int w, int h) {
  return (unsigned)x_of(i) < (unsigned)w && (unsigned)y_of(i) < (unsigned)h;
}

// For a cell that is STEPS rows from the tile's top and bottom.
static __device__ bool is_own(int i, int w, int h) {
  return (unsigned)i % WIDTH - STEPS < OWN_WIDTH && in_field(i, w, h);
}

// At the ends of a row this wraps round, which only spoils cells that are spoilt anyway.
static __device__ real around(const real *tile, int i) {
  return (tile[i - 1] + tile[i - WIDTH]) + (tile[i + 1] + tile[i + WIDTH]);
}

static inline dim3 tiles_to_cover(Extent size) {
  return blocks_to_cover(size, dim3(OWN_WIDTH, OWN_HEIGHT));
}

#define EXPORT_MULTISTEP_KERNEL(function, run)                                                     \
  static Plan plan(const Launch *job) {                                                            \
    Plan result = plan_tiles(FUNCTION(function), job->size, job->block, {OWN_WIDTH, OWN_HEIGHT});  \
    result.steps_per_pass = STEPS;                                                                 \
    result.overlap = (double)extent_area(result.grid) * WIDTH * (HEIGHT - STEPS - 1) /             \
                     (double)extent_area(job->size);                                               \
    return result;                                                                                 \
  }                                                                                                \
  EXPORT_PLANNED_KERNEL(plan, run)
