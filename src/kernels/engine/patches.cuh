// Temporal blocking for small fields, where a pipeline would never fill, and for cards with little
// shared memory. A block keeps a whole tile in registers, a patch in each thread, for all the steps
// of a pass.
//
//        lanes ->
//   band 0  [4 x 15][4 x 15] ... [4 x 15]    sideways, cells pass by shuffles
//   band 1  [4 x 15][4 x 15] ... [4 x 15]    up and down, through shared memory
//
// Each step spoils one more cell at every border, so the halo is as wide as the pass is long.
#pragma once

#include "kernels/engine/stencil.cuh"

template <class Scheme, int LANE_CELLS, int BAND_LANES, int BAND_ROWS, int BAND_COUNT,
          int LOOP_STEPS, bool ROW_ORDER = false>
struct Patches {
  using Rule = Scheme;
  static constexpr int CELLS = LANE_CELLS, LANES = BAND_LANES, ROWS = BAND_ROWS, BANDS = BAND_COUNT;
  static constexpr int THREADS = LANES * BANDS, WIDTH = CELLS * LANES, HEIGHT = ROWS * BANDS;
  static constexpr int UNROLLED = LOOP_STEPS;
  static constexpr bool LOADS_BY_ROWS = ROW_ORDER; // Else by columns, where they are not packs.

  // Every band's first and last row, twice, so that one barrier a step is enough.
  struct Borders {
    Cells<CELLS> first[2][BANDS][LANES], last[2][BANDS][LANES];
  };
};

template <class Shape> class Patch {
  using Rule = typename Shape::Rule;
  using Row = Cells<Shape::CELLS>;
  static constexpr int CELLS = Shape::CELLS, ROWS = Shape::ROWS;

  const Pass &pass;
  typename Shape::Borders &borders;
  int lane = (int)threadIdx.x % Shape::LANES, band = (int)threadIdx.x / Shape::LANES;
  int halo = (Shape::WIDTH - pass.tile.width) / 2;
  int tile_left = (int)blockIdx.x * pass.tile.width, tile_top = (int)blockIdx.y * pass.tile.height;
  int left = tile_left - halo + lane * CELLS, top = tile_top - halo + band * ROWS;
  Row now[ROWS], before[ROWS] = {}, coefficient[ROWS];

  // Then a lane's cells of a row are one access, and lie all inside the tile or all outside it.
  bool aligned = CELLS == PACK && pass.size.width % PACK == 0 && halo % PACK == 0;

  __device__ bool exists(int x, int r) const {
    return has_value<Rule::EDGE>(top + r, pass.size.height) &&
           has_value<Rule::EDGE>(left + x, pass.size.width);
  }

  __device__ void load(Row (&rows)[ROWS], const real *field) const {
    int w = pass.size.width, h = pass.size.height;
    if (aligned && left >= 0 && left < w) {
#pragma unroll
      for (int r = 0; r < ROWS; r++) {
        const real *from = below(field + left, mirrored(top + r, h), w);
        rows[r] = has_value<Rule::EDGE>(top + r, h) ? *(const Row *)from : Row{};
      }
      return;
    }
    if constexpr (Shape::LOADS_BY_ROWS) {
#pragma unroll
      for (int r = 0; r < ROWS; r++) {
        const real *row = field + at(0, mirrored(top + r, h), w);
#pragma unroll
        for (int x = 0; x < CELLS; x++)
          rows[r].at[x] = exists(x, r) ? row[mirrored(left + x, w)] : 0;
      }
    } else {
#pragma unroll
      for (int x = 0; x < CELLS; x++) {
        const real *column = field + mirrored(left + x, w);
#pragma unroll
        for (int r = 0; r < ROWS; r++)
          rows[r].at[x] = exists(x, r) ? *below(column, mirrored(top + r, h), w) : 0;
      }
    }
  }

  __device__ void store(real *field, const Row (&rows)[ROWS]) const {
    int w = pass.size.width, right = min(tile_left + pass.tile.width, w);
    int bottom = min(tile_top + pass.tile.height, pass.size.height);
    real *to = field + at(left, top, w);
    if (aligned) {
      if (left < tile_left || left >= right) return;
#pragma unroll
      for (int r = 0; r < ROWS; r++, to += w)
        if (top + r >= tile_top && top + r < bottom) *(Row *)to = rows[r];
      return;
    }
#pragma unroll
    for (int r = 0; r < ROWS; r++, to += w)
#pragma unroll
      for (int x = 0; x < CELLS; x++)
        if (top + r >= tile_top && top + r < bottom && left + x >= tile_left && left + x < right)
          to[x] = rows[r].at[x];
  }

  __device__ unsigned fold_at(int column) const {
    return (unsigned)(column - left) < CELLS ? 1U << (column - left) : 0;
  }

  // `above` is the row above for five weights, and else the sums that step_row hands down.
  __device__ Row stepped(int r, Row &above, const Row &south, const Row &inside) const {
    if constexpr (Rule::EDGE == Edge::folded) {
      Weights by = weights_of_row(pass.weights, top + r, pass.size.height);
      Row sums =
          weigh_row(by, times(by.north, above), now[r], {fold_at(0), fold_at(pass.size.width - 1)});
      above = now[r];
      return add_times(sums, by.south, south);
    } else {
      return step_row<Rule>(now[r], east_of(now[r]), south, above, coefficient[r], before[r],
                            inside);
    }
  }

  __device__ void take_step(int side, const Row &inside) {
    Row above = west_of(now[0]);
    __syncthreads(); // Every band has offered its borders.
    Row north = borders.last[side][max(band - 1, 0)][lane];
    Row south = borders.first[side][min(band + 1, Shape::BANDS - 1)][lane];
#pragma unroll
    for (int x = 0; x < CELLS; x++)
      above.at[x] = Rule::EDGE == Edge::folded ? north.at[x] : above.at[x] + north.at[x];
#pragma unroll
    for (int r = 0; r < ROWS; r++) {
      Row next = stepped(r, above, r + 1 < ROWS ? now[r + 1] : south, inside);
      if (Rule::FIELDS == 2) before[r] = now[r];
      if (has_value<Rule::EDGE>(top + r, pass.size.height)) now[r] = next;
    }
    offer_borders(1 - side);
  }

  __device__ void offer_borders(int side) {
    borders.first[side][band][lane] = now[0];
    borders.last[side][band][lane] = now[ROWS - 1];
  }

  __device__ void load_patch() {
    if constexpr (Rule::EDGE != Edge::folded) load(coefficient, pass.coefficient);
    wait_for_last_pass();
    load(now, pass.field);
    if (Rule::FIELDS == 2) load(before, pass.before);
    if constexpr (Rule::EDGE != Edge::folded) {
#pragma unroll
      for (int r = 0; r < ROWS; r++)
        coefficient[r] = prepared<Rule>(coefficient[r]);
    }
  }

  __device__ void store_tile() const {
    store(pass.next, now);
    if (Rule::FIELDS == 2) store(pass.next_before, before);
  }

public:
  __device__ Patch(const Pass &arguments, typename Shape::Borders &shared)
      : pass(arguments), borders(shared) {}

  __device__ void run() {
    let_next_pass_start();
    load_patch();
    Row inside = columns_inside<CELLS>(left, pass.size.width);
    offer_borders(0);
#pragma unroll Shape::UNROLLED
    for (int step = 0; step < pass.steps; step++)
      take_step(step % 2, inside);
    store_tile();
  }
};

template <class Shape> __device__ void run_patches(const Pass &pass) {
  Patch<Shape>(pass, *(typename Shape::Borders *)shared_memory()).run();
}
