#include "measure/report.h"

#include <stdlib.h>

void report_release(Report *report) {
  json_decref(report->about);
  free(report->results);
  *report = (Report){0};
}

const char *report_fact(const Report *report, const char *group, const char *key) {
  const json_t *object = group ? json_object_get(report->about, group) : report->about;
  const char *text = json_string_value(json_object_get(object, key));
  return text ? text : "";
}

static json_t *if_measured(bool measured, double value) {
  return measured ? document_number(value) : json_null();
}

static json_t *describe_result(const Result *result) {
  bool timed = result_is_timed(result), on_gpu = result->registers > 0;
  const Rates *rates = &result->rates;
  json_t *what =
      json_pack("{ss so so sb sb sb so}", "variant", result->variant, "block",
                result->block.width ? document_extent(result->block) : json_null(), "size",
                document_extent(result->size), "own_shape", result->own_shape, "legal",
                result->outcome != OUTCOME_ILLEGAL, "verified", result->outcome == OUTCOME_VERIFIED,
                "reason", document_text(result->reason[0] ? result->reason : NULL));
  json_t *speed = json_pack(
      "{so so so so so sb sb sb so sb}", "median_us", if_measured(timed, 1e6 * result->seconds),
      "spread_percent", if_measured(timed, 100 * result->spread), "gcells_per_s",
      if_measured(timed, rates->cells / 1e9), "gb_per_s", if_measured(timed, rates->bytes / 1e9),
      "gflop_per_s", if_measured(timed, rates->operations / 1e9), "effective", rates->effective,
      "fits_in_cache", rates->fits_in_cache, "launch_bound", rates->launch_bound, "rank",
      timed ? json_integer(result->rank) : json_null(), "tie", result->tie);
  json_t *kernel = json_pack("{si so so}", "steps_per_pass", result->steps_per_pass, "registers",
                             on_gpu ? json_integer(result->registers) : json_null(), "shared_bytes",
                             on_gpu ? json_integer((json_int_t)result->shared_bytes) : json_null());
  return document_merge(document_merge(what, speed), kernel);
}

json_t *report_describe(const Report *report) {
  json_t *results = json_array();
  for (int i = 0; i < report->count; i++)
    results = document_append(results, describe_result(&report->results[i]));
  double copy = report->ceilings.copy_bytes_per_second, launch = report->ceilings.launch_seconds;
  return document_merge(json_copy(report->about),
                        json_pack("{so so sb so}", "copy_gb_per_s",
                                  if_measured(copy > 0, copy / 1e9), "empty_launch_us",
                                  if_measured(launch > 0, 1e6 * launch), "cold", report->cold,
                                  "results", results));
}
