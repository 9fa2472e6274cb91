// How many steps a frame runs, and when the figures on show are renewed.
#include <math.h>
#include <string.h>

#include "app/switching.h"

enum { SETTLED_SAMPLES = 7 };

#define SWEEP_SECONDS 4e-3 // Of each frame, taken from the simulation's budget.

// A stalled frame must not make playback leap.
#define LONGEST_FRAME_SECONDS 0.25

static bool play(App *app, Pace pace, Error *error) {
  Stage *stage = app_stage(app);
  const Settings *settings = sim_settings(stage->sim);
  const Playback *playback = settings->demo->playback;
  int64_t now = sim_step(stage->sim), steps = pace.most_steps;
  if (!pace.jump) {
    // In a race it is the faster side that plays at the usual speed.
    double share = app->race.rival ? fmin(app->race.sampler.pace / stage->sampler.pace, 1) : 1;
    stage->play_position += share * fmin(pace.elapsed, LONGEST_FRAME_SECONDS) * playback->speed /
                            settings->problem.parameters[playback->step_parameter];
    steps = min_int64((int64_t)stage->play_position - now, steps);
  }
  if (steps <= 0) return true;
  int64_t target = now + steps;
  if (app->options.live) target %= loop_steps(settings) + 1;
  stage->play_position = (double)target + fmod(stage->play_position, 1);
  app->steps_run += steps;
  return sampler_advance(&stage->sampler, stage->sim, target - now, error);
}

static bool iterate(App *app, Pace pace, Error *error) {
  Stage *stage = app_stage(app);
  int64_t steps =
      min_int64(sampler_steps_within(&stage->sampler, stage->sim, pace.budget), pace.most_steps);
  app->steps_run += steps;
  return sampler_advance(&stage->sampler, stage->sim, steps, error);
}

// Brings the model, the sweep and the race up to date with the simulation.
static bool follow_changes(App *app, double sweep_seconds, Error *error) {
  Sim *sim = app_sim(app);
  const Ceilings *ceilings = &app->ceilings[sim_device(sim)->facts.kind];
  if (!app->options.shown) return true;
  insight_update(&app->insight, sim, ceilings, app->side == SIDE_INSPECTOR);
  if (app->race.rival && race_is_stale(&app->race, sim) &&
      !app_explain(app, app_start_race(app, error), error))
    return false;
  if (app->side == SIDE_SWEEP)
    return app_explain(app, live_sweep_work(&app->sweep, sim, ceilings, sweep_seconds, error),
                       error);
  // An unfinished sweep holds as much memory as the simulation; a finished one is kept.
  if (app->sweep.benchmark) live_sweep_release(&app->sweep);
  return true;
}

static void renew_sweep(App *app) {
  memset(&app->shown_sweep, 0, sizeof app->shown_sweep);
  if (app->side == SIDE_SWEEP)
    live_sweep_view(&app->sweep, sim_settings(app_sim(app)), &app->shown_sweep);
}

bool app_begin_steps(App *app, Pace pace, Error *error) {
  Stage *stage = app_stage(app);
  if (!follow_changes(app, SWEEP_SECONDS / 2, error)) return false;
  if (!app->sweep.benchmark || !app->shown_sweep.map.count) renew_sweep(app);
  if (app->sweep.benchmark) pace.budget = fmax(pace.budget - SWEEP_SECONDS, pace.budget / 2);
  if (app->race.rival) pace.budget /= 2;

  bool running = !app->paused && pace.most_steps > 0;
  int64_t before = app->steps_run;
  if (running && !(sim_settings(stage->sim)->demo->playback ? play : iterate)(app, pace, error)) {
    if (!app->options.live || !app_explain(app, false, error)) return false;
    app->paused = true;
  }
  app->steps_unanswered = app->steps_run - before;
  // A race is run on the time that the steps took, which a rehearsal would hide.
  if (app->race.rival && running && !sim_settings(stage->sim)->demo->playback) return true;
  // Spare time gathers timings; a paused window stops once it has enough.
  bool wants_sample = app->options.shown && (running || stage->sampler.taken < SAMPLER_WINDOW);
  return !wants_sample || sampler_rehearse(&stage->sampler, stage->sim, error);
}

