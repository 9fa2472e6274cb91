// The heat step as the mathematics states it, sharing no code with the kernels.
#include "demos/reference.h"
#include "demos/heat/heat.h"

static double next_value(const double *u, const double *k, Extent size, int x, int y) {
  int left = x == 0 ? 1 : x - 1, right = x == size.width - 1 ? x - 1 : x + 1;
  int up = y == 0 ? 1 : y - 1, down = y == size.height - 1 ? y - 1 : y + 1;
  double around = u[extent_index(size, left, y)] + u[extent_index(size, right, y)] +
                  u[extent_index(size, x, up)] + u[extent_index(size, x, down)];
  size_t i = extent_index(size, x, y);
  return u[i] + k[i] * (around - 4 * u[i]);
}

bool heat_reference(const Problem *problem, double *const buffers[MAX_BUFFERS], int64_t steps,
                    Error *error) {
  return reference_iterate(next_value, problem->size, buffers, steps, error);
}
