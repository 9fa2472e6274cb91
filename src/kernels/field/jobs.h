// Arguments of the kernels that every demo shares. Each has a CUDA and a CPU form built on one
// function per cell or pixel, in cells.h and pixels.h.
#pragma once

#include "base/colour_map.h"

typedef enum StampMode {
  STAMP_BLEND,      // Towards the value.
  STAMP_BLEND_FREE, // The same, but not where buffer 1 is zero.
  STAMP_ADD,
} StampMode;

// A stroke with round ends, drawn into out[0]. Coordinates are in cells.
typedef struct Stamp {
  int buffer;
  StampMode mode;
  double value;
  float from_x, from_y, to_x, to_y, radius;
  float core; // The share of the radius at full strength; from there it fades to nothing.
} Stamp;

// Fills out[0] with seeded random values.
typedef struct NoiseJob {
  uint64_t seed;
  double low, high;
} NoiseJob;

// Paints the part of in[0] that is in view into out[0]; outlines follow changes of in[1].
typedef struct ColourJob {
  Extent pixels;
  double left, top, cells_per_pixel;
  const ColourMap *map; // In the device's memory.
  float low, per_unit;  // share of the scale = (value - low) * per_unit
  float contours;       // Lines over the whole scale; 0 for none.
  bool outlines;
  Extent tile; // Of the block grid; 0 for none.
  Rect marked; // The inspected block, in cells; empty for none.
  float line_width;
} ColourJob;

// Lines of the block grid that would lie closer than this many line widths are left out.
enum { GRID_LEAST_SPACING = 3 };

// What the difference of in[0] from in[1] leaves in its Totals, each as a maximum.
enum { DIFFERENCE_ERROR, DIFFERENCE_PEAK };
