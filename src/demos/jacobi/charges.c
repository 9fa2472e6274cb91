// The default scene, and the brush.
#include "demos/jacobi/jacobi.h"
#include "demos/layout.h"

typedef struct Orbit {
  double charge, radius, start_turns, turns_per_lap;
} Orbit;

static const Orbit orbits[] = {
    {2.7, 0.24, 0.08, -1},    {-2.7, 0.24, 0.58, -1},  {2.6, 0.66, 0.125, 0.5},
    {-2.6, 0.66, 0.375, 0.5}, {2.6, 0.66, 0.625, 0.5}, {-2.6, 0.66, 0.875, 0.5},
};

_Static_assert(COUNT_OF(orbits) <= MAX_STAMPS, "raise MAX_STAMPS");

// The total charge, and so the potential, is the same at every size.
static Stamp charge_at(const Problem *problem, const Orbit *orbit, int64_t step) {
  const double soft_area = 0.3 * M_PI; // Of a stamp of radius 1 with no core.
  double laps = (double)step * problem->parameters[JACOBI_SPEED] / lap_steps(problem->size);
  Point centre = point_on_circle(orbit->radius, orbit->start_turns + laps * orbit->turns_per_lap);
  Stamp stamp = stamp_at(problem->size, centre, 0.085);
  stamp.buffer = JACOBI_B;
  stamp.mode = STAMP_ADD;
  stamp.value = orbit->charge / (soft_area * stamp.radius * stamp.radius);
  return stamp;
}

int charges_sources(const Problem *problem, int64_t step, Stamp stamps[MAX_STAMPS]) {
  for (int i = 0; i < COUNT_OF(orbits); i++)
    stamps[i] = charge_at(problem, &orbits[i], step);
  return COUNT_OF(orbits);
}

int jacobi_brush(const Problem *problem, Stamp stroke, bool erase, Stamp stamps[MAX_STAMPS]) {
  stroke.buffer = JACOBI_B;
  stroke.mode = STAMP_BLEND;
  stroke.core = 1;
  stroke.value = erase ? 0 : 100 / pow(cells_per_unit(problem->size), 2);
  stamps[0] = stroke;
  return 1;
}
