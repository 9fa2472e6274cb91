// A demo is data. Its descriptor feeds the options, the help, the keys, the overlay, the JSON and
// the tests; no shared code knows a demo by name.
#pragma once

#include "base/colour_map.h"
#include "base/error.h"
#include "demos/chart.h"
#include "kernels/field/arguments.h"
#include "kernels/problem.h"

enum {
  MAX_VARIANTS = 8,
  MAX_STAMPS = 12,
  // Sources move after this many steps, unless their scene says otherwise. It is a multiple of
  // every kernel's steps per pass in such a scene.
  SOURCE_MOVE_STEPS = 256,
};

// One computation in its CUDA and its CPU form.
typedef struct UtilityKernel {
  const char *cuda; // A file under src/kernels, without its ending.
  const Kernel *cpu[PRECISION_COUNT];
} UtilityKernel;

#define DECLARE_CPU_KERNEL(name) extern const Kernel name##_f32, name##_f64
#define CPU_KERNEL(name)                                                                           \
  { &name##_f32, &name##_f64 }

typedef enum BufferRole {
  BUFFER_STATE, // Read and rewritten by each step, so it is kept twice.
  // Buffer 0 one step earlier. A kernel of one step a pass leaves it alone: the buffers rotate.
  BUFFER_PREVIOUS,
  BUFFER_INPUT,  // Only read.
  BUFFER_OUTPUT, // Only written.
} BufferRole;

typedef struct BufferSpec {
  const char *name;
  BufferRole role;
  double random_low, random_high;          // Values that are safe to verify with.
  Extent (*shape)(const Problem *problem); // NULL if it has the problem's size,
  bool transposed;                         // or that size with rows and columns swapped.
  ElementType type; // An integer type. If it is left out, the buffer holds `real`.
  double (*grain)(const Problem *problem); // For buffer 1, if it is added up; see sums.h.
  bool gives_addresses;                    // Its values decide which cells a kernel touches.
} BufferSpec;

typedef struct Parameter {
  const char *name, *meaning;
  double initial, low, high;
  const char *why_high; // Why it may not be larger; optional.
  struct {
    uint64_t initial, low, high;
  } whole; // Used instead, and kept in Problem.integers, if `high` is set here.
} Parameter;

typedef enum Memory {
  MEMORY_PLAIN,
  MEMORY_MANAGED,
  MEMORY_TEXTURE,
  // The step starts and ends in the host's memory, at Launch.host, and makes its own copies.
  MEMORY_PAGEABLE,
  MEMORY_PINNED,
} Memory;

// What a variant holds on the host while it is selected, such as a library's handle. Its kernel
// gets that as Launch.arguments.
typedef struct Library {
  void *(*open)(Error *error); // Its absence is STATUS_BAD_INPUT. Optional, as is `close` then.
  void (*close)(void *library);
  const Kernel *kernels[PRECISION_COUNT]; // In place of the variant's file. Optional.
} Library;

// Refuses a step that cannot be computed well with these settings.
typedef bool StepCheck(const Problem *problem, int64_t step, Error *error);

typedef struct Variant {
  const char *name;
  const char *idea; // One sentence, true on any card.
  const char *kernel;
  bool fixed_block; // It chooses its own blocks.
  Memory memory;
  StepCheck *check;                     // Optional.
  const Library *library;               // Optional.
  const struct UserKernel *user_kernel; // In place of `kernel`: a user's file,
  Extent required_block;                // which may be right with one shape alone. 0 for any.
} Variant;

// For a scene that steps by another formula than its demo's. Users' kernels do not run it.
typedef struct Scheme {
  const char *formula;
  unsigned variants; // Bit i is set if the demo's variant i has a kernel for it.
  const Kernel *cpu[PRECISION_COUNT];
  StepCheck *check;
} Scheme;

typedef struct Scene {
  const char *name, *summary;
  Extent size;         // Its own default, if it has one.
  Precision precision; // Its default.
  unsigned parameters; // Bit i is set if it uses the demo's parameter i.
  int operation;
  const char *kernel_suffix; // Chooses another file for each variant that has one. Optional.
  const Scheme *scheme;      // Optional.
  // The starting value of each buffer at one cell. NULL if all start at zero.
  void (*start)(const Problem *problem, int x, int y, double values[MAX_BUFFERS]);
  // The moving sources as they stand at a multiple of their steps. Returns their count. Optional.
  int (*sources)(const Problem *problem, int64_t step, Stamp stamps[MAX_STAMPS]);
  int (*source_steps)(const Problem *problem); // Optional.
  // Fills in the right answer where mathematics gives it. Optional.
  bool (*exact)(const Problem *problem, int64_t step, double *field, Error *error);
  // For an iteration that the window plays at a fixed speed, and starts again. Both optional.
  double (*steps_per_second)(const Problem *problem);
  int64_t (*loop_steps)(const Problem *problem);
  ColourScale (*scale)(const Problem *problem);
  int contours;        // Lines that the window draws over the scale.
  bool may_be_uniform; // Buffer 1 is worth checking for one value throughout. Not with sources.
  bool outlines;       // The window outlines the regions of buffer 1.
} Scene;

// For a demo whose every step is computed from its time, and which the window plays.
typedef struct Playback {
  int step_parameter; // The parameter that holds the time per step.
  double speed;       // Time per second.
  double loop_time;
  StepCheck *check_step;
} Playback;

// What one step must do at least, per cell.
typedef struct Work {
  double bytes, operations; // The operations are those in floating point.
  double repeats;           // The iterations of a plain kernel's inner loop; 1 if it has none.
  double cells;             // 0 for those of the problem's size.
} Work;

// The plain answer, in doubles on the host: takes the buffers to their values after `steps` steps.
typedef bool Reference(const Problem *problem, double *const buffers[MAX_BUFFERS], int64_t steps,
                       Error *error);

// For a demo whose work is set by a parameter instead of a size.
typedef struct Scaling {
  const char *cell;                                   // What its rates count as one cell.
  void (*cut_short)(Problem *problem, double share);  // For a trial, whose result is not used.
  void (*randomise)(Problem *problem, uint64_t seed); // To verify with, at about the same cost.
  // Problems of growing cost, and the axis that they lie evenly along.
  void (*example)(Problem *problem, int index);
  int example_count;
  double first, last;
  const char *axis;
} Scaling;

// Where a mistake's damage can be seen from the back row.
typedef struct MistakeSetup {
  Extent size, block;
  bool emulated; // A GPU runs so few threads all at once, and would win the race every time.
} MistakeSetup;

// A mistakes.cmake beside a demo's kernels says which of them can make it, and how.
typedef struct Mistake {
  const char *name, *summary;
  MistakeSetup plane, line;
  bool rounds_down;      // Its grid leaves out the blocks that would hang over the edge.
  bool in_place;         // It reads and writes out[0].
  bool forgets_exchange; // Of halos between ranks. Its kernels are the right ones.
  bool times_itself; // It leaves a time in the double at Launch.arguments, and its result is right.
} Mistake;

// The picker's rows.
typedef enum Topic {
  TOPIC_SIMULATIONS,
  TOPIC_FIRST_KERNELS,
  TOPIC_MEMORY,
  TOPIC_PATTERNS,
  TOPIC_COUNT
} Topic;

typedef struct InitUse InitUse;   // See init_file.h.
typedef struct Exercise Exercise; // See user_kernel.h.

typedef struct Demo {
  const char *name, *title, *summary;
  const char *formula; // One step, for the overlay.
  const char *unit;    // Of the field; may be empty.
  Topic topic;
  int halo;     // The cells round a tile that its block reads, to be drawn on the field. Optional.
  bool is_line; // One row of cells, and of threads.
  bool folds;  // Its line may pass MAX_LENGTH, and its size is then that of equal rows, end to end.
  bool splits; // A step reads only the next rows, so --mpi can cut the field into strips.
  bool logs_thread_order;   // Its kernels log their order in Launch.scratch, if that is set.
  bool rated_by_operations; // Instead of bytes.
  int min_side;
  Extent size;                       // The default without a window.
  Extent window_sizes[DEVICE_KINDS]; // 0 for the usual ones.
  Extent window_block;               // Likewise.
  Extent bench_size, cpu_bench_size; // The defaults for timing.

  // LIST sets an array and its count.
  int buffer_count, parameter_count, scene_count, variant_count, init_use_count, mistake_count;
  const BufferSpec *buffers; // The first is the field that is shown and saved.
  const Parameter *parameters;
  const Scene *scenes;            // The first is the default.
  const Variant *variants;        // From plainest to tuned, then any that stand apart.
  const Variant *library_variant; // A library's, timed beside them. Optional.
  const InitUse *init_uses;       // What --init can make of a file. Optional.
  const Mistake *mistakes;        // Beyond those of mistakes.c, which any demo may have. Optional.
  const Exercise *exercise;       // If users may write a kernel for it.

  const Kernel *cpu[PRECISION_COUNT];
  Reference *reference;
  double tolerance[PRECISION_COUNT];      // As a share of the field's peak.
  double (*peak)(const Problem *problem); // Where the peak is fixed; optional.
  Work (*work)(const Problem *problem, int64_t step);
  // Shortens the kernel's inner loop to about this share, for the model. Optional.
  void (*cut_short)(Problem *problem, double share);
  const Scaling *scaling; // Optional.

  // A demo with neither of these iterates.
  const Playback *playback;
  bool one_shot; // Every step gives the same result from the same inputs.
  int before;    // The input, of buffer 0's type, that a one-shot demo shows at step 0; 0 for none.

  const UtilityKernel *residual; // Sums the squares of residual, source and field. Optional.
  double residual_floor;         // In machine epsilons of the field.
  // Turns a stroke of the mouse into stamps and returns their count. Optional.
  int (*brush)(const Problem *problem, Stamp stroke, bool erase, Stamp stamps[MAX_STAMPS]);

  ChartSpec charts[MAX_CHARTS]; // From the top of the window down.
  bool charts_input;            // They need buffer 1 as well as the result.
  // What a headless run has to say about its result. Optional.
  void (*print_result)(const StepResult *result, FILE *stream);
} Demo;

#define LIST(field, array) .field##s = (array), .field##_count = COUNT_OF(array)

int demo_count(void);
const Demo *demo_at(int index);
int demo_index(const Demo *demo);
int demo_place_in_topic(int index); // From 0.
const Demo *demo_find(const char *name, Error *error);
bool exercise_exists(const Demo *demo,
                     Error *error); // If not, the error names those that have one.

static inline bool starts_on_host(const Variant *variant) {
  return variant->memory >= MEMORY_PAGEABLE;
}

static inline Extent block_for(const Variant *variant, Extent wished) {
  return variant->required_block.width ? variant->required_block : wished;
}

// Whether any buffer holds `real`.
static inline bool demo_has_precision(const Demo *demo) {
  for (int i = 0; i < demo->buffer_count; i++)
    if (!element_is_integer(demo->buffers[i].type)) return true;
  return false;
}

static inline bool demo_iterates(const Demo *demo) {
  return !demo->playback && !demo->one_shot;
}

// Its result is a sum over a line, whose last digits depend on the order of adding.
static inline bool demo_sums(const Demo *demo) {
  return demo->buffer_count > 1 && demo->buffers[1].grain;
}

// Its threads all work for the same few cells.
static inline bool demo_combines(const Demo *demo) {
  return demo->buffers->shape;
}

static inline bool demo_has_chart(const Demo *demo, ChartSubject subject) {
  for (int i = 0; i < MAX_CHARTS; i++)
    if (demo->charts[i].kind == subject) return true;
  return false;
}

// The kernels that all demos share.
extern const UtilityKernel colour_kernel, stamp_kernel, noise_kernel, difference_kernel;

// NULL if this build lacks it.
const Kernel *utility_kernel_for(const UtilityKernel *utility, DeviceKind device,
                                 Precision precision);
