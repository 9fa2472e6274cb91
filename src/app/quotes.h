// The figures that a lesson's caption quotes: this card's, or else the recorded ones of an H100.
#pragma once

#include "lesson/lesson.h"
#include "lesson/placeholders.h"
#include "measure/ceilings.h"

typedef struct Quotes {
  Settings settings; // That the times are of.
  Ceilings ceilings;
  double seconds, baseline_seconds; // Per step; 0 if unknown.
  bool recorded;
  Label card;
} Quotes;

Quotes quotes_recorded(const LessonStep *step);
void quotes_to_words(const Quotes *quotes, Label figures[PLACEHOLDERS]);
