// Temporal blocking for large fields: many steps for one trip through memory.
//
// A block owns a strip of columns and streams down it. Its warps form a pipeline in time, an idea
// from FastStencil (SC 2026). At each tick every warp takes a batch of rows from shared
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
// A tick has one barrier and no other branch, so its loads, shuffles and stores can be spread among
// the arithmetic. With only two warps to a scheduler, nothing else would hide them.
#pragma once

#include "kernels/engine/feed.cuh"
#include "kernels/engine/levels.cuh"

// The assembler moves nothing across this instruction, which only signals to a profiler.
inline __device__ void keep_order() {
  asm volatile("pmevent 0;" ::: "memory");
}

// One tile of a strip, from its first row to its last.
template <class Shape> class Tile : Feed<Shape> {
  using Base = Feed<Shape>;
  using Base::batches, Base::is_last, Base::lane, Base::left, Base::pass, Base::strip, Base::warp;
  using Base::deliver, Base::fetch, Base::ring_slot, Base::slot, Base::store, Base::y_of;
  using Rule = typename Shape::Rule;
  using Row = Cells<Shape::CELLS>;
  using Rows = Row[WARP_LANES];
  static constexpr int CELLS = Shape::CELLS, STEPS = Shape::STEPS, WARPS = Shape::WARPS;
  static constexpr int BATCH = Shape::BATCH, TICKS = Shape::TURN / BATCH;
  static constexpr Edge EDGE = Rule::EDGE;

  Levels<Shape> levels;

  // Warps take different branches, so they meet at different places in the code.
  static __device__ void barrier() {
    asm volatile("barrier.sync 0;" ::: "memory");
  }

  __device__ void load_state(const Rows *rows, int i, Row &row, Row &before) const {
    row = rows[i][lane];
    if (Rule::FIELDS == 2) before = rows[BATCH + i][lane];
  }

  __device__ Row load_coefficient(int tick, int phase) const {
    if (Shape::HANDED)
      return ((const Rows *)slot(tick - warp))[Shape::STATE_ROWS + phase % BATCH][lane];
    return Shape::UNIFORM ? Row{} : ((const Rows *)ring_slot(tick - 2 * warp))[phase][lane];
  }

  __device__ void take_coefficient(Rows *rows, int phase, const Row &arriving) {
    if constexpr (Shape::HANDED) {
      rows[Shape::STATE_ROWS + phase % BATCH][lane] = levels.coefficient[phase];
      levels.coefficient[phase] = arriving;
    } else if constexpr (!Shape::UNIFORM) {
      levels.coefficient[phase] = prepared<Rule>(arriving);
    }
  }

  template <bool CAREFUL> __device__ void advance(int first_tick, int y) {
    constexpr Order ORDER = CAREFUL ? Order::free : Shape::ORDER;
    // Five weights need no ring, and their careful form would take registers from the usual one.
    constexpr int UNROLLED = CAREFUL && EDGE == Edge::folded ? 1 : Shape::TURN;
    typename Base::Part fetched;
    Row next_row, next_before = {}, next_coefficient;
#pragma unroll UNROLLED
    for (int phase = 0; phase < Shape::TURN; phase++) {
      int tick = first_tick + phase / BATCH, i = phase % BATCH;
      if (phase > 0 && i == 0) barrier();
      Rows *rows = (Rows *)slot(tick - warp);
      if (i == 0 || ORDER != Order::ahead) {
        load_state(rows, i, next_row, next_before);
        next_coefficient = load_coefficient(tick, phase);
      }
      Row row = next_row, before = next_before;
      take_coefficient(rows, phase, next_coefficient);
#pragma unroll
      for (int t = 0; t < STEPS; t++) {
        bool looks_ahead = ORDER == Order::ahead && i + 1 < BATCH;
        if (looks_ahead && t == 1) load_state(rows, i + 1, next_row, next_before);
        if (looks_ahead && t == STEPS - 1) next_coefficient = load_coefficient(tick, phase + 1);
        if (i == Shape::FETCH_AT / STEPS && t == Shape::FETCH_AT % STEPS)
          fetched = fetch(tick + Shape::AHEAD);
        if (i == Shape::STORE_AT / STEPS && t == Shape::STORE_AT % STEPS) store(tick - WARPS);
        row = levels.template advance<CAREFUL>(t, row, before, phase, y + phase - t, pass,
                                               pass.steps - warp * STEPS);
        if (ORDER == Order::ahead && t % 2 == 0) keep_order();
      }
      rows[i][lane] = row;
      if (Rule::FIELDS == 2) rows[BATCH + i][lane] = before;
      if (ORDER == Order::by_rows) keep_order();
      if (i == BATCH - 1) deliver(tick + Shape::AHEAD, fetched);
    }
  }

  __device__ void wait_idly(int first_tick) {
#pragma unroll 1
    for (int tick = first_tick; tick < first_tick + TICKS; tick++) {
      if (tick > first_tick) barrier();
      auto fetched = fetch(tick + Shape::AHEAD);
      store(tick - WARPS);
      deliver(tick + Shape::AHEAD, fetched);
    }
  }

  // The compiler sees that only one of a lane's cells can be at that column.
  __device__ unsigned fold_at(int column, bool is_edge) const {
    return is_edge && lane == column / CELLS ? 1U << column % CELLS : 0;
  }

  // Whether a turn that starts with row `y` meets the field's top or bottom.
  __device__ bool at_edge(int y) const {
    return EDGE != Edge::mirror && (y <= STEPS || y + Shape::TURN + 1 >= pass.size.height) &&
           (EDGE == Edge::zero || y + Shape::TURN >= 0);
  }

public:
  __device__ Tile(const Pass &arguments, int index, int first_row, int end_row)
      : Base(arguments, index, first_row, end_row) {
    if constexpr (EDGE == Edge::folded) {
      levels.folds = {fold_at(Shape::DEPTH, strip == 0),
                      fold_at(Shape::DEPTH + Shape::VALID - 1, is_last)};
    } else {
      levels.inside = columns_inside<CELLS>(left + lane * CELLS, pass.size.width);
      real coefficient = Shape::UNIFORM ? Rule::prepare(*pass.coefficient) : 0;
#pragma unroll
      for (int x = 0; x < CELLS; x++)
        levels.coefficient[0].at[x] = EDGE == Edge::mirror || levels.inside.at[x] ? coefficient : 0;
    }
  }

  __device__ void run() {
    for (int batch = 0; batch < Shape::AHEAD; batch++)
      deliver(batch, fetch(batch));
    for (int tick = 0; tick < batches + WARPS; tick += TICKS) {
      int batch = tick - warp, y = y_of(batch, 0) - warp * STEPS;
      // Until its first rows that are not spoilt.
      bool idle = (batch + TICKS) * BATCH <= 2 * warp * STEPS || batch >= batches;
      bool careful = at_edge(y) || pass.steps < (warp + 1) * STEPS;
      if (!Shape::HANDED) __pipeline_wait_prior(Shape::AHEAD - 1);
      __syncthreads(); // This tick's batch has arrived, and every warp has left the last one.
      if (!idle && !careful)
        advance<false>(tick, y);
      else if (!idle)
        advance<true>(tick, y);
      else
        wait_idly(tick);
    }
  }
};

// The strips are laid end to end, and every block takes the same length of that line. So a block
// may finish one strip and begin the next.
template <class Shape> __device__ void run_pipeline(const Pass &pass) {
  if (!Shape::HANDED) { // That form uses nothing that an older card lacks.
    let_next_pass_start();
    wait_for_last_pass();
  }
  int rows = pass.tile.height, first = (int)blockIdx.x * rows;
#pragma unroll 1
  for (int strip = 0; first > -rows && strip * Shape::VALID < pass.size.width;
       strip++, first -= pass.period) {
    if (first >= pass.size.height) continue;
    Tile<Shape>(pass, strip, max(first, 0), min(first + rows, pass.size.height)).run();
    __syncthreads(); // The next tile's rows may overwrite this one's.
  }
}
