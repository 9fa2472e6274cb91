// Every thread runs this same code. Only its indices tell it apart.
#include "kernels/kernel.cuh"

__global__ void threads_naive(int64_t *out, unsigned *arrivals, int w,
                              int h) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= w || y >= h) return; // The last blocks hang over the edge.

  int64_t index = (int64_t)y * w + x;
  out[index] = index;

  // To say hello, it takes the next place in a queue.
  if (arrivals) arrivals[1 + atomicAdd(arrivals, 1U)] = index;
}

static void launch(const Launch *job) {
  dim3 block = to_dim3(job->block);
  dim3 grid = blocks_to_cover(job->size, block);
  threads_naive<<<grid, block, 0, job->stream>>>(
      (int64_t *)job->out[0], job->arrivals, job->size.width,
      job->size.height);
}
EXPORT_KERNEL(threads_naive, launch, no_shared_memory);
