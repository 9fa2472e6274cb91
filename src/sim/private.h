// The inside of a Sim, for the files of this folder alone.
#pragma once

#include "sim/sim.h"

// A simulation keeps one recording at a time: on an H100, a second graph beside the first took
// 0.18 µs longer over each kernel.
typedef struct Batch {
  Recording *recording;
  bool rehearses; // It repeats one pass instead of advancing.
  int from;       // The copy that it starts from,
  int64_t step;   // and the step that it rehearses.
} Batch;

struct Sim {
  Device *device;
  Settings settings;
  const Kernel *kernel;
  Plan plan;
  KernelFacts kernel_facts;
  char range_name[64]; // What a profiler shows its steps as.

  void *buffers[MAX_BUFFERS][2]; // Only a state buffer has a second copy.
  int current;                   // The copy that holds the state.
  void *scratch;
  size_t scratch_bytes;
  Totals *totals;
  ColourMap *colour_map;

  int64_t step;
  int64_t moved_at; // The step at which the sources last moved.
  bool sources_still;
  int64_t timed_steps, total_steps;

  Batch batch;
};

size_t sim_buffer_bytes(const Sim *sim);
void *sim_buffer_copy(const Sim *sim, int buffer, int copy);
// A pass from copy `from` to the other, ending at `step`.
Launch sim_pass(const Sim *sim, int from, int steps, int64_t step);
bool sim_run_routine(Sim *sim, const Routine *routine, Launch launch, Error *error);
bool sim_move_sources(Sim *sim, Error *error); // If they are due.
void sim_forget_batch(Sim *sim);
