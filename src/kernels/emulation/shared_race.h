// Notices two threads that change one word of shared memory with no
// barrier between them. Run one after the other, each would seem to
// have the word to itself.
#pragma once

#include <stdint.h>

#include "base/error.h"

typedef struct SharedRace {
  const char *memory;
  size_t words;
  uint32_t *seen;
  uint64_t *changed_in; // The stretch between two barriers.
  uint64_t stretch;
} SharedRace;

bool shared_race_start(SharedRace *race, const char *memory, size_t bytes, Error *error);
void shared_race_release(SharedRace *race); // Accepts zeros.

void shared_race_begin_stretch(SharedRace *race);
// Call it after each thread's turn.
bool shared_race_found(SharedRace *race);
