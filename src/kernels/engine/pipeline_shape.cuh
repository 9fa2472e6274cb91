// The dimensions of the pipeline in pipeline.cuh, and how a field is cut into its tiles.
#pragma once

#include "kernels/kernel.cuh"

struct PipelineArguments {
  real *next, *next_before;
  const real *field, *before, *coefficient;
  Extent size;
  int rows, steps;
};

// FIELDS is 2 for a scheme that also needs the step before.
template <int WARP_COUNT, int FIELDS> struct PipelineShape {
  static constexpr int WARPS = WARP_COUNT, THREADS = WARPS * WARP_LANES;
  static constexpr int STEPS =
      4 / FIELDS; // Per warp. Even, so a tick's parity is known at compile time.
  // Per lane: three 16-byte words, an odd count, so that lanes meet no bank conflicts.
  static constexpr int CELLS = 48 / sizeof(real);
  static constexpr int DEPTH = STEPS * WARPS; // Steps per pass, and the width of the halo.
  static constexpr int WIDTH = CELLS * WARP_LANES, VALID = WIDTH - 2 * DEPTH;
  static constexpr int LAG = 2 * DEPTH + WARPS; // Ticks before the first row comes out.
  static constexpr int AHEAD = 4;               // Rows on their way from memory.

  static constexpr int FIELD_ROWS = AHEAD + 1;
  static constexpr int COEFFICIENT_ROWS = (WARPS - 1) * (STEPS + 1) + AHEAD + 1;
  static constexpr size_t SHARED_BYTES =
      sizeof(real) * WIDTH * (COEFFICIENT_ROWS + FIELDS * (FIELD_ROWS + 2 * WARPS));

  struct alignas(16) Cells {
    real at[CELLS];
  };
};

template <class Rule> using Deep = PipelineShape<8, Rule::FIELDS>;
template <class Rule> using Shallow = PipelineShape<4, Rule::FIELDS>; // Within the 64 KiB of a T4.

template <class Shape> bool fits(const DeviceFacts *device) {
  return Shape::SHARED_BYTES <= device->max_shared_per_block;
}

// One block runs on a multiprocessor at a time. Tall tiles waste least on filling the pipeline, but
// there must be enough of them to go round, in waves that are nearly full.
template <class Shape> Plan plan_strips(Function function, const Launch *job) {
  constexpr int MOST_WAVES = 8;
  int strips = ceil_div(job->size.width, Shape::VALID), processors = job->device->processors;
  int best_rows = job->size.height;
  int64_t best_ticks = INT64_MAX;
  for (int waves = 1; waves <= MOST_WAVES; waves++) {
    int rows = ceil_div(job->size.height, max_int(1, waves * processors / strips));
    int blocks = strips * ceil_div(job->size.height, rows);
    int64_t ticks = (int64_t)ceil_div(blocks, processors) * (rows + Shape::LAG);
    if (ticks >= best_ticks) continue;
    best_ticks = ticks;
    best_rows = rows;
  }
  Plan plan = plan_tiles(function, job->size, {Shape::THREADS, 1}, {Shape::VALID, best_rows});
  plan.shared_bytes = Shape::SHARED_BYTES;
  plan.overlap = (double)extent_area(plan.grid) * Shape::WIDTH * (best_rows + Shape::LAG) /
                 (double)extent_area(job->size);
  plan.steps_per_pass = plan.least_steps = Shape::DEPTH;
  return plan;
}
