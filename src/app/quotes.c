#include "app/quotes.h"

#include <math.h>

#include "measure/report.h"
#include "measure/verifier.h"

// Closer than this, a ratio says more about noise than about kernels.
#define SAME_SPEED 1.03

static double seconds_of(const Report *report, const Variant *variant, Extent block) {
  const Result *result = variant ? report_result_for(report, variant, block) : NULL;
  return result && result_is_timed(result) ? result->seconds : 0;
}

Quotes quotes_recorded(const LessonStep *step) {
  const Settings *wanted = &step->settings;
  Quotes quotes = {settings_default(wanted->demo), .recorded = true, .card = {"an H100"}};
  quotes.settings.problem.precision = wanted->problem.precision;
  quotes.settings.problem.size = wanted->demo->bench_size;
  Report report = {0};
  Error none; // Its figures then read as not recorded.
  if (report_recorded(wanted->demo, wanted->problem.precision, &report, &none)) {
    quotes.ceilings = report.ceilings;
    if (!wanted->mistake) quotes.seconds = seconds_of(&report, wanted->variant, wanted->block);
    quotes.baseline_seconds = seconds_of(&report, step->baseline, step->baseline_block);
  }
  report_release(&report);
  return quotes;
}

static Label with_unit(double value, const char *unit) {
  Label label;
  TEXT_SET(label.text, "%s%s", format_figure(value).text, unit);
  return label;
}

static Label compare(double seconds, double baseline) {
  double factor = fmax(seconds / baseline, baseline / seconds);
  Label label = {"about as fast as"};
  if (factor >= SAME_SPEED)
    TEXT_SET(label.text,
             factor < 2    ? "%.2f× %s than"
             : factor < 10 ? "%.1f× %s than"
                           : "%.0f× %s than",
             factor, seconds < baseline ? "faster" : "slower");
  return label;
}

void quotes_to_words(const Quotes *quotes, Label figures[PLACEHOLDERS]) {
  for (int i = 0; i < PLACEHOLDERS; i++)
    figures[i] = quotes->recorded ? (Label){"(not recorded)"} : (Label){"…"};
  double seconds = quotes->seconds, copy = quotes->ceilings.copy_bytes_per_second;
  figures[QUOTE_CARD] = quotes->card;
  if (copy > 0) figures[QUOTE_COPY] = with_unit(copy / 1e9, " GB/s");
  if (quotes->ceilings.launch_seconds > 0)
    figures[QUOTE_LAUNCH] = format_duration(quotes->ceilings.launch_seconds);
  if (quotes->baseline_seconds > 0)
    figures[QUOTE_BASELINE] = format_duration(quotes->baseline_seconds);
  if (seconds <= 0) return;
  Work work = work_of(&quotes->settings, typical_step(&quotes->settings));
  double cells = work.cells / seconds;
  figures[QUOTE_TIME] = format_duration(seconds);
  figures[QUOTE_RATE] = with_unit(cells / 1e9, " GCell/s");
  figures[QUOTE_BANDWIDTH] = with_unit(cells * work.bytes / 1e9, " GB/s");
  figures[QUOTE_FLOPS] = with_unit(cells * work.operations / 1e12, " TFLOP/s");
  if (copy > 0) {
    double percent = 100 * cells * work.bytes / copy;
    TEXT_SET(figures[QUOTE_SHARE].text, percent < 10 ? "%.2g%%" : "%.0f%%", percent);
  }
  if (quotes->baseline_seconds > 0)
    figures[QUOTE_VERSUS] = compare(seconds, quotes->baseline_seconds);
}
