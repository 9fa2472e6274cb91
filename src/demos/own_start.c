#include "demos/own_start.h"

#include <math.h>
#include <stdlib.h>

void own_start_destroy(OwnStart *start) {
  while (start) {
    OwnStart *earlier = start->earlier;
    free(start->values);
    free(start->path);
    free(start);
    start = earlier;
  }
}

static double nearest_value(const OwnStart *start, Extent grid, int x, int y) {
  int column = (int)((2 * (int64_t)x + 1) * start->size.width / (2 * (int64_t)grid.width));
  int row = (int)((2 * (int64_t)y + 1) * start->size.height / (2 * (int64_t)grid.height));
  return start->values[extent_index(start->size, column, row)];
}

typedef struct Span {
  int64_t first, end;
} Span;

// The pixels under one cell along one axis: at least one, and some may lie outside the picture.
static Span pixels_under(int cell, int cells, int pixels, double pixels_per_cell) {
  double centre = (cell + 0.5 - cells / 2.0) * pixels_per_cell + pixels / 2.0;
  if (pixels_per_cell <= 1) return (Span){(int64_t)floor(centre), (int64_t)floor(centre) + 1};
  return (Span){(int64_t)floor(centre - pixels_per_cell / 2 + 0.5),
                (int64_t)floor(centre + pixels_per_cell / 2 + 0.5)};
}

static bool is_inked(const OwnStart *start, Extent grid, int x, int y) {
  Extent size = start->size;
  double pixels_per_cell = fmax((double)size.width / grid.width, (double)size.height / grid.height);
  Span across = pixels_under(x, grid.width, size.width, pixels_per_cell);
  Span down = pixels_under(y, grid.height, size.height, pixels_per_cell);
  double ink = 0;
  for (int64_t row = max_int64(down.first, 0); row < min_int64(down.end, size.height); row++)
    for (int64_t i = max_int64(across.first, 0); i < min_int64(across.end, size.width); i++)
      ink += clamp(fabs(start->values[row * size.width + i]), 0, 1);
  return ink > 0 && 2 * ink >= (double)((across.end - across.first) * (down.end - down.first));
}

void own_start_apply(const Settings *settings, int x, int y, double values[MAX_BUFFERS]) {
  const OwnStart *start = settings->start;
  const Problem *problem = &settings->problem;
  if (!start->values) return;
  double value = start->use->takes_ink ? is_inked(start, problem->size, x, y)
                                       : nearest_value(start, problem->size, x, y);
  if (start->is_picture && !start->use->takes_ink) {
    ColourScale scale = settings->scene->scale(problem);
    value = scale.low + value * (scale.high - scale.low);
  }
  start->use->apply(problem, x, y, value, values);
}

ColourScale settings_scale(const Settings *settings) {
  ColourScale scale = settings->scene->scale(&settings->problem);
  const OwnStart *start = settings->start;
  if (!start || start->is_picture || start->use->takes_ink) return scale;
  double span = scale.high - scale.low, own_span = start->high - start->low;
  bool sticks_out = start->low < scale.low - span / 2 || start->high > scale.high + span / 2;
  bool too_flat = own_span < span / 20;
  // The kernel that colours works in floats, which must tell the two ends apart.
  double peak = fmax(fabs(start->low), fabs(start->high));
  if (!(sticks_out || too_flat) || own_span <= fmax(1e-5 * peak, 1e-30)) return scale;
  bool is_signed = scale.low == -scale.high;
  return is_signed ? (ColourScale){scale.map, -peak, peak}
                   : (ColourScale){scale.map, start->low, start->high};
}
