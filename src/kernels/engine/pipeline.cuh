// Temporal blocking for five-point stencils: many steps for one trip through memory.
//
// A block owns a strip of columns and streams down it, one row per tick. Its warps form a pipeline
// in time, an idea from FastStencil (SC 2026): each warp spans the strip's width, advances the row
// by STEPS time levels in registers, and hands it to the next warp through shared memory.
//
//             |<- halo ->|<------ valid ------>|<- halo ->|
//   row y     . . . . . . . . . . . . . . . . . . . . . . .   step 0, arriving from memory
//   row y-4     . . . . . . . . . . . . . . . . . . . . .     step 4, leaving warp 0
//   row y-9       . . . . . . . . . . . . . . . . . . .       step 8, leaving warp 1
//   row y-39             . . . . . . . . . . . .              step 32, leaving for memory
//
// Each step spoils one more cell at every border of the block's tile, so tiles overlap by as many
// cells as a pass has steps. Spoilt cells, including those made of uninitialised shared memory
// while the pipeline fills, are computed like any other and never stored.
//
// A Rule gives the EDGE, the number of FIELDS that its state has, and `update(Stencil)`.
#pragma once

#include <cuda_pipeline.h>

#include "kernels/engine/pipeline_shape.cuh"

enum class Edge { mirror, zero };

struct Stencil {
  real centre, around, coefficient;
  real before; // The centre one step earlier, if there are two FIELDS.
  real inside; // 1 in the field's columns and 0 beyond them.
};

// The cell that stands for index `i` of a side of `n` cells, or -1 where the value is zero.
template <Edge EDGE> __device__ int source_index(int i, int n) {
  if ((unsigned)i < (unsigned)n) return i;
  if (EDGE == Edge::zero) return -1;
  // A halo can be wider than a small field, so the mirror repeats.
  int period = 2 * (n - 1), folded = abs(i) % period;
  return folded < n ? folded : period - folded;
}

// One thread's part in copying rows of a field to shared memory. Cells are copied one by one, so a
// row needs no alignment and the edges need no special kernel.
template <class Shape, Edge EDGE> class RowLoader {
  static constexpr int COPIES = (Shape::WIDTH + Shape::THREADS - 1) / Shape::THREADS;
  const real *column[COPIES]; // Null outside a zero edge.
  int first;

public:
  __device__ RowLoader(const real *field, int left, int width, int thread) : first(thread) {
#pragma unroll
    for (int c = 0; c < COPIES; c++) {
      int x = source_index<EDGE>(left + first + c * Shape::THREADS, width);
      column[c] = EDGE == Edge::zero && x < 0 ? nullptr : field + x;
    }
  }

  __device__ void start(real *row, int y, Extent size) const {
    int source_y = source_index<EDGE>(y, size.height);
#pragma unroll
    for (int c = 0; c < COPIES; c++) {
      int x = first + c * Shape::THREADS;
      if ((c + 1) * Shape::THREADS > Shape::WIDTH && x >= Shape::WIDTH) continue;
      if (EDGE == Edge::zero && (source_y < 0 || !column[c]))
        row[x] = 0;
      else
        __pipeline_memcpy_async(row + x, column[c] + (int64_t)source_y * size.width, sizeof(real));
    }
  }
};

