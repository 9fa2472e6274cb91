// The smallest factor without any trial division beyond 37: Miller and Rabin's test, and Pollard's
// rho method. It shares nothing with the kernels, and takes a millisecond where they would take
// seconds.
#include "demos/primes/reference.h"

#include "kernels/primes/primes.h"

// As witnesses, these decide every 64-bit number.
static const uint64_t small_primes[] = {2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37};

static uint64_t multiply(uint64_t a, uint64_t b, uint64_t modulus) {
  return (uint64_t)((unsigned __int128)a * b % modulus);
}

static uint64_t power(uint64_t base, uint64_t exponent, uint64_t modulus) {
  uint64_t result = 1;
  for (; exponent; exponent /= 2, base = multiply(base, base, modulus))
    if (exponent % 2) result = multiply(result, base, modulus);
  return result;
}

static bool proves_composite(uint64_t witness, uint64_t n) {
  int twos = __builtin_ctzll(n - 1);
  uint64_t x = power(witness, (n - 1) >> twos, n);
  if (x == 1) return false;
  for (; twos > 0 && x != n - 1; twos--)
    x = multiply(x, x, n);
  return twos == 0;
}

static uint64_t small_factor(uint64_t n) {
  for (int i = 0; i < COUNT_OF(small_primes); i++)
    if (n % small_primes[i] == 0) return small_primes[i];
  return 0;
}

bool is_prime(uint64_t n) {
  if (n < 2 || small_factor(n)) return n >= 2 && small_factor(n) == n;
  for (int i = 0; i < COUNT_OF(small_primes); i++)
    if (proves_composite(small_primes[i], n)) return false;
  return true;
}

static uint64_t common_divisor(uint64_t a, uint64_t b) {
  while (b) {
    uint64_t rest = a % b;
    a = b;
    b = rest;
  }
  return a;
}

static uint64_t wander(uint64_t x, uint64_t shift, uint64_t n) {
  return (uint64_t)(((unsigned __int128)x * x + shift) % n);
}

static uint64_t some_factor(uint64_t composite) {
  for (uint64_t shift = 1;; shift++) {
    uint64_t slow = 2, quick = 2, factor = 1;
    while (factor == 1) {
      slow = wander(slow, shift, composite);
      quick = wander(wander(quick, shift, composite), shift, composite);
      factor = common_divisor(slow > quick ? slow - quick : quick - slow, composite);
    }
    if (factor != composite) return factor;
  }
}

static uint64_t smallest_prime_factor(uint64_t n) {
  uint64_t smallest = small_factor(n), parts[64] = {n};
  if (smallest) return smallest;
  smallest = n;
  for (int count = 1; count > 0;) {
    uint64_t part = parts[--count];
    if (!is_prime(part)) {
      parts[count] = some_factor(part);
      parts[count + 1] = part / parts[count];
      count += 2;
    } else if (part < smallest) {
      smallest = part;
    }
  }
  return smallest;
}

bool primes_reference(const Problem *problem, double *const buffers[MAX_BUFFERS], int64_t steps,
                      Error *error) {
  uint64_t n = problem->integers[PRIMES_NUMBER], factor = smallest_prime_factor(n);
  buffers[0][0] = factor == n ? 0 : (double)factor;
  return true;
}
