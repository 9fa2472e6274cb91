// Jacobi needs hundreds of thousands of sweeps, and nobody looks at
// the ones in between. So a block streams down a strip of the field,
// and its warps form a pipeline in time. Each holds a few sweeps in
// registers and hands every row on to the next.
//
//   memory -> [warp 0] -> [warp 1] -> ... -> [warp 7] -> memory
//   sweep n    n + 4       n + 8              n + 32
//
// A strip loses one column a side at each sweep, so strips overlap.
// On a small field, a block keeps one tile in registers instead, and
// may swap halos with its neighbours to stay there for longer.
// The machinery is in engine/blocking.cuh.
#include "kernels/engine/blocking.cuh"

struct Jacobi {
  static constexpr Edge EDGE = Edge::zero;
  static constexpr int FIELDS = 1;
  static constexpr bool MAY_BE_UNIFORM = false;

  // With b / 4 at hand, a sweep is one fused multiply-add.
  static __device__ real prepare(real b) {
    return b / 4;
  }

  // `inside` is 1 in the field's columns and 0 beyond them. The
  // quarter is folded into it, so the edge costs nothing per sweep.
  static __device__ real update(Stencil s) {
    return fma(s.around, s.inside / 4, s.coefficient);
  }
};

EXPORT_KERNEL(blocking_plan<Jacobi>, blocking_run<Jacobi>);
