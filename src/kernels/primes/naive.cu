// The threads share out the odd divisors. Several may find a factor,
// in any order, so atomicMin decides and not whoever writes last.
#include "kernels/kernel.cuh"
#include "kernels/primes/primes.h"

using Number = unsigned long long;

__global__ void begin(Number *factor, Number n) {
  *factor = n % 2 == 0 ? 2 : n;
}

__global__ void primes_naive(Number *factor, Number n, Number last) {
  Number thread = (Number)blockIdx.x * blockDim.x + threadIdx.x;
  Number threads = (Number)gridDim.x * blockDim.x;
  for (Number d = 3 + 2 * thread; d <= last; d += 2 * threads)
    if (n % d == 0) atomicMin(factor, d);
}

__global__ void end(Number *factor, Number n) {
  if (*factor == n) *factor = 0; // It is prime.
}

static void launch(const Launch *job) {
  Number *factor = (Number *)job->out[0];
  Number n = job->integers[PRIMES_NUMBER];
  unsigned blocks = job->integers[PRIMES_BLOCKS];
  begin<<<1, 1, 0, job->stream>>>(factor, n);
  primes_naive<<<blocks, to_dim3(job->block), 0, job->stream>>>(
      factor, n, last_divisor(job->integers));
  end<<<1, 1, 0, job->stream>>>(factor, n);
}

static Plan plan(const Launch *job) {
  Plan result = plan_tiles(FUNCTION(primes_naive), job->size,
                           job->block, job->block);
  result.grid.width = (int)job->integers[PRIMES_BLOCKS];
  return result;
}
EXPORT_PLANNED_KERNEL(plan, launch);
