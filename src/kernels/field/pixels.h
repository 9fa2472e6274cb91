// The colour of one pixel of the view. The cost of a picture follows its pixels, not the field.
#pragma once

#include <math.h>

#include "kernels/field/cells.h"

// From this magnification on, cells are drawn as squares instead of being blended.
#define SQUARE_CELL_PIXELS 9.0

// Where a pixel's centre falls along one axis.
typedef struct AxisSample {
  int before, after; // The cells whose centres lie on either side,
  float part;        // and how far along it is from one to the other.
  int cell;          // The cell it lies in,
  int cell_back;     // and the one that a pixel one line width back lies in.
  float line;        // Opacity of the block grid.
  float from_mark;   // Line widths from the marked block; negative inside it.
} AxisSample;

// The tiles begin `shift` cells before the first.
HOST_DEVICE AxisSample sample_axis(const ColourArguments *job, double origin, int pixel, int cells,
                                   int tile, int shift, int mark, int mark_cells) {
  double place = origin + (pixel + 0.5) * job->cells_per_pixel;
  double line_cells = job->line_width * job->cells_per_pixel;
  bool squares = job->cells_per_pixel * SQUARE_CELL_PIXELS * job->line_width <= 1;
  AxisSample sample;
  sample.cell = clamp_int((int)place, 0, cells - 1);
  sample.cell_back = clamp_int((int)(place - line_cells), 0, cells - 1);
  sample.before = squares ? sample.cell : clamp_int((int)(place - 0.5), 0, cells - 1);
  sample.after = squares ? sample.cell : min_int(sample.before + 1, cells - 1);
  sample.part = place < 0.5 ? 0 : (float)(place - 0.5 - sample.before);
  sample.from_mark =
      (float)((fabs(place - mark - mark_cells / 2.0) - mark_cells / 2.0) / line_cells);
  sample.line = 0;
  if (tile == 0 || sample.cell == sample.cell_back) return sample;
  if (squares) sample.line = 0.14F;
  int here = place_among_tiles(sample.cell, cells, job->inset) + shift;
  int back = place_among_tiles(sample.cell_back, cells, job->inset) + shift;
  if (here / tile != back / tile && tile >= GRID_MIN_SPACING * line_cells)
    sample.line = squares ? 0.8F : 0.35F;
  return sample;
}

HOST_DEVICE AxisSample sample_column(const ColourArguments *job, int pixel, Extent size) {
  return sample_axis(job, job->left, pixel, size.width, job->tile.width, 0, job->marked.x,
                     job->marked.width);
}

// How far the tiles of a column are shifted up.
HOST_DEVICE int shift_of(const ColourArguments *job, AxisSample column) {
  if (job->period == 0) return 0;
  return (int)(place_in_line(job->tile, job->period, column.cell, 0) % job->tile.height);
}

HOST_DEVICE AxisSample sample_row(const ColourArguments *job, int pixel, Extent size, int shift) {
  return sample_axis(job, job->top, pixel, size.height, job->tile.height, shift, job->marked.y,
                     job->marked.height);
}

HOST_DEVICE uint32_t lighten(uint32_t rgb, float opacity) {
  uint32_t share = (uint32_t)(opacity * 256), room = ~rgb;
  return rgb + ((room & 0xff00ffU) * share >> 8 & 0xff00ffU) +
         ((room & 0xff00U) * share >> 8 & 0xff00U);
}

// Dividing by the slope gives every line the same width, however steep the field.
HOST_DEVICE float contour_opacity(const ColourArguments *job, float share, float slope_x,
                                  float slope_y) {
  if (share <= 0 || share >= 1) return 0;
  float level = share * job->contours;
  float per_pixel = sqrtf(slope_x * slope_x + slope_y * slope_y) * job->per_unit * job->contours *
                    (float)job->cells_per_pixel;
  float offset = fabsf(level - (float)(int)level - 0.5F);
  float cover = 0.5F + 0.6F * job->line_width - offset / (per_pixel + 1e-20F);
  float uncrowded = 1 - 2.5F * job->line_width * per_pixel;
  if (cover <= 0 || uncrowded <= 0) return 0;
  return 0.42F * (cover < 1 ? cover : 1) * uncrowded;
}

HOST_DEVICE bool is_revealed(const Reveal *reveal, int x, int y) {
  if (reveal->tile.width == 0) return true;
  if (reveal->period)
    return place_in_line(reveal->tile, reveal->period, x, y) / reveal->tile.height < reveal->shown;
  int64_t column = x / reveal->tile.width, row = y / reveal->tile.height;
  return (reveal->transposed ? column * reveal->across + row : row * reveal->across + column) <
         reveal->shown;
}

// The buffers of a ColourArguments.
typedef struct Layers {
  const void *field, *material, *unrevealed;
} Layers;

HOST_DEVICE uint32_t colour_pixel(const ColourArguments *job, Layers layers, Extent size,
                                  AxisSample x, AxisSample y) {
  bool revealed = is_revealed(&job->reveal, x.cell, y.cell);
  const void *field = revealed ? layers.field : layers.unrevealed;
  const real *material = (const real *)layers.material;
  if (!field) return 0xff14181fU;
  size_t upper = extent_index(size, 0, y.before), lower = extent_index(size, 0, y.after);
  double upper_left = element_load(field, job->type, upper + (size_t)x.before);
  double lower_left = element_load(field, job->type, lower + (size_t)x.before);
  float upper_slope = (float)(element_load(field, job->type, upper + (size_t)x.after) - upper_left);
  float lower_slope = (float)(element_load(field, job->type, lower + (size_t)x.after) - lower_left);
  float above = (float)upper_left + x.part * upper_slope;
  float below = (float)lower_left + x.part * lower_slope;
  float share = (above + y.part * (below - above) - job->low) * job->per_unit;
  uint32_t rgb = colour_at(job->map, share);
  if (!revealed && job->reveal.shown > 0) rgb = rgb >> 2 & 0x3f3f3fU;
  // A bright frame in a dark one shows on any colour.
  float from_mark = x.from_mark > y.from_mark ? x.from_mark : y.from_mark;
  if (job->marked.width > 0 && from_mark > 0 && from_mark <= 5)
    return from_mark <= 3 ? 0xff5cc8ffU : 0xff000000U;
  if (job->marked.width > 0 && from_mark > 0 &&
      from_mark * job->line_width * job->cells_per_pixel <= job->halo)
    return 0xff000000U | ((rgb >> 2 & 0x3f3f3fU) + 0xbf873fU);

  float line = x.line > y.line ? x.line : y.line;
  if (line == 0 && job->contours > 0)
    line = contour_opacity(job, share, upper_slope + y.part * (lower_slope - upper_slope),
                           below - above);
  if (line == 0 && job->outlines) {
    real here = material[extent_index(size, x.cell, y.cell)];
    if (here != material[extent_index(size, x.cell_back, y.cell)] ||
        here != material[extent_index(size, x.cell, y.cell_back)])
      line = 0.3F;
  }
  return 0xff000000U | (line > 0 ? lighten(rgb, line) : rgb);
}