// What one lane remembers of its warp's time levels.
template <class Rule, class Shape> struct Levels {
  using Cells = typename Shape::Cells;
  static constexpr int STEPS = Shape::STEPS, CELLS = Shape::CELLS;

  Cells centre[STEPS] = {};
  // east + south of the row above, which is west + north of the next cell along the diagonal.
  // Keeping it saves one addition in five.
  Cells diagonal[STEPS] = {};
  Cells coefficient[STEPS] = {}; // A ring, turned by `phase`.
  Cells earlier[STEPS] = {};     // The next level's `before`.
  Cells inside;

  // Takes in row `y` and returns row y - STEPS, STEPS steps later. Only the CAREFUL form can stop
  // after `steps` steps or hold the rows beyond a zero edge at zero. `before` trails by a row,
  // on its way in and on its way out.
  template <bool CAREFUL>
  __device__ Cells advance(Cells south, Cells &before, int phase, int y, int height, int steps) {
#pragma unroll
    for (int t = 0; t < STEPS; t++) {
      const Cells now = centre[t], &factor = coefficient[(phase - t + STEPS) % STEPS];
      real east = __shfl_down_sync(~0U, now.at[0], 1);
      real west_north = __shfl_up_sync(~0U, diagonal[t].at[CELLS - 1], 1);
      bool beyond = Rule::EDGE == Edge::zero && (unsigned)(y - t - 1) >= (unsigned)height;
      Cells east_south, next;
#pragma unroll
      for (int x = 0; x < CELLS; x++) {
        east_south.at[x] = (x + 1 < CELLS ? now.at[x + 1] : east) + south.at[x];
        real around = (x > 0 ? diagonal[t].at[x - 1] : west_north) + east_south.at[x];
        next.at[x] = Rule::update({now.at[x], around, factor.at[x], before.at[x], inside.at[x]});
        if (CAREFUL && (t >= steps || beyond)) next.at[x] = now.at[x];
      }
      Cells handed_before = earlier[t];
      earlier[t] = CAREFUL && t >= steps ? before : now;
      before = handed_before;
      diagonal[t] = east_south;
      centre[t] = south;
      south = next;
    }
    return south;
  }
};

// A position that walks round a ring of rows in shared memory.
template <class Shape, int ROWS> struct RingCursor {
  int offset;

  __device__ explicit RingCursor(int row) : offset((row + ROWS) % ROWS * Shape::WIDTH) {}

  __device__ int next() {
    int current = offset;
    offset = offset == (ROWS - 1) * Shape::WIDTH ? 0 : offset + Shape::WIDTH;
    return current;
  }
};

