// A start that comes from a user's file, laid over a scene.
#pragma once

#include "base/error.h"
#include "demos/settings.h"

// One thing that a demo can make of a file. Its first use is the default for pictures, and the
// first that takes no ink is the default for numbers.
struct FileUse {
  const char *name, *summary;
  const char *scene; // What it is laid over, unless the user names another.
  // Changes what the scene gave one cell.
  void (*apply)(const Problem *problem, int x, int y, double value, double values[MAX_BUFFERS]);
  bool takes_ink;     // The value is 1 inside a drawn shape and 0 outside.
  bool keeps_sources; // The scene's moving sources go on.
};

// It does not change while in use, and outlives every Settings that points to it.
struct OwnStart {
  const Demo *demo;
  const FileUse *use;
  char *path;
  char summary[200];
  Extent size;
  double *values;   // NULL once retired, which leaves the scene as it is.
  bool is_picture;  // Its values are then shares of full ink, or of the scene's colour scale.
  bool had_ring;    // Of ghost cells.
  double low, high; // Of the values.
  OwnStart *earlier;
};

void own_start_destroy(OwnStart *start); // With the earlier ones. Accepts NULL.

// On a grid of another size, ink keeps its proportions and a field is stretched.
void own_start_apply(const Settings *settings, int x, int y, double values[MAX_BUFFERS]);

// A logo can be laid on any grid; anything else brings its own.
static inline bool own_start_sets_size(const OwnStart *start) {
  return !start->is_picture || !start->use->takes_ink;
}

// The scene's, unless a user's numbers could hardly be seen on it.
ColourScale settings_scale(const Settings *settings);
