// What the CUDA kernels and the CPU path share.
#pragma once

#include <math.h>

#include "device/real.h"
#include "kernels/saxpy/operations.h"

// z, a, x, y, the length, and whether z = x x instead of a x + y.
#define SAXPY_ARGUMENTS(job)                                         \
  (real *)(job)->out[0],                                             \
      (real)saxpy_factor((job)->operation, (job)->parameters),       \
      (const real *)(job)->in[1], (const real *)(job)->in[2],        \
      (job)->size.width, (job)->operation == SAXPY_SQUARE
