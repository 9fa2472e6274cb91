// The shape of a pipeline, and what follows from it. pipeline.cuh explains the whole.
#pragma once

#include "kernels/engine/stencil.cuh"

// How the coefficients reach the warps.
enum class Supply {
  ring,    // They wait in shared memory until the last warp has read them.
  uniform, // Every cell has the same one.
  // Each warp hands them on with the rows, which come through registers. That needs neither much
  // shared memory nor asynchronous copies.
  handed,
};

// Left to itself, the compiler gathers loads, shuffles and stores between two rows, where the warp
// then waits for them all. Spreading them out takes registers, which not every form has.
enum class Order {
  free,
  by_rows, // No instruction moves from one row's work to the next.
  ahead,   // A row is loaded while the one before is advanced, and fences keep it so.
};

// A lane holds CELLS of a row, and a warp takes STEPS. A tick moves a BATCH of rows, while AHEAD
// batches are on their way from memory. Of a tick's BATCH x STEPS row updates, number FETCH_AT
// comes with the reads from memory, and number STORE_AT with the writes.
template <class Scheme, Supply HOW, int LANE_CELLS, int WARP_STEPS, int BATCH_ROWS,
          int BATCHES_AHEAD, Order WORK_ORDER, int FETCH_UPDATE, int STORE_UPDATE>
struct Pipeline {
  using Rule = Scheme;
  static constexpr bool UNIFORM = HOW == Supply::uniform, HANDED = HOW == Supply::handed;
  static constexpr bool PACKED = false;
  static constexpr int CELLS = LANE_CELLS, STEPS = WARP_STEPS;
  static constexpr int BATCH = BATCH_ROWS, AHEAD = BATCHES_AHEAD;
  static constexpr Order ORDER = WORK_ORDER;
  static constexpr int FETCH_AT = FETCH_UPDATE, STORE_AT = STORE_UPDATE;

  static constexpr int WARPS = 8, THREADS = WARPS * WARP_LANES;
  static constexpr int DEPTH = STEPS * WARPS; // Steps per pass, and the width of the halo.
  static constexpr int WIDTH = CELLS * WARP_LANES, VALID = WIDTH - 2 * DEPTH;
  // A folded edge must not lie in another strip's halo.
  static constexpr int MIN_WIDTH = VALID + (Rule::EDGE == Edge::folded ? DEPTH : 0);
  // The rows of the unrolled loop. Coefficients take STEPS rows to go round their registers.
  static constexpr int TURN = UNIFORM ? BATCH : STEPS;

  // A row rises by STEPS as a warp advances it, and its coefficients do not. So each warp needs
  // the state one batch after the warp before it, and the coefficients in a ring two.
  static constexpr int STATE_ROWS = Rule::FIELDS * BATCH;
  static constexpr int SLOT_ROWS = STATE_ROWS + (HANDED ? BATCH : 0), SLOTS = WARPS + 1 + AHEAD;
  static constexpr int RING_ROWS = UNIFORM || HANDED ? 0 : BATCH;
  static constexpr int RING_SLOTS = 2 * WARPS - 1 + AHEAD;
  static constexpr size_t SHARED_BYTES =
      sizeof(real) * WIDTH * (SLOTS * SLOT_ROWS + RING_SLOTS * RING_ROWS);

  // A lane's cells of a row are an odd number of accesses, so that lanes meet no bank conflicts.
  static_assert(sizeof(Cells<CELLS>) / alignof(Cells<CELLS>) % 2 == 1 && DEPTH <= WARP_LANES);
  static_assert(SLOT_ROWS <= WARPS && TURN % BATCH == 0 && (BATCH == STEPS || !RING_ROWS));
  static_assert(FETCH_AT < BATCH * STEPS && STORE_AT < BATCH * STEPS);
};

// The same, but it moves whole packs to and from memory. The field's rows must be whole packs.
template <class Shape> struct Packed : Shape {
  static constexpr bool PACKED = true;
  static_assert(!Shape::HANDED && Shape::DEPTH % PACK == 0);
};
