#include "demos/picture.h"

#include "demos/layout.h"

enum { LETTER_COLUMNS = 17, LETTER_ROWS = 7 };

static const char *const letters[LETTER_ROWS] = {
    ".###..####..#...#", "#...#.#...#.#...#", "#.....#...#.#...#", "#.###.####..#...#",
    "#...#.#.....#...#", "#...#.#.....#...#", ".###..#......###.",
};

static bool in_letter(double across, double down) {
  double column = (across - 0.09) / 0.034, row = (down - 0.09) / 0.034;
  return column >= 0 && column < LETTER_COLUMNS && row >= 0 && row < LETTER_ROWS &&
         letters[(int)row][(int)column] == '#';
}

// A zigzag between -1 and 1.
static double ridge(double place) {
  return 4 * fabs(place - floor(place) - 0.5) - 1;
}

// Every part has a gradient both ways, so that a cell in the wrong place has the wrong value.
static double picture_at(Extent size, int x, int y) {
  double across = (x + 0.5) / size.width, down = (y + 0.5) / size.height, tilt = 0.04 * across;
  if (in_letter(across, down)) return 0.9 + 0.1 * down + tilt;
  if (down > 0.86 + 0.04 * ridge(1.3 * across + 0.2) + 0.012 * ridge(6 * across))
    return 0.02 + 0.05 * down + tilt;
  if (down > 0.68 + 0.09 * ridge(1.7 * across + 0.1) + 0.025 * ridge(7 * across))
    return 0.42 - 0.3 * down + tilt;
  double from_sun = pow(across - 0.72, 2) + pow(down - 0.53, 2);
  if (from_sun < 0.13 * 0.13) return 1.2 - 0.5 * down + tilt;
  return 0.12 + 0.75 * down + tilt;
}

void picture_start(const Problem *problem, int x, int y, double values[MAX_BUFFERS]) {
  values[1] = picture_at(problem->size, x, y);
}

void picture_take(const Problem *problem, int x, int y, double value, double values[MAX_BUFFERS]) {
  values[1] = value;
}

ColourScale picture_scale(const Problem *problem) {
  return (ColourScale){COLOURS_EMBER, 0, 1};
}

// One read and one write.
Work picture_work(const Problem *problem, int64_t step) {
  return (Work){.bytes = 2.0 * (double)precision_bytes(problem->precision), .repeats = 1};
}
