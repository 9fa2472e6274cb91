// The Jacobi step as the mathematics states it, sharing no code with the kernels.
#include "demos/reference.h"
#include "demos/jacobi/jacobi.h"

static double next_value(const double *u, const double *b, Extent size, int x, int y) {
  double sum = b[extent_index(size, x, y)];
  if (x > 0) sum += u[extent_index(size, x - 1, y)];
  if (x < size.width - 1) sum += u[extent_index(size, x + 1, y)];
  if (y > 0) sum += u[extent_index(size, x, y - 1)];
  if (y < size.height - 1) sum += u[extent_index(size, x, y + 1)];
  return sum / 4;
}

bool jacobi_reference(const Problem *problem, double *const buffers[MAX_BUFFERS], int64_t steps,
                      Error *error) {
  return reference_iterate(next_value, problem->size, buffers, steps, error);
}
