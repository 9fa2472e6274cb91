#include "app/insight.h"

#include <ctype.h>

#include "app/history.h"
#include "measure/report.h"

// The model is of the right kernel, even while a mistake runs.
static Settings settings_to_model(const Sim *sim) {
  Settings settings = *sim_settings(sim);
  settings.mistake = NULL;
  return settings;
}

static bool is_current(const Insight *insight, const Sim *sim) {
  Settings now = settings_to_model(sim);
  return insight->built && insight->device == sim_device(sim) &&
         same_launch(&insight->settings, &now);
}

// With no GPU at hand, speed is explained for the launch that the recorded sweep timed.
static bool build_stand_ins(Insight *insight, Error *error) {
  Settings timed = insight->settings;
  Report recorded = {0};
  Settings usual = settings_default(timed.demo);
  if (timed.demo->one_shot) {
    usual.problem.precision = timed.problem.precision;
    timed.scene = usual.scene;
    timed.problem = usual.problem;
  }
  timed.problem.size = timed.demo->bench_size;
  bool ok = (insight->stand_in.facts.processors ||
             machine_named(DEFAULT_ARCHITECTURE, &insight->stand_in, error)) &&
            model_build(&insight->settings, &insight->stand_in, NULL, &insight->model, error) &&
            model_build(&timed, &insight->stand_in, NULL, &insight->timed_model, error) &&
            report_recorded(timed.demo, timed.problem.precision, &recorded, error);
  insight->recorded_seconds = ok ? report_seconds_for(&recorded, &timed) : 0;
  report_release(&recorded);
  return ok;
}

static void rebuild(Insight *insight, const Sim *sim, const Ceilings *ceilings) {
  insight->built = true;
  insight->inspected = false;
  insight->settings = settings_to_model(sim);
  insight->device = sim_device(sim);
  if (!sim_on_gpu(sim)) {
    insight->known = build_stand_ins(insight, &insight->problem);
    return;
  }
  Machine card = {sim_device(sim)->facts, *ceilings, ORIGIN_MEASURED};
  insight->known = model_build(&insight->settings, &card, sim_kernel_facts(sim), &insight->model,
                               &insight->problem);
  insight->timed_model = insight->model;
}

void insight_cell(const Insight *insight, Extent size, int *x, int *y) {
  int shown = size.height == 1 ? min_int(size.width, CHART_VALUES) : size.width;
  *x = insight->has_cell ? clamp_int(insight->cell_x, 0, size.width - 1) : shown * 5 / 9;
  *y = insight->has_cell ? clamp_int(insight->cell_y, 0, size.height - 1) : size.height * 3 / 7;
}

void insight_update(Insight *insight, const Sim *sim, const Ceilings *ceilings, bool inspecting) {
  if (!is_current(insight, sim)) rebuild(insight, sim, ceilings);
  if (!inspecting || !insight->known || insight->inspected) return;
  int x, y;
  insight_cell(insight, insight->settings.problem.size, &x, &y);
  insight->known = insight->inspected =
      model_inspect(&insight->model, x, y, &insight->thread, &insight->problem);
}

void insight_point_at(Insight *insight, int x, int y) {
  if (insight->has_cell && insight->cell_x == x && insight->cell_y == y) return;
  insight->has_cell = true;
  insight->cell_x = x;
  insight->cell_y = y;
  insight->inspected = false;
}

static bool stands_in(const Insight *insight) {
  return insight->device && insight->device->facts.kind != DEVICE_CUDA;
}

// A time taken on the CPU says nothing about the GPU that is being modelled.
static double comparable(const Insight *insight, double seconds) {
  return stands_in(insight) && seconds > 0 ? insight->recorded_seconds : seconds;
}

static Label stand_in_size(const Settings *timed) {
  Extent size = timed->problem.size;
  Label label = {""};
  if (size.width == size.height && size.width > 1)
    TEXT_SET(label.text, " at %d²", size.width);
  else if (timed->demo->scaling)
    TEXT_SET(label.text, " with the default %s", timed->demo->parameters->name);
  else
    TEXT_SET(label.text, " at %s cells", pretty_size(timed->demo, size).text);
  return label;
}

