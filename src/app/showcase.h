// A demo's own charts, kept until what they show changes.
#pragma once

#include "app/scrutiny.h"

typedef struct Showcase {
  Settings settings;
  const Device *device; // NULL if nothing has been drawn.
  int64_t step, examinations;
  int restarts, cell;
  bool with_error;

  void *field; // On the host.
  Chart charts[MAX_CHARTS];
} Showcase;

// `cell` is the index of the one pointed at. Fails only if the device does.
bool showcase_update(Showcase *showcase, Sim *sim, const Scrutiny *scrutiny, int cell,
                     Error *error);
void showcase_release(Showcase *showcase);

// Prints what the demo has to say about its present result, if anything.
bool showcase_narrate(Sim *sim, FILE *stream, Error *error);
