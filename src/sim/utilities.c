// The kernels that run beside the steps: stamps, reductions and colouring.
#include <float.h>
#include <math.h>

#include "demos/init_file.h"
#include "sim/private.h"

static Launch reading_state(Sim *sim, void *out, const void *job) {
  Launch launch = sim_pass(sim, 1, sim->step);
  if (!sim->settings.demo->splits) launch.size = sim_field_size(sim);
  launch.out[0] = out;
  launch.arguments = job;
  return launch;
}

static bool draw_stamps(Sim *sim, const Stamp *stamps, int count, Error *error) {
  for (int i = 0; i < count; i++) {
    void *target = sim->buffers[stamps[i].buffer].current;
    if (stamps[i].buffer == COEFFICIENTS && !sim_set_uniform(sim, false, error)) return false;
    Stamp stamp = stamps[i];
    stamp.top = sim->held.first;
    if (!sim_run_utility(sim, &stamp_kernel, reading_state(sim, target, &stamp), error))
      return false;
  }
  return true;
}

// Lifts the sources that add to a buffer off it (-1), or puts them back (+1).
static bool shift_added_sources(Sim *sim, double sign, Error *error) {
  const Scene *scene = sim->settings.scene;
  if (!scene->sources || sim->moved_at < 0) return true;
  Stamp stamps[MAX_STAMPS];
  int count = scene->sources(&sim->settings.problem, sim->moved_at, stamps), added = 0;
  for (int i = 0; i < count; i++) {
    stamps[i].value *= sign;
    if (stamps[i].mode == STAMP_ADD) stamps[added++] = stamps[i];
  }
  return draw_stamps(sim, stamps, added, error);
}

bool sim_move_sources(Sim *sim, Error *error) {
  const Scene *scene = sim->settings.scene;
  bool due = sim->step % source_steps(&sim->settings) == 0 && sim->moved_at != sim->step;
  if (!sim_sources_move(sim) || !due) return true;
  if (!shift_added_sources(sim, -1, error)) return false;
  sim->moved_at = sim->step;
  Stamp stamps[MAX_STAMPS];
  int count = scene->sources(&sim->settings.problem, sim->step, stamps);
  return draw_stamps(sim, stamps, count, error) && sim_prepare_for_gaps(sim, error);
}

// The stroke goes under the sources. Painted over, one would leave a hole when it moved on.
bool sim_paint(Sim *sim, Stamp stroke, bool erase, Error *error) {
  if (sim->split) return sim_team(sim)->paint(sim->split, stroke, erase, error);
  Stamp stamps[MAX_STAMPS];
  int count = sim->settings.demo->brush(&sim->settings.problem, stroke, erase, stamps);
  sim->painted = true;
  return shift_added_sources(sim, -1, error) && draw_stamps(sim, stamps, count, error) &&
         shift_added_sources(sim, 1, error) && sim_prepare_for_gaps(sim, error);
}

static bool reduce(Sim *sim, const UtilityKernel *utility, Launch launch, Totals *totals,
                   Error *error) {
  return sim_run_utility(sim, utility, launch, error) &&
         sim->device->ops->download(sim->device, totals, sim->totals, sizeof *totals, error);
}

// The rows beside `rows` are summed too, against a false edge. Their slots are then left out, so
// there must be a slot for every piece.
static bool add_residual(Sim *sim, RowRange rows, double sums[TOTALS], Error *error) {
  RowRange read = rows_common((RowRange){rows.first - 1, rows.end + 1}, sim->held);
  Launch launch = reading_state(sim, sim->totals, NULL);
  for (int b = 0; b < sim->settings.demo->buffer_count; b++)
    launch.in[b] =
        (const char *)launch.in[b] + extent_index(launch.size, 0, read.first - sim->held.first) *
                                         element_bytes(buffer_type(&sim->settings, b));
  launch.size.height = rows_count(read);
  Totals totals;
  if (!reduce(sim, sim->settings.demo->residual, launch, &totals, error)) return false;
  for (int slot = 0; slot < TOTALS_SLOTS; slot++) {
    int y = read.first + piece_of(launch.size, slot).y;
    for (int i = 0; y >= rows.first && y < rows.end && i < TOTALS; i++)
      sums[i] += totals.slot[slot][i];
  }
  return true;
}

