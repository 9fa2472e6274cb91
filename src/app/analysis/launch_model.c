#include "app/analysis/launch_model.h"

#include <ctype.h>

#include "app/analysis/gutter.h"
#include "app/labels.h"

// The model is of the right kernel, even while a mistake runs.
static Settings settings_to_model(const Sim *sim) {
  Settings settings = *sim_settings(sim);
  settings.mistake = NULL;
  return settings;
}

static bool is_current(const LaunchModel *launch, const Sim *sim, const Quote *quote) {
  Settings now = settings_to_model(sim);
  return launch->device == sim_device(sim) && launch->quote.recording == quote->recording &&
         same_launch(&launch->settings, &now);
}

static void rebuild(LaunchModel *launch, const Sim *sim, const Ceilings *ceilings,
                    const Quote *quote) {
  launch->has_costs = launch->has_lines = launch->has_thread = false;
  launch->job = JOB_NONE;
  launch->settings = settings_to_model(sim);
  launch->device = sim_device(sim);
  if (quote->recording) {
    const Machine *card = &quote->recording->machine;
    Machine shown = *card; // The emulator's plan is the one whose blocks are drawn.
    if (sim_runs_variant(sim))
      shown.props.starts_blocks_together = sim_device(sim)->props.starts_blocks_together;
    launch->known =
        model_build(&launch->settings, &shown, NULL, &launch->model, &launch->problem) &&
        model_build(&quote->timed, card, NULL, &launch->timed_model, &launch->problem);
    return;
  }
  Machine card = {sim_device(sim)->props, *ceilings, ORIGIN_MEASURED};
  launch->known = model_build(&launch->settings, &card, sim_kernel_attributes(sim), &launch->model,
                              &launch->problem);
  launch->timed_model = launch->model;
}

bool launch_model_update(LaunchModel *launch, const Sim *sim, const Ceilings *ceilings,
                         Quotes *quotes, Error *error) {
  Quote quote = {0};
  if (!sim_on_gpu(sim) && !quote_launch(quotes, sim_settings(sim), false, &quote, error))
    return false;
  if (!is_current(launch, sim, &quote)) rebuild(launch, sim, ceilings, &quote);
  launch->quote = quote;
  return true;
}

void launch_model_settle_quote(LaunchModel *launch, Quotes *quotes) {
  if (launch->quote.pending && (launch->has_costs || !launch->known))
    quote_from_model(quotes, &launch->quote, launch->has_costs ? &launch->timed_model : NULL);
}

static void take_costs(Model *model, const Model *counted) {
  model->costs = counted->costs;
  model->tile_saves_nothing = counted->tile_saves_nothing;
  model->naive_issues = counted->naive_issues;
}

static void collect(LaunchModel *launch) {
  Background *done = &launch->background;
  bool counted = launch->job == JOB_LINES || launch->job == JOB_COSTS;
  bool same = same_launch(&launch->model.settings, &launch->timed_model.settings);
  if (launch->job == JOB_THREAD) {
    memcpy(&launch->thread, &done->facts, sizeof launch->thread);
    launch->has_thread = true;
  }
  if (counted && (same || launch->job == JOB_COSTS)) {
    take_costs(&launch->timed_model, &done->model);
    launch->has_costs = true;
  }
  if (counted && (same || launch->job == JOB_LINES)) {
    take_costs(&launch->model, &done->model);
    free(launch->lines.at);
    launch->lines = done->lines;
    done->lines = (LineCosts){0};
    launch->has_lines = true;
  }
}

static void start_job(LaunchModel *launch, SidePanel side, int x, int y) {
  Background *background = &launch->background;
  bool inspected = launch->has_thread && launch->thread.x == x && launch->thread.y == y;
  if (side == SIDE_INSPECTOR && !inspected) {
    launch->job = JOB_THREAD;
    launch->known = background_inspect(background, &launch->model, x, y, &launch->problem);
  } else if (side == SIDE_SOURCE && !launch->has_lines) {
    launch->job = JOB_LINES;
    launch->known = background_count(background, &launch->model, &launch->problem);
  } else if (!launch->has_costs) {
    launch->job = JOB_COSTS;
    launch->known = background_count(background, &launch->timed_model, &launch->problem);
  }
}

void launch_model_emulate(LaunchModel *launch, SidePanel side, int x, int y, bool wait) {
  do {
    if (background_finish(&launch->background, wait)) collect(launch);
    if (launch->known && !launch->background.busy) start_job(launch, side, x, y);
  } while (wait && launch->background.busy);
}

void launch_model_release(LaunchModel *launch) {
  background_release(&launch->background);
  free(launch->lines.at);
}

Plan launch_model_plan(const LaunchModel *launch, const Sim *sim) {
  const Settings *settings = sim_settings(sim);
  if (sim_runs_variant(sim)) return *sim_plan(sim);
  if (launch->known && same_launch(&launch->model.settings, settings)) return launch->model.plan;
  return (Plan){.block = settings->block, .tile = settings->block};
}

static bool models_recorded_gpu(const LaunchModel *launch) {
  return launch->quote.recording;
}

