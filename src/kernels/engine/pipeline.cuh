// Temporal blocking for large fields: many steps for one trip through memory.
//
// A block owns a strip of columns and streams down it. Its warps form a pipeline in time, an idea
// from FastStencil (SC 2026). At each tick every warp takes a batch of STEPS rows from shared
// memory, advances them by STEPS steps in registers, and leaves them there for the next warp.
//
//              |<- halo ->|<------ valid ------>|<- halo ->|
//   batch t+1  . . . . . . . . . . . . . . . . . . . . . . .   step 0, arriving from memory
//   batch t      . . . . . . . . . . . . . . . . . . . . .     warp 0 takes it to step 4
//   batch t-1      . . . . . . . . . . . . . . . . . . .       warp 1 takes it to step 8
//   batch t-8             . . . . . . . . . . . .              step 32, leaving for memory
//
// Each step spoils one more cell at every border of the block's tile, so tiles overlap by as many
// cells as a pass has steps. Spoilt cells are computed like any other, and never stored.
//
// A tick has one barrier and no other branch, so the compiler can spread its loads, shuffles and
// stores among the arithmetic. With only two warps to a scheduler, nothing else would hide them.
#pragma once

#include <cuda_pipeline.h>

#include "kernels/engine/stencil.cuh"

// A lane holds an odd number of 16-byte packs of each row, so that lanes meet no bank conflicts.
// AHEAD batches are on their way from memory. If UNIFORM, every cell has the same coefficient.
template <class Scheme, int PACKS, int WARP_STEPS, int BATCHES_AHEAD, bool IS_UNIFORM = false>
struct Pipeline {
  using Rule = Scheme;
  static constexpr bool UNIFORM = IS_UNIFORM;
  static constexpr int CELLS = PACKS * PACK, STEPS = WARP_STEPS, AHEAD = BATCHES_AHEAD;
  static constexpr int WARPS = 8, THREADS = WARPS * WARP_LANES;
  static constexpr int DEPTH = STEPS * WARPS; // Steps per pass, and the width of the halo.
  static constexpr int WIDTH = CELLS * WARP_LANES, VALID = WIDTH - 2 * DEPTH;

  // Where in a tick the finished batch is stored. Late, if registers are scarce, or they spill.
  static constexpr int STORE_PHASE = UNIFORM ? STEPS - 1 : 1;

  // A row rises by STEPS as a warp advances it, and its coefficients do not. So each warp needs
  // the state one batch after the warp before it, and the coefficients two.
  static constexpr int STATE_ROWS = Rule::FIELDS * STEPS, COEFFICIENT_ROWS = UNIFORM ? 0 : STEPS;
  static constexpr int STATE_SLOTS = WARPS + 1 + AHEAD, COEFFICIENT_SLOTS = 2 * WARPS - 1 + AHEAD;
  static constexpr size_t SHARED_BYTES =
      sizeof(real) * WIDTH * (STATE_SLOTS * STATE_ROWS + COEFFICIENT_SLOTS * COEFFICIENT_ROWS);
  static_assert(PACKS % 2 == 1 && DEPTH <= WARP_LANES && STATE_ROWS <= WARPS);
};

// What one lane remembers of its warp's time levels.
template <class Shape> struct Levels {
  using Rule = typename Shape::Rule;
  using Row = Cells<Shape::CELLS>;
  static constexpr int STEPS = Shape::STEPS;

  Row centre[STEPS] = {}, west_north[STEPS] = {};
  Row coefficient[STEPS] = {}; // A ring, turned by `phase`.
  Row earlier[STEPS] = {};     // The next level's `before`.
  Row inside;

  // Takes in row `y` and returns row y - STEPS, STEPS steps later. Only the CAREFUL form can stop
  // after `steps` steps or hold the rows beyond a zero edge at zero. `before` trails by a row,
  // on its way in and on its way out.
  template <bool CAREFUL>
  __device__ Row advance(Row south, Row &before, int phase, int y, int height, int steps) {
#pragma unroll
    for (int t = 0; t < STEPS; t++) {
      const Row now = centre[t];
      const Row &factor = coefficient[Shape::UNIFORM ? 0 : (phase - t + STEPS) % STEPS];
      Row next = step_row<Rule>(now, south, west_north[t], factor, before, inside);
      if (CAREFUL && (t >= steps || !has_value<Rule::EDGE>(y - t - 1, height))) next = now;
      Row handed_before = earlier[t];
      earlier[t] = CAREFUL && t >= steps ? before : now;
      before = handed_before;
      centre[t] = south;
      south = next;
    }
    return south;
  }
};

