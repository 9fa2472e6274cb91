#include "model/costs.h"

#include <math.h>

// A sample has as many blocks as this effort allows, which takes about half a second. It is
// counted in instructions, and a memory request takes as long to emulate as several.
enum { SAMPLE_EFFORT = 3600000, REQUEST_EFFORT = 12, MAX_SAMPLE_BLOCKS = 256 };
enum { MAX_STRIP_ROWS = 640 };

typedef struct Counter {
  Tallier tallier;
  Costs costs;
  LineCosts lines;
  double weight;
  const EmuDim *only_block; // In place of a sample.
  int swaps;                // As for probe_run.
  double effort;
  bool out_of_memory, timed_out;
} Counter;

// For the structures that hold nothing but doubles.
static void add_scaled(void *sum, const void *part, size_t bytes, double weight) {
  for (size_t i = 0; i < bytes / sizeof(double); i++)
    ((double *)sum)[i] += weight * ((const double *)part)[i];
}

const char *short_path(const char *path) {
  static const char *const folders[] = {"/src/", "kernels/"};
  for (int i = 0; i < COUNT_OF(folders); i++)
    for (const char *found; (found = strstr(path, folders[i]));)
      path = found + strlen(folders[i]);
  return text_ends_with(path, "/" USER_FILE) ? USER_FILE : path;
}

static void add_line(Counter *counter, const EmuLineCost *cost) {
  LineCosts *lines = &counter->lines;
  LineCost added = {.line = cost->at.line};
  TEXT_SET(added.file, "%s", short_path(cost->at.file));
  int i = 0;
  while (i < lines->count &&
         (lines->at[i].line != added.line || strcmp(lines->at[i].file, added.file) != 0))
    i++;
  if (i == lines->count && !PUSH(*lines, added))
    counter->out_of_memory = true;
  else
    add_scaled(&lines->at[i].counts, &cost->counts, sizeof cost->counts, counter->weight);
}

static void observe(void *context, const EmuStep *step) {
  tally_step(&((Counter *)context)->tallier, step);
}

static void add_launch(void *context, const EmuKernelInfo *kernel, const EmuReport *report) {
  Counter *counter = context;
  Costs *costs = &counter->costs;
  Tally tally = tally_take(&counter->tallier);
  counter->timed_out |= report->outcome == EMU_TIMED_OUT;
  if (report->outcome != EMU_FINISHED) return;
  double scale = counter->weight;
  if (!counter->only_block) scale *= (double)report->blocks / (double)report->blocks_run;
  add_scaled(&costs->tally, &tally, sizeof tally, scale);
  add_scaled(&costs->counts, &report->total.counts, sizeof costs->counts, counter->weight);
  for (int i = 0; i < report->line_count; i++)
    if (report->lines[i].at.line) add_line(counter, &report->lines[i]);
  const EmuCounts *all = &report->total.counts;
  double requests = all->load_requests + all->store_requests + all->shared_requests;
  counter->effort += (double)report->instructions + REQUEST_EFFORT * requests *
                                                        (double)report->blocks_run /
                                                        (double)report->blocks;
  costs->launches++;
  costs->blocks += (int64_t)report->blocks;
  costs->blocks_run += (int64_t)report->blocks_run;
}

static bool add_pass(Counter *counter, Probe *probe, const Settings *settings,
                     const DeviceProps *card, int blocks, double weight, Error *error) {
  counter->weight = weight;
  counter->costs.blocks = counter->costs.blocks_run = counter->costs.launches = 0;
  EmulateOptions options = {.costs = true,
                            .sample_blocks = (uint32_t)blocks,
                            .only_block = counter->only_block,
                            .context = counter,
                            .observe = observe,
                            .report = add_launch};
  if (probe_run(probe, settings, card, counter->swaps, options, error))
    return !counter->out_of_memory || FAIL_NO_MEMORY(error);
  return counter->timed_out ? FAIL(error, STATUS_FAILURE, PROBE_TOO_LONG) : false;
}

// A pipeline's blocks each run down a tall strip of the field. So the first block of a smaller
// field stands for all, by the cells that it computes.
static bool count_strips(Counter *counter, Probe *probe, const Settings *settings,
                         const DeviceProps *card, Error *error) {
  Settings lower = *settings;
  Plan whole = plan_for(settings, card), plan = whole;
  for (Settings next = lower;
       plan.tile.height > MAX_STRIP_ROWS && next.problem.size.height > SHORT_LOOP;) {
    Extent *size = &next.problem.size;
    // With more strips than blocks, each block would run several.
    *(size->width > plan.tile.width * card->processors ? &size->width : &size->height) /= 2;
    Plan tried = plan_for(&next, card);
    if (strcmp(tried.function_name, whole.function_name) != 0) continue;
    lower = next;
    plan = tried;
  }
  int height = lower.problem.size.height, length = plan.tile.height;
  int rows = length / plan.period * height + min_int(length % plan.period, height);
  Extent size = settings->problem.size;
  double shares = (double)ceil_div(size.width, plan.tile.width) * size.height / rows;
  counter->only_block = &(EmuDim){0};
  bool ok = add_pass(counter, probe, &lower, card, 1, shares * whole.overlap / plan.overlap, error);
  counter->only_block = NULL;
  counter->costs.blocks = (int64_t)extent_area(whole.grid);
  counter->costs.extrapolated = !same_work(&lower, settings);
  return ok;
}

