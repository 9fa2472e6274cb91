// What a kernel that was compiled for the host needs from whoever runs it.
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

const ThreadPlace *emulated_thread(void);
void *emulated_dynamic_shared(void);
void *emulated_static_shared(size_t bytes); // The next array that the thread declares.

// Calls `body` once for each thread that is to be run.
void emulated_launch(Extent grid, Extent block, size_t shared_bytes, void (*body)(void *),
                     void *closure);

#ifdef __cplusplus
}
#endif
