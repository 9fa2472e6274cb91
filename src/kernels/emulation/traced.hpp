// For the copy that gives a kernel's plan and its addresses without a GPU. Its threads are traced
// one after another, and their values are never used.
#pragma once

#include "kernels/emulation/cuda_on_host.hpp"

// So nobody need wait, and the slowest functions can be left out.
static inline void __syncthreads() {}
#define j0(x) (x)
#define j1(x) (x)
#define j0f(x) (x)
#define j1f(x) (x)
#define cudaMemcpyToSymbolAsync(...)

// The tracer passes a buffer's address as its texture.
typedef unsigned long long cudaTextureObject_t;
template <class T> T tex1Dfetch(cudaTextureObject_t texture, int i) {
  return ((const T *)texture)[i];
}

// Only tuned kernels use these, and those are planned on the host but never run there.
struct alignas(16) float4 {
  float x, y, z, w;
};
template <class T> T __shfl_sync(unsigned, T, int) {
  abort();
}
template <class T> T __shfl_up_sync(unsigned, T, int) {
  abort();
}
template <class T> T __shfl_down_sync(unsigned, T, int) {
  abort();
}
#define __pipeline_memcpy_async(...) abort()
#define __pipeline_commit() abort()
#define __pipeline_wait_prior(...) abort()
