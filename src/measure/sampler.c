#include "measure/sampler.h"

#include <math.h>

enum { WARM_UP_SAMPLES = 1 };

// In a shorter batch the events and the first launch would be a visible part of the time.
#define SAMPLE_SECONDS 1.5e-3
#define MIN_STRETCH_SECONDS 1e-4

Sampler sampler_start(double estimate) {
  return (Sampler){.pace = fmax(estimate, 1e-9), .taken = -WARM_UP_SAMPLES};
}

int64_t steps_for_batch(const Sim *sim, double seconds_per_step, double seconds) {
  const Plan *plan = sim_plan(sim);
  double wanted = ceil(seconds / fmax(seconds_per_step, 1e-9) / plan->steps_per_pass);
  int64_t passes = (int64_t)clamp(wanted, 1, 1 << 20);
  if (passes >= SIM_BATCH_PASSES / 2 && sim_device(sim)->ops->launch_graph)
    passes = (passes + SIM_BATCH_PASSES - 1) / SIM_BATCH_PASSES * SIM_BATCH_PASSES;
  return passes * plan->steps_per_pass;
}

int64_t sampler_steps_within(const Sampler *sampler, const Sim *sim, double seconds) {
  const Plan *plan = sim_plan(sim);
  int64_t steps = (int64_t)clamp(seconds / sampler->pace, 1, 1 << 22);
  // Ending on a round number keeps the last stretch, which is the one timed, long and whole.
  int64_t round = steps >= short_pass(plan) ? short_pass(plan) : plan->min_steps;
  while (round < SOURCE_MOVE_STEPS && 8 * round <= steps)
    round *= 2;
  int64_t now = sim_step(sim);
  return (now + max_int64(steps, round)) / round * round - now;
}

bool sampler_advance(Sampler *sampler, Sim *sim, int64_t steps, Error *error) {
  const Settings *settings = sim_settings(sim);
  if (settings->demo->one_shot) return sim_advance(sim, steps, error);
  int min_steps = sim_plan(sim)->min_steps;
  bool whole =
      settings->demo->playback || (sim_step(sim) % min_steps == 0 && steps % min_steps == 0);
  bool long_enough =
      (double)(settings->demo->playback ? min_steps : steps) * sampler->pace >= SAMPLE_SECONDS;
  // Moving sources cut the timed stretch short; if it is too short, it samples in place instead.
  if (sim_sources_move(sim)) {
    int stretch = source_steps(settings);
    whole &= stretch % sim_plan(sim)->steps_per_pass == 0;
    long_enough &= stretch * sampler->pace >= MIN_STRETCH_SECONDS;
  }
  // Nor is a part of a pass a fair sample, as its loading is shared among fewer steps.
  if (!settings->demo->playback && sim_on_gpu(sim))
    long_enough &= steps % short_pass(sim_plan(sim)) == 0 && steps >= sim_plan(sim)->steps_per_pass;
  sampler->pending = SAMPLER_UNEVEN;
  if (whole) sampler->pending = long_enough ? SAMPLER_SAMPLING : SAMPLER_PACING;
  return sim_advance(sim, steps, error);
}

bool sampler_sample_in_place(Sampler *sampler, Sim *sim, Error *error) {
  if (sampler->pending == SAMPLER_SAMPLING) return true;
  sampler->pending = SAMPLER_SAMPLING;
  bool slow = sampler->pace * sim_plan(sim)->steps_per_pass > 0.1;
  return sim_dry_run(
      sim, slow ? sim_plan(sim)->min_steps : steps_for_batch(sim, sampler->pace, SAMPLE_SECONDS),
      error);
}

bool sampler_collect(Sampler *sampler, Sim *sim, double *sample, Error *error) {
  bool sampling = sampler->pending == SAMPLER_SAMPLING, idle = sampler->pending == SAMPLER_IDLE;
  bool uneven = sampler->pending == SAMPLER_UNEVEN; // Part of a pass costs as much as a whole one.
  sampler->pending = SAMPLER_IDLE;
  *sample = 0;
  if (idle) return device_wait(sim_device(sim), error);
  Timing timing;
  if (!sim_timing(sim, &timing, error)) return false;
  sampler->last_seconds = timing.total_seconds;
  if (uneven) return true;
  // Smoothed in proportion, so that one stalled frame does not halt the next.
  double pace = fmax(timing.total_seconds / (double)timing.total_steps, 1e-9);
  sampler->pace = sampler->taken < 0 ? pace : sqrt(sampler->pace * pace);

  // Judged by its steps, not its time, or only the slow samples would be kept.
  bool too_short = (double)timing.steps * sampler->pace < MIN_STRETCH_SECONDS / 2;
  if (!sampling || too_short || sampler->taken++ < 0) return true;
  *sample = timing.seconds / (double)timing.steps;
  sampler->samples[(sampler->taken - 1) % SAMPLER_WINDOW] = *sample;
  return true;
}

Summary sampler_summary(const Sampler *sampler) {
  return summarise(sampler->samples, (int)min_int64(sampler->taken, SAMPLER_WINDOW));
}
