// The error view: holding the simulation against the right answer, and saying what was found.
#pragma once

#include "measure/one_off.h"
#include "measure/witness.h"
#include "ui/view.h"

typedef struct Scrutiny {
  bool shown; // The difference takes the field's place. A mistake is examined even without that.
  Witness *witness;
  bool known; // `deviation` is of the present simulation.
  Deviation deviation;
  int64_t examinations;
  Error refusal;       // Why there is no witness, although one is wanted.
  TimerReadings timer; // Of a mistake that times itself; zeros until it is read.
} Scrutiny;

// Call it whenever the simulation is replaced.
void scrutiny_forget(Scrutiny *scrutiny);

// Makes, replaces or drops the witness. Call it before the simulation is moved on or painted.
// `live` refuses an answer that would stall the window. Fails only if a device does.
bool scrutiny_follow(Scrutiny *scrutiny, Sim *sim, bool live, Error *error);
bool scrutiny_examine(Scrutiny *scrutiny, Sim *sim, Error *error);
bool scrutiny_read_timer(Scrutiny *scrutiny, Sim *sim, Error *error);

// The steps that the witness can follow in `seconds`; at least one.
int64_t scrutiny_steps_within(const Scrutiny *scrutiny, double seconds);

static inline bool scrutiny_has_picture(const Scrutiny *scrutiny) {
  return scrutiny->shown && scrutiny->known;
}

void scrutiny_finding(const Scrutiny *scrutiny, const Sim *sim, char *text, size_t size);
void scrutiny_banner(const Scrutiny *scrutiny, const Sim *sim, BannerView *view);
// The difference along a line. The chart starts zeroed.
void scrutiny_chart(const Scrutiny *scrutiny, const Sim *sim, Chart *chart);
