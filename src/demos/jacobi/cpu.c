#include "kernels/jacobi/jacobi.h"

#define MIRROR_EDGES false

HOST_DEVICE real update(real u, real around, real b) {
  return relax(around, b);
}

#include "demos/cpu_stencil.h"

EXPORT_CPU_KERNEL(jacobi_cpu, stencil_plan, stencil_run);

static void residual_row(const Launch *launch, int y, double totals[TOTALS]) {
  for (int x = 0; x < launch->size.width; x++)
    add_residual(totals, launch->in[0], launch->in[1], x, y, launch->size);
}

static void residual(const Launch *launch) {
  total_rows(launch, residual_row);
}
EXPORT_CPU_KERNEL(jacobi_residual_cpu, plan_single_step, residual);
