// What all forms of temporal blocking share: a scheme's Rule, its edges, and the update of one row
// by the lanes that hold it.
//
// A Rule gives its EDGE, the number of FIELDS in its state, whether it MAY_BE_UNIFORM,
// `prepare(coefficient)`, which is applied once as a coefficient is loaded, and `update(Stencil)`.
// A Rule whose EDGE is `folded` has a weight for each direction instead, and no coefficients.
#pragma once

#include "kernels/engine/weights.h"
#include "kernels/kernel.cuh"

// Weights that differ by direction would not keep a mirrored halo mirrored. So at a `folded` edge
// each step takes the missing neighbour from the other side.
enum class Edge { mirror, zero, folded };

struct Stencil {
  real centre, around, coefficient;
  real before; // The centre one step earlier, if there are two FIELDS.
  real inside; // 1 in the field's columns and 0 beyond them.
};

struct Pass {
  real *next, *next_before;
  const real *field, *before, *coefficient;
  Extent size, tile; // `tile` and `period` are as in Plan.
  int steps, period;
  Weights weights; // For a folded edge.
  bool alone;      // As in Launch.
  uint4 *mail[2];  // For resident patches, in `next` and `next_before`.
};

template <Edge EDGE> __device__ bool has_value(int i, int n) {
  return EDGE != Edge::zero || (unsigned)i < (unsigned)n;
}

// The cell that stands for index `i` of a side of `n` cells, up to n - 1 cells beyond either end.
// A mirrored field stays mirrored as it is stepped, so that edge needs no care after loading.
inline __device__ int mirrored(int i, int n) {
  return max(min(abs(i), 2 * (n - 1) - abs(i)), 0);
}

// The cell `y` rows below `first`. Unsigned factors make this one instruction.
template <class Cell> __device__ Cell *below(Cell *first, int y, int width) {
  return (Cell *)((char *)first + (size_t)(unsigned)y * (unsigned)(width * sizeof(real)));
}

// One lane's neighbouring cells of a row.
template <int COUNT>
struct alignas(COUNT % PACK ? (2 - COUNT % 2) * sizeof(real) : sizeof(Pack)) Cells {
  real at[COUNT];
};

// Each cell's western neighbour. A row's first cell has none, and is spoilt.
template <int COUNT> __device__ Cells<COUNT> west_of(const Cells<COUNT> &row) {
  Cells<COUNT> west = {{__shfl_up_sync(~0U, row.at[COUNT - 1], 1)}};
#pragma unroll
  for (int x = 1; x < COUNT; x++)
    west.at[x] = row.at[x - 1];
  return west;
}

// The eastern neighbour of the lane's last cell.
template <int COUNT> __device__ real east_of(const Cells<COUNT> &row) {
  return __shfl_down_sync(~0U, row.at[0], 1);
}

// The row one step later. One cell's east + south is the west + north of the next cell along the
// diagonal, so handing those sums to the row below saves one addition in five.
//
//       A  e        .  n
//       s  .        w  B
template <class Rule, int COUNT>
__device__ Cells<COUNT> step_row(const Cells<COUNT> &row, real east, const Cells<COUNT> &south,
                                 Cells<COUNT> &west_north, const Cells<COUNT> &coefficient,
                                 const Cells<COUNT> &before, const Cells<COUNT> &inside) {
  Cells<COUNT> east_south, next;
#pragma unroll
  for (int x = 0; x < COUNT; x++) {
    east_south.at[x] = (x + 1 < COUNT ? row.at[x + 1] : east) + south.at[x];
    next.at[x] = Rule::update({row.at[x], west_north.at[x] + east_south.at[x], coefficient.at[x],
                               before.at[x], inside.at[x]});
  }
  west_north = west_of(east_south);
  return next;
}

// A bit for each of a lane's cells that lies on a folded edge.
struct Folds {
  unsigned west, east;
};

// Adds each cell's own term, and those of its neighbours in the row.
template <int COUNT>
__device__ Cells<COUNT> weigh_row(Weights by, Cells<COUNT> sums, const Cells<COUNT> &row,
                                  Folds folds) {
  real before = __shfl_up_sync(~0U, row.at[COUNT - 1], 1);
  real behind = east_of(row);
#pragma unroll
  for (int x = 0; x < COUNT; x++) {
    real west = x > 0 ? row.at[x - 1] : before, east = x + 1 < COUNT ? row.at[x + 1] : behind;
    sums.at[x] = weigh_middle(by, sums.at[x], row.at[x], folds.west >> x & 1 ? east : west,
                              folds.east >> x & 1 ? west : east);
  }
  return sums;
}

template <int COUNT> __device__ Cells<COUNT> times(real weight, Cells<COUNT> row) {
#pragma unroll
  for (real &value : row.at)
    value *= weight;
  return row;
}

template <int COUNT>
__device__ Cells<COUNT> add_times(Cells<COUNT> sums, real weight, const Cells<COUNT> &row) {
#pragma unroll
  for (int x = 0; x < COUNT; x++)
    sums.at[x] = fma(weight, row.at[x], sums.at[x]);
  return sums;
}

template <int COUNT> __device__ Cells<COUNT> columns_inside(int first, int width) {
  Cells<COUNT> inside;
#pragma unroll
  for (int x = 0; x < COUNT; x++)
    inside.at[x] = (unsigned)(first + x) < (unsigned)width;
  return inside;
}

template <class Rule, int COUNT> __device__ Cells<COUNT> prepared(Cells<COUNT> coefficient) {
#pragma unroll
  for (int x = 0; x < COUNT; x++)
    coefficient.at[x] = Rule::prepare(coefficient.at[x]);
  return coefficient;
}

inline __device__ void *shared_memory() {
  extern __shared__ float4 aligned_memory[];
  return aligned_memory;
}

// From sm_90 on, a pass may start while the one before it is finishing. Until it has waited, it
// may read only the coefficients, which no pass writes.
inline __device__ void let_next_pass_start() {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.launch_dependents;");
#endif
}

inline __device__ void wait_for_last_pass() {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
}
