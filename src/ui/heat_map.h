// Speed by block width and height, for the window and for figures alike.
#pragma once

#include "measure/result.h"

enum { MAX_HEAT_CELLS = 256 };

typedef struct HeatCell {
  Extent block;
  Outcome outcome;
  float gcells; // 0 until it has been timed.
  bool fastest; // Or tied with the fastest.
} HeatCell;

typedef struct HeatMap {
  HeatCell cells[MAX_HEAT_CELLS];
  int count;
  double top;     // Of the colour scale, in GCell/s.
  Extent current; // Marked, if it is among the cells.
} HeatMap;

// From the results that compete with `like`. The map starts zeroed.
void heat_map_fill(HeatMap *map, const Result *results, int count, const Result *like);

struct Canvas;
struct Box;

// The grid with its axes, and the key in the corner that blocks of over 1,024 threads leave free.
void draw_heat_map(struct Canvas *canvas, const HeatMap *map, struct Box box, bool on_paper);