static void put_into_words(const Insight *insight, const Diagnosis *diagnosis,
                           Explanations *words) {
  TEXT_SET(words->sentence, "%s", diagnosis->sentence);
  TEXT_SET(words->remark, "%s", diagnosis->remark);
  if (stands_in(insight))
    TEXT_SET(words->sentence, "On an H100%s, %c%s",
             stand_in_size(&insight->timed_model.settings).text,
             tolower((unsigned char)diagnosis->sentence[0]), diagnosis->sentence + 1);
}

void insight_words(const Insight *insight, double seconds, Explanations *words) {
  if (!insight->known) {
    TEXT_SET(words->sentence, "There is no model of this launch: %s.", insight->problem.message);
    return;
  }
  Diagnosis diagnosis;
  diagnose(&insight->timed_model, comparable(insight, seconds), &diagnosis);
  put_into_words(insight, &diagnosis, words);
}

void insight_why_view(const Insight *insight, double seconds, WhyView *view) {
  const Model *model = &insight->timed_model;
  view->known = insight->known;
  if (!insight->known) {
    insight_words(insight, seconds, &view->words);
    return;
  }
  view->seconds = comparable(insight, seconds);
  view->origin = model->machine.origin;
  diagnose(model, view->seconds, &view->diagnosis);
  put_into_words(insight, &view->diagnosis, &view->words);
  Diagnosis expected;
  diagnose(model, view->diagnosis.modelled_seconds, &expected);
  view->modelled_rate = expected.roofline.achieved;
  TEXT_SET(view->card, "%s%s", stands_in(insight) ? "modelled for " : "",
           model->machine.facts.name);

  TEXT_SET(view->facts[0].value, "%.0f%%", 100 * model->occupancy.share);
  TEXT_SET(view->facts[0].caption, "occupancy");
  TEXT_SET(view->facts[1].value, "%s", occupancy_limit_words(model->occupancy.limit));
  TEXT_SET(view->facts[1].caption, "limit it");
  TEXT_SET(view->facts[2].value, "%d", model->kernel.registers);
  TEXT_SET(view->facts[2].caption, "registers");
  TEXT_SET(view->facts[3].value, "%s",
           format_bytes((double)all_shared_bytes(&model->plan, &model->kernel)).text);
  TEXT_SET(view->facts[3].caption, "shared");
  TEXT_SET(view->facts[4].value, "%s", format_figure(model->waves).text);
  TEXT_SET(view->facts[4].caption, "waves");
}

void insight_inspector_view(const Insight *insight, InspectorView *view) {
  const Model *model = &insight->model;
  const ThreadFacts *thread = &insight->thread;
  if (!insight->known || !insight->inspected) {
    TEXT_SET(view->instead, "There is no model of this launch: %s.", insight->problem.message);
    return;
  }
  Extent size = model->settings.problem.size, tile = model->plan.tile;
  view->thread = *thread;
  view->block = model->plan.block;
  view->is_line = model->settings.demo->is_line;
  view->inside = (Extent){min_int(tile.width, size.width - thread->tile.x),
                          min_int(tile.height, size.height - thread->tile.y)};
  if (thread->turned) view->inside = extent_turned(view->inside);
  if (!thread->plain_indices) view->inside = view->block;
  if (model->settings.variant->own)
    TEXT_SET(view->instead,
             "The model cannot know which addresses your kernel reads and writes. If it keeps to "
             "the grid, "
             "this cell belongs to block (%d, %d), whose %d threads cover %s cells. With %d "
             "registers a thread, "
             "%d blocks fit on a multiprocessor: %.0f%% occupancy.",
             thread->block_x, thread->block_y, model->threads_per_block,
             pretty_size(model->settings.demo, tile).text, model->kernel.registers,
             model->occupancy.blocks, 100 * model->occupancy.share);
  else if (!thread->has_thread)
    TEXT_SET(
        view->instead,
        "This cell is in tile (%d, %d), of %s cells, which one block of %d threads computes. Each "
        "thread of the %s kernel works on many cells, so the model cannot follow its accesses. "
        "Press V for a kernel with one thread per cell.",
        thread->block_x, thread->block_y, pretty_extent(tile).text, model->threads_per_block,
        model->settings.variant->name);
}
