// The addresses that one warp touches, found by running the kernel's own source on the host.
//
// The host copy is compiled with the compiler's thread-sanitizer instrumentation, which calls a
// function before every load and store. tracer.c supplies those functions, so the model needs no
// second copy of any index arithmetic.
#pragma once

#include "base/error.h"
#include "device/kernel.h"

enum { SHARED_MEMORY = -1, MOST_REQUESTS = 768 };

// One load or store of the source, carried out by the lanes that reach it.
typedef struct Request {
  int buffer; // Or SHARED_MEMORY.
  bool store;
  int bytes; // Per lane.
  uint32_t lanes;
  double weight; // The turns of its loop that it stands for: 1, unless there are more than 32.
  size_t offsets[WARP_LANES];
} Request;

// A load or store in a loop is followed for its first 32 turns.
typedef struct WarpTrace {
  Request requests[MOST_REQUESTS];
  int count;
} WarpTrace;

typedef struct Tracer Tracer;

// `kernel` is from traced_kernel_find. The launch's buffers are replaced by untouched address
// space.
Tracer *tracer_create(const Kernel *kernel, Launch launch, size_t buffer_bytes, Error *error);
void tracer_destroy(Tracer *tracer); // Accepts NULL.

// The result lasts until the next call.
const WarpTrace *tracer_run(Tracer *tracer, int block_x, int block_y, int warp);
