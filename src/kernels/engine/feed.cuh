// Brings a tile's rows from memory into a pipeline's slots in shared memory, and takes the finished
// ones back. Every warp does a share of both. Nothing here branches.
#pragma once

#include <cuda_pipeline.h>

#include "kernels/engine/pipeline_shape.cuh"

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

inline __device__ void fetch_pack(real *to, const real *from, bool wanted, bool exists) {
#if __CUDA_ARCH__ >= 800
  asm volatile("{ .reg .pred wanted, zero; setp.ne.b32 wanted, %2, 0; setp.eq.b32 zero, %3, 0;"
               "  @wanted cp.async.cg.shared.global [%0], [%1], 16, zero; }"
               :
               : "r"((unsigned)__cvta_generic_to_shared(to)), "l"(from), "r"((int)wanted),
                 "r"((int)exists));
#else
  if (wanted) *(Pack *)to = exists ? *(const Pack *)from : Pack{};
#endif
}

// An `if` round several stores would become a branch.
inline __device__ void store_cell(real *to, real value, bool wanted) {
#if REAL_BITS == 32
  asm volatile("{ .reg .pred wanted; setp.ne.b32 wanted, %2, 0; @wanted st.global.f32 [%0], %1; }"
               :
               : "l"(to), "f"(value), "r"((int)wanted));
#else
  asm volatile("{ .reg .pred wanted; setp.ne.b32 wanted, %2, 0; @wanted st.global.f64 [%0], %1; }"
               :
               : "l"(to), "d"(value), "r"((int)wanted));
#endif
}

inline __device__ void store_pack(real *to, uint4 pack, bool wanted) {
  asm volatile("{ .reg .pred wanted; setp.ne.b32 wanted, %5, 0;"
               "  @wanted st.global.v4.b32 [%0], {%1, %2, %3, %4}; }"
               :
               : "l"(to), "r"(pack.x), "r"(pack.y), "r"(pack.z), "r"(pack.w), "r"((int)wanted));
}

