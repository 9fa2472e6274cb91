// Lets a kernel file compile as plain C++, once cmake/HostKernel.cmake has rewritten its launch
// lines and shared arrays. That copy gives the kernel's plan and its addresses without a GPU.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "kernels/emulation/thread.h"

#define __global__
#define __device__
#define __launch_bounds__(...)

#define threadIdx (emulated_thread()->thread)
#define blockIdx (emulated_thread()->block)
#define blockDim (emulated_thread()->block_size)
#define gridDim (emulated_thread()->grid_size)

using std::fma;
using std::max;
using std::min;

struct dim3 {
  unsigned x, y, z;
  dim3(unsigned width = 1, unsigned height = 1) : x(width), y(height), z(1) {}
};

struct alignas(16) float4 {
  float x, y, z, w;
};

// Threads are traced one after another and their values are never used, so nobody need wait.
static inline void __syncthreads() {}

// For the same reason the slowest functions can be left out.
#define j0(x) (x)
#define j1(x) (x)
#define j0f(x) (x)
#define j1f(x) (x)

// Only tuned kernels use these, and those are planned on the host but never run there.
template <class T> T __shfl_up_sync(unsigned, T, int) {
  std::abort();
}
template <class T> T __shfl_down_sync(unsigned, T, int) {
  std::abort();
}
static inline void __pipeline_memcpy_async(void *, const void *, size_t) {
  std::abort();
}
static inline void __pipeline_commit() {
  std::abort();
}
static inline void __pipeline_wait_prior(size_t) {
  std::abort();
}

template <class Array> Array &shared_array() {
  return *(Array *)emulated_static_shared(sizeof(Array));
}

// `kernel<<<grid, block, bytes, stream>>>(arguments)` becomes
// `HostLaunch(grid, block, bytes, stream).of(kernel)(arguments)`.
class HostLaunch {
  Extent grid, block;
  size_t shared_bytes;

public:
  HostLaunch(dim3 blocks, dim3 threads, size_t bytes, struct CUstream_st *)
      : grid{(int)blocks.x, (int)blocks.y}, block{(int)threads.x, (int)threads.y},
        shared_bytes(bytes) {}

  template <class... Arguments> auto of(void (*kernel)(Arguments...)) const {
    return [*this, kernel](Arguments... arguments) {
      auto thread = [&] { kernel(arguments...); };
      emulated_launch(
          grid, block, shared_bytes, [](void *closure) { (*(decltype(thread) *)closure)(); },
          &thread);
    };
  }
};
