#include "app/race.h"

#include <math.h>

#include "app/motion.h"
#include "app/switching.h"

void race_end(Race *race) {
  sim_destroy(race->rival);
  *race = (Race){0};
}

bool race_start(Race *race, Sim *current, Device *device, Configuration pinned, int64_t loop,
                Error *error) {
  race_end(race);
  Settings settings = *sim_settings(current);
  settings.mistake = pinned.mistake;
  if (pinned.variant) settings.variant = pinned.variant;
  if (pinned.block.width) settings.block = pinned.block;
  settings.problem.precision = pinned.precision;
  *race = (Race){.leader = configuration_of(current), .scene = settings.scene, .loop = loop};
  race->rival = sim_create(device, &settings, error);
  double estimate = 0;
  bool ok = race->rival && sim_estimate(race->rival, &estimate, error);
  if (ok && estimate * sim_plan(race->rival)->least_steps > SLOWEST_STEP_SECONDS)
    ok = FAIL(error, STATUS_BAD_INPUT,
              "at this size the pinned kernel needs about %s a step, too long for a race",
              format_duration(estimate).text);
  race->sampler = sampler_start(estimate);
  ok = ok && sim_adopt(race->rival, current, error);
  // A playback's share is counted in measured steps, so its pace must be known from the start.
  double unused;
  for (int i = 0; ok && i < (settings.demo->one_shot ? 6 : 3); i++)
    ok = sampler_rehearse(&race->sampler, race->rival, error) &&
         sampler_collect(&race->sampler, race->rival, &unused, error);
  if (ok && settings.demo->one_shot && race->sampler.taken > 0)
    race->sampler.pace = sampler_summary(&race->sampler).median;
  if (!ok) race_end(race);
  return ok;
}

bool race_is_stale(const Race *race, const Sim *current) {
  return !configuration_equal(race->leader, configuration_of(current)) ||
         race->scene != sim_settings(current)->scene;
}

// At a fixed speed a frame has too few steps to time, so they are counted at the measured pace.
static bool play(Race *race, Error *error) {
  int64_t steps = (int64_t)(race->credit / race->sampler.pace),
          target = sim_step(race->rival) + steps;
  if (steps < 1) return true;
  race->credit -= (double)steps * race->sampler.pace;
  race->steps[1] += steps;
  if (!sim_settings(race->rival)->demo->playback) return sim_advance(race->rival, steps, error);
  // Only the last of a playback's steps is shown, so only that one is computed, as for the leader.
  return sim_seek(race->rival, race->loop ? target % race->loop : target, error);
}

bool race_answer(Race *race, int64_t steps, double seconds, Error *error) {
  race->steps[0] += steps;
  race->credit += seconds;
  if (sim_settings(race->rival)->demo->one_shot) return true;
  if (moves_by_clock(sim_settings(race->rival))) return play(race, error);
  if (race->credit < race->sampler.pace * sim_plan(race->rival)->least_steps) return true;
  int64_t own = sampler_steps_within(&race->sampler, race->rival, race->credit);
  double unused;
  if (!sampler_advance(&race->sampler, race->rival, own, error) ||
      !sampler_collect(&race->sampler, race->rival, &unused, error))
    return false;
  race->credit -= race->sampler.last_seconds;
  race->steps[1] += own;
  return true;
}

void race_view(const Race *race, RaceView *view) {
  const Configuration lanes[] = {race->leader, configuration_of(race->rival)};
  double furthest = fmax((double)max_int64(race->steps[0], race->steps[1]), 1);
  for (int lane = 0; lane < 2; lane++) {
    configuration_label(lanes[lane], false, lanes[0].precision != lanes[1].precision,
                        view->names[lane], sizeof view->names[lane]);
    TEXT_SET(view->progress[lane], "%s steps", format_count(race->steps[lane]).text);
    view->shares[lane] = (double)race->steps[lane] / furthest;
    if (sim_settings(race->rival)->demo->one_shot)
      TEXT_SET(view->progress[lane], "%s, slowed down",
               format_duration(lane ? race->sampler.pace : race->leader_pace).text);
  }
}
