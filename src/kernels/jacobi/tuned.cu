// Jacobi needs hundreds of thousands of sweeps, and nobody looks at
// the ones in between. So a block streams down a strip of the field,
// and its warps form a pipeline in time. Each holds a few sweeps in
// registers and hands every row on to the next.
//
//   memory -> [warp 0] -> [warp 1] -> ... -> [warp 7] -> memory
//   sweep n    n + 4       n + 8              n + 32
//
// A strip loses one column a side at each sweep, so strips overlap.
// The machinery is in engine/pipeline.cuh.
#include "kernels/engine/pipeline.cuh"

struct Jacobi {
  static constexpr Edge EDGE = Edge::zero;
  static constexpr int FIELDS = 1;

  // `inside` is 1 in the field's columns and 0 beyond them. The
  // quarter is folded into it, so the edge costs nothing per sweep.
  static __device__ real update(Stencil s) {
    return (s.coefficient + s.around) * (s.inside / 4);
  }
};

EXPORT_PLANNED_KERNEL(pipeline_plan<Jacobi>, pipeline_run<Jacobi>);
