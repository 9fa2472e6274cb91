// What a user's kernel file states about its launch. The compiler works it out and leaves it in the
// compiled code, behind the marker. This text is put behind that file, so it includes nothing.
#ifndef KERNELGLASS_STATEMENT_H
#define KERNELGLASS_STATEMENT_H

#define KERNELGLASS_MARKER "kernelglass statement\1\2"
#define KERNELGLASS_SHAPES 7262 // Blocks of up to 1,024 threads.

typedef struct KernelglassStatement {
  char marker[24];
  int required_x, required_y; // Threads; 0 if any block will do.
  int each_x, each_y;         // Cells per thread.
  // For each block, first by height and then by width. Negative if it is absurd.
  int dynamic_bytes[KERNELGLASS_SHAPES];
} KernelglassStatement;

#endif
