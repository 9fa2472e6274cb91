#include "kernels/emulation/shared_race.h"

#include <stdlib.h>
#include <string.h>

// A thread changes few words, so most runs of them are passed over.
enum { RUN_WORDS = 64, WORD = sizeof(uint32_t) };

bool shared_race_start(SharedRace *race, const char *memory, size_t bytes, Error *error) {
  size_t words = bytes / WORD;
  *race = (SharedRace){memory, words, allocate_zeroed(words + 1, WORD, error),
                       .changed_in = allocate_zeroed(words + 1, sizeof(uint64_t), error)};
  return race->seen && race->changed_in;
}

void shared_race_release(SharedRace *race) {
  free(race->seen);
  free(race->changed_in);
}

void shared_race_begin_stretch(SharedRace *race) {
  race->stretch++;
  if (race->words) memcpy(race->seen, race->memory, race->words * WORD);
}

bool shared_race_found(SharedRace *race) {
  const uint32_t *now = (const uint32_t *)race->memory;
  bool found = false;
  for (size_t first = 0; first < race->words; first += RUN_WORDS) {
    size_t count = race->words - first;
    if (count > RUN_WORDS) count = RUN_WORDS;
    if (memcmp(now + first, race->seen + first, count * WORD) == 0) continue;
    for (size_t i = first; i < first + count; i++) {
      if (now[i] == race->seen[i]) continue;
      found |= race->changed_in[i] == race->stretch;
      race->changed_in[i] = race->stretch;
      race->seen[i] = now[i];
    }
  }
  return found;
}
