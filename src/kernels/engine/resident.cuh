// Temporal blocking for a field that fits on the chip. Each multiprocessor keeps one patch in its
// registers, as in patches.cuh, but for thousands of steps.
//
//    ----------------.--------.--------.
//      this block    |  rim   |  halo  |
//    ----------------'--------'--------'
//                        |        ^           every 8 steps, through L2
//                        v        |
//                    .--------.--------.----------------
//                    |  halo  |  rim   |  the next block
//                    '--------'--------'----------------
//
// A round of steps spoils the halo, which the neighbours then renew. No patch reaches beyond the
// field: the threads at a patch's border treat it as an edge, which is right wherever it is one.
//
// Blocks wait for each other, so only a cooperative launch may start them. It runs all at once.
#pragma once

#include <cooperative_groups.h>
#include <cuda_pipeline.h>

#include "kernels/engine/mail.cuh"

// A sum and then a choice would be two instructions.
inline __device__ void add_if(bool wanted, float &sum, float a, float b) {
  asm("{ .reg .pred wanted; setp.ne.b32 wanted, %3, 0; @wanted add.rn.f32 %0, %1, %2; }"
      : "+f"(sum)
      : "f"(a), "f"(b), "r"((int)wanted));
}

template <class Shape> class ResidentPatch : Mail<Shape> {
  using Base = Mail<Shape>;
  using Base::across, Base::down, Base::pass, Base::place_in_frame, Base::shared, Base::thread;
  using Rule = typename Shape::Rule;
  using Row = Cells<Shape::CELLS>;
  static constexpr int CELLS = Shape::CELLS, LANES = Shape::LANES, ROWS = Shape::ROWS;
  static constexpr int WIDTH = Shape::WIDTH, HALO = Shape::HALO, FIELDS = Rule::FIELDS;
  static constexpr int WARPS = Shape::THREADS / WARP_LANES;
  static constexpr bool KEEPS = Shape::KEEPS_COEFFICIENTS, MIRRORS = Rule::EDGE == Edge::mirror;
  static constexpr int HALOS = 0, RIMS = Shape::TABLES - 1; // Their tables.

  // A thread's part of a frame: the byte of its first cell, and a bit for each of its columns
  // that is in a side, or each of its rows that is in an end.
  struct Part {
    int side, end;
    unsigned columns, rows;
  };

  int lane = thread % LANES, band = thread / LANES;
  Row state[FIELDS][ROWS], coefficient[KEEPS ? ROWS : 1];

  __device__ Row &row_in_shared(int r) const {
    return ((Row *)shared.patch[band * ROWS + r])[lane];
  }

  // Cell by cell and through shared memory, so that any width is read in whole sectors.
  __device__ void start_loading(const real *field) const {
    int w = pass.size.width, column = thread % WARP_LANES;
    const real *from = field + at(across.origin() + column, down.origin(), w);
#pragma unroll 2
    for (int y = thread / WARP_LANES; y < Shape::HEIGHT; y += WARPS)
#pragma unroll
      for (int x = 0; x < WIDTH; x += WARP_LANES)
        __pipeline_memcpy_async(&shared.patch[y][column + x], below(from, y, w) + x, sizeof(real));
    __pipeline_commit();
  }

  static __device__ void finish_loading() {
    __pipeline_wait_prior(0);
    __syncthreads();
  }

  __device__ void store(real *field, const Row (&rows)[ROWS]) const {
    __syncthreads();
#pragma unroll
    for (int r = 0; r < ROWS; r++)
      row_in_shared(r) = rows[r];
    __syncthreads();
    int w = pass.size.width, column = thread % WARP_LANES;
    real *to = field + at(across.origin() + column, down.origin(), w);
#pragma unroll 2
    for (int y = down.first_stored() + thread / WARP_LANES; y < down.end_stored(); y += WARPS)
#pragma unroll
      for (int x = 0; x < WIDTH; x += WARP_LANES)
        if (column + x >= across.first_stored() && column + x < across.end_stored())
          below(to, y, w)[x] = shared.patch[y][column + x];
  }

  __device__ void offer_borders(int table) {
    shared.tables[table].borders[0][thread] = state[0][0];
    shared.tables[table].borders[1][thread] = state[0][ROWS - 1];
  }

  // The cell beyond an edge, given its mirror image.
  static __device__ real beyond(real inside) {
    return MIRRORS ? inside : 0;
  }

  // A patch has at most one edge along each axis. X and Y say on which side, or are 0 for either.
  template <int X, int Y> __device__ void take_step(int table) {
    auto &now = state[0];
    const auto &borders = shared.tables[table].borders;
    bool at_top = band == 0, at_bottom = band == Shape::BANDS - 1;
    bool at_west = X <= 0 && lane == 0, at_east = X >= 0 && lane == LANES - 1;
    Row west_north = west_of(now[0]), last, inside;
    if (at_west) west_north.at[0] = beyond(now[0].at[1]);
    __syncthreads(); // Every band has offered its borders.
    Row north = borders[1][at_top ? thread : thread - LANES];
#pragma unroll
    for (int x = 0; x < CELLS; x++) {
      west_north.at[x] += Y <= 0 && at_top ? beyond(now[1].at[x]) : north.at[x];
      inside.at[x] = 1;
    }
#pragma unroll
    for (int r = 0; r < ROWS; r++) {
      if (r == ROWS - 2) last = borders[0][at_bottom ? thread : thread + LANES];
#pragma unroll
      for (int x = 0; x < CELLS; x++)
        if (Y >= 0 && r == ROWS - 2 && at_bottom) last.at[x] = beyond(now[r].at[x]);
      const Row row = now[r], south = r + 1 < ROWS ? now[r + 1] : last;
      Row factor = KEEPS ? coefficient[r] : row_in_shared(r);
      real east = east_of(row);
      if (at_east) east = beyond(row.at[CELLS - 2]);
      now[r] = step_row<Rule>(row, east, south, west_north, factor, state[FIELDS - 1][r], inside);
      if (FIELDS == 2) state[FIELDS - 1][r] = row;
      if (MIRRORS && X <= 0) add_if(at_west, west_north.at[0], south.at[1], row.at[0]);
      if (!MIRRORS && at_west) west_north.at[0] = row.at[0];
    }
    offer_borders(1 - table);
  }

  template <int X, int Y> __device__ void take_steps(int steps) {
    constexpr int UNROLLED = ROWS * CELLS > 100 ? 1 : 2; // Two steps of the largest would spill.
#pragma unroll UNROLLED
    for (int step = 0; step < steps; step++)
      take_step<X, Y>(1 - step % 2);
  }

  // A narrow lane has so little work that it pays to leave out the edges that its patch lacks.
  __device__ void take_round(int steps) {
    offer_borders(1);
    if constexpr (CELLS > PACK)
      take_steps<0, 0>(steps);
    else if (across.block == 0)
      down.block == 0 ? take_steps<-1, -1>(steps) : take_steps<-1, 1>(steps);
    else
      down.block == 0 ? take_steps<1, -1>(steps) : take_steps<1, 1>(steps);
  }

  // A bit for each of `count` cells from `first` on that lies within a halo's width of 0.
  static __device__ unsigned within_halo(int first, int count) {
    return (1U << clamp_int(HALO - first, 0, count)) - (1U << clamp_int(-first, 0, count));
  }

  __device__ Part part_of(bool rim) const {
    int dx = lane < LANES / 2 ? -1 : 1, dy = band < Shape::BANDS / 2 ? -1 : 1;
    int x = lane * CELLS - (rim ? across.rim(dx) : across.halo(dx));
    int y = band * ROWS - (rim ? down.rim(dy) : down.halo(dy));
    return {place_in_frame(dx, 0, x, band * ROWS), place_in_frame(0, dy, lane * CELLS, y),
            across.has_neighbour(dx) ? within_halo(x, CELLS) : 0,
            down.has_neighbour(dy) ? within_halo(y, ROWS) : 0};
  }

  // Calls copy(in the frame, in the registers) for COUNT cells at a time of a side or an end.
  template <int COUNT, bool SIDE, class Copy>
  __device__ void for_pieces(int table, Part part, Copy copy) {
    using Piece = Cells<COUNT>;
#pragma unroll
    for (int field = 0; field < FIELDS; field++) {
      real *first =
          (real *)((char *)&shared.tables[table].frames[field] + (SIDE ? part.side : part.end));
#pragma unroll
      for (int x = 0; x < CELLS; x += COUNT)
#pragma unroll
        for (int r = 0; r < ROWS; r++)
          if (SIDE ? part.columns & 1U << x : part.rows & 1U << r)
            copy(*(Piece *)&first[r * (SIDE ? HALO : WIDTH) + x], *(Piece *)&state[field][r].at[x]);
    }
  }

  __device__ void renew_halo(Part rim, Part halo, int round, bool reuses) {
    auto give = [](auto &in_frame, const auto &own) { in_frame = own; };
    auto take = [](const auto &in_frame, auto &own) { own = in_frame; };
    // This adds 0. It keeps the compiler from holding a predicate for every row in all rounds.
    rim.rows += round >> 30;
    halo.rows += round >> 30;
    if (Shape::TABLES == 2) __syncthreads(); // The last step's borders lie where the rims go.
    if (rim.side % sizeof(Pack) == 0)
      for_pieces<PACK, true>(RIMS, rim, give);
    else
      for_pieces<1, true>(RIMS, rim, give);
    if (rim.rows) for_pieces<PACK, false>(RIMS, rim, give);
    Base::swap_frames(shared.tables[RIMS].frames, shared.tables[HALOS].frames, round);
    if (halo.rows) for_pieces<PACK, false>(HALOS, halo, take);
    for_pieces<PACK, true>(HALOS, halo, take);
    if (reuses) Base::empty_inboxes(round);
  }

  // The results may not be stored over mail that is still unread, nor mail sent to a full inbox.
  __device__ void wait_for_all_blocks() const {
    if (pass.steps > HALO && !pass.alone) cooperative_groups::this_grid().sync();
  }

  __device__ void load_patch() {
    start_loading(pass.field);
    if (pass.steps > HALO) Base::open_inboxes();
#pragma unroll
    for (int field = 0; field < FIELDS; field++) {
      finish_loading();
#pragma unroll
      for (int r = 0; r < ROWS; r++)
        state[field][r] = row_in_shared(r);
      __syncthreads();
      start_loading(field + 1 < FIELDS ? pass.before : pass.coefficient);
    }
    wait_for_all_blocks();
    finish_loading();
#pragma unroll
    for (int r = 0; r < ROWS; r++)
      (KEEPS ? coefficient[r] : row_in_shared(r)) = prepared<Rule>(row_in_shared(r));
  }

public:
  __device__ explicit ResidentPatch(const Pass &arguments) : Base(arguments) {}

  __device__ void run() {
    load_patch();
    Part rim = part_of(true), halo = part_of(false);
    for (int round = 0, left = pass.steps;; round++, left -= HALO) {
      take_round(min(left, HALO));
      if (left <= HALO) break;
      renew_halo(rim, halo, round, left > 3 * HALO);
    }
    wait_for_all_blocks();
    store(pass.next, state[0]);
    if (FIELDS == 2) store(pass.next_before, state[FIELDS - 1]);
  }
};

template <class Shape> __device__ void run_resident(const Pass &pass) {
  ResidentPatch<Shape>(pass).run();
}
