// The heat step, shared by the CUDA kernels and the CPU path.
#pragma once

#include <math.h>

#include "device/kernel.h"
#include "device/real.h"

// Edges mirror: cell -1 is cell 1, and cell n is cell n - 2.
HOST_DEVICE int mirror(int i, int n) {
  return i < 0 ? 1 : (i < n ? i : n - 2);
}

// The same any distance beyond the edge, where the mirror repeats.
HOST_DEVICE int reflect(int i, int n) {
  while (i < 0 || i >= n)
    i = i < 0 ? -i : 2 * (n - 1) - i;
  return i;
}

// u + k (around - 4u). The fused multiply-adds are written out, and
// every variant adds (west + north) + (east + south), so that they
// all round alike.
HOST_DEVICE real diffuse(real u, real around, real k) {
  return real_fma(k, real_fma((real)-4, u, around), u);
}
