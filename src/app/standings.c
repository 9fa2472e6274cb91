#include "app/standings.h"

#include "demos/own_kernel.h"
#include "measure/one_off.h"

#define LONGEST_SECONDS 0.15

const Variant *standings_contestant(const Standings *standings, int index) {
  const Demo *demo = standings->settings.demo;
  if (index > demo->variant_count) return standings->own;
  return index < demo->variant_count ? &demo->variants[index] : demo->rival;
}

static Settings example_of(const Settings *settings, int index) {
  Settings example = *settings;
  if (settings->demo->scaling) settings->demo->scaling->example(&example.problem, index);
  example.variant = variant_fastest(settings->demo, DEVICE_CUDA);
  return example;
}

static bool take_recorded(Standings *standings, Error *error) {
  const Settings *settings = &standings->settings;
  const Demo *demo = settings->demo;
  Report recorded = {0};
  bool ok = report_recorded(demo, settings->problem.precision, &recorded, error);
  for (int i = 0; ok && i <= demo->variant_count && standings_contestant(standings, i); i++) {
    const Variant *variant = standings_contestant(standings, i);
    const Result *usual = report_result_for(&recorded, variant, settings_default(demo).block);
    const Result *result = report_result_for(&recorded, variant, settings->block);
    if (demo_exhibits(demo, EXHIBIT_WHOLE_RUN)) result = usual;
    if (!result || !result_is_timed(result)) continue;
    standings->size = result->size;
    standings->variants[i] = (Standing){result->seconds, result->whole_run};
    if (!demo->scaling || variant != variant_fastest(demo, DEVICE_CUDA)) continue;
    for (int e = 0; e < demo->scaling->example_count; e++) {
      Settings example = example_of(settings, e);
      standings->gpu_examples[e] =
          recorded.ceilings.round_trip_seconds + work_of(&example, 1).cells / result->rates.cells;
    }
  }
  standings->cpu_seconds = recorded.cpu_seconds;
  report_release(&recorded);
  return ok;
}

static bool time_variant(Standings *standings, Sim *sim, int index, Error *error) {
  Settings shown = *sim_settings(sim);
  const Variant *variant = standings_contestant(standings, index);
  Standing *standing = &standings->variants[index];
  Settings timed = shown;
  timed.variant = variant;
  if (!variant || runs_wrong_kernel(&timed)) return true;
  bool ok = sim_select(sim, variant, block_for(variant, shown.block), error) &&
            time_briefly(sim, LONGEST_SECONDS, &standing->seconds, error);
  if (ok && standing->seconds == 0) standing->seconds = TOO_SLOW;
  if (ok && standing->seconds > 0 && !standings->own &&
      demo_exhibits(shown.demo, EXHIBIT_WHOLE_RUN))
    ok = time_whole_run(sim, &standing->whole_run, error);
  return (ok || error->status == STATUS_BAD_INPUT) &&
         sim_select(sim, shown.variant, shown.block, error) && sim_seek(sim, sim_step(sim), error);
}

static bool time_cpu(const Settings *settings, double *seconds, Error *error) {
  if (*seconds != 0) return true;
  if (!time_on_cpu(settings, LONGEST_SECONDS, seconds, error)) return false;
  if (*seconds == 0) *seconds = TOO_SLOW;
  return true;
}

static bool time_example(Standings *standings, Sim *shown, int index, Error *error) {
  Settings example = example_of(&standings->settings, index);
  if (!time_cpu(&example, &standings->cpu_examples[index], error)) return false;
  if (!sim_on_gpu(shown) || standings->gpu_examples[index] != 0) return true;
  Sim *sim = sim_create(sim_device(shown), &example, error);
  bool ok = sim && sim_reset(sim, error) &&
            time_round_trip(sim, LONGEST_SECONDS, &standings->gpu_examples[index], error);
  sim_destroy(sim);
  return ok;
}

static bool take_piece(Standings *standings, Sim *sim, int piece, Error *error) {
  const Demo *demo = standings->settings.demo;
  int example = piece - (demo->variant_count + 3);
  standings->done = example + 1 >= (demo->scaling ? demo->scaling->example_count : 0);
  if (example >= 0) return time_example(standings, sim, example, error);
  if (!sim_on_gpu(sim)) return piece > 0 || take_recorded(standings, error);
  if (example == -1) return time_cpu(&standings->settings, &standings->cpu_seconds, error);
  return time_variant(standings, sim, piece, error);
}

// Only the variants' times depend on the block.
static void keep_what_holds(Standings *standings, const Sim *sim, const Variant *own) {
  const Settings *now = sim_settings(sim);
  bool same = standings->device == sim_device(sim) && same_work(&standings->settings, now);
  if (same && extent_equal(standings->settings.block, now->block) && standings->own == own) return;
  if (!same) *standings = (Standings){.device = sim_device(sim), .size = now->problem.size};
  for (int i = 0; i < COUNT_OF(standings->variants); i++)
    standings->variants[i] = (Standing){0};
  standings->settings = *now;
  standings->own = own;
  standings->pieces_done = 0;
  standings->done = false;
}

bool standings_work(Standings *standings, Sim *sim, const Variant *own, Error *error) {
  keep_what_holds(standings, sim, own);
  // What cannot be run, for want of memory or of a library, is left out of the chart.
  return standings->done || take_piece(standings, sim, standings->pieces_done++, error) ||
         error->status == STATUS_BAD_INPUT;
}
