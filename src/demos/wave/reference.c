// The wave step as the mathematics states it, sharing no code with the kernels.
#include "demos/reference.h"
#include "demos/wave/wave.h"

bool wave_reference(const Problem *problem, double *const buffers[MAX_BUFFERS], int64_t steps,
                    Error *error) {
  Extent size = problem->size;
  double *now = buffers[WAVE_P], *before = buffers[WAVE_BEFORE];
  for (int64_t step = 0; step < steps; step++) {
#pragma omp parallel for if (extent_area(size) > 1 << 14)
    for (int y = 0; y < size.height; y++) {
      for (int x = 0; x < size.width; x++) {
        size_t i = extent_index(size, x, y);
        before[i] = 2 * now[i] - before[i] +
                    buffers[WAVE_C2][i] * (sum_of_neighbours(now, size, x, y) - 4 * now[i]);
      }
    }
    double *newest = before;
    before = now;
    now = newest;
  }
  for (size_t i = 0; steps % 2 && i < extent_area(size); i++) {
    double newest = now[i];
    now[i] = before[i];
    before[i] = newest;
  }
  return true;
}
