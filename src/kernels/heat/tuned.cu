// One step per pass can never beat a copy: each cell goes to memory
// and back for four operations. So a block streams down a strip of
// the field, and its warps form a pipeline in time. Each holds a few
// time levels in registers and hands every row on to the next.
//
//   memory -> [warp 0] -> [warp 1] -> ... -> [warp 7] -> memory
//   step n     n + 4       n + 8              n + 32
//
// A strip loses one column a side at each step, so strips overlap.
// The machinery is in engine/pipeline.cuh.
#include "kernels/engine/pipeline.cuh"
#include "kernels/heat/heat.h"

struct Heat {
  // A mirrored field stays mirrored, so edges cost nothing per step.
  static constexpr Edge EDGE = Edge::mirror;
  static constexpr int FIELDS = 1;

  static __device__ real update(Stencil s) {
    return diffuse(s.centre, s.around, s.coefficient);
  }
};

EXPORT_PLANNED_KERNEL(pipeline_plan<Heat>, pipeline_run<Heat>);
