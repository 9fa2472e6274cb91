// A block streams down a strip of the field, and its warps form a
// pipeline in time. A wave needs two time levels to make a third, so
// each warp hands on two rows, and holds fewer steps than for heat.
//
//   memory => [warp 0] => [warp 1] => ... => [warp 7] => memory
//   p and the step before it
//
// A strip loses one column a side at each step, so strips overlap.
// The machinery is in engine/pipeline.cuh.
#include "kernels/engine/pipeline.cuh"
#include "kernels/wave/wave.h"

struct Wave {
  static constexpr Edge EDGE = Edge::zero;
  static constexpr int FIELDS = 2;

  // c2 is 0 beyond the edges, so they cost nothing per step.
  static __device__ real update(Stencil s) {
    return ripple(s.centre, s.before, s.around, s.coefficient);
  }
};

EXPORT_PLANNED_KERNEL(pipeline_plan<Wave>, pipeline_run<Wave>);