// Starts to copy a cell, or a zero, to shared memory. The library's form of this would branch.
inline __device__ void fetch_cell(real *to, const real *from, bool wanted, bool exists) {
#if __CUDA_ARCH__ >= 800
  asm volatile("{ .reg .pred wanted, zero; setp.ne.b32 wanted, %2, 0; setp.eq.b32 zero, %3, 0;"
               "  @wanted cp.async.ca.shared.global [%0], [%1], %4, zero; }"
               :
               : "r"((unsigned)__cvta_generic_to_shared(to)), "l"(from), "r"((int)wanted),
                 "r"((int)exists), "n"(sizeof(real)));
#else
  if (wanted) *to = exists ? *from : 0;
#endif
}

template <class Shape> class Strip {
  using Rule = typename Shape::Rule;
  using Row = Cells<Shape::CELLS>;
  static constexpr int WIDTH = Shape::WIDTH, STEPS = Shape::STEPS, WARPS = Shape::WARPS;
  static constexpr int STATE_ROWS = Shape::STATE_ROWS;
  static constexpr Edge EDGE = Rule::EDGE;

  const Pass &pass;
  real *shared;
  int lane = (int)threadIdx.x % WARP_LANES;
  // The shuffle tells the compiler that all lanes agree, and so never part ways. It gains 14%.
  int warp = __shfl_sync(~0U, (int)threadIdx.x / WARP_LANES, 0);
  // The last strip moves left to end with the field. Then only a row's outer 32 cells can lie
  // beyond an edge. Where it covers its neighbour, both store the same values.
  int left = min((int)blockIdx.x * Shape::VALID, pass.size.width - Shape::VALID) - Shape::DEPTH;
  int top = (int)blockIdx.y * pass.tile.height;
  int bottom = min(top + pass.tile.height, pass.size.height);
  int batches = ceil_div(bottom - top + Rule::FIELDS - 1, STEPS) + 2 * WARPS;
  Levels<Shape> levels;

  __device__ real *state_slot(int batch) const {
    unsigned slot = (unsigned)(batch + Shape::STATE_SLOTS) % Shape::STATE_SLOTS;
    unsigned offset = slot * STATE_ROWS * WIDTH;
    return shared + offset;
  }

  __device__ real *coefficient_slot(int batch) const {
    unsigned slot = (unsigned)batch % Shape::COEFFICIENT_SLOTS;
    return &shared[(Shape::STATE_SLOTS * STATE_ROWS + slot * STEPS) * WIDTH];
  }

  // Cell by cell, which costs no more here than packs would, and suits a row of any alignment.
  __device__ void fetch_row(real *to, const real *field, int y, bool wanted) const {
    constexpr int LAST = WIDTH - WARP_LANES;
    int x = left + lane, w = pass.size.width;
    const real *row = field + at(0, mirrored(y, pass.size.height), w);
    bool exists = has_value<EDGE>(y, pass.size.height);
    fetch_cell(to + lane, row + mirrored(x, w), wanted, exists && has_value<EDGE>(x, w));
#pragma unroll
    for (int i = WARP_LANES; i < LAST; i += WARP_LANES)
      fetch_cell(to + lane + i, row + x + i, wanted, exists);
    fetch_cell(to + lane + LAST, row + mirrored(x + LAST, w), wanted,
               exists && has_value<EDGE>(x + LAST, w));
  }

  // The warps share out the batch's rows: the field's, those of the step before, the coefficients'.
  __device__ void fetch(int batch) const {
    constexpr int ROWS = STATE_ROWS + Shape::COEFFICIENT_ROWS;
#pragma unroll
    for (int turn = 0; turn < ROWS; turn += WARPS) {
      int row = turn + warp, y = top - Shape::DEPTH + batch * STEPS + row % STEPS - (row >= STEPS);
      bool is_field = ROWS == STEPS || row < STEPS, is_state = Shape::UNIFORM || row < STATE_ROWS;
      const real *second = Rule::FIELDS == 2 && is_state ? pass.before : pass.coefficient;
      real *slot = is_state ? state_slot(batch) : coefficient_slot(batch);
      int offset = (is_state ? row : row % STEPS) * WIDTH;
      fetch_row(slot + offset, is_field ? pass.field : second, y, row < ROWS && batch < batches);
    }
    __pipeline_commit();
  }

  __device__ void store(int batch) const {
    constexpr int PARTS = WARPS / STATE_ROWS, STRIDE = PARTS * WARP_LANES;
    int job = WARPS - 1 - warp, row = min(job / PARTS, STATE_ROWS - 1);
    int first = job % PARTS * WARP_LANES + lane, offset = row * WIDTH + Shape::DEPTH + first;
    int y = top - 2 * Shape::DEPTH + batch * STEPS + row % STEPS - (row >= STEPS);
    bool wanted = job < PARTS * STATE_ROWS && y >= top && y < bottom;
    real *to = (row < STEPS ? pass.next : pass.next_before) +
               at(left + Shape::DEPTH + first, y, pass.size.width);
    const real *from = state_slot(batch) + offset;
#pragma unroll
    for (int x = 0; x < Shape::VALID; x += STRIDE)
      if (wanted && (x + STRIDE <= Shape::VALID || x + first < Shape::VALID)) to[x] = from[x];
  }

  template <bool CAREFUL> __device__ void advance(int tick, int batch, int y) {
    using Rows = Row[WARP_LANES];
    Rows *rows = (Rows *)state_slot(batch);
    const Rows *coefficients = (const Rows *)coefficient_slot(batch - warp);
#pragma unroll
    for (int phase = 0; phase < STEPS; phase++) {
      Row row = rows[phase][lane], before = {};
      if (Rule::FIELDS == 2) before = rows[STEPS + phase][lane];
      if (!Shape::UNIFORM) levels.coefficient[phase] = prepared<Rule>(coefficients[phase][lane]);
      if (phase == 0) fetch(tick + Shape::AHEAD);
      if (phase == Shape::STORE_PHASE) store(tick - WARPS);
      rows[phase][lane] = levels.template advance<CAREFUL>(
          row, before, phase, y + phase, pass.size.height, pass.steps - warp * STEPS);
      if (Rule::FIELDS == 2) rows[STEPS + phase][lane] = before;
    }
  }

public:
  __device__ Strip(const Pass &arguments, real *memory) : pass(arguments), shared(memory) {
    let_next_pass_start();
    wait_for_last_pass();
    levels.inside = columns_inside<Shape::CELLS>(left + lane * Shape::CELLS, pass.size.width);
    if (!Shape::UNIFORM) return;
    real coefficient = Rule::prepare(*pass.coefficient);
#pragma unroll
    for (int x = 0; x < Shape::CELLS; x++)
      levels.coefficient[0].at[x] = EDGE == Edge::mirror || levels.inside.at[x] ? coefficient : 0;
  }

  __device__ void run() {
    for (int batch = 0; batch < Shape::AHEAD; batch++)
      fetch(batch);
    for (int tick = 0; tick < batches + WARPS; tick++) {
      int batch = tick - warp, y = top - Shape::DEPTH + (batch - warp) * STEPS;
      bool idle = batch < 2 * warp || batch >= batches; // Until its first rows that are not spoilt.
      bool at_edge = EDGE == Edge::zero && (y < STEPS || y + STEPS > pass.size.height);
      bool careful = at_edge || pass.steps < (warp + 1) * STEPS;
      __pipeline_wait_prior(Shape::AHEAD - 1);
      __syncthreads(); // This tick's batch has arrived, and every warp has left the last one.
      if (!idle && !careful) {
        advance<false>(tick, batch, y);
      } else if (!idle) {
        advance<true>(tick, batch, y);
      } else {
        fetch(tick + Shape::AHEAD);
        store(tick - WARPS);
      }
    }
  }
};

template <class Shape> __device__ void run_pipeline(const Pass &pass) {

  Strip<Shape>(pass, (real *)shared_memory()).run();
}
