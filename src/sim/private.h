// The inside of a Sim, for the files of this folder alone.
#pragma once

#include "sim/sim.h"

// A simulation keeps one recording at a time: on an H100, a second graph beside the first took
// 0.18 µs longer over each kernel.
typedef struct Batch {
  Recording *recording;
  bool rehearses;    // It repeats one pass instead of advancing.
  const void *field; // Where buffer 0 must lie when it starts,
  int64_t step;      // and the step that it rehearses.
} Batch;

// Only a buffer that is both read and written has a spare, which a pass writes.
typedef struct Buffer {
  void *current, *spare;
} Buffer;

typedef struct Texture {
  const void *over;
  unsigned long long object;
} Texture;

struct Sim {
  Device *device;
  Settings settings;
  Problem given;     // As it was before sim_randomise changed any parameter.
  bool is_reference; // It runs the demo's plain reference.
  const Kernel *kernel;
  Plan plan;
  KernelFacts kernel_facts;
  char range_name[64]; // What a profiler shows its steps as.

  Buffer buffers[MAX_BUFFERS];
  bool managed;
  Texture textures[2];
  void *library; // The rival's, once it has been selected.
  void *scratch;
  size_t scratch_bytes;
  Totals *totals;
  ColourMap *colour_maps; // All of them.

  int64_t step;
  int64_t moved_at; // The step at which the sources last moved.
  bool sources_still, painted;
  bool computed; // A one-shot demo's output holds the present kernel's result.
  int restarts;
  int64_t timed_steps, total_steps;
  double stopwatch;

  Batch batch;
};

extern const Kernel reference_kernel;

enum { COEFFICIENTS = 1 }; // The buffer that may be uniform.

bool sim_set_uniform(Sim *sim, bool uniform, Error *error); // The plan may change with it.
bool sim_check_uniform(Sim *sim, Error *error);
// As sim_difference, for any two fields in the device's memory.
bool sim_compare(Sim *sim, const void *result, const void *expected, Extent size, double *largest,
                 double *peak, Error *error);

// memory.c
bool sim_allocate(Sim *sim, Error *error);
// Makes ready what the variant needs beyond plain buffers, and keeps their contents.
bool sim_provide_for(Sim *sim, const Variant *variant, size_t scratch_bytes, Error *error);
void sim_release_memory(Sim *sim);

// A pass from the current buffers to their spares, ending at `step`.
Launch sim_pass(Sim *sim, int steps, int64_t step);
// The buffer that is the field just now; -1 if that is blank.
int sim_shown_buffer(const Sim *sim);
bool sim_run_routine(Sim *sim, const Routine *routine, Launch launch, Error *error);
bool sim_move_sources(Sim *sim, Error *error); // If they are due.
// Cells that a faulty kernel leaves unwritten must show what they held, whichever buffer's turn it
// is, and not what a trial left.
bool sim_prepare_for_gaps(Sim *sim, Error *error);
void sim_forget_batch(Sim *sim);
