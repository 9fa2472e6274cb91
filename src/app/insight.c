#include "app/insight.h"

#include <ctype.h>

#include "app/history.h"
#include "measure/report.h"

static bool is_current(const Insight *insight, const Sim *sim) {
  const Settings *then = &insight->settings, *now = sim_settings(sim);
  return insight->built && insight->device == sim_device(sim) && then->variant == now->variant &&
         extent_equal(then->block, now->block) &&
         extent_equal(then->problem.size, now->problem.size) &&
         then->problem.precision == now->problem.precision;
}

// With no GPU at hand, speed is explained for the launch that the recorded sweep timed.
static bool build_stand_ins(Insight *insight, Error *error) {
  Settings timed = insight->settings;
  Report recorded = {0};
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
  insight->settings = *sim_settings(sim);
  insight->device = sim_device(sim);
  if (!sim_runs_variant(sim)) {
    insight->known = build_stand_ins(insight, &insight->problem);
    return;
  }
  Machine card = {sim_device(sim)->facts, *ceilings, ORIGIN_MEASURED};
  insight->known = model_build(&insight->settings, &card, sim_kernel_facts(sim), &insight->model,
                               &insight->problem);
  insight->timed_model = insight->model;
}

void insight_update(Insight *insight, const Sim *sim, const Ceilings *ceilings, bool inspecting) {
  if (!is_current(insight, sim)) rebuild(insight, sim, ceilings);
  if (!inspecting || !insight->known || insight->inspected) return;
  Extent size = insight->settings.problem.size;
  int x = insight->has_cell ? clamp_int(insight->cell_x, 0, size.width - 1) : size.width * 5 / 9;
  int y = insight->has_cell ? clamp_int(insight->cell_y, 0, size.height - 1) : size.height * 3 / 7;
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

void insight_words(const Insight *insight, double seconds, Explanations *words) {
  if (!insight->known) {
    TEXT_SET(words->sentence, "There is no model of this launch: %s.", insight->problem.message);
    return;
  }
  Diagnosis diagnosis;
  diagnose(&insight->timed_model, comparable(insight, seconds), &diagnosis);
  TEXT_SET(words->sentence, "%s", diagnosis.sentence);
  TEXT_SET(words->remark, "%s", diagnosis.remark);
  if (stands_in(insight))
    TEXT_SET(words->sentence, "On an H100 at %d², %c%s",
             insight->timed_model.settings.problem.size.width,
             tolower((unsigned char)diagnosis.sentence[0]), diagnosis.sentence + 1);
}

void insight_why_view(const Insight *insight, double seconds, WhyView *view) {
  const Model *model = &insight->timed_model;
  insight_words(insight, seconds, &view->words);
  view->known = insight->known;
  if (!insight->known) return;
  view->seconds = comparable(insight, seconds);
  view->origin = model->machine.origin;
  diagnose(model, view->seconds, &view->diagnosis);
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
  TEXT_SET(
      view->facts[3].value, "%s",
      format_bytes((double)(model->plan.shared_bytes + model->kernel.static_shared_bytes)).text);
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
  view->inside = (Extent){min_int(tile.width, size.width - thread->block_x * tile.width),
                          min_int(tile.height, size.height - thread->block_y * tile.height)};
  if (!thread->has_thread)
    TEXT_SET(
        view->instead,
        "This cell is in tile (%d, %d), of %s cells, which one block of %d threads computes. Each "
        "thread of the %s kernel works on many cells, so the model cannot follow its accesses. "
        "Press V for a kernel with one thread per cell.",
        thread->block_x, thread->block_y, pretty_extent(tile).text, model->threads_per_block,
        model->settings.variant->name);
}
