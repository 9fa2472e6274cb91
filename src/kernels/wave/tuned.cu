// A block streams down a strip of the field, and its warps form a
// pipeline in time. A wave needs two time levels to make a third, so
// each warp hands on two rows, and holds fewer steps than for heat.
//
//   memory => [warp 0] => [warp 1] => ... => [warp 7] => memory
//   p and the step before it
//
// A strip loses one column a side at each step, so strips overlap.
// On a small field, a block keeps one tile in registers instead, and
// may swap halos with its neighbours to stay there for longer.
// The machinery is in engine/blocking.cuh.
#include "kernels/engine/blocking.cuh"
#include "kernels/wave/wave.h"

struct Wave {
  static constexpr Edge EDGE = Edge::zero;
  static constexpr int FIELDS = 2;
  static constexpr bool MAY_BE_UNIFORM = true;

  static __device__ real prepare(real c2) {
    return c2;
  }

  // c2 is 0 beyond the edges, so they cost nothing per step.
  static __device__ real update(Stencil s) {
    return ripple(s.centre, s.before, s.around, s.coefficient);
  }
};

EXPORT_KERNEL(blocking_plan<Wave>, blocking_run<Wave>);
