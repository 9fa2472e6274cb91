// The naive kernel, reading u through a texture object. That was once
// the only cached way to memory; on today's cards the texture cache
// and L1 are the same.
#include "kernels/heat/heat.h"
#include "kernels/kernel.cuh"

__global__ void heat_texture(real *next, cudaTextureObject_t u,
                             const real *k, int w, int h) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= w || y >= h) return;

  int i = y * w + x;
  real west = tex1Dfetch<float>(u, y * w + mirror(x - 1, w));
  real east = tex1Dfetch<float>(u, y * w + mirror(x + 1, w));
  real north = tex1Dfetch<float>(u, mirror(y - 1, h) * w + x);
  real south = tex1Dfetch<float>(u, mirror(y + 1, h) * w + x);
  real centre = tex1Dfetch<float>(u, i);
  next[i] = diffuse(centre, (west + north) + (east + south), k[i]);
}

static void launch(const Launch *job) {
  dim3 block = to_dim3(job->block);
  dim3 grid = blocks_to_cover(job->size, block);
  heat_texture<<<grid, block, 0, job->stream>>>(
      (real *)job->out[0], job->texture, (const real *)job->in[1],
      job->size.width, job->size.height);
}
EXPORT_KERNEL(heat_texture, launch, no_shared_memory);
