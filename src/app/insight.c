#include "app/insight.h"

#include "app/history.h"

static bool is_current(const Insight *insight, const Sim *sim) {
  const Settings *then = &insight->settings, *now = sim_settings(sim);
  return insight->built && insight->device == sim_device(sim) && then->variant == now->variant &&
         extent_equal(then->block, now->block) &&
         extent_equal(then->problem.size, now->problem.size) &&
         then->problem.precision == now->problem.precision;
}

static void rebuild(Insight *insight, const Sim *sim, const Ceilings *ceilings) {
  Machine card = {sim_device(sim)->facts, *ceilings, ORIGIN_MEASURED};
  insight->built = true;
  insight->inspected = false;
  insight->settings = *sim_settings(sim);
  insight->device = sim_device(sim);
  if (sim_runs_variant(sim))
    insight->known = model_build(&insight->settings, &card, sim_kernel_facts(sim), &insight->model,
                                 &insight->problem);
  else
    insight->known = (insight->stand_in.facts.processors ||
                      machine_named(DEFAULT_ARCHITECTURE, &insight->stand_in, &insight->problem)) &&
                     model_build(&insight->settings, &insight->stand_in, NULL, &insight->model,
                                 &insight->problem);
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

// A time taken on the CPU says nothing about the GPU that is being modelled.
static double comparable(const Insight *insight, double seconds) {
  return insight->device->facts.kind == DEVICE_CUDA ? seconds : 0;
}

void insight_sentence(const Insight *insight, double seconds, char *text, size_t size) {
  if (!insight->known) {
    text_append(text, size, "There is no model of this launch: %s.", insight->problem.message);
    return;
  }
  Diagnosis diagnosis;
  diagnose(&insight->model, comparable(insight, seconds), &diagnosis);
  text_append(text, size, "%s%s%s", diagnosis.sentence, diagnosis.remark[0] ? " " : "",
              diagnosis.remark);
}

void insight_why_view(const Insight *insight, double seconds, WhyView *view) {
  const Model *model = &insight->model;
  insight_sentence(insight, seconds, view->sentence, sizeof view->sentence);
  view->known = insight->known;
  if (!insight->known) return;
  view->seconds = comparable(insight, seconds);
  diagnose(model, view->seconds, &view->diagnosis);
  Diagnosis expected;
  diagnose(model, view->diagnosis.modelled_seconds, &expected);
  view->modelled_rate = expected.roofline.achieved;
  TEXT_SET(view->card, "%s%s", view->seconds > 0 ? "" : "modelled for ", model->machine.facts.name);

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
    insight_sentence(insight, 0, view->instead, sizeof view->instead);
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