template <class Shape> class Feed {
  using Rule = typename Shape::Rule;
  static constexpr Edge EDGE = Rule::EDGE;
  static constexpr int WIDTH = Shape::WIDTH, WARPS = Shape::WARPS, BATCH = Shape::BATCH;
  // A batch's rows are the field's, those of the step before, and the coefficients'.
  static constexpr int STATE_ROWS = Shape::STATE_ROWS, ROWS = Shape::SLOT_ROWS + Shape::RING_ROWS;
  // The warps that share a row. One that comes through registers is fetched in halves.
  static constexpr int FETCHERS = Shape::HANDED ? 2 : 1, STORERS = WARPS / STATE_ROWS;
  static constexpr int PART = Shape::CELLS / FETCHERS, LAST = (PART - 1) * WARP_LANES;
  static_assert(!Shape::HANDED || (Shape::CELLS % FETCHERS == 0 && ROWS * FETCHERS <= WARPS));

protected:
  using Part = Cells<PART>;

  const Pass &pass;
  real *shared = (real *)shared_memory();
  int strip, top, bottom;
  int lane = (int)threadIdx.x % WARP_LANES;
  // The shuffle tells the compiler that all lanes agree, and so never part ways. It gains 14%.
  int warp = __shfl_sync(~0U, (int)threadIdx.x / WARP_LANES, 0);
  // The last strip moves left to end with the field. Then only a row's outer 32 cells can lie
  // beyond an edge. Where it covers its neighbour, both store the same values.
  bool is_last = (strip + 1) * Shape::VALID >= pass.size.width;
  int left =
      min(strip * Shape::VALID, pass.size.width - (is_last ? Shape::VALID : Shape::MIN_WIDTH)) -
      Shape::DEPTH;
  int batches = ceil_div(bottom - top + Rule::FIELDS - 1 + 2 * Shape::DEPTH, BATCH);

private:
  int fetch_column = warp % FETCHERS * PART * WARP_LANES + lane, fetch_x = left + fetch_column;
  int to_first = mirrored(fetch_x, pass.size.width) - fetch_x;
  int to_last = mirrored(fetch_x + LAST, pass.size.width) - fetch_x;
  int store_job = WARPS - 1 - warp, store_row = min(store_job / STORERS, STATE_ROWS - 1);
  int store_column = Shape::DEPTH + store_job % STORERS * WARP_LANES + lane;
  real *target =
      (Rule::FIELDS == 1 || store_row < BATCH ? pass.next : pass.next_before) + left + store_column;

  __device__ const real *source_of(int row) const {
    bool is_field = ROWS == BATCH || row < BATCH;
    bool is_before = Rule::FIELDS == 2 && (Shape::UNIFORM || row < STATE_ROWS);
    return is_field ? pass.field : (is_before ? pass.before : pass.coefficient);
  }

  static __device__ bool is_row(int row) {
    return ROWS * FETCHERS % WARPS == 0 || row < ROWS;
  }

  // `to` and `from` are the lane's cell among the row's first 32. A pack cannot be turned round,
  // so those 32 and the last come one by one if they may be mirrored.
  __device__ void fetch_packs(real *to, const real *from, bool wanted, bool exists) const {
    constexpr int OUTER = EDGE == Edge::mirror ? WARP_LANES : 0, END = WIDTH - OUTER;
    constexpr int STRIDE = WARP_LANES * PACK;
    int spread = lane * (PACK - 1);
    if (OUTER) fetch_cell(to, from + to_first, wanted, exists);
#pragma unroll
    for (int x = OUTER; x < END; x += STRIDE) {
      bool in_row = x + STRIDE <= END || x + lane * PACK < END;
      bool inside = OUTER || (x > 0 && x + STRIDE <= WIDTH - Shape::DEPTH) ||
                    (unsigned)(left + lane * PACK + x) < (unsigned)pass.size.width;
      fetch_pack(to + spread + x, from + spread + x, wanted && in_row, exists && inside);
    }
    if (OUTER) fetch_cell(to + LAST, from + to_last, wanted, exists);
  }

protected:
  __device__ Feed(const Pass &arguments, int index, int first_row, int end_row)
      : pass(arguments), strip(index), top(first_row), bottom(end_row) {}

  __device__ real *slot(int batch) const {
    unsigned index = (unsigned)(batch + Shape::SLOTS) % Shape::SLOTS;
    unsigned offset = index * Shape::SLOT_ROWS * WIDTH;
    return shared + offset;
  }

  __device__ real *ring_slot(int batch) const {
    unsigned index = (unsigned)batch % Shape::RING_SLOTS;
    return &shared[(Shape::SLOTS * Shape::SLOT_ROWS + index * BATCH) * WIDTH];
  }

  __device__ int y_of(int batch, int row) const {
    return top - Shape::DEPTH + batch * BATCH +
           (ROWS == BATCH ? row : row % BATCH - (row >= BATCH));
  }

  // Cell by cell suits a row of any alignment, and in most forms costs no more than packs.
  // Only a handed supply returns a part, for `deliver`.
  __device__ Part fetch(int batch) const {
    Part part = {};
    int w = pass.size.width, h = pass.size.height;
#pragma unroll
    for (int first = 0; first < ROWS; first += WARPS) {
      int row = first + warp / FETCHERS, y = y_of(batch, row);
      bool in_ring = Shape::RING_ROWS && row >= STATE_ROWS;
      int offset = (in_ring ? row % BATCH : row) * WIDTH + fetch_column;
      real *to = (in_ring ? ring_slot(batch) : slot(batch)) + offset;
      const real *from = below(source_of(row) + fetch_x, mirrored(y, h), w);
      if (Shape::PACKED)
        fetch_packs(to, from, is_row(row) && batch < batches, has_value<EDGE>(y, h));
#pragma unroll
      for (int x = 0; !Shape::PACKED && x <= LAST; x += WARP_LANES) {
        const real *cell = from + (x == 0 ? to_first : (x == LAST ? to_last : x));
        bool exists = has_value<EDGE>(y, h) && (x % LAST || has_value<EDGE>(fetch_x + x, w));
        if (!Shape::HANDED) fetch_cell(to + x, cell, is_row(row) && batch < batches, exists);
        if (Shape::HANDED && exists) part.at[x / WARP_LANES] = *cell;
      }
    }
    if (!Shape::HANDED) __pipeline_commit();
    return part;
  }

  __device__ void deliver(int batch, const Part &part) const {
    if constexpr (Shape::HANDED) {
      int row = warp / FETCHERS, offset = row * WIDTH + fetch_column;
      real *to = slot(batch) + offset;
#pragma unroll
      for (int x = 0; x <= LAST; x += WARP_LANES) {
        real value = part.at[x / WARP_LANES];
        if (is_row(row)) to[x] = row < STATE_ROWS ? value : Rule::prepare(value);
      }
    }
  }

  __device__ void store(int batch) const {
    constexpr int STRIDE = STORERS * WARP_LANES * (Shape::PACKED ? PACK : 1);
    constexpr int END = Shape::DEPTH + Shape::VALID;
    int y = y_of(batch, store_row) - Shape::DEPTH, offset = store_row * WIDTH + store_column;
    bool wanted = (WARPS % STATE_ROWS == 0 || store_job < STORERS * STATE_ROWS) &&
                  (unsigned)(y - top) < (unsigned)(bottom - top);
    real *to = below(target, y, pass.size.width);
    const real *from = slot(batch) + offset;
    int spread = Shape::PACKED ? (store_column - Shape::DEPTH) * (PACK - 1) : 0;
#pragma unroll
    for (int x = 0; x < Shape::VALID; x += STRIDE) {
      bool in_tile = x + STRIDE <= Shape::VALID || store_column + spread + x < END;
      if constexpr (Shape::PACKED)
        store_pack(to + spread + x, in_tile ? *(const uint4 *)(from + spread + x) : uint4{},
                   wanted && in_tile);
      else
        store_cell(to + x, in_tile ? from[x] : 0, wanted && in_tile);
    }
  }
};
