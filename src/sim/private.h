// The inside of a Sim, for the files of this folder alone.
#pragma once

#include "sim/sim.h"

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

  Recording *batches[2]; // Whole passes, from each value of `current`.
  Recording *rehearsal;
  int64_t rehearsal_step;
};

size_t sim_buffer_bytes(const Sim *sim);
void *sim_buffer_copy(const Sim *sim, int buffer, int copy);
// A pass from copy `from` to the other, ending at `step`.
Launch sim_pass(const Sim *sim, int from, int steps, int64_t step);
bool sim_run_routine(Sim *sim, const Routine *routine, Launch launch, Error *error);
bool sim_move_sources(Sim *sim, Error *error); // If they are due.
void sim_forget_recordings(Sim *sim);
