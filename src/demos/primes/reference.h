#pragma once

#include "demos/demo.h"

bool is_prime(uint64_t n);
Reference primes_reference;
