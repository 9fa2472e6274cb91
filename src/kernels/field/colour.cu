// Paints the view. In the window its target is the mapped OpenGL pixel buffer.
#include "kernels/field/pixels.h"
#include "kernels/kernel.cuh"

constexpr Extent BLOCK = {32, 8};

__global__ void colour(uint32_t *pixels, Layers layers, Extent size, ColourArguments job) {
  int x = (int)(blockIdx.x * blockDim.x + threadIdx.x);
  int y = (int)(blockIdx.y * blockDim.y + threadIdx.y);
  if (x >= job.pixels.width || y >= job.pixels.height) return;
  AxisSample column = sample_column(&job, x, size);
  pixels[at(x, y, job.pixels.width)] =
      colour_pixel(&job, layers, size, column, sample_row(&job, y, size, shift_of(&job, column)));
}

static Plan plan(const Launch *launch) {
  return plan_tiles(FUNCTION(colour), launch->size, BLOCK, BLOCK);
}

static void run(const Launch *launch) {
  const ColourArguments &job = *(const ColourArguments *)launch->arguments;
  colour<<<blocks_to_cover(job.pixels, to_dim3(BLOCK)), to_dim3(BLOCK), 0, launch->stream>>>(
      (uint32_t *)launch->out[0], {launch->in[0], launch->in[1], launch->in[2]}, launch->size, job);
}
EXPORT_KERNEL(plan, run);
