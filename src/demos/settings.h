// Everything that decides what a simulation computes, and how.
#pragma once

#include "demos/demo.h"

typedef struct Settings {
  const Demo *demo;
  const Scene *scene;
  const Variant *variant;
  Extent block; // Kept, but not used, while the variant chooses its own.
  Problem problem;
} Settings;

// The first scene and variant, at the size for a run without a window.
Settings settings_default(const Demo *demo);
// Takes the scene's default size and precision too.
void settings_use_scene(Settings *settings, const Scene *scene);

const Scene *scene_find(const Demo *demo, const char *name, Error *error);
const Variant *variant_find(const Demo *demo, const char *name, Error *error);
const Variant *variant_fastest(const Demo *demo);

// From NAME=VALUE.
bool settings_assign(Settings *settings, const char *assignment, Error *error);

// Whether the demo can compute `step` at this size with these parameters.
bool settings_check(const Settings *settings, int64_t step, Error *error);
