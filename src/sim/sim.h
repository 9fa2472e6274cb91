// One running simulation on one device. Every command drives this.
//
// An error of STATUS_BAD_INPUT leaves the simulation as it was; STATUS_FAILURE means that the
// device can no longer be trusted.
#pragma once

#include "demos/settings.h"
#include "device/timeline.h"

typedef struct Sim Sim;

// On a GPU this many passes are captured as one CUDA graph. A multiple of four, so that a batch
// leaves the buffers rotated as it found them.
enum { SIM_BATCH_PASSES = 64 };

// What the last sim_advance, sim_seek or sim_dry_run took.
typedef struct Timing {
  int64_t steps; // The last stretch, in which nothing ran but the step kernel.
  double seconds;
  int64_t total_steps; // Everything, moving sources included.
  double total_seconds;
} Timing;

typedef struct Residual {
  double relative;
  double floor; // Modelled: where rounding would stop it, for a field of the present size.
} Residual;

// The part of the field in view, and what is drawn over it.
typedef struct Viewport {
  Extent pixels;
  double left, top, cells_per_pixel;
  Extent tile; // Of the block grid; 0 for none.
  int period;  // As in Plan,
  int inset;   // and its swapped halo.
  Rect marked; // The inspected block, in cells; empty for none.
  int halo;    // The cells round it that it reads.
  float line_width;
  Reveal reveal;
  // Drawn in the field's place, on its own scale. It is in the device's memory and the problem's
  // precision. Optional.
  const void *instead;
  ColourScale scale;
} Viewport;

typedef enum RunPhase { RUN_ALLOCATE, RUN_COPY_IN, RUN_KERNEL, RUN_COPY_OUT, RUN_PHASES } RunPhase;

typedef struct WholeRun {
  double seconds[RUN_PHASES];
} WholeRun;

static inline double whole_run_seconds(const WholeRun *run) {
  double total = 0;
  for (int phase = 0; phase < RUN_PHASES; phase++)
    total += run->seconds[phase];
  return total;
}

// Allocates only, so that a size can be tried for speed before it is filled: call sim_reset,
// sim_adopt or sim_randomise next.
Sim *sim_create(Device *device, const Settings *settings, Error *error);
// The same problem done right on the CPU: by the demo's plain reference in doubles, or else by the
// CPU path, which is quick enough for large fields.
Sim *sim_create_reference(Device *cpu, const Settings *settings, bool reference, Error *error);
void sim_destroy(Sim *sim); // Accepts NULL.
double sim_bytes_needed(const Settings *settings);

Device *sim_device(const Sim *sim);
const Settings *sim_settings(const Sim *sim);
const Plan *sim_plan(const Sim *sim);
const KernelAttributes *sim_kernel_attributes(const Sim *sim);
int64_t sim_step(const Sim *sim);
int sim_restarts(const Sim *sim); // Counts each reset, adoption and randomisation.
bool sim_painted(const Sim *sim);
bool sim_sources_move(const Sim *sim);
// Whether the variant and block decide what runs, as on a GPU or the emulator, or only what is
// shown.
bool sim_runs_variant(const Sim *sim);
bool sim_on_gpu(const Sim *sim);

// Changes the kernel and keeps the state.
bool sim_select(Sim *sim, const Variant *variant, Extent block, Error *error);

bool sim_reset(Sim *sim, Error *error);
// Continues another simulation of the same scene and size, on any device and in any precision.
bool sim_adopt(Sim *sim, Sim *from, Error *error);
// Seeded random inputs, outputs full of NaN, and sources that stay still until the next reset.
bool sim_randomise(Sim *sim, uint64_t seed, Error *error);

// The same with one random coefficient for all cells, for a scene that may be uniform.
bool sim_randomise_uniformly(Sim *sim, uint64_t seed, Error *error);
void sim_hold_sources(Sim *sim); // Until the next reset.

// These three queue their work; sim_timing waits for it. Passes are cut at multiples of the
// kernel's steps per pass, so splitting a run at such a multiple does not change its result.
bool sim_advance(Sim *sim, int64_t steps, Error *error);
// For a demo that does not iterate. A one-shot demo launches nothing at step 0, nor if it already
// holds its result, and there is then nothing to time.
bool sim_seek(Sim *sim, int64_t step, Error *error);
// Runs `steps` steps' worth of passes and throws the result away.
bool sim_dry_run(Sim *sim, int64_t steps, Error *error);
bool sim_timing(Sim *sim, Timing *timing, Error *error);

// Seconds per step, from trials on smaller fields that stay short even if a whole step would not.
// They write over the field of a demo that does not iterate: seek afterwards.
bool sim_estimate(Sim *sim, double *seconds, Error *error);

// By the host's clock. The first is a whole program for a one-shot demo, from ordinary host memory
// and back. The second is one launch and fetching its first cell. The third is what a launch that
// times itself believes.
bool sim_whole_run(Sim *sim, WholeRun *run, Error *error);
bool sim_round_trip(Sim *sim, double *seconds, Error *error);
bool sim_unsynced_time(Sim *sim, double *seconds, Error *error);
// On a GPU, for a variant that starts on the host: one more step, traced.
bool sim_timeline(Sim *sim, Timeline *timeline, Error *error);

// The field is what is shown and saved: buffer 0, or what stands for it before a one-shot demo's
// first step.
Extent sim_field_size(const Sim *sim);
bool sim_read_field(Sim *sim, void *host, Error *error);
// Launches once more, for a demo that logs thread_order and has at most MAX_LOGGED_THREADS cells.
bool sim_log_thread_order(Sim *sim, unsigned thread_order[MAX_LOGGED_THREADS + 1], Error *error);
// Copies a buffer to any device's memory, as any type.
bool sim_export(Sim *sim, int buffer, Device *device, void *to, ElementType type, Error *error);
// The host's copy is dense, in the buffer's type.
bool sim_read(Sim *sim, int buffer, void *host, Error *error);
const void *sim_buffer(const Sim *sim, int buffer); // In the device's memory.

bool sim_paint(Sim *sim, Stamp stroke, bool erase, Error *error);
bool sim_residual(Sim *sim, Residual *residual, Error *error);
// The largest difference from a field in the device's memory, and that field's largest magnitude.
// The difference is infinite if either holds a NaN.
bool sim_difference(Sim *sim, const void *expected, double *largest, double *peak, Error *error);
// `pixels` is in the device's memory.
bool sim_colour(Sim *sim, const Viewport *viewport, uint32_t *pixels, Error *error);
