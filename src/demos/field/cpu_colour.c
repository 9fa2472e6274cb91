#include "demos/cpu_kernel.h"
#include "kernels/field/pixels.h"

enum { PATCH_WIDTH = 256, PATCH_HEIGHT = 32 };

// In patches, so that a column's place in the field is worked out once for many rows.
static void colour_patch(const Launch *launch, int left, int top) {
  const ColourArguments job = *(const ColourArguments *)launch->arguments;
  Layers layers = {launch->in[0], launch->in[1], launch->in[2]};
  Extent size = launch->size;
  int width = min_int(PATCH_WIDTH, job.pixels.width - left);
  AxisSample columns[PATCH_WIDTH];
  int shifts[PATCH_WIDTH];
  for (int x = 0; x < width; x++) {
    columns[x] = sample_column(&job, left + x, size);
    shifts[x] = shift_of(&job, columns[x]);
  }
  for (int y = top; y < min_int(top + PATCH_HEIGHT, job.pixels.height); y++) {
    uint32_t *pixels = (uint32_t *)launch->out[0] + extent_index(job.pixels, left, y);
    for (int x = 0; x < width;) {
      int shift = shifts[x];
      AxisSample row = sample_row(&job, y, size, shift);
      for (; x < width && shifts[x] == shift; x++)
        pixels[x] = colour_pixel(&job, layers, size, columns[x], row);
    }
  }
}

static void colour(const Launch *launch) {
  Extent pixels = ((const ColourArguments *)launch->arguments)->pixels;
#pragma omp parallel for collapse(2) schedule(dynamic)
  for (int top = 0; top < pixels.height; top += PATCH_HEIGHT)
    for (int left = 0; left < pixels.width; left += PATCH_WIDTH)
      colour_patch(launch, left, top);
}
EXPORT_CPU_KERNEL(colour_cpu, plan_single_step, colour);
