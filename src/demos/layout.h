// Helpers for laying out a scene that looks the same at any size.
#pragma once

#include <math.h>

#include "demos/demo.h"

// A place in a scene: the centre is (0, 0), and the shorter side runs from -1 to 1.
typedef struct Point {
  double x, y;
} Point;

static inline double cells_per_unit(Extent size) {
  return min_int(size.width, size.height) / 2.0;
}

static inline Point point_of_cell(Extent size, int x, int y) {
  double unit = cells_per_unit(size);
  return (Point){(x + 0.5 - size.width / 2.0) / unit, (y + 0.5 - size.height / 2.0) / unit};
}

static inline Point point_on_circle(double radius, double turns) {
  return (Point){radius * cos(2 * M_PI * turns), radius * sin(2 * M_PI * turns)};
}

// A round stamp, never so small that it could fall between cells.
static inline Stamp stamp_at(Extent size, Point centre, double radius) {
  double unit = cells_per_unit(size);
  float x = (float)(size.width / 2.0 + centre.x * unit);
  float y = (float)(size.height / 2.0 + centre.y * unit);
  return (Stamp){
      .from_x = x, .from_y = y, .to_x = x, .to_y = y, .radius = (float)fmax(radius * unit, 1.5)};
}

// Steps for one lap of a moving source. Diffusion takes a time that grows with the square of the
// side, so the lap does too; the constant calms small grids, whose steps are very quick.
static inline double lap_steps(Extent size) {
  double side = min_int(size.width, size.height);
  return 2 * side * side + 500000;
}
