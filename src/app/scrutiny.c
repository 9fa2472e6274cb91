#include "app/scrutiny.h"

#include <math.h>

// An answer that is worked out once may take longer than one that is needed for every frame. So may
// that of a mistake, which would otherwise have nothing to show.
#define LONGEST_STEP_SECONDS 0.15
#define LONGEST_ANSWER_SECONDS 2.0

void scrutiny_forget(Scrutiny *scrutiny) {
  witness_destroy(scrutiny->witness);
  *scrutiny = (Scrutiny){.shown = scrutiny->shown};
}

static bool times_itself(const Sim *sim) {
  const Mistake *mistake = sim_settings(sim)->mistake;
  return mistake && mistake->times_itself;
}

bool scrutiny_follow(Scrutiny *scrutiny, Sim *sim, bool live, Error *error) {
  const Settings *settings = sim_settings(sim);
  bool wanted = scrutiny->shown || (settings->mistake && !times_itself(sim));
  if (scrutiny->witness && (!wanted || witness_is_stale(scrutiny->witness, sim)))
    scrutiny_forget(scrutiny);
  if (!wanted || scrutiny->witness || scrutiny->refusal.status) return true;
  double longest =
      settings->demo->one_shot || settings->mistake ? LONGEST_ANSWER_SECONDS : LONGEST_STEP_SECONDS;
  scrutiny->witness = witness_create(sim, live ? longest : INFINITY, error);
  if (!scrutiny->witness) scrutiny->refusal = *error;
  return scrutiny->witness || error->status == STATUS_BAD_INPUT;
}

bool scrutiny_examine(Scrutiny *scrutiny, Sim *sim, Error *error) {
  if (!scrutiny->witness) return true;
  scrutiny->examinations++;
  scrutiny->known = witness_update(scrutiny->witness, sim, &scrutiny->deviation, error);
  if (scrutiny->known || error->status != STATUS_BAD_INPUT) return scrutiny->known;
  scrutiny_forget(scrutiny);
  scrutiny->refusal = *error;
  return true;
}

bool scrutiny_read_timer(Scrutiny *scrutiny, Sim *sim, Error *error) {
  return !times_itself(sim) || read_own_timer(sim, &scrutiny->timer, error);
}

int64_t scrutiny_steps_within(const Scrutiny *scrutiny, double seconds) {
  double pace = scrutiny->witness ? witness_pace(scrutiny->witness) : 0;
  return pace > 0 ? (int64_t)clamp(seconds / pace, 1, 1e12) : INT64_MAX;
}

static void describe_timer(TimerReadings timer, const Sim *sim, char *text, size_t size) {
  if (timer.actual <= 0)
    text_format(text, size, "Reading the clocks…");
  else if (sim_on_gpu(sim))
    text_format(text, size, "The host clock says %s. CUDA events round that launch say %s.",
                format_duration(timer.believed).text, format_duration(timer.actual).text);
  else
    text_format(text, size,
                "The host clock says %s of %s: an emulated launch waits, a GPU's does not.",
                format_duration(timer.believed).text, format_duration(timer.actual).text);
}

static const char *why_undamaged(const Deviation *deviation, const Sim *sim) {
  const Settings *settings = sim_settings(sim);
  Extent size = settings->problem.size, block = settings->block;
  if (sim_step(sim) == (settings->demo->playback ? -1 : deviation->since))
    return "No step has run yet.";
  if (settings->mistake->rounds_down && size.width % block.width == 0 &&
      size.height % block.height == 0)
    return "Right by luck: the size is a multiple of the block.";
  if (size.width <= block.width && size.height <= block.height && deviation->largest == 0)
    return "Right by luck: there is only one block. It is still a bug.";
  return deviation->largest > 0 ? "Wrong, but by no more than rounding so far."
                                : "It happens to give the right answer so far. It is still a bug.";
}

static void describe_deviation(const Deviation *deviation, const Sim *sim, char *text,
                               size_t size) {
  if (sim_settings(sim)->mistake && !times_itself(sim) && deviation->cells_off == 0) {
    text_format(text, size, "%s", why_undamaged(deviation, sim));
    return;
  }
  if (deviation->largest == 0 && deviation->not_finite == 0) {
    text_format(text, size, "None: every cell is equal");
  } else {
    text_format(text, size, "Relative L2 error %.3g  ·  largest %.3g", deviation->relative_l2,
                deviation->largest);
    if (deviation->not_finite)
      text_append(text, size, "  ·  %s not finite (green)",
                  format_count(deviation->not_finite).text);
    else if (sim_settings(sim)->mistake || sim_settings(sim)->variant->own)
      text_append(text, size, "  ·  %s cell%s wrong", format_count(deviation->cells_off).text,
                  deviation->cells_off == 1 ? "" : "s");
  }
  if (deviation->since > 0 && !sim_settings(sim)->mistake)
    text_append(text, size, "  ·  since step %s", format_count(deviation->since).text);
}

void scrutiny_finding(const Scrutiny *scrutiny, const Sim *sim, char *text, size_t size) {
  if (times_itself(sim) && !scrutiny->shown)
    describe_timer(scrutiny->timer, sim, text, size);
  else if (scrutiny->refusal.status)
    text_format(text, size, "Not checked: %s.", scrutiny->refusal.message);
  else if (scrutiny->known)
    describe_deviation(&scrutiny->deviation, sim, text, size);
  else
    text_format(text, size, "Checking…");
}

void scrutiny_banner(const Scrutiny *scrutiny, const Sim *sim, BannerView *view) {
  const Mistake *mistake = sim_settings(sim)->mistake;
  if (mistake) {
    TEXT_SET(view->title, "Deliberate mistake: %s%s", mistake->name,
             scrutiny_has_picture(scrutiny) ? "  ·  its error" : "");
    TEXT_SET(view->words, "%s", mistake->summary);
    view->tone = TONE_BAD;
  } else if (scrutiny->shown) {
    TEXT_SET(view->title, "Difference from %s",
             answer_words(scrutiny->known ? scrutiny->deviation.answer : ANSWER_CPU_PATH));
  }
  if (view->title[0]) scrutiny_finding(scrutiny, sim, view->finding, sizeof view->finding);
}

// A point stands for many cells, and shows the worst of them.
void scrutiny_chart(const Scrutiny *scrutiny, const Sim *sim, Chart *chart) {
  const Problem *problem = &sim_settings(sim)->problem;
  int cells = problem->size.width, points = chart_points(cells);
  chart->kind = CHART_LINES;
  chart->x_label = "i";
  chart->x_high = cells - 1;
  chart->cells = problem->size;
  TEXT_SET(chart->title, "Result minus %s", answer_words(scrutiny->deviation.answer));
  float *values = chart_add_series(chart, "", TINT_MAIN, points);
  for (int i = 0; i < cells; i++) {
    float *worst = &values[(int64_t)i * points / cells];
    double value = element_load(witness_on_host(scrutiny->witness),
                                element_type_of(problem->precision), (size_t)i);
    if (!isnan(*worst) && !(fabs(value) <= fabsf(*worst))) *worst = (float)value;
  }
}