template <class Rule, class Shape> class Strip {
  using Cells = typename Shape::Cells;
  static constexpr int WIDTH = Shape::WIDTH, STEPS = Shape::STEPS;

  const PipelineArguments &pass;
  int thread = (int)threadIdx.x, lane = thread % WARP_LANES, warp = thread / WARP_LANES;
  int left = (int)blockIdx.x * Shape::VALID - Shape::DEPTH;
  int top = (int)blockIdx.y * pass.rows, bottom = min(top + pass.rows, pass.size.height);

  // The second field's ring and rows lie this far behind the first's.
  static constexpr int SECOND = (Shape::FIELD_ROWS + 2 * Shape::WARPS) * WIDTH;
  real *coefficient_ring, *field_ring, *handed;
  RingCursor<Shape, Shape::FIELD_ROWS> field_in{0}, field_out{0};
  RingCursor<Shape, Shape::COEFFICIENT_ROWS> coefficient_in{0},
      coefficient_out{-warp * (STEPS + 1)};
  // The two loaders start half a block apart, to share out the work evenly.
  RowLoader<Shape, Rule::EDGE> field_loader{pass.field, left, pass.size.width, thread};
  RowLoader<Shape, Rule::EDGE> coefficient_loader{pass.coefficient, left, pass.size.width,
                                                  (thread + Shape::THREADS / 2) % Shape::THREADS};
  RowLoader<Shape, Rule::EDGE> before_loader{pass.before, left, pass.size.width, thread};
  Levels<Rule, Shape> levels;

  // Each warp has two rows to hand on through, and fills one while the other is read.
  __device__ real *handed_by(int from_warp, int tick) const {
    int offset = (2 * from_warp + (tick & 1)) * WIDTH;
    return handed + offset;
  }

  __device__ void prefetch(int tick) {
    int y = top - Shape::DEPTH + tick;
    real *row = field_ring + field_in.next();
    field_loader.start(row, y, pass.size);
    if (Rule::FIELDS == 2) before_loader.start(row + SECOND, y - 1, pass.size);
    coefficient_loader.start(coefficient_ring + coefficient_in.next(), y - 1, pass.size);
    __pipeline_commit();
  }

  __device__ void store(real *field, const real *row, int y) const {
    if (y < top || y >= bottom) return;
    int columns = min(Shape::VALID, pass.size.width - left - Shape::DEPTH);
    real *to = field + at(left + Shape::DEPTH, y, pass.size.width);
#pragma unroll
    for (int x = 0; x < Shape::VALID; x += Shape::THREADS)
      if (x + thread < columns) to[x + thread] = row[Shape::DEPTH + x + thread];
  }

  // STEPS ticks at a time, so that the ring of coefficients is indexed by constants.
  template <bool CAREFUL> __device__ void run_ticks(int first) {
#pragma unroll
    for (int phase = 0; phase < STEPS; phase++) {
      int tick = first + phase;
      __pipeline_wait_prior(Shape::AHEAD - 1);
      __syncthreads(); // This tick's row has arrived, and every warp has handed on the last one.
      const real *arrived = field_ring + field_out.next();
      if (warp) arrived = handed_by(warp - 1, phase + 1);
      Cells row = ((const Cells *)arrived)[lane], before = {};
      if (Rule::FIELDS == 2) before = ((const Cells *)(arrived + SECOND))[lane];
      levels.coefficient[phase] =
          ((const Cells *)(coefficient_ring + coefficient_out.next()))[lane];
      prefetch(tick + Shape::AHEAD);
      const real *finished = handed_by(Shape::WARPS - 1, phase + 1);
      store(pass.next, finished, top + tick - Shape::LAG);
      if (Rule::FIELDS == 2)
        store(pass.next_before, finished + SECOND, top + tick - Shape::LAG - 1);

      int y = top - Shape::DEPTH + tick - warp * (STEPS + 1);
      ((Cells *)handed_by(warp, phase))[lane] = levels.template advance<CAREFUL>(
          row, before, phase, y, pass.size.height, pass.steps - warp * STEPS);
      if (Rule::FIELDS == 2) ((Cells *)(handed_by(warp, phase) + SECOND))[lane] = before;
    }
  }

public:
  __device__ Strip(const PipelineArguments &arguments, real *shared)
      : pass(arguments), coefficient_ring(shared),
        field_ring(shared + Shape::COEFFICIENT_ROWS * WIDTH),
        handed(field_ring + Shape::FIELD_ROWS * WIDTH) {
#pragma unroll
    for (int x = 0; x < Shape::CELLS; x++)
      levels.inside.at[x] = (unsigned)(left + lane * Shape::CELLS + x) < (unsigned)pass.size.width;
  }

  __device__ void run() {
    for (int tick = 0; tick < Shape::AHEAD; tick++)
      prefetch(tick);
    for (int tick = 0; tick < bottom - top + Shape::LAG + Rule::FIELDS - 1; tick += STEPS) {
      int newest = top - Shape::DEPTH + tick + STEPS, oldest = top + tick - Shape::LAG;
      bool at_edge = Rule::EDGE == Edge::zero && (oldest < 0 || newest >= pass.size.height);
      if (at_edge || pass.steps < Shape::DEPTH)
        run_ticks<true>(tick);
      else
        run_ticks<false>(tick);
    }
    __pipeline_wait_prior(0);
  }
};

template <class Rule, class Shape> __device__ void run_strip(const PipelineArguments &pass) {
  extern __shared__ float4 aligned_memory[];
  Strip<Rule, Shape>(pass, (real *)aligned_memory).run();
}

// Two names, so that a profiler, and the compiler's report, can tell them apart.
template <class Rule>
__global__ void __launch_bounds__(Deep<Rule>::THREADS, 1) deep_pipeline(PipelineArguments pass) {
  run_strip<Rule, Deep<Rule>>(pass);
}

template <class Rule>
__global__ void __launch_bounds__(Shallow<Rule>::THREADS, 1)
    shallow_pipeline(PipelineArguments pass) {
  run_strip<Rule, Shallow<Rule>>(pass);
}

template <class Rule> Plan pipeline_plan(const Launch *job) {
  return fits<Deep<Rule>>(job->device)
             ? plan_strips<Deep<Rule>>(FUNCTION(deep_pipeline<Rule>), job)
             : plan_strips<Shallow<Rule>>(FUNCTION(shallow_pipeline<Rule>), job);
}

template <class Rule> void pipeline_run(const Launch *job) {
  Plan plan = pipeline_plan<Rule>(job);
  auto kernel = (void (*)(PipelineArguments))plan.function;
  kernel<<<to_dim3(plan.grid), to_dim3(plan.block), plan.shared_bytes, job->stream>>>(
      {(real *)job->out[0], (real *)job->out[2], (const real *)job->in[0], (const real *)job->in[2],
       (const real *)job->in[1], job->size, plan.tile.height, job->steps});
}
