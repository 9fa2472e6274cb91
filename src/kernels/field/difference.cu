// Compares two fields where they lie, so that checking a kernel needs no large transfer.
#include "kernels/engine/totals.cuh"
#include "kernels/field/cells.h"

struct Difference : Largest {
  const real *result, *expected;

  explicit Difference(const Launch *job)
      : result((const real *)job->in[0]), expected((const real *)job->in[1]) {}

  __device__ void visit(double totals[TOTALS], int x, int y, Extent size) const {
    size_t i = at(x, y, size.width);
    add_difference(totals, result[i], expected[i]);
  }
};

EXPORT_PLANNED_KERNEL(totals_plan<Difference>, totals_run<Difference>);
