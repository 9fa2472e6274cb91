// What every kernel file starts from: `real`, indexing, and the way
// to export itself to the C side.
#pragma once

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

// The build defines KERNEL_SYMBOL and KERNEL_NAME from the file name.
#define EXPORT_PLANNED_KERNEL(plan, run)                             \
  extern "C" const Kernel KERNEL_SYMBOL = {KERNEL_NAME, plan, run}

// For a kernel with one thread per cell, in blocks the user chooses.
#define EXPORT_KERNEL(function, run, shared_bytes_for)               \
  static Plan plan(const Launch *job) {                              \
    Plan result = plan_tiles(FUNCTION(function), job->size,          \
                             job->block, job->block);                \
    result.shared_bytes = shared_bytes_for(to_dim3(job->block));     \
    return result;                                                   \
  }                                                                  \
  EXPORT_PLANNED_KERNEL(plan, run)
