// A demo's plain reference as a kernel, so that it can follow sources and brush strokes.
#include <string.h>

#include "sim/private.h"

enum { STEPS_PER_PASS = 32 };

static Plan plan(const Launch *launch) {
  return (Plan){.steps_per_pass = STEPS_PER_PASS, .least_steps = 1};
}

static void run(const Launch *launch) {
  const Demo *demo = launch->job;
  Problem problem = {launch->size, PRECISION_F64, .operation = launch->operation};
  memcpy(problem.parameters, launch->parameters, sizeof problem.parameters);
  memcpy(problem.integers, launch->integers, sizeof problem.integers);
  size_t cells = extent_area(launch->size);
  double *buffers[MAX_BUFFERS] = {0};
  for (int i = 0; i < demo->buffer_count; i++) {
    buffers[i] = launch->out[i];
    if (launch->in[i] != buffers[i]) memcpy(buffers[i], launch->in[i], cells * sizeof(double));
  }
  if (!demo->reference(&problem, buffers, demo_iterates(demo) ? launch->steps : launch->step,
                       launch->failure))
    return;
  for (size_t i = 0; demo->integers && i < cells; i++)
    memcpy((double *)launch->out[0] + i, &(int64_t){(int64_t)((double *)launch->out[0])[i]},
           sizeof(int64_t));
}

const Kernel reference_kernel = {"the reference", plan, run};
