// What a kernel that was compiled for the host needs from whoever runs it: the tracer or the
// emulator.
#pragma once

#include "base/basics.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct Index3 {
  unsigned x, y, z;
} Index3;

typedef struct ThreadPlace {
  Index3 thread, block, block_size, grid_size;
} ThreadPlace;

typedef struct Grid {
  const void *function;
  Extent blocks, threads;
  size_t shared_bytes;
  void (*start_thread)(void *closure); // Returns when the thread ends or meets a barrier.
  void *closure;
} Grid;

// A thread that has stopped at a barrier.
typedef struct Waiter {
  void *thread;
  void (*resume)(void *thread), (*discard)(void *thread);
  int line;
} Waiter;

enum { DYNAMIC_SHARED = 0 };

typedef struct ThreadHost ThreadHost;
struct ThreadHost {
  ThreadPlace place;
  void (*launch)(ThreadHost *host, const Grid *grid);
  // The block's array that is declared on this line of the source, or DYNAMIC_SHARED.
  void *(*shared)(ThreadHost *host, int line, size_t bytes);
  void (*wait)(ThreadHost *host, Waiter waiter);
};

ThreadHost *thread_host(void); // NULL outside thread_host_run.

struct Kernel;
struct Launch;
void thread_host_run(ThreadHost *host, const struct Kernel *kernel, const struct Launch *launch);

#ifdef __cplusplus
}
#endif
