// Everything that `explain` has to say, and its two forms.
#pragma once

#include "io/document.h"
#include "model/diagnosis.h"

typedef struct Explanation {
  Model model;
  Diagnosis diagnosis;
  double seconds; // Per step; 0 if there is no measurement.
  Origin seconds_origin;
  bool has_cell;
  ThreadFacts thread;
} Explanation;

void explanation_print(const Explanation *explanation);
json_t *explanation_describe(const Explanation *explanation);
