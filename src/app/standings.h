// The measured charts: each variant's time, whole runs, and the GPU against the CPU as work grows.
// They are measured a piece each frame. Without a GPU, the recorded sweep stands in for one.
#pragma once

#include "measure/report.h"

enum { MOST_EXAMPLES = 16 };

// For seconds: 0 is not yet measured, and TOO_SLOW was not run.
#define TOO_SLOW (-1.0)

typedef struct Standing {
  double seconds;
  WholeRun whole_run;
} Standing;

// All zeros: nothing has been started.
typedef struct Standings {
  Settings settings;
  const Device *device;
  const Variant *own; // The user's, or NULL.
  int pieces_done;
  bool done;

  Extent size;                         // That the variants were timed at.
  Standing variants[MAX_VARIANTS + 2]; // As standings_contestant counts them.
  double cpu_seconds;
  double gpu_examples[MOST_EXAMPLES], cpu_examples[MOST_EXAMPLES];
} Standings;

// The demo's variants, then its rival and the user's kernel, either of which may be NULL.
const Variant *standings_contestant(const Standings *standings, int index);

// Measures one more piece, if any is left. The simulation lends its buffers, and gets its kernel
// and result back. Fails only if a device does.
bool standings_work(Standings *standings, Sim *sim, const Variant *own, Error *error);

// The chart starts zeroed. `seconds` is the live time of the kernel on show, or 0.
void standings_chart(const Standings *standings, ExhibitKind kind, const Sim *sim, double seconds,
                     Chart *chart);
