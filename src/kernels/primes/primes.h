// What the CUDA kernels and the CPU path share.
#pragma once

#include <math.h>

#include "device/kernel.h"

// PRIMES_LIMIT is no parameter: it cuts a trial run short.
enum { PRIMES_NUMBER, PRIMES_BLOCKS, PRIMES_LIMIT };

// A composite number has a factor up to its square root.
static inline uint64_t last_divisor(const uint64_t *integers) {
  uint64_t n = integers[PRIMES_NUMBER];
  uint64_t root = (uint64_t)fmin(sqrt((double)n) + 1, UINT32_MAX);
  while (root * root > n)
    root--;
  uint64_t limit = integers[PRIMES_LIMIT];
  return limit && limit < root ? limit : root;
}

// Of every 30 numbers, only these eight have no factor 2, 3 or 5.
enum { WHEEL = 30, SPOKES = 8 };

HOST_DEVICE uint32_t spoke(int index) {
  return (uint32_t)(0x1f1d1713110d0b07ULL >> 8 * index & 0xff);
}

HOST_DEVICE uint64_t factor_of_wheel(uint64_t n) {
  return n % 2 == 0 ? 2 : n % 3 == 0 ? 3 : n % 5 == 0 ? 5 : n;
}

HOST_DEVICE uint32_t high_product(uint32_t a, uint32_t b) {
  return (uint32_t)((uint64_t)a * b >> 32);
}

// Whether an odd d divides n, without dividing, after Granlund and
// Montgomery: multiplying by d's inverse modulo 2^32 takes a multiple
// of d off n that clears its low half, and then tests the rest.
HOST_DEVICE bool divides(uint32_t d, uint64_t n) {
  uint32_t inverse = (3 * d) ^ 2; // Right in 5 bits; then 10, 20, 40.
  inverse *= 2 - d * inverse;
  inverse *= 2 - d * inverse;
  inverse *= 2 - d * inverse;
  uint32_t high = (uint32_t)(n >> 32);
  uint32_t taken = high_product((uint32_t)n * inverse, d);
  uint32_t rest = high > taken ? high - taken : taken - high;
  return high_product(rest * inverse, d) == 0;
}
