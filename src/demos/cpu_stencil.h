// Five-point stencils on the CPU. Each thread streams down a tile and keeps three rows of every
// time level in its cache, so a pass of several steps crosses memory, and meets a barrier, once.
//
// Define MIRROR_EDGES, SECOND_ORDER and `update(centre, before, around, coefficient)` before
// including this. Only a scheme of second order in time has a `before`, which is buffer 2.
#pragma once

#include <string.h>

#include "demos/cpu_kernel.h"

enum {
  DEPTH = 8,
  TILE_WIDTH = 4096 / sizeof(real),
  ROW_CELLS = TILE_WIDTH + 2 * DEPTH,
  LEAST_TILE_HEIGHT = 4 * DEPTH, // Lower tiles would spend most of their time on the overlap.
  CHUNK = 64 / sizeof(real),
};

// The rows that one row of the next level is made from. Each starts at the tile's first column.
typedef struct Rows {
  const real *north, *centre, *south, *coefficient, *before;
} Rows;

HOST_DEVICE real update_cell(Rows rows, int x, real west, real east) {
  return update(rows.centre[x], SECOND_ORDER ? rows.before[x] : 0,
                (west + rows.north[x]) + (east + rows.south[x]), rows.coefficient[x]);
}

HOST_DEVICE void update_run(real *restrict next, Rows rows, int first, int count) {
#pragma omp simd
  for (int i = 0; i < count; i++)
    next[first + i] =
        update_cell(rows, first + i, rows.centre[first + i - 1], rows.centre[first + i + 1]);
}

// Updates columns [first, end) of a row whose field spans [field_first, field_end).
HOST_DEVICE void update_row(real *restrict next, Rows rows, int first, int end, int field_first,
                            int field_end) {
  if (first == field_first) {
    real east = first + 1 < field_end ? rows.centre[first + 1] : 0;
    next[first] = update_cell(rows, first, MIRROR_EDGES ? east : 0, east);
    first++;
  }
  if (end == field_end && end > first) {
    end--;
    real west = rows.centre[end - 1];
    next[end] = update_cell(rows, end, west, MIRROR_EDGES ? west : 0);
  }
  if (end - first < CHUNK) {
    update_run(next, rows, first, end - first);
    return;
  }
  // The last chunk overlaps the one before, which is cheaper than a scalar remainder.
  for (int x = first; x < end - CHUNK; x += CHUNK)
    update_run(next, rows, x, CHUNK);
  update_run(next, rows, end - CHUNK, CHUNK);
}

typedef struct Tile {
  const Launch *launch;
  int left; // The field's column at index 0 of every row.
  _Alignas(64) real levels[DEPTH - 1][3][ROW_CELLS];
} Tile;

HOST_DEVICE const real *level_row(const Tile *tile, int level, int y) {
  static const real zeros[ROW_CELLS];
  Extent size = tile->launch->size;
  if (y < 0 || y >= size.height) {
    if (!MIRROR_EDGES) return zeros;
    y = y < 0 ? 1 : size.height - 2;
  }
  if (level > 0) return tile->levels[level - 1][y % 3];
  return (const real *)tile->launch->in[level < 0 ? 2 : 0] + extent_index(size, tile->left, y);
}

VECTORISED static void run_tile(const Launch *launch, Rect own) {
  Extent size = launch->size;
  int steps = launch->steps;
  Tile tile;
  tile.launch = launch;
  tile.left = max_int(own.x - steps, 0);
  for (int front = own.y - steps + 1; front < own.y + own.height + steps - 1; front++) {
    for (int level = 1; level <= steps; level++) {
      // Each level trails the one before by a row, and needs less of the overlap.
      int y = front - (level - 1), overlap = steps - level;
      if (y < max_int(own.y - overlap, 0) || y >= size.height) continue;
      size_t start = extent_index(size, tile.left, y);
      Rows rows = {level_row(&tile, level - 1, y - 1), level_row(&tile, level - 1, y),
                   level_row(&tile, level - 1, y + 1), (const real *)launch->in[1] + start,
                   SECOND_ORDER ? level_row(&tile, level - 2, y) : NULL};
      if (SECOND_ORDER && !overlap)
        memcpy((real *)launch->out[2] + extent_index(size, own.x, y),
               rows.centre + own.x - tile.left, (size_t)own.width * sizeof(real));
      real *next = overlap ? tile.levels[level - 1][y % 3] : (real *)launch->out[0] + start;
      update_row(next, rows, max_int(own.x - overlap, 0) - tile.left,
                 min_int(own.x + own.width + overlap, size.width) - tile.left, -tile.left,
                 size.width - tile.left);
    }
  }
}

static Plan stencil_plan(const Launch *launch) {
  Extent size = launch->size;
  int threads = launch->device->processors, strips = ceil_div(size.width, TILE_WIDTH);
  Extent tile = {ceil_div(size.width, strips),
                 max_int(ceil_div(size.height, threads), LEAST_TILE_HEIGHT)};
  return (Plan){.tile = tile,
                .grid = {ceil_div(size.width, tile.width), ceil_div(size.height, tile.height)},
                .steps_per_pass = DEPTH,
                .least_steps = 1};
}

static void stencil_run(const Launch *launch) {
  Plan plan = stencil_plan(launch);
  int tiles = plan.grid.width * plan.grid.height;
#pragma omp parallel for schedule(static) if (tiles > 1)
  for (int i = 0; i < tiles; i++) {
    int x = i % plan.grid.width * plan.tile.width, y = i / plan.grid.width * plan.tile.height;
    run_tile(launch, (Rect){x, y, min_int(plan.tile.width, launch->size.width - x),
                            min_int(plan.tile.height, launch->size.height - y)});
  }
}