bool sim_residual_sums(Sim *sim, RowRange rows, double sums[TOTALS], Error *error) {
  int at_once = TOTALS_SLOTS / ceil_div(sim->settings.problem.size.width, TOTALS_PIECE) - 2;
  if (rows_count(rows) == rows_count(sim->held)) at_once = rows_count(rows);
  for (int y = rows.first; y < rows.end; y += at_once)
    if (!add_residual(sim, (RowRange){y, min_int(y + at_once, rows.end)}, sums, error))
      return false;
  return true;
}

Residual sim_residual_from(const Sim *sim, const double sums[TOTALS]) {
  double epsilon = sim->settings.problem.precision == PRECISION_F64 ? DBL_EPSILON : FLT_EPSILON;
  return (Residual){sqrt(sums[0] / sums[1]),
                    sim->settings.demo->residual_floor * epsilon * sqrt(sums[2] / sums[1])};
}

bool sim_residual(Sim *sim, Residual *residual, Error *error) {
  if (sim->split) return sim_team(sim)->residual(sim->split, residual, error);
  double sums[TOTALS] = {0};
  if (!sim_residual_sums(sim, sim->held, sums, error)) return false;
  *residual = sim_residual_from(sim, sums);
  return true;
}

bool sim_compare(Sim *sim, const void *result, const void *expected, Extent size, double *largest,
                 double *peak, Error *error) {
  DifferenceArguments job = {buffer_type(&sim->settings, 0)};
  Launch launch = reading_state(sim, sim->totals, &job);
  launch.in[0] = result;
  launch.in[1] = expected;
  launch.size = size;
  Totals totals;
  if (!reduce(sim, &difference_kernel, launch, &totals, error)) return false;
  *largest = *peak = 0;
  for (int slot = 0; slot < TOTALS_SLOTS; slot++) {
    *largest = fmax(*largest, totals.slot[slot][DIFFERENCE_ERROR]);
    *peak = fmax(*peak, totals.slot[slot][DIFFERENCE_PEAK]);
  }
  return true;
}

bool sim_difference(Sim *sim, const void *expected, double *largest, double *peak, Error *error) {
  return sim_compare(sim, sim_buffer(sim, 0), expected, sim_field_size(sim), largest, peak, error);
}

Look sim_look(const Sim *sim) {
  const InitFile *start = sim->settings.start;
  return (Look){settings_scale(&sim->settings),
                sim->settings.scene->outlines || (start && start->use->takes_mask)};
}

bool sim_colour_as(Sim *sim, const Viewport *viewport, Look look, uint32_t *pixels, Error *error) {
  const Scene *scene = sim->settings.scene;
  const Demo *demo = sim->settings.demo;
  ColourScale scale = viewport->instead ? viewport->scale : look.scale;
  ColourArguments job = {.pixels = viewport->pixels,
                         .left = viewport->left,
                         .top = viewport->top,
                         .cells_per_pixel = viewport->cells_per_pixel,
                         .map = sim->colour_maps + scale.map,
                         .low = (float)scale.low,
                         .per_unit = (float)(1 / (scale.high - scale.low)),
                         .contours = viewport->instead ? 0 : (float)scene->contours,
                         .type = viewport->instead
                                     ? element_type_of(sim->settings.problem.precision)
                                     : buffer_type(&sim->settings, 0),
                         .reveal = viewport->reveal,
                         .outlines = look.outlines,
                         .tile = viewport->tile,
                         .period = viewport->period,
                         .inset = viewport->inset,
                         .marked = viewport->marked,
                         .halo = viewport->halo,
                         .line_width = viewport->line_width};
  Launch launch = reading_state(sim, pixels, &job);
  int shown = sim_shown_buffer(sim);
  launch.in[0] = shown < 0 ? NULL : sim_buffer(sim, shown);
  if (viewport->instead) {
    launch.in[0] = viewport->instead;
    launch.size = sim_field_size(sim);
  }
  bool before_fits = extent_equal(buffer_size(&sim->settings, demo->before), launch.size);
  launch.in[2] = demo->before && before_fits ? sim_buffer(sim, demo->before) : NULL;
  return sim_run_utility(sim, &colour_kernel, launch, error);
}

bool sim_colour(Sim *sim, const Viewport *viewport, uint32_t *pixels, Error *error) {
  if (sim->split) return sim_team(sim)->colour(sim->split, viewport, pixels, error);
  return sim_colour_as(sim, viewport, sim_look(sim), pixels, error);
}
