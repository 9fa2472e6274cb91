// How many steps a frame runs, and when the figures on show are renewed.
#include <math.h>

#include "app/switching.h"

enum { SETTLED_SAMPLES = 7 };

// A stalled frame must not make playback leap.
#define LONGEST_FRAME_SECONDS 0.25

static bool play(App *app, Pace pace, Error *error) {
  Stage *stage = app_stage(app);
  const Settings *settings = sim_settings(stage->sim);
  const Playback *playback = settings->demo->playback;
  int64_t now = sim_step(stage->sim), steps = pace.most_steps;
  if (!pace.jump) {
    stage->play_position += fmin(pace.elapsed, LONGEST_FRAME_SECONDS) * playback->speed /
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

bool app_begin_steps(App *app, Pace pace, Error *error) {
  Stage *stage = app_stage(app);
  bool running = !app->paused && pace.most_steps > 0;
  if (running && !(sim_settings(stage->sim)->demo->playback ? play : iterate)(app, pace, error)) {
    if (!app->options.live || !app_explain(app, false, error)) return false;
    app->paused = true;
  }
  // Spare time gathers timings; a paused window stops once it has enough.
  bool wants_sample = app->options.shown && (running || stage->sampler.taken < SAMPLER_WINDOW);
  return !wants_sample || sampler_rehearse(&stage->sampler, stage->sim, error);
}

bool app_finish_steps(App *app, Error *error) {
  double sample;
  if (!sampler_collect(&app_stage(app)->sampler, app_sim(app), &sample, error)) return false;
  if (sample > 0) app->latest_sample = sample;
  return true;
}

static void renew_time(App *app) {
  app->figures.seconds_per_step = sampler_summary(&app_stage(app)->sampler).median;
}

static void renew_history(App *app) {
  Stage *stage = app_stage(app);
  if (app->latest_sample <= 0) return;
  renew_time(app); // Or the chart and the large number would disagree.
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

  if (app->figures.seconds_per_step <= 0) renew_time(app);
  if (due(before, app->clock, 0.125, 0)) renew_history(app);
  if (due(before, app->clock, 0.5, 0.04)) renew_frame(app);
  return !due(before, app->clock, 0.125, 0.08) || renew_residual(app, error);
}

bool app_settle(App *app, Error *error) {
  Stage *stage = app_stage(app);
  renew_history(app);
  for (int tries = 0; stage->sampler.taken < SETTLED_SAMPLES && tries < 3 * SETTLED_SAMPLES;
       tries++) {
    if (!sampler_rehearse(&stage->sampler, stage->sim, error) || !app_finish_steps(app, error))
      return false;
    renew_history(app);
  }
  renew_time(app);
  renew_frame(app);
  return renew_residual(app, error);
}
