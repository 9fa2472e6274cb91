// The pulse's integral at every cell's own radius, by Gauss-Legendre panels: a different rule
// from the kernels', with no profile and no interpolation.
#include <stdlib.h>

#include "demos/pulse/pulse.h"

// The eight-point rule, which is symmetric about 0.
static const double nodes[] = {0.1834346424956498, 0.5255324099163290, 0.7966664774136267,
                               0.9602898564975363};
static const double weights[] = {0.3626837833783620, 0.3137066458778873, 0.2223810344533745,
                                 0.1012285362903763};

double pulse_integral(double a, double r, double t) {
  // Sound travels at speed 1, and the start is below 1e-25 of its peak beyond this radius.
  if (r - t > 8 / sqrt(a)) return 0;
  double last_omega = 11 * sqrt(a);
  int panels = 8 + (int)(last_omega * (r + t) / 5);
  double half = last_omega / panels / 2, sum = 0;
  for (int panel = 0; panel < panels; panel++) {
    for (int i = 0; i < 2 * COUNT_OF(nodes); i++) {
      double omega = half * (2 * panel + 1 + (i % 2 ? 1 : -1) * nodes[i / 2]);
      sum += weights[i / 2] * omega * omega * omega * exp(-omega * omega / (4 * a)) *
             jn(2, omega * r) * cos(omega * t);
    }
  }
  return sum * half / pow(2 * a, 3);
}

bool pulse_reference(const Problem *problem, double *const buffers[MAX_BUFFERS], int64_t steps,
                     Error *error) {
  Extent size = problem->size;
  int centre_x = size.width / 2, centre_y = size.height / 2;
  Extent wedge = {max_int(centre_x, centre_y) + 1, min_int(centre_x, centre_y) + 1};
  double spacing = problem->parameters[PULSE_EXTENT] / (wedge.height - 1);
  double time = (double)steps * problem->parameters[PULSE_DT];

  // Up to eight cells share each radius.
  double *radial = allocate_zeroed(extent_area(wedge), sizeof *radial, error);
  if (!radial) return false;
#pragma omp parallel for schedule(dynamic)
  for (int far = 0; far < wedge.width; far++)
    for (int near = 0; near <= min_int(far, wedge.height - 1); near++)
      radial[extent_index(wedge, far, near)] =
          pulse_integral(problem->parameters[PULSE_A], spacing * hypot(far, near), time);

  for (int y = 0; y < size.height; y++) {
    for (int x = 0; x < size.width; x++) {
      int dx = abs(x - centre_x), dy = abs(y - centre_y);
      buffers[0][extent_index(size, x, y)] =
          cos(2 * atan2(dy, dx)) * radial[extent_index(wedge, max_int(dx, dy), min_int(dx, dy))];
    }
  }
  free(radial);
  return true;
}
