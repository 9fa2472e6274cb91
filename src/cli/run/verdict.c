#include "cli/run/verdict.h"

// The CPU has to take every step again, which must not hold up a long run on a GPU.
#define LONGEST_CHECK_SECONDS 10.0

static json_t *describe_finding(const Scrutiny *scrutiny) {
  static const char *const answers[] = {
      [ANSWER_EXACT] = "exact", [ANSWER_REFERENCE] = "reference", [ANSWER_CPU_PATH] = "cpu"};
  const Deviation *deviation = &scrutiny->deviation;
  json_t *keys = json_object();
  if (scrutiny->timer.actual > 0)
    keys = document_merge(keys, json_pack("{s{sf sf}}", "timer", "host_clock_us",
                                          1e6 * scrutiny->timer.believed, "true_us",
                                          1e6 * scrutiny->timer.actual));
  if (!scrutiny->known) return keys;
  return document_merge(keys, json_pack("{s{ss sI so so sI sI}}", "error", "against",
                                        answers[deviation->answer], "since_step",
                                        (json_int_t)deviation->since, "relative_l2",
                                        document_number(deviation->relative_l2), "max_abs_error",
                                        document_number(deviation->largest), "cells_over",
                                        (json_int_t)deviation->cells_off, "cells_not_finite",
                                        (json_int_t)deviation->not_finite));
}

bool verdict_give(App *app, FILE *stream, json_t **keys, Error *error) {
  Sim *sim = app_sim(app);
  Scrutiny *scrutiny = &app->scrutiny;
  const Mistake *mistake = sim_settings(sim)->mistake;
  if (!scrutiny_follow(scrutiny, sim, false, error)) return false;
  if (!app->options.shown &&
      scrutiny_steps_within(scrutiny, LONGEST_CHECK_SECONDS) < sim_step(sim)) {
    scrutiny_forget(scrutiny);
    error_set(&scrutiny->refusal, STATUS_BAD_INPUT,
              "the right answer would take the CPU too long; compare with another run");
  }
  if (!scrutiny_examine(scrutiny, sim, error) || !scrutiny_read_timer(scrutiny, sim, error) ||
      !showcase_narrate(sim, stream, error))
    return false;
  if (!mistake && !scrutiny->shown) return true;
  BannerView banner = {0};
  scrutiny_banner(scrutiny, sim, &banner);
  if (mistake)
    note("deliberate mistake %s. %s", mistake->name, banner.finding);
  else
    note("%s: %s", banner.title, banner.finding);
  *keys = describe_finding(scrutiny);
  return true;
}
