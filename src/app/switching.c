#include "app/switching.h"

#include <math.h>

#include "sim/choose_device.h"

enum { LEAST_SHRUNK_SIDE = 64 };

bool app_explain(App *app, bool done, Error *error) {
  if (done) return true;
  if (error->status != STATUS_BAD_INPUT) return false;
  app_notify(app, true, "%s", error->message);
  return true;
}

bool app_take_device(App *app, Device *device, Error *error) {
  *(device->facts.kind == DEVICE_CPU ? &app->cpu : &app->gpu) = device;
  return !app->options.shown || ceilings_measure(device, &app->ceilings[device->facts.kind], error);
}

Device *app_device(App *app, DeviceKind kind, Error *error) {
  Device *device = kind == DEVICE_CPU ? app->cpu : app->gpu;
  if (device && (kind == DEVICE_CPU || !app->gpu_lost)) return device;
  if (kind == DEVICE_CPU) {
    device = cpu_device_open(error);
  } else {
    device = app->why_no_gpu.status ? NULL : gpu_open(app->options.gpu_index, &app->why_no_gpu);
    if (!device) error_set(error, STATUS_BAD_INPUT, "no GPU: %s", app->why_no_gpu.message);
  }
  return device && app_take_device(app, device, error) ? device : NULL;
}

int64_t loop_steps(const Settings *settings) {
  const Playback *playback = settings->demo->playback;
  double step = settings->problem.parameters[playback->step_parameter];
  return max_int64(llround(playback->loop_time / step), 1);
}

static bool can_continue(const Settings *from, const Settings *to) {
  return from->scene == to->scene &&
         (to->demo->playback || extent_equal(from->problem.size, to->problem.size));
}

static Extent halved(Extent size, const Demo *demo) {
  return (Extent){max_int(size.width / 2, demo->least_side),
                  max_int(size.height / 2, demo->least_side)};
}

// The size at which the shortest launch would be quick enough; its own if it is already.
static Extent bearable_size(const App *app, const Sim *sim, double seconds_per_step) {
  Extent size = sim_settings(sim)->problem.size;
  double seconds = seconds_per_step * sim_plan(sim)->least_steps;
  while (app->options.live && seconds > SLOWEST_STEP_SECONDS &&
         max_int(size.width, size.height) > LEAST_SHRUNK_SIDE) {
    size = halved(size, sim_settings(sim)->demo);
    seconds /= 4;
  }
  return size;
}

bool stage_restart(Stage *stage, Error *error) {
  stage->residuals = (ResidualLog){0};
  stage->play_position = 0;
  return sim_reset(stage->sim, error);
}

static bool replace_sim(Stage *stage, Sim *sim, Error *error) {
  Sim *old = stage->sim;
  bool continues = old && can_continue(sim_settings(old), sim_settings(sim));
  if (!(continues ? sim_adopt(sim, old, error) : sim_reset(sim, error))) {
    sim_destroy(sim);
    return false;
  }
  if (!continues) {
    stage->residuals = (ResidualLog){0};
    stage->play_position = 0;
  }
  stage->sim = sim;
  sim_destroy(old);
  return true;
}

// A new simulation is tried for speed while it is still empty, and filled only if it is kept.
static bool rebuild(App *app, Stage *stage, Device *device, Settings wanted, double *estimate,
                    double *too_slow, Error *error) {
  for (;;) {
    Sim *sim = sim_create(device, &wanted, error);
    if (!sim || !sim_estimate(sim, estimate, error)) {
      sim_destroy(sim);
      return false;
    }
    Extent size = bearable_size(app, sim, *estimate);
    if (extent_equal(size, wanted.problem.size)) return replace_sim(stage, sim, error);
    *too_slow = fmax(*too_slow, *estimate * sim_plan(sim)->least_steps);
    wanted.problem.size = size;
    sim_destroy(sim);
  }
}

// Only the kernel changes, unless it is too slow for this grid.
static bool reselect(App *app, Stage *stage, Settings wanted, double *estimate, double *too_slow,
                     Error *error) {
  Sim *sim = stage->sim;
  Settings before = *sim_settings(sim);
  if (!sim_select(sim, wanted.variant, wanted.block, error)) return false;
  if (!sim_runs_variant(sim)) return true;
  if (!sim_estimate(sim, estimate, error)) return false;
  wanted.problem.size = bearable_size(app, sim, *estimate);
  bool ok = true;
  if (!extent_equal(wanted.problem.size, before.problem.size)) {
    *too_slow = *estimate * sim_plan(sim)->least_steps;
    ok = sim_select(sim, before.variant, before.block, error) &&
         rebuild(app, stage, sim_device(sim), wanted, estimate, too_slow, error);
  }
  // The estimate wrote over a field that is played back.
  Error later;
  return (!wanted.demo->playback ||
          sim_seek(stage->sim, sim_step(stage->sim), ok ? error : &later)) &&
         ok;
}

