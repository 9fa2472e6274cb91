// For the files named cpu*.c, which are compiled once for each precision.
#pragma once

#include "device/kernel.h"
#include "device/real.h"

// One copy of the function for each instruction set, chosen when the program starts.
#if defined(__x86_64__) && defined(__GLIBC__)
#define VECTORISED __attribute__((target_clones("avx512f", "fma", "default")))
#else
#define VECTORISED
#endif

static inline Plan plan_single_step(const Launch *launch) {
  return (Plan){.steps_per_pass = 1, .least_steps = 1};
}

#define EXPORT_CPU_KERNEL(name, plan, run) const Kernel WITH_PRECISION(name) = {#name, plan, run}

typedef void RowTotals(const Launch *launch, int y, double totals[TOTALS]);

// Rows are dealt to slots, not to threads, so the result does not depend on the thread count.
static inline void total_rows(const Launch *launch, RowTotals *add_row) {
  Totals *totals = launch->out[0];
#pragma omp parallel for schedule(static, 8)
  for (int slot = 0; slot < TOTALS_SLOTS; slot++) {
    double own[TOTALS] = {0};
    for (int y = slot; y < launch->size.height; y += TOTALS_SLOTS)
      add_row(launch, y, own);
    for (int i = 0; i < TOTALS; i++)
      totals->slot[slot][i] = own[i];
  }
}
