// Does nothing: it proves that the card can run this build, and shows what a launch costs.
#include "kernels/kernel.cuh"

static __global__ void empty() {}

static Plan plan(const Launch *) {
  return plan_tiles((const void *)empty, {1, 1}, {1, 1}, {1, 1});
}

static void run(const Launch *launch) {
  empty<<<1, 1, 0, launch->stream>>>();
}
EXPORT_PLANNED_KERNEL(plan, run);
