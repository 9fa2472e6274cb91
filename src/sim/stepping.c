// Running passes, and timing them.
#include <math.h>

#include "sim/private.h"

// Long enough for a launch's fixed cost not to matter.
#define GPU_TRIAL_SECONDS 2e-3
#define CPU_TRIAL_SECONDS 15e-3 // Nor a thread's waiting for a core.

static bool mark(Sim *sim, Mark which, Error *error) {
  return sim->device->ops->mark(sim->device, which, error);
}

static bool is_in_place(const Sim *sim) {
  return sim->settings.mistake && sim->settings.mistake->in_place;
}

static void swap(void **a, void **b) {
  void *kept = *a;
  *a = *b;
  *b = kept;
}

// A pass that moves the simulation on. The buffers are turned as they will lie once it has run.
static Launch take_pass(Sim *sim, int steps) {
  Launch launch = sim_pass(sim, steps, sim->step + steps);
  if (is_in_place(sim)) {
    launch.out[0] = sim->buffers[0].current;
    return launch;
  }
  for (int i = 0; i < sim->settings.demo->buffer_count; i++) {
    Buffer *buffer = &sim->buffers[i];
    bool is_old_field =
        sim->settings.demo->buffers[i].role == BUFFER_PREVIOUS && sim->plan.steps_per_pass == 1;
    if (buffer->spare) swap(&buffer->current, &buffer->spare);
    if (is_old_field) swap(&buffer->current, &sim->buffers[0].spare);
  }
  return launch;
}

static bool batch_can_start(const Sim *sim) {
  return sim->batch.recording && sim->batch.field == sim->buffers[0].current;
}

void sim_forget_batch(Sim *sim) {
  if (sim->batch.recording) sim->device->ops->release_recording(sim->device, sim->batch.recording);
  sim->batch = (Batch){0};
}

static int64_t batch_steps(const Sim *sim) {
  return (int64_t)SIM_BATCH_PASSES * sim->plan.steps_per_pass;
}

static bool worth_recording(const Sim *sim, int64_t steps) {
  return sim->device->ops->begin_recording && steps >= batch_steps(sim);
}

// The first replay finds the device idle and takes a while to start, so it is left untimed.
static bool has_lead(const Sim *sim, int64_t steps) {
  return worth_recording(sim, steps / 3);
}

// On a small field a kernel is quicker than the host can launch it; a recording keeps up.
static bool record(Sim *sim, bool rehearses, Error *error) {
  Batch *batch = &sim->batch;
  bool same_pass = batch_can_start(sim) && batch->step == sim->step;
  if (batch->recording && batch->rehearses == rehearses && (!rehearses || same_pass)) return true;
  sim_forget_batch(sim);
  Launch passes[SIM_BATCH_PASSES];
  for (int i = 0; i < SIM_BATCH_PASSES; i++) {
    passes[i] = rehearses ? sim_pass(sim, sim->plan.steps_per_pass, sim->step)
                          : take_pass(sim, sim->plan.steps_per_pass);
    passes[i].follows_pass = i > 0;
  }
  *batch = (Batch){device_record(sim->device, sim->kernel, passes, SIM_BATCH_PASSES, error),
                   rehearses, sim->buffers[0].current, sim->step};
  return batch->recording;
}

// Steps up to `end`, with no source moving on the way.
static bool run_stretch(Sim *sim, int64_t end, Error *error) {
  int per_pass = sim->plan.steps_per_pass;
  for (bool follows_pass = false; sim->step < end;) {
    int into_pass = (int)(sim->step % per_pass);
    bool fits = batch_can_start(sim) && !sim->batch.rehearses;
    if (fits && into_pass == 0 && end - sim->step >= batch_steps(sim)) {
      if (!sim->device->ops->replay(sim->device, sim->batch.recording, error)) return false;
      sim->step += batch_steps(sim);
      follows_pass = false;
      continue;
    }
    int steps = (int)min_int64(per_pass - into_pass, end - sim->step);
    Launch pass = take_pass(sim, steps);
    pass.follows_pass = follows_pass;
    if (!device_launch(sim->device, sim->kernel, pass, error)) return false;
    follows_pass = true;
    sim->step += steps;
  }
  return true;
}

static bool advance(Sim *sim, int64_t steps, Error *error) {
  bool moving = sim_sources_move(sim);
  int between_moves = source_steps(&sim->settings);
  // From a round step a batch must be able to start at once, or a whole one would go unreplayed.
  if (sim->step % batch_steps(sim) == 0 && !batch_can_start(sim)) sim_forget_batch(sim);
  if (worth_recording(sim, moving ? min_int64(steps, between_moves) : steps) &&
      !record(sim, false, error))
    return false;

  int64_t end = sim->step + steps;
  int64_t lead_end = sim->step - sim->step % sim->plan.steps_per_pass + batch_steps(sim);
  sim->total_steps = steps;
  if (!mark(sim, MARK_BEGIN, error)) return false;
  do {
    int64_t next_move = (sim->step / between_moves + 1) * between_moves;
    int64_t stop = moving ? min_int64(next_move, end) : end;
    if (stop - sim->step == steps && has_lead(sim, steps)) stop = lead_end;
    sim->timed_steps = stop - sim->step;
    // The last stretch is the one timed, because by then the queue is full.
    if (!sim_move_sources(sim, error) || (stop == end && !mark(sim, MARK_TIMED, error)) ||
        !run_stretch(sim, stop, error))
      return false;
  } while (sim->step < end);
  return mark(sim, MARK_END, error);
}