bool app_finish_steps(App *app, Error *error) {
  double sample;
  if (!sampler_collect(&app_stage(app)->sampler, app_sim(app), &sample, error)) return false;
  if (sample > 0) app->latest_sample = sample;
  int64_t steps = app->steps_unanswered;
  app->steps_unanswered = 0;
  if (!app->race.rival || steps == 0) return true;
  const Sampler *sampler = &app_stage(app)->sampler;
  double seconds = sim_settings(app_sim(app))->demo->playback ? (double)steps * sampler->pace
                                                              : sampler->last_seconds;
  if (race_answer(&app->race, steps, seconds, error)) return true;
  race_end(&app->race);
  return app_explain(app, false, error);
}

static void renew_time(App *app) {
  Stage *stage = app_stage(app);
  double seconds = app->figures.seconds_per_step = sampler_summary(&stage->sampler).median;
  // While the baseline runs it is still being measured, so the ratio agrees with the chart.
  if (seconds > 0 && stage->pinned.seconds > 0 &&
      configuration_equal(stage->pinned.configuration, configuration_of(stage->sim)))
    stage->pinned.seconds = seconds;
}

static void renew_history(App *app) {
  Stage *stage = app_stage(app);
  if (app->latest_sample <= 0) return;
  if (app->figures.seconds_per_step <= 0) renew_time(app);
  history_add(&stage->history, app->latest_sample, app->figures.seconds_per_step);
  app->latest_sample = 0;
}

static bool renew_residual(App *app, Error *error) {
  Stage *stage = app_stage(app);
  Residual residual;
  if (!sim_settings(stage->sim)->demo->residual) return true;
  if (!sim_residual(stage->sim, &residual, error)) return false;
  residual_log_add(&stage->residuals, sim_step(stage->sim), residual);
  return true;
}

static void renew_frame(App *app) {
  if (app->frames_totalled == 0) return;
  double total = 0;
  for (int i = 0; i < PHASE_COUNT; i++) {
    total += app->frame_totals.seconds[i];
    app->figures.frame.seconds[i] = app->frame_totals.seconds[i] / app->frames_totalled;
  }
  app->figures.frame.steps = app->frame_totals.steps / app->frames_totalled;
  app->figures.frames_per_second = app->frames_totalled / total;
  app->frame_totals = (FrameView){0};
  app->frames_totalled = 0;
}

// The offsets keep the panels from all being redrawn in the same frame.
static bool due(double before, double after, double period, double offset) {
  return floor((before + offset) / period) != floor((after + offset) / period);
}

bool app_end_frame(App *app, const double seconds[PHASE_COUNT], int64_t steps, Error *error) {
  double before = app->clock;
  for (int i = 0; i < PHASE_COUNT; i++) {
    app->clock += seconds[i];
    app->frame_totals.seconds[i] += seconds[i];
  }
  app->frame_totals.steps += (double)steps;
  app->frames_totalled++;
  app->notice_seconds -= app->clock - before;
  if (app->notice_seconds <= 0) app->notice = (NoticeView){0};

  if (due(before, app->clock, 0.2, 0.02) || app->figures.seconds_per_step <= 0) renew_time(app);
  if (due(before, app->clock, 0.2, 0)) renew_history(app);
  if (due(before, app->clock, 0.2, 0.06)) renew_sweep(app);
  if (due(before, app->clock, 0.6, 0.1)) renew_frame(app);
  return !due(before, app->clock, 0.2, 0.14) || renew_residual(app, error);
}

bool app_settle(App *app, Error *error) {
  Stage *stage = app_stage(app);
  renew_time(app);
  renew_history(app);
  for (int tries = 0; stage->sampler.taken < SETTLED_SAMPLES && tries < 3 * SETTLED_SAMPLES;
       tries++) {
    if (!sampler_rehearse(&stage->sampler, stage->sim, error) || !app_finish_steps(app, error))
      return false;
    renew_time(app);
    renew_history(app);
  }
  if (!follow_changes(app, app->options.live ? 0 : INFINITY, error)) return false;
  renew_sweep(app);
  renew_time(app);
  renew_frame(app);
  return renew_residual(app, error);
}
