// The contract between a kernel, which is CUDA or CPU code, and whoever runs it.
#pragma once

#include "base/basics.h"

enum { MAX_BUFFERS = 4, WARP_LANES = 32 };

typedef enum DeviceKind { DEVICE_CPU, DEVICE_CUDA, DEVICE_EMULATE, DEVICE_KINDS } DeviceKind;

typedef struct DeviceProps {
  DeviceKind kind;
  char name[128];
  int index;
  int processors;     // Multiprocessors, or CPU threads.
  size_t cache_bytes; // The last level.
  size_t memory_bytes;
  // The CPU reports the limits that every CUDA card has, so it accepts the same block shapes.
  size_t max_shared_per_block;
  int max_threads_per_block;
  Extent max_grid;

  // The rest is 0 on the CPU.
  int threads_per_processor, blocks_per_processor, registers_per_processor;
  size_t shared_per_processor, reserved_shared_per_block;
  double clock_hertz;
  int architecture;                    // 90 for sm_90.
  int driver_version, toolkit_version; // 13000 for CUDA 13.0.
  bool watchdog; // It drives a display, which kills a kernel that runs for seconds.
  // A cooperative launch gets every multiprocessor, so its blocks may wait for each other.
  bool starts_blocks_together;
} DeviceProps;

// One call of a kernel. Buffers are dense and row-major, in the order of the demo's descriptor.
typedef struct Launch {
  const void *in[MAX_BUFFERS];
  void *out[MAX_BUFFERS];
  void *const *host; // The same buffers in the host's memory, for a step that copies them. Or NULL.
  void *scratch;     // Plan.scratch_bytes of it.
  Extent size, block;
  // What this kernel alone takes, in a type of its own: a Stamp, a texture object, a UserBuild.
  const void *arguments;

  // The rest of a demo's step. `problem` is NULL for any other kernel.
  const struct Problem *problem;
  int64_t step;      // The number of the last step of the pass.
  int steps;         // From 1 to Plan.steps_per_pass.
  int wanted_steps;  // A kernel with a choice plans at least this many a pass, if it can.
  int source_steps;  // If not 0, no pass is longer, because the scene's sources then move.
  bool follows_pass; // What was queued last is a pass of the same kernel.
  bool alone;        // Only some blocks will run, to be watched. So none may wait for another.

  // Filled in by device_launch.
  const DeviceProps *device;
  struct CUstream_st *stream;
  struct Error *failure; // For what the device itself would not notice.
} Launch;

// How a kernel would carry out a launch.
typedef struct Plan {
  const void *function; // The __global__ function that does most of the work.
  const char *function_name;
  Extent block, grid;
  Extent tile;          // The cells that one block writes, or writes at one time.
  bool thread_per_cell; // Each thread has one cell, and no other.
  bool loads_first;     // Nothing is computed while a tile is loaded and stored.
  bool transposed;      // The grid's x runs down the field.
  bool takes_tickets;   // A block gets the next tile when it starts, whatever its index.
  bool starts_early;    // A pass may be set up while the last one is finishing.
  size_t shared_bytes, scratch_bytes;
  double overlap; // Cells computed for each cell of the field, where tiles overlap; else 0.
  int trips; // The times that a step takes the field through memory, if that is more than once.
  // If not 0, the columns of tiles are laid end to end, this many rows apart, and the grid is that
  // line cut into tiles. So a block may have the bottom of one column and the top of the next.
  int period;
  // If not 0, blocks swap halos of this width within a pass, after as many steps. The tiles then
  // divide what lies that far inside the field's edges, and the outer ones take the rest too.
  int swapped_halo;
  int steps_per_pass;
  int min_steps; // A pass of fewer steps than this takes no less time.
} Plan;

// A pass that does all that a whole one does, but not hundreds of times over.
static inline int short_pass(const Plan *plan) {
  return min_int(plan->swapped_halo ? 4 * plan->swapped_halo : INT32_MAX, plan->steps_per_pass);
}

// Cell `i` of a side, counted from where the tiles begin. `inset` is a plan's swapped halo.
HOST_DEVICE int place_among_tiles(int i, int cells, int inset) {
  return clamp_int(i, inset, cells - 1 - inset) - inset;
}

// Where a cell lies on the line of a plan with a period.
HOST_DEVICE int64_t place_in_line(Extent tile, int period, int x, int y) {
  return (int64_t)(x / tile.width) * period + y;
}

typedef struct Kernel {
  const char *name;
  Plan (*plan)(const Launch *launch); // Reads no buffer.
  // On a GPU it only queues the step's kernels and copies, in order, on the launch's stream.
  void (*run)(const Launch *launch);
} Kernel;

// A reduction leaves up to three totals in each of many slots, for the host to combine in order.
// The slots take turns at pieces of rows, so that one long line is shared out too.
enum { TOTALS = 3, TOTALS_SLOTS = 1024, TOTALS_PIECE = 1 << 14 };

typedef struct Piece {
  int first, end, y; // y is past the field after the last piece.
} Piece;

HOST_DEVICE Piece piece_of(Extent size, int64_t index) {
  int per_row = ceil_div(size.width, TOTALS_PIECE), first = (int)(index % per_row) * TOTALS_PIECE;
  Piece piece = {first, min_int(first + TOTALS_PIECE, size.width), (int)(index / per_row)};
  return piece;
}

typedef struct Totals {
  double slot[TOTALS_SLOTS][TOTALS];
} Totals;

// What the compiler made of a plan's function.
typedef struct KernelAttributes {
  int registers, max_threads_per_block;
  size_t static_shared_bytes;
} KernelAttributes;

static inline size_t all_shared_bytes(const Plan *plan, const KernelAttributes *kernel) {
  return plan->shared_bytes + kernel->static_shared_bytes;
}
