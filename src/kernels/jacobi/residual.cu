// The sums behind the relative residual |b + around - 4u| / |b|.
#include "kernels/engine/totals.cuh"
#include "kernels/jacobi/jacobi.h"

struct Residual : Sums {
  const real *u, *b;

  explicit Residual(const Launch *job)
      : u((const real *)job->in[0]), b((const real *)job->in[1]) {}

  __device__ void visit(double totals[TOTALS], int x, int y,
                        Extent size) const {
    add_residual(totals, u, b, x, y, size);
  }
};

EXPORT_PLANNED_KERNEL(totals_plan<Residual>, totals_run<Residual>);
