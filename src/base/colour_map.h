// Colour maps whose lightness changes evenly, so equal steps of value look equal.
#pragma once

#include "base/basics.h"

typedef enum ColourMapName {
  COLOURS_EMBER,    // Black through purple and orange to pale yellow.
  COLOURS_ICE_FIRE, // Signed: pale blue, dark at zero, pale orange.
  COLOUR_MAP_COUNT
} ColourMapName;

enum {
  COLOUR_STEPS = 256,
  // Pure green is in no map, so NaN and infinity can be seen in a picture and found by `compare`.
  COLOUR_NOT_FINITE = 0x00ff00,
};

typedef struct ColourMap {
  uint32_t rgb[COLOUR_STEPS]; // 0xRRGGBB
} ColourMap;

typedef struct ColourScale {
  ColourMapName map;
  double low, high;
} ColourScale;

uint32_t colour_map_step(ColourMapName name, int step);
void colour_map_build(ColourMapName name, ColourMap *map);

// `share` is 0 at the low end of the scale and 1 at the high end; beyond them colours saturate.
HOST_DEVICE uint32_t colour_at(const ColourMap *map, float share) {
  if (!(share - share == 0)) return COLOUR_NOT_FINITE;
  float step = share * (float)COLOUR_STEPS;
  step = step < 0 ? 0 : step;
  step = step > COLOUR_STEPS - 1 ? COLOUR_STEPS - 1 : step;
  return map->rgb[(int)step];
}
