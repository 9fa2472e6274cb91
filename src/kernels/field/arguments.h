// Arguments of the kernels that every demo shares. Each has a CUDA and a CPU form built on one
// function per cell or pixel, in cells.h and pixels.h.
#pragma once

#include "base/colour_map.h"

typedef enum StampMode {
  STAMP_BLEND,      // Towards the value.
  STAMP_BLEND_FREE, // The same, but not where buffer 1 is zero.
  STAMP_ADD,        // As a moving source, it is taken off again when it moves on.
  STAMP_KICK,       // Added for good, but not where buffer 1 is zero.
} StampMode;

// A stroke with round ends, drawn into out[0]. Coordinates are in cells.
typedef struct Stamp {
  int buffer;
  StampMode mode;
  double value;
  float from_x, from_y, to_x, to_y, radius;
  float core; // The share of the radius at full strength; from there it fades to nothing.
  float fade; // Weakens all of it: 0 is full strength, 1 none.
  int top;    // The row of the field that out[0] begins with, if that is a strip.
} Stamp;

// Fills out[0] with seeded random values.
typedef struct NoiseArguments {
  uint64_t seed;
  double low, high;
  ElementType type;
  double grain; // If set, values are its multiples, of either sign and from a half to one in size.
} NoiseArguments;

// A result appearing block by block, in the order of their indices.
typedef struct Reveal {
  Extent tile;     // 0 if all of it is shown.
  int across;      // Blocks along the grid's x,
  bool transposed; // which may run down the picture.
  int64_t shown;   // Blocks.
  int period;      // As in Plan.
} Reveal;

// Paints the part of in[0] that is in view into out[0]; outlines follow changes of in[1]. What is
// not yet revealed comes from in[2], dimmed, or is blank if that is NULL.
typedef struct ColourArguments {
  Extent pixels;
  double left, top, cells_per_pixel;
  const ColourMap *map; // In the device's memory.
  float low, per_unit;  // share of the scale = (value - low) * per_unit
  float contours;       // Lines over the whole scale; 0 for none.
  ElementType type;     // Of in[0] and in[2].
  bool outlines;
  Reveal reveal;
  Extent tile; // Of the block grid; 0 for none.
  int period;  // As in Plan,
  int inset;   // and its swapped halo.
  Rect marked; // The inspected block, in cells; empty for none.
  int halo;    // Cells round it that are tinted.
  float line_width;
} ColourArguments;

// Lines of the block grid that would lie closer than this many line widths are left out.
enum { GRID_MIN_SPACING = 3 };

// What the difference of in[0] from in[1] leaves in its Totals, each as a maximum.
enum { DIFFERENCE_ERROR, DIFFERENCE_PEAK };

typedef struct DifferenceArguments {
  ElementType type;
} DifferenceArguments;