// A time taken on the CPU says nothing about the GPU that is being modelled.
static double comparable(const LaunchModel *launch, double seconds) {
  if (!models_recorded_gpu(launch) || seconds <= 0) return seconds;
  return launch->quote.origin == ORIGIN_RECORDED ? launch->quote.seconds : 0;
}

static void put_into_words(const LaunchModel *launch, const Diagnosis *diagnosis,
                           Explanations *words) {
  TEXT_SET(words->sentence, "%s", diagnosis->sentence);
  TEXT_SET(words->remark, "%s", diagnosis->remark);
  if (!launch->has_costs)
    TEXT_SET(words->sentence, "Counting what this launch costs…");
  else if (models_recorded_gpu(launch) && launch->timed_model.costs.known)
    TEXT_SET(words->sentence, "On %s%s, %c%s", launch->quote.recording->card.text,
             quote_problem(&launch->quote).text, tolower((unsigned char)diagnosis->sentence[0]),
             diagnosis->sentence + 1);
}

void launch_model_words(const LaunchModel *launch, double seconds, Explanations *words) {
  if (!launch->known) {
    TEXT_SET(words->sentence, "There is no model of this launch: %s.", launch->problem.message);
    return;
  }
  if (!launch->timed_model.costs.known) return; // The readout keeps the kernel's idea.
  Diagnosis diagnosis;
  double time = comparable(launch, seconds);
  diagnose(&launch->timed_model, time, &diagnosis);
  // So it does where the model misses a recorded time. The W panel says by how much.
  if (models_recorded_gpu(launch) && time > 0 && diagnosis.modelled_seconds > 0 &&
      !diagnosis.explained)
    return;
  put_into_words(launch, &diagnosis, words);
}

void launch_model_why_view(const LaunchModel *launch, double seconds, WhyView *view) {
  const Model *model = &launch->timed_model;
  view->known = launch->known;
  if (!launch->known) {
    launch_model_words(launch, seconds, &view->words);
    return;
  }
  view->seconds = comparable(launch, seconds);
  view->origin = model->machine.origin;
  diagnose(model, view->seconds, &view->diagnosis);
  put_into_words(launch, &view->diagnosis, &view->words);
  Diagnosis expected;
  diagnose(model, view->diagnosis.modelled_seconds, &expected);
  view->modelled_rate = expected.roofline.achieved;
  TEXT_SET(view->card, "%s%s", models_recorded_gpu(launch) ? "modelled for " : "",
           model->machine.props.name);

  TEXT_SET(view->facts[0].value, "%.0f%%", 100 * model->occupancy.share);
  TEXT_SET(view->facts[0].caption, "occupancy");
  TEXT_SET(view->facts[1].value, "%s", occupancy_limit_words(model->occupancy.limit));
  TEXT_SET(view->facts[1].caption, "limit it");
  TEXT_SET(view->facts[2].value, "%d", model->kernel.registers);
  TEXT_SET(view->facts[2].caption, "registers");
  TEXT_SET(view->facts[3].value, "%s",
           format_bytes((double)all_shared_bytes(&model->plan, &model->kernel)).text);
  TEXT_SET(view->facts[3].caption, "shared");
  TEXT_SET(view->facts[4].value, "%s", model->plan_known ? format_figure(model->waves).text : "–");
  TEXT_SET(view->facts[4].caption, "waves");
}

void launch_model_inspector_view(const LaunchModel *launch, InspectorView *view) {
  const Model *model = &launch->model;
  const ThreadFacts *thread = &launch->thread;
  if (!launch->known) {
    TEXT_SET(view->instead, "There is no model of this launch: %s.", launch->problem.message);
    return;
  }
  if (!launch->has_thread) {
    TEXT_SET(view->instead, "Running its block on the emulator…");
    return;
  }
  Extent size = model->settings.problem.size, tile = model->plan.tile;
  view->thread = *thread;
  view->block = model->plan.block;
  view->is_line = model->settings.demo->is_line;
  view->inside = (Extent){min_int(tile.width, size.width - thread->tile.x),
                          min_int(tile.height, size.height - thread->tile.y)};
  if (thread->transposed) view->inside = extent_transposed(view->inside);
  if (!thread->plain_indices) view->inside = view->block;
  if (thread->has_thread) return;
  if (model->plan_known)
    TEXT_SET(view->instead, "This cell is in the tile of block (%d, %d), of %s cells. ",
             thread->block_x, thread->block_y, pretty_size(model->settings.demo, tile).text);
  TEXT_ADD(view->instead, "Its thread is not known: %s.", thread->why_no_thread);
}

void launch_model_gutter_view(const LaunchModel *launch, GutterView *view) {
  const Settings *settings = &launch->settings;
  if (!launch->known || !launch->has_lines) return;
  char file[sizeof(Label) + 4] = USER_FILE;
  if (!settings->variant->user_kernel) TEXT_SET(file, "%s.cu", kernel_name(settings).text);
  if (launch->model.costs.known)
    gutter_view(&launch->lines, file, view);
  else
    TEXT_SET(view->key, "No costs by line; W says why.");
}
