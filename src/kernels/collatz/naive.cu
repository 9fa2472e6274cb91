// One thread per starting number. The lanes of a warp move in step,
// so each sits idle from the end of its own chain to the end of the
// longest: they diverge.
#include "kernels/collatz/collatz.h"
#include "kernels/kernel.cuh"

__global__ void collatz_naive(int64_t *steps, uint64_t first,
                              int count) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= count) return;

  int taken = 0;
  for (uint64_t n = first + i; n != 1; taken++) {
    if (n % 2 == 1 && n > LARGEST_TO_TRIPLE) {
      taken = OVERFLOWED; // Wrapping would give a wrong count.
      break;
    }
    n = n % 2 == 0 ? n / 2 : 3 * n + 1;
  }
  steps[i] = taken;
}

static void launch(const Launch *job) {
  dim3 block = to_dim3(job->block);
  dim3 grid = blocks_to_cover(job->size, block);
  collatz_naive<<<grid, block, 0, job->stream>>>(
      COLLATZ_ARGUMENTS(job));
}
EXPORT_KERNEL(collatz_naive, launch, no_shared_memory);
