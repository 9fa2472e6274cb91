// Seeded numbers that depend on their position alone, so threads can fill a field in any order.
#pragma once

#include "base/basics.h"

// The output function of Steele, Lea and Flood's SplitMix64.
HOST_DEVICE uint64_t random_bits(uint64_t seed, uint64_t position) {
  uint64_t z = (position + 1) * 0x9e3779b97f4a7c15ULL + seed * 0xd1342543de82ef95ULL;
  z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9ULL;
  z = (z ^ (z >> 27)) * 0x94d049bb133111ebULL;
  return z ^ (z >> 31);
}

// In [0, 1).
HOST_DEVICE double random_share(uint64_t seed, uint64_t position) {
  return (double)(int64_t)(random_bits(seed, position) >> 11) / 9007199254740992.0;
}
