#include "app/mistake.h"

#include "app/switching.h"

enum { LINES_ABOVE_FAULT = 9 };

void app_point_at_mistake(App *app) {
  const Settings *settings = sim_settings(app_sim(app));
  int line = source_faulty_line(kernel_source(settings->variant, settings->mistake));
  app->side = SIDE_SOURCE;
  app->source_scroll = max_int(line - LINES_ABOVE_FAULT, 0);
  // A demo that draws its blocks shows best by itself which of them are missing.
  app->scrutiny.shown = !settings->mistake->times_itself && !settings->demo->window_block.width;
}

static const Mistake *mistake_after(const Settings *settings) {
  bool passed = !settings->mistake;
  for (int i = 0; i < mistake_count(); i++) {
    if (passed && variant_with_mistake(settings->demo, mistake_at(i))) return mistake_at(i);
    passed |= mistake_at(i) == settings->mistake;
  }
  return NULL;
}

static void come_back(App *app) {
  Stage *stage = app_stage(app);
  Interlude *interlude = &app->interlude;
  scrutiny_forget(&app->scrutiny);
  sim_destroy(stage->sim);
  *stage = interlude->stage;
  app->side = interlude->side;
  app->scrutiny.shown = interlude->showed_error;
  app->paused = interlude->paused;
  app->figures.seconds_per_step = app->latest_sample = 0;
  interlude->stage.sim = NULL;
}

bool app_leave_mistake(App *app, Error *error) {
  Settings wanted = *sim_settings(app_sim(app));
  if (!wanted.mistake) return true;
  race_end(&app->race);
  app->source_scroll = 0;
  if (app->interlude.stage.sim) {
    come_back(app);
    return true;
  }
  wanted.mistake = NULL; // It was asked for on the command line, so nothing waits.
  app->scrutiny.shown = false;
  return stage_apply(app, app_stage(app), sim_device(app_sim(app)), wanted, error);
}

bool app_next_mistake(App *app, Error *error) {
  Stage *stage = app_stage(app);
  Settings wanted = *sim_settings(stage->sim);
  bool first = !wanted.mistake;
  wanted.mistake = mistake_after(&wanted);
  if (!wanted.mistake && first)
    return FAIL(error, STATUS_BAD_INPUT, "%s has no deliberate mistakes; heat has them all",
                wanted.demo->name);
  if (!wanted.mistake) return app_leave_mistake(app, error);

  const Sim *right = app->interlude.stage.sim ? app->interlude.stage.sim : stage->sim;
  bool on_gpu =
      sim_on_gpu(right) && !mistake_staging(wanted.mistake, wanted.demo, DEVICE_CUDA).emulated;
  Device *device = app_device(app, on_gpu ? DEVICE_CUDA : DEVICE_EMULATE, error);
  if (!device) return false;
  if (!kernel_source(wanted.variant, wanted.mistake))
    wanted.variant = variant_with_mistake(wanted.demo, wanted.mistake);
  Staging staging = mistake_staging(wanted.mistake, wanted.demo, device->facts.kind);
  wanted.problem.size = staging.size;
  wanted.block = staging.block;
  race_end(&app->race);
  if (first) {
    app->interlude = (Interlude){*stage, app->side, app->scrutiny.shown, app->paused};
    stage->sim = NULL;
    stage->camera = (Camera){0};
  }
  if (!stage_apply(app, stage, device, wanted, error)) {
    if (first) come_back(app);
    return false;
  }
  app->paused = false;
  app_point_at_mistake(app);
  return true;
}
