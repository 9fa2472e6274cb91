// The maps are paths through Björn Ottosson's Oklab space. Stored PNG frames are compared by their
// place on these paths, so the stops must not change; add a map instead.
#include "base/colour_map.h"

#include <math.h>

typedef struct Stop {
  double chroma, hue_degrees;
} Stop;

// In the spirit of van der Walt and Smith's "inferno".
static const Stop ember[] = {{0.02, 275}, {0.095, 292}, {0.15, 312},  {0.165, 340}, {0.18, 370},
                             {0.19, 393}, {0.175, 418}, {0.165, 448}, {0.10, 468}};
static const Stop ice[] = {{0, 270}, {0.115, 264}, {0.155, 251}, {0.135, 228}, {0.05, 200}};
static const Stop fire[] = {{0, 5}, {0.125, 15}, {0.185, 33}, {0.16, 62}, {0.08, 98}};

static uint32_t encode_srgb(double linear) {
  linear = clamp(linear, 0, 1);
  double encoded = linear < 0.0031308 ? 12.92 * linear : 1.055 * pow(linear, 1 / 2.4) - 0.055;
  return (uint32_t)lround(255 * encoded);
}

static uint32_t oklab_to_rgb(double lightness, double a, double b) {
  double l = pow(lightness + 0.3963377774 * a + 0.2158037573 * b, 3);
  double m = pow(lightness - 0.1055613458 * a - 0.0638541728 * b, 3);
  double s = pow(lightness - 0.0894841775 * a - 1.2914855480 * b, 3);
  return encode_srgb(4.0767416621 * l - 3.3077115913 * m + 0.2309699292 * s) << 16 |
         encode_srgb(-1.2684380046 * l + 2.6097574011 * m - 0.3413193965 * s) << 8 |
         encode_srgb(-0.0041960863 * l - 0.7034186147 * m + 1.7076147010 * s);
}

static uint32_t along(const Stop *stops, int count, double darkest, double share) {
  double place = share * (count - 1);
  int before = min_int((int)place, count - 2);
  double part = place - before;
  const Stop *from = &stops[before], *to = from + 1;
  double chroma = from->chroma + part * (to->chroma - from->chroma);
  double hue = (from->hue_degrees + part * (to->hue_degrees - from->hue_degrees)) * M_PI / 180;
  return oklab_to_rgb(darkest + share * (0.97 - darkest), chroma * cos(hue), chroma * sin(hue));
}

uint32_t colour_map_step(ColourMapName name, int step) {
  if (name == COLOURS_EMBER)
    return along(ember, COUNT_OF(ember), 0.09, step / (COLOUR_STEPS - 1.0));
  // The two middle steps share one colour, so that rounding noise about zero stays invisible.
  int half = COLOUR_STEPS / 2, distance = step < half ? half - 1 - step : step - half;
  return along(step < half ? ice : fire, COUNT_OF(ice), 0.15, distance / (half - 1.0));
}

void colour_map_build(ColourMapName name, ColourMap *map) {
  for (int step = 0; step < COLOUR_STEPS; step++)
    map->rgb[step] = colour_map_step(name, step);
}
