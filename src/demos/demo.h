// A demo is data. Its descriptor feeds the options, the help, the keys, the overlay, the JSON and
// the tests; no shared code knows a demo by name.
#pragma once

#include "base/colour_map.h"
#include "base/error.h"
#include "device/kernel.h"
#include "kernels/field/jobs.h"

enum {
  MAX_VARIANTS = 8,
  MAX_STAMPS = 12,
  // Sources move after this many steps. It is a multiple of every kernel's steps per pass.
  SOURCE_MOVE_STEPS = 256,
};

// The numbers that a scene is built from.
typedef struct Problem {
  Extent size;
  Precision precision;
  double parameters[MAX_PARAMETERS];
} Problem;

// One computation in its CUDA and its CPU form.
typedef struct Routine {
  const char *cuda; // A file under src/kernels, without its ending.
  const Kernel *cpu[PRECISION_COUNT];
} Routine;

#define DECLARE_CPU_KERNEL(name) extern const Kernel name##_f32, name##_f64
#define CPU_KERNEL(name)                                                                           \
  { &name##_f32, &name##_f64 }

typedef enum BufferRole {
  BUFFER_STATE,  // Read and rewritten by each step, so it is kept twice.
  BUFFER_INPUT,  // Only read.
  BUFFER_OUTPUT, // Only written.
} BufferRole;

typedef struct BufferSpec {
  const char *name;
  BufferRole role;
  double random_low, random_high; // Values that are safe to verify with.
} BufferSpec;

typedef struct Parameter {
  const char *name, *meaning;
  double initial, low, high;
  const char *why_high; // Why it may not be larger; optional.
} Parameter;

typedef struct Variant {
  const char *name;
  const char *idea; // One sentence, true on any card.
  const char *kernel;
  bool own_shape; // It chooses its own blocks.
  // Per computed cell, step and repeat (a kernel with its own shape has no repeats), as Nsight
  // Compute counts them on sm_90. They feed the model only; bench/instructions.py prints the
  // current ones.
  double instructions[PRECISION_COUNT];
} Variant;

typedef struct Scene {
  const char *name, *summary;
  Extent size;         // Its own default, if it has one.
  Precision precision; // Its default.
  unsigned parameters; // Bit i is set if it uses the demo's parameter i.
  // The starting value of each buffer at one cell. NULL if all start at zero.
  void (*start)(const Problem *problem, int x, int y, double values[MAX_BUFFERS]);
  // The moving sources as they stand at a multiple of SOURCE_MOVE_STEPS. Returns their count. One
  // that adds to a buffer is taken off it again when it moves on. Optional.
  int (*sources)(const Problem *problem, int64_t step, Stamp stamps[MAX_STAMPS]);
  ColourScale (*scale)(const Problem *problem);
  int contours;  // Lines that the window draws over the scale.
  bool outlines; // The window outlines the regions of buffer 1.
} Scene;

// For a demo whose every step stands alone, and which the window plays at a fixed speed.
typedef struct Playback {
  int step_parameter; // The parameter that holds the time per step.
  double speed;       // Time per second.
  double loop_time;
  // Refuses a step that cannot be computed well with these settings.
  bool (*check_step)(const Problem *problem, int64_t step, Error *error);
} Playback;

// What one step must do at least, per cell.
typedef struct Work {
  double bytes, operations;
  double repeats; // The turns of a plain kernel's inner loop; 1 if it has none.
} Work;

// The plain answer, in doubles on the host: takes the buffers to their values after `steps` steps.
typedef bool Reference(const Problem *problem, double *const buffers[MAX_BUFFERS], int64_t steps,
                       Error *error);

typedef struct Demo {
  const char *name, *title, *summary;
  const char *formula; // One step, for the overlay.
  const char *unit;    // Of the field; may be empty.
  int least_side;
  Extent size;                       // The default without a window.
  Extent bench_size, cpu_bench_size; // The defaults for timing.

  const BufferSpec *buffers; // The first is the field that is shown and saved.
  int buffer_count;
  const Parameter *parameters;
  int parameter_count;
  const Scene *scenes; // The first is the default.
  int scene_count;
  const Variant *variants; // From plainest to fastest.
  int variant_count;

  const Kernel *cpu[PRECISION_COUNT];
  Reference *reference;
  double tolerance[PRECISION_COUNT];      // As a share of the field's peak.
  double (*peak)(const Problem *problem); // Where the peak is fixed; optional.
  Work (*work)(const Problem *problem, int64_t step);

  const Playback *playback; // NULL for a demo that iterates.
  const Routine *residual;  // Leaves the squared norms of residual, source and field. Optional.
  // Turns a stroke of the mouse into stamps and returns their count. Optional.
  int (*brush)(const Problem *problem, Stamp stroke, bool erase, Stamp stamps[MAX_STAMPS]);
} Demo;

#define LIST(field, array) .field##s = (array), .field##_count = COUNT_OF(array)

enum { MAX_DEMOS = 16 };

int demo_count(void);
const Demo *demo_at(int index);
int demo_index(const Demo *demo);
const Demo *demo_find(const char *name, Error *error);

// The routines that all demos share.
extern const Routine colour_routine, stamp_routine, noise_routine, difference_routine;

// NULL if this build lacks it.
const Kernel *routine_kernel(const Routine *routine, DeviceKind device, Precision precision);
