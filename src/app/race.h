// The pinned configuration beside the current one: the same start, and the same device time.
#pragma once

#include "app/history.h"
#include "measure/sampler.h"

// All zeros: no race.
typedef struct Race {
  Sim *rival;
  Sampler sampler;
  Configuration leader; // The current configuration when the race began.
  const Scene *scene;
  double credit;      // Device seconds that the rival has yet to use.
  double leader_pace; // For a one-shot demo, whose race is one launch of each, slowed down.
  int64_t steps[2];   // Of the current and the pinned configuration, since the start.
  int64_t loop;       // Steps after which a playback starts again; 0 if it does not.
} Race;

// `device` is the one that the baseline ran on.
bool race_start(Race *race, Sim *current, Device *device, Configuration pinned, int64_t loop,
                Error *error);
void race_end(Race *race);
bool race_is_stale(const Race *race, const Sim *current);

// The current configuration has taken `steps` steps in `seconds`: the rival gets as long.
bool race_answer(Race *race, int64_t steps, double seconds, Error *error);

void race_view(const Race *race, RaceView *view);