bool sim_advance(Sim *sim, int64_t steps, Error *error) {
  if (!demo_iterates(sim->settings.demo)) return sim_seek(sim, sim->step + steps, error);
  device_begin_range(sim->device, sim->range_name);
  return device_end_range(sim->device, advance(sim, steps, error));
}

bool sim_seek(Sim *sim, int64_t step, Error *error) {
  if (!settings_check(&sim->settings, step, error)) return false;
  sim->step = step;
  bool one_shot = sim->settings.demo->one_shot;
  if (one_shot && (step == 0 || sim->computed)) return true;
  sim->computed = one_shot;
  return sim_rehearse(sim, sim->plan.least_steps, error);
}

bool sim_rehearse(Sim *sim, int64_t steps, Error *error) {
  bool replays = worth_recording(sim, steps);
  if (replays && !record(sim, true, error)) return false;

  sim->timed_steps = sim->total_steps = steps;
  device_begin_range(sim->device, sim->range_name);
  bool ok = mark(sim, MARK_BEGIN, error);
  if (has_lead(sim, steps)) {
    ok = ok && sim->device->ops->replay(sim->device, sim->batch.recording, error);
    sim->timed_steps = steps -= batch_steps(sim);
  }
  ok = ok && mark(sim, MARK_TIMED, error);
  for (; ok && replays && steps >= batch_steps(sim); steps -= batch_steps(sim))
    ok = sim->device->ops->replay(sim->device, sim->batch.recording, error);
  for (int64_t done = 0; ok && done < steps; done += sim->plan.steps_per_pass) {
    Launch pass = sim_pass(sim, (int)min_int64(steps - done, sim->plan.steps_per_pass), sim->step);
    pass.follows_pass = done > 0;
    ok = device_launch(sim->device, sim->kernel, pass, error);
  }
  return device_end_range(sim->device, ok && mark(sim, MARK_END, error));
}

bool sim_timing(Sim *sim, Timing *timing, Error *error) {
  Device *device = sim->device;
  *timing = (Timing){.steps = sim->timed_steps, .total_steps = sim->total_steps};
  return device->ops->seconds_between(device, MARK_TIMED, MARK_END, &timing->seconds, error) &&
         device->ops->seconds_between(device, MARK_BEGIN, MARK_END, &timing->total_seconds, error);
}

// The quicker of two runs: the first pays for loading the kernel and touching fresh memory.
static bool time_trial(Sim *sim, Launch trial, double *seconds, Error *error) {
  Device *device = sim->device;
  for (int run = 0; run < 2; run++) {
    double taken;
    if (!mark(sim, MARK_BEGIN, error) || !device_launch(device, sim->kernel, trial, error) ||
        !mark(sim, MARK_END, error) ||
        !device->ops->seconds_between(device, MARK_BEGIN, MARK_END, &taken, error))
      return false;
    if (run == 0 || taken < *seconds) *seconds = taken;
  }
  return true;
}

static double cost_of(const Settings *settings, int64_t step) {
  Work work = work_of(settings, step);
  return work.cells * work.repeats;
}

bool sim_estimate(Sim *sim, double *seconds, Error *error) {
  // The first trial must be short for the slowest kernel, which off a GPU is far slower.
  double first_cells = sim_on_gpu(sim) ? 1 << 14 : 1 << 8, previous = 0;
  int divisor = 1;
  // On a smaller field a tuned stencil would be another kernel, and it is never slow.
  if (sim_on_gpu(sim) && sim->settings.variant->own_shape && demo_iterates(sim->settings.demo))
    first_cells = INFINITY;
  for (Settings smaller = sim->settings;
       work_of(&smaller, sim->step).cells > first_cells && divisor < MAX_SIDE;
       smaller = settings_shrunk(&sim->settings, divisor))
    divisor *= 2;
  sim->computed = false;
  for (;; divisor /= 2) {
    Settings smaller = settings_shrunk(&sim->settings, divisor);
    Launch trial = sim_pass(
        sim, isinf(first_cells) ? sim->plan.steps_per_pass : sim->plan.least_steps, sim->step);
    trial.size = smaller.problem.size;
    trial.integers = smaller.problem.integers;
    double taken;
    if (!time_trial(sim, trial, &taken, error)) return false;
    *seconds =
        taken / trial.steps * cost_of(&sim->settings, sim->step) / cost_of(&smaller, sim->step);
    // Until the time grows with the cells, a fixed cost is being measured and cannot be scaled.
    if (divisor == 1 || (taken > (sim_on_gpu(sim) ? GPU_TRIAL_SECONDS : CPU_TRIAL_SECONDS) &&
                         previous > 0 && taken > 2.5 * previous))
      break;
    previous = taken;
  }
  return sim_prepare_for_gaps(sim, error);
}
