// What a user's kernel, compiled for the host, shares with the
// program that loads it. This text is also put in front of that
// kernel, so it includes nothing.
#ifndef KERNELGLASS_LINK_H
#define KERNELGLASS_LINK_H

// Each kind of shared memory has a guard band on both sides.
#define KERNELGLASS_GUARD_BYTES 32768
#define KERNELGLASS_DYNAMIC_BYTES 49152

typedef struct KernelglassLink {
  char *static_first, *static_end; // With the guard bands.
  char *dynamic;                   // Behind the first one.
  int has_barriers, has_atomics;
  void (*thread)(void **arguments);

  struct KernelglassIndex {
    unsigned x, y, z;
  } thread_index, block_index, block_size, grid_size;
  void (*barrier)(void *host, int line);
  void *host;
} KernelglassLink;

#endif
