// What every kernel file starts from: `real`, indexing, and the way
// to export itself to the C side.
#pragma once

#include <time.h>

#include "device/kernel.h"
#include "device/real.h"

// Row-major, and in 64 bits because a field may pass 2^31 cells.
static inline __device__ size_t at(int x, int y, int width) {
  return (size_t)y * width + x;
}

static inline dim3 to_dim3(Extent extent) {
  return dim3(extent.width, extent.height);
}

// Rounded up, so the last blocks may hang over the edge.
static inline dim3 blocks_to_cover(Extent size, dim3 block) {
  return dim3(ceil_div(size.width, (int)block.x),
              ceil_div(size.height, (int)block.y));
}

// The next field, the present one, its coefficients, width, height.
#define STENCIL_ARGUMENTS(job)                                       \
  (real *)(job)->out[0], (const real *)(job)->in[0],                 \
      (const real *)(job)->in[1], (job)->size.width,                 \
      (job)->size.height

// The result, the matrix that it is made from, that one's width and
// its height.
#define MATRIX_ARGUMENTS(job)                                        \
  (real *)(job)->out[0], (const real *)(job)->in[1],                 \
      (job)->size.width, (job)->size.height

// The most that one instruction can load or store.
constexpr int PACK = 16 / sizeof(real);
struct alignas(16) Pack {
  real at[PACK];
};

static inline double host_clock() {
  timespec now = {};
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static inline size_t no_shared_memory(dim3) {
  return 0;
}

// A block's cells with a one-cell halo all round.
static inline size_t tile_bytes(dim3 block) {
  return sizeof(real) * (block.x + 2) * (block.y + 2);
}

struct Function {
  const void *address;
  const char *name;
};
#define FUNCTION(...)                                                \
  Function {                                                         \
    (const void *)(__VA_ARGS__), #__VA_ARGS__                        \
  }

static inline Plan plan_tiles(Function function, Extent size,
                              Extent block, Extent tile) {
  dim3 grid = blocks_to_cover(size, to_dim3(tile));
  Plan plan = {};
  plan.function = function.address;
  plan.function_name = function.name;
  plan.block = block;
  plan.tile = tile;
  plan.grid = {(int)grid.x, (int)grid.y};
  plan.steps_per_pass = plan.least_steps = 1;
  return plan;
}

// One thread per cell, in the blocks that the user chose.
static inline Plan plan_cells(Function function, const Launch *job) {
  Plan plan = plan_tiles(function, job->size, job->block, job->block);
  plan.thread_per_cell = true;
  return plan;
}

// The same blocks, with their x running down the field.
static inline Plan plan_turned(Plan plan, const Launch *job) {
  dim3 grid =
      blocks_to_cover(extent_turned(job->size), to_dim3(plan.tile));
  plan.grid = {(int)grid.x, (int)grid.y};
  plan.tile = extent_turned(plan.tile);
  plan.turned = true;
  return plan;
}

// The build defines KERNEL_SYMBOL and KERNEL_NAME from the file name.
#define EXPORT_PLANNED_KERNEL(plan, run)                             \
  extern "C" const Kernel KERNEL_SYMBOL = {KERNEL_NAME, plan, run}

// For a kernel whose blocks, of any shape, each cover a square tile.
#define EXPORT_TILED_KERNEL(function, run, side)                     \
  static Plan plan(const Launch *job) {                              \
    return plan_tiles(FUNCTION(function), job->size, job->block,     \
                      {side, side});                                 \
  }                                                                  \
  EXPORT_PLANNED_KERNEL(plan, run)

// For a kernel with one thread per cell.
#define EXPORT_KERNEL(function, run, shared_bytes_for)               \
  static Plan plan(const Launch *job) {                              \
    Plan result = plan_cells(FUNCTION(function), job);               \
    result.shared_bytes = shared_bytes_for(to_dim3(job->block));     \
    return result;                                                   \
  }                                                                  \
  EXPORT_PLANNED_KERNEL(plan, run)
