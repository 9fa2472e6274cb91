// The deliberate mistakes. cmake/Mistakes.cmake makes their kernels, and so decides which demos and
// variants have which.
#pragma once

#include "base/text.h"
#include "demos/demo.h"

// Where a mistake's damage can be seen from the back row.
typedef struct Staging {
  Extent size, block;
  bool emulated; // A GPU runs so few threads all at once, and would win the race every time.
} Staging;

typedef struct Mistake {
  const char *name, *summary;
  Staging plane, line;
  bool rounds_down;  // Its grid leaves out the blocks that would hang over the edge.
  bool in_place;     // It reads and writes out[0].
  bool times_itself; // It leaves a time in Launch.stopwatch, and the result is right.
} Mistake;

int mistake_count(void);
const Mistake *mistake_at(int index);
const Mistake *mistake_find(const char *name, Error *error);
Staging mistake_staging(const Mistake *mistake, const Demo *demo, DeviceKind device);

// "heat/naive", or "heat/naive.round-down". `mistake` may be NULL.
Label kernel_name(const Variant *variant, const Mistake *mistake);
// The text of that kernel's file; NULL if there is no such kernel.
const char *kernel_source(const Variant *variant, const Mistake *mistake);
// The first variant that can make the mistake; NULL if none can.
const Variant *variant_with_mistake(const Demo *demo, const Mistake *mistake);
