#include "demos/reference.h"

#include <stdlib.h>
#include <string.h>

bool reference_iterate(ReferenceCell *next_value, Extent size, double *const buffers[MAX_BUFFERS],
                       int64_t steps, Error *error) {
  double *spare = allocate_zeroed(extent_area(size), sizeof *spare, error);
  if (!spare) return false;
  double *now = buffers[0], *next = spare;
  for (int64_t step = 0; step < steps; step++) {
#pragma omp parallel for if (extent_area(size) > 1 << 16)
    for (int y = 0; y < size.height; y++)
      for (int x = 0; x < size.width; x++)
        next[extent_index(size, x, y)] = next_value(now, buffers[1], size, x, y);
    double *done = next;
    next = now;
    now = done;
  }
  if (now == spare) memcpy(buffers[0], spare, extent_area(size) * sizeof *spare);
  free(spare);
  return true;
}
