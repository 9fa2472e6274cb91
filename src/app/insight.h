// The model of the launch on show, kept until the launch changes, and the panels that it feeds.
#pragma once

#include "model/diagnosis.h"
#include "ui/view.h"

typedef struct Insight {
  bool built, known; // If it is built but not known, `problem` says why.
  Error problem;
  Settings settings;
  const Device *device;
  Model model, timed_model; // Of the launch on show, and of the one whose speed is explained.
  double recorded_seconds;
  Machine stand_in; // For the CPU: the GPU that its overlay speaks of.

  bool has_cell; // The user has pointed at one.
  int cell_x, cell_y;
  bool inspected;
  ThreadFacts thread;
} Insight;

// `ceilings` are those of the simulation's device.
void insight_update(Insight *insight, const Sim *sim, const Ceilings *ceilings, bool inspecting);
void insight_point_at(Insight *insight, int x, int y);
// The cell pointed at, or else an ordinary one that every chart shows.
void insight_cell(const Insight *insight, Extent size, int *x, int *y);

// `seconds` is the time per step on the simulation's device, or 0.
void insight_words(const Insight *insight, double seconds, Explanations *words);
void insight_why_view(const Insight *insight, double seconds, WhyView *view);
void insight_inspector_view(const Insight *insight, InspectorView *view);