// Resident blocks repeat one round, so two short passes of the middle block stand for all.
static bool count_rounds(Counter *counter, Probe *probe, const Settings *settings,
                         const DeviceProps *card, const Plan *plan, Error *error) {
  enum { FEWER = 2 }; // A pass's last two swaps differ from the others.
  double blocks = (double)extent_area(plan->grid);
  int swaps = ceil_div(plan->steps_per_pass, plan->swapped_halo) - 1;
  double far = max_int(swaps - FEWER, 0);
  counter->only_block =
      &(EmuDim){(uint32_t)plan->grid.width / 2, (uint32_t)plan->grid.height / 2, 0};
  counter->swaps = min_int(swaps, FEWER);
  bool ok = add_pass(counter, probe, settings, card, 1, blocks * (1 - far), error);
  counter->swaps++;
  ok = ok && (far == 0 || add_pass(counter, probe, settings, card, 1, blocks * far, error));
  counter->only_block = NULL;
  counter->costs.blocks = (int64_t)blocks;
  counter->costs.extrapolated = far > 0;
  return ok;
}

// Counts grow in step with a loop's length, so two short loops give those of a long one.
static bool count(Counter *counter, Probe *probe, const Settings *settings, const DeviceProps *card,
                  Error *error) {
  if (!kernel_of(settings)) return FAIL(error, STATUS_FAILURE, PROBE_NO_EMULATOR);
  Plan plan = plan_for(settings, card);
  if (plan.period) return count_strips(counter, probe, settings, card, error);
  if (plan.swapped_halo) return count_rounds(counter, probe, settings, card, &plan, error);
  Settings once = with_short_loop(settings, &plan, SHORT_LOOP);
  Settings twice = with_short_loop(settings, &plan, 2 * SHORT_LOOP);
  bool extrapolated = loop_turns(&once) < loop_turns(&twice);
  if (!add_pass(counter, probe, &twice, card, 1, 1, error)) return false;
  double affordable = SAMPLE_EFFORT / ((extrapolated ? 1.5 : 1) * counter->effort + 1);
  int blocks = (int)clamp(affordable - 1, 1, MAX_SAMPLE_BLOCKS);
  if (blocks == 1 && !extrapolated) return true;

  counter->costs = (Costs){.extrapolated = extrapolated};
  counter->lines.count = 0;
  if (!extrapolated) return add_pass(counter, probe, settings, card, blocks, 1, error);
  double far =
      (loop_turns(settings) - loop_turns(&once)) / (loop_turns(&twice) - loop_turns(&once));
  return add_pass(counter, probe, &once, card, blocks, 1 - far, error) &&
         add_pass(counter, probe, &twice, card, blocks, far, error);
}

static int by_file_and_line(const void *left, const void *right) {
  const LineCost *a = left, *b = right;
  int files = strcmp(a->file, b->file);
  return files ? files : a->line - b->line;
}

void costs_count(Probe *probe, const Settings *settings, const DeviceProps *card, Costs *costs,
                 LineCosts *lines) {
  Error error;
  Counter *counter = allocate_zeroed(1, sizeof *counter, &error);
  bool known = counter && count(counter, probe, settings, card, &error);
  *costs = known ? counter->costs : (Costs){0};
  costs->known = known;
  if (!known) TEXT_SET(costs->why_unknown, "%s", error.message);
  if (lines) *lines = (LineCosts){0};
  if (known && lines && counter->lines.count) {
    *lines = counter->lines;
    qsort(lines->at, (size_t)lines->count, sizeof *lines->at, by_file_and_line);
  } else if (counter) {
    free(counter->lines.at);
  }
  free(counter);
}

static double ratio(double amount, double per) {
  return per > 0 ? amount / per : NAN;
}

Ratios ratios_of(const EmuCounts *c) {
  return (Ratios){.active_lanes = ratio(c->lanes, c->instructions),
                  .load_sectors = ratio(c->load_sectors, c->load_requests),
                  .store_sectors = ratio(c->store_sectors, c->store_requests),
                  .conflict_ways = ratio(c->shared_wavefronts, c->ideal_shared_wavefronts),
                  .load_conflict_ways =
                      ratio(c->shared_wavefronts - c->store_wavefronts,
                            c->ideal_shared_wavefronts - c->ideal_store_wavefronts),
                  .store_conflict_ways = ratio(c->store_wavefronts, c->ideal_store_wavefronts)};
}

double min_sectors(double bytes, double requests) {
  return fmax(bytes / SECTOR_BYTES, requests);
}
