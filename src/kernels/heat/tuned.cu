// One step per pass can never beat a copy: each cell goes to memory
// and back for four operations. So a block streams down a strip of
// the field, and its warps form a pipeline in time. Each holds a few
// time levels in registers and hands every row on to the next.
//
//   memory -> [warp 0] -> [warp 1] -> ... -> [warp 7] -> memory
//   step n     n + 4       n + 8              n + 32
//
// A strip loses one column a side at each step, so strips overlap.
// On a small field, a block keeps one tile in registers instead, and
// may swap halos with its neighbours to stay there for longer.
// The machinery is in engine/blocking.cuh.
#include "kernels/engine/blocking.cuh"
#include "kernels/heat/heat.h"
#include "kernels/heat/wind.h"

struct Heat {
  // A mirrored field stays mirrored, so edges cost nothing per step.
  static constexpr Edge EDGE = Edge::mirror;
  static constexpr int FIELDS = 1;
  static constexpr bool MAY_BE_UNIFORM = true;

  static __device__ real prepare(real k) {
    return k;
  }

  static __device__ real update(Stencil s) {
    return diffuse(s.centre, s.around, s.coefficient);
  }
};

// The scene `wind` has five weights in place of k.
struct Wind {
  static constexpr Edge EDGE = Edge::folded;
  static constexpr int FIELDS = 1;
};

static Plan plan(const Launch *job) {
  return job->problem->operation == HEAT_WIND
             ? weighted_plan<Wind>(job)
             : blocking_plan<Heat>(job);
}

static void run(const Launch *job) {
  run_plan(plan(job), job, wind_weights(job->problem));
}

EXPORT_KERNEL(plan, run);