bool stage_apply(App *app, Stage *stage, Device *device, Settings wanted, Error *error) {
  const Settings *now = stage->sim ? sim_settings(stage->sim) : NULL;
  bool same_field = now && sim_device(stage->sim) == device && now->scene == wanted.scene &&
                    extent_equal(now->problem.size, wanted.problem.size) &&
                    now->problem.precision == wanted.problem.precision;
  if (same_field && now->variant == wanted.variant && extent_equal(now->block, wanted.block))
    return true;
  double estimate = 0, too_slow = 0;
  if (!(same_field ? reselect(app, stage, wanted, &estimate, &too_slow, error)
                   : rebuild(app, stage, device, wanted, &estimate, &too_slow, error)))
    return false;
  if (too_slow > 0)
    app_notify(app, true, "The grid shrank to %s: at %s one %s would take about %s.",
               pretty_extent(sim_settings(stage->sim)->problem.size).text,
               pretty_extent(wanted.problem.size).text,
               sim_plan(stage->sim)->least_steps > 1 ? "pass" : "step",
               format_duration(too_slow).text);
  if (estimate > 0) {
    stage->sampler = sampler_start(estimate);
    history_begin(&stage->history, configuration_of(stage->sim));
    app->figures.seconds_per_step = app->latest_sample = 0;
  }
  return true;
}

// A block that was legal for one kernel need not be for the next, and must not bar the way to it.
static bool apply_with_any_block(App *app, Stage *stage, Device *device, Settings wanted,
                                 Error *error) {
  if (stage_apply(app, stage, device, wanted, error)) return true;
  Extent usual = settings_default(wanted.demo).block;
  if (error->status != STATUS_BAD_INPUT || extent_equal(wanted.block, usual)) return false;
  app_notify(app, true, "Using %s blocks: %s", pretty_extent(usual).text, error->message);
  wanted.block = usual;
  return stage_apply(app, stage, device, wanted, error);
}

// A demo that is shown for the first time starts with the choices made so far.
static Settings first_settings(const App *app, const Demo *demo) {
  const Settings *now = sim_settings(app_sim(app));
  Settings settings = settings_default(demo);
  if (!settings.scene->size.width)
    settings.problem.size = app_default_size(sim_device(app_sim(app))->facts.kind);
  if (!app->options.live) settings.problem.size = now->problem.size;
  Error unknown;
  const Variant *namesake = variant_find(demo, now->variant->name, &unknown);
  if (namesake) settings.variant = namesake;
  settings.block = now->block;
  return settings;
}

bool app_show_demo(App *app, int index, Error *error) {
  Stage *stage = &app->stages[index];
  Settings wanted = stage->sim ? *sim_settings(stage->sim) : first_settings(app, demo_at(index));
  if (!apply_with_any_block(app, stage, sim_device(app_sim(app)), wanted, error)) return false;
  if (index != app->current) race_end(&app->race);
  app->current = index;
  app->source_scroll = 0;
  app->dragging = BUTTON_NONE;
  app->figures.seconds_per_step = app->latest_sample = 0;
  return true;
}

bool app_show_variant(App *app, int index, Error *error) {
  Settings wanted = *sim_settings(app_sim(app));
  if (index >= wanted.demo->variant_count) return true;
  wanted.variant = &wanted.demo->variants[index];
  app->source_scroll = 0;
  return apply_with_any_block(app, app_stage(app), sim_device(app_sim(app)), wanted, error);
}

bool app_use_block(App *app, Extent block, Error *error) {
  Settings wanted = *sim_settings(app_sim(app));
  if (wanted.variant->own_shape)
    return FAIL(error, STATUS_BAD_INPUT,
                "the %s kernel chooses its own blocks; press V for one that lets you choose",
                wanted.variant->name);
  Extent last_good = wanted.block;
  wanted.block = block;
  return stage_apply(app, app_stage(app), sim_device(app_sim(app)), wanted, error) ||
         FAIL(error, error->status, "Keeping %s: %s.", pretty_extent(last_good).text,
              error->message);
}

bool app_seek(App *app, int64_t step, Error *error) {
  Stage *stage = app_stage(app);
  step = max_int64(step, 0);
  if (app->options.live) step = min_int64(step, loop_steps(sim_settings(stage->sim)));
  if (!sim_seek(stage->sim, step, error)) return false;
  stage->play_position = (double)step;
  app->paused = true;
  return !app->race.rival || app_start_race(app, error);
}

bool app_start_race(App *app, Error *error) {
  Stage *stage = app_stage(app);
  race_end(&app->race);
  if (stage->pinned.seconds <= 0)
    return FAIL(error, STATUS_BAD_INPUT,
                "a race needs a rival: press P to pin this kernel, change it, then press X");
  const Settings *settings = sim_settings(stage->sim);
  int64_t loop = settings->demo->playback && app->options.live ? loop_steps(settings) + 1 : 0;
  Device *device = app_device(app, stage->pinned.configuration.device, error);
  if (!device ||
      !race_start(&app->race, stage->sim, device, stage->pinned.configuration, loop, error))
    return false;
  app->steps_unanswered = 0;
  if (!sim_runs_variant(stage->sim) &&
      configuration_equal(app->race.leader, configuration_of(app->race.rival)))
    app_notify(app, true,
               "Both sides run the same CPU path, so any lead is noise. O changes the precision.");
  return true;
}
