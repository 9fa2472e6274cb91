#include "demos/collatz/charts.h"

#include <inttypes.h>
#include <math.h>

#include "base/text.h"
#include "kernels/collatz/collatz.h"

static uint64_t number_at(const Evidence *evidence, int cell) {
  return evidence->problem->integers[COLLATZ_FIRST] + (uint64_t)cell;
}

typedef struct Survey {
  int longest, overflowed, first_overflowed; // Cells, and a count.
} Survey;

static Survey survey(const Evidence *evidence, int count) {
  const int64_t *steps = evidence->field;
  Survey found = {0};
  for (int i = 0; i < count; i++) {
    if (steps[i] > steps[found.longest]) found.longest = i;
    if (steps[i] == OVERFLOWED && found.overflowed++ == 0) found.first_overflowed = i;
  }
  return found;
}

// The cells of the warp that holds the one pointed at.
typedef struct Warp {
  int first, lanes;
} Warp;

static Warp warp_at(const Evidence *evidence) {
  int block = evidence->own_shape ? TUNED_THREADS : evidence->block.width, cell = evidence->cell;
  if (evidence->own_shape) cell -= cell % (block * NUMBERS_PER_LANE) / block * block;
  int first = cell - cell % block % WARP_LANES;
  return (Warp){first, min_int(min_int(WARP_LANES, block - first % block),
                               evidence->problem->size.width - first)};
}

void collatz_draw_steps(const Evidence *evidence, Chart *chart) {
  const int64_t *steps = evidence->field;
  int all = evidence->problem->size.width, count = min_int(all, CHART_VALUES);
  Survey found = survey(evidence, count);
  chart->kind = CHART_DOTS;
  chart->x_label = "starting number";
  chart->x_low = (double)number_at(evidence, 0);
  if (chart->x_low > 1e9) {
    chart->x_label = "cell";
    chart->x_low = 0;
  }
  chart->x_high = chart->x_low + count - 1;
  chart->marked_first = warp_at(evidence).first;
  chart->marked_count = warp_at(evidence).lanes;
  TEXT_SET(chart->title, "Steps to reach 1");
  if (count < all) TEXT_ADD(chart->title, ", the first %s", format_count(count).text);
  if (found.overflowed)
    TEXT_SET(chart->remark, "%s pass 64 bits, and are left out",
             format_count(found.overflowed).text);
  else if (evidence->step > 0)
    TEXT_SET(chart->remark, "%" PRIu64 " takes %" PRId64, number_at(evidence, found.longest),
             steps[found.longest]);
  float *values = chart_add_series(chart, "", TINT_MAIN, count);
  for (int i = 0; i < count; i++)
    values[i] = steps[i] == OVERFLOWED ? NAN : (float)steps[i];
}

static int turns_of_tuned_lane(const Evidence *evidence, int first) {
  int turns = 0,
      end = min_int(first + TUNED_THREADS * NUMBERS_PER_LANE, evidence->problem->size.width);
  for (int cell = first; cell < end; cell += TUNED_THREADS) {
    count_steps(number_at(evidence, cell), &turns);
    turns = ceil_div(turns, BURST) * BURST;
  }
  return turns;
}

void collatz_draw_lanes(const Evidence *evidence, Chart *chart) {
  const int64_t *steps = evidence->field;
  Warp warp = warp_at(evidence);
  int counted = WARP_LANES;
  chart->kind = CHART_LANES;
  float *turns = chart_add_series(chart, "", TINT_MAIN, WARP_LANES), longest = 1, busy = 0;
  for (int lane = 0; lane < warp.lanes; lane++) {
    turns[lane] = evidence->own_shape ? (float)turns_of_tuned_lane(evidence, warp.first + lane)
                                      : (float)max_int64(steps[warp.first + lane], 0);
    longest = fmaxf(longest, turns[lane]);
    busy += turns[lane];
    if (evidence->own_shape || steps[warp.first + lane] != OVERFLOWED) continue;
    turns[lane] = NAN; // The field does not say how far it got.
    counted--;
  }
  if (evidence->own_shape)
    TEXT_SET(chart->title, "One warp, with %d numbers a lane", NUMBERS_PER_LANE);
  else
    TEXT_SET(chart->title, "The warp that starts at %" PRIu64, number_at(evidence, warp.first));
  TEXT_SET(chart->remark, "%.0f%% of its lanes' time is work",
           100 * busy / ((float)max_int(counted, 1) * longest));
  TEXT_SET(chart->footnote,
           "Blue: a lane at work. Red: it waits for the slowest, %.0f turns in all.", longest);
  if (counted < WARP_LANES) TEXT_ADD(chart->footnote, " Gaps passed 64 bits, and are not counted.");
}

void collatz_narrate(const Evidence *evidence, FILE *stream) {
  const int64_t *steps = evidence->field;
  Survey found = survey(evidence, evidence->problem->size.width);
  if (steps[found.longest] != OVERFLOWED)
    (void)fprintf(stream,
                  "The longest chain%s starts at %" PRIu64 " and takes %" PRId64 " steps.\n",
                  found.overflowed ? " within 64 bits" : "", number_at(evidence, found.longest),
                  steps[found.longest]);
  if (found.overflowed)
    (void)fprintf(stream,
                  "Chains that overflow 64 bits: %d, the first from %" PRIu64
                  ". Their cells hold -1.\n",
                  found.overflowed, number_at(evidence, found.first_overflowed));
}
