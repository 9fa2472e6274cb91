// The engine's forms, for states of one field and of two. Each is about as large as 255 registers
// a thread allow. The orders and the moments within a tick were chosen by trial on Hopper.
//
//   Narrow     the usual pipeline
//   Wide       for doubles, which make a narrow strip mostly halo; it needs over 200 KiB
//   Handed     within 64 KiB of shared memory
//   Uniform    wider, by the registers that coefficients do not need
//   Weighted   for five weights
//   Lean       within an A100's 163 KiB, where Narrow or Weighted is not
//   Packed     the few that gain from whole packs
//
// Some patches of doubles end in `true`: they load by rows, which gains them up to 5%.
// Each resident form is the least that holds a square field of some size on 132 multiprocessors:
// 1024², 1248², 1424² and 2128².
#pragma once

#include "kernels/engine/patches.cuh"
#include "kernels/engine/pipeline.cuh"
#include "kernels/engine/resident.cuh"

// clang-format off
#if REAL_BITS == 32
template <class Rule, int FIELDS = Rule::FIELDS> struct Shapes {
  //                              supply       cells steps batch ahead      fetch store
  using Narrow   = Pipeline<Rule, Supply::ring,    12, 4, 4, 1, Order::ahead,   0,  6>;
  using Handed   = Pipeline<Rule, Supply::handed,  12, 4, 2, 1, Order::free,    0,  6>;
  using Uniform  = Pipeline<Rule, Supply::uniform, 20, 4, 4, 1, Order::ahead,   4,  7>;
  using Weighted = Pipeline<Rule, Supply::uniform, 20, 4, 4, 1, Order::free,    5,  7>;
  //                        cells lanes rows bands unrolled
  using Small    = Patches<Rule, 4, 16,  8,  8, 4>;
  using Medium   = Patches<Rule, 4, 16, 12,  8, 4>;
  using Large    = Patches<Rule, 4, 32, 15,  8, Rule::EDGE == Edge::folded ? 2 : 4>;
  using SmallResident  = Resident<Rule,  4, 32, 11,  8, Home::registers>;
  using TallResident   = Resident<Rule,  4, 32, 15,  8, Home::registers>;
  using MediumResident = Resident<Rule, 12, 16,  7, 16, Home::registers>;
  using LargeResident  = Resident<Rule, 12, 16, 13, 16, Home::shared>;
};

template <class Rule> struct Shapes<Rule, 2> {
  using Narrow   = Pipeline<Rule, Supply::ring,    12, 3, 3, 2, Order::ahead,   0,  8>;
  using Lean     = Pipeline<Rule, Supply::ring,    12, 3, 3, 1, Order::ahead,   0,  7>;
  using Handed   = Pipeline<Rule, Supply::handed,  12, 3, 1, 1, Order::free,    1,  2>;
  using Uniform  = Pipeline<Rule, Supply::uniform, 12, 3, 3, 1, Order::ahead,   0,  1>;
  using PackedNarrow = Packed<Pipeline<Rule, Supply::ring, 12, 3, 3, 2, Order::ahead, 0, 3>>;
  using Small    = Patches<Rule, 4, 16,  4, 16, 4>;
  using Large    = Patches<Rule, 4, 32, 13,  8, 2>;
  using SmallResident  = Resident<Rule,  4, 32, 11,  8, Home::registers>;
  using TallResident   = Resident<Rule,  4, 32, 13,  8, Home::registers>;
  using MediumResident = Resident<Rule, 12, 16,  7, 16, Home::shared>;
};
#else
template <class Rule, int FIELDS = Rule::FIELDS> struct Shapes {
  using Narrow   = Pipeline<Rule, Supply::ring,     6, 4, 4, 1, Order::ahead,   0,  4>;
  using Wide     = Pipeline<Rule, Supply::ring,    10, 3, 3, 2, Order::free,    0,  8>;
  using Handed   = Pipeline<Rule, Supply::handed,   6, 4, 2, 1, Order::free,    0,  4>;
  using Uniform  = Pipeline<Rule, Supply::uniform, 14, 3, 4, 2, Order::free,    4,  1>;
  using Weighted = Pipeline<Rule, Supply::uniform, 15, 3, 4, 2, Order::by_rows, 0,  1>;
  using Lean     = Pipeline<Rule, Supply::uniform, 15, 3, 4, 1, Order::by_rows, 2,  4>;
  using PackedUniform  = Packed<Pipeline<Rule, Supply::uniform, 14, 3, 4, 2, Order::free,    4, 2>>;
  using PackedWeighted = Packed<Pipeline<Rule, Supply::uniform, 15, 3, 4, 2, Order::by_rows, 2, 3>>;
  using Small    = Patches<Rule, 3, 16,  6,  8, 1, Rule::EDGE == Edge::mirror>;
  using Large    = Patches<Rule, 3, 32, 12,  8, Rule::EDGE == Edge::zero ? 1 : 2, true>;
};

template <class Rule> struct Shapes<Rule, 2> {
  using Narrow   = Pipeline<Rule, Supply::ring,     6, 3, 3, 1, Order::ahead,   0,  1>;
  using Handed   = Pipeline<Rule, Supply::handed,   6, 3, 1, 1, Order::by_rows, 1,  1>;
  using Uniform  = Pipeline<Rule, Supply::uniform,  6, 3, 3, 2, Order::free,    0,  3>;
  using Small    = Patches<Rule, 3, 16,  6,  8, 2>;
  using Large    = Patches<Rule, 3, 32,  8,  8, 2>;
};
#endif
// clang-format on
