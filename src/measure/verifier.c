#include "measure/verifier.h"

#include <math.h>
#include <stdlib.h>

#include "base/os.h"

enum { SEED = 20231 };

int64_t typical_step(const Settings *settings) {
  const Playback *playback = settings->demo->playback;
  return llround(playback->loop_time / 3 / settings->problem.parameters[playback->step_parameter]);
}

static int64_t steps_to_check(const Sim *sim) {
  if (sim_settings(sim)->demo->playback) return typical_step(sim_settings(sim));
  int per_pass = sim_plan(sim)->steps_per_pass;
  return 2 * per_pass + (per_pass > 5 ? 5 : 1);
}

static bool run_from_random(Sim *sim, int64_t steps, Error *error) {
  return sim_randomise(sim, SEED, error) && sim_advance(sim, steps, error);
}

static bool expect_cpu_result(Verifier *verifier, Sim *sim, size_t bytes, Error *error) {
  Device *device = sim_device(sim), *cpu = cpu_device_open(error);
  Sim *twin = cpu ? sim_create(cpu, sim_settings(sim), error) : NULL;
  bool ok = twin && run_from_random(twin, verifier->steps, error) &&
            device->ops->upload(device, verifier->expected, sim_buffer(twin, 0), bytes, error);
  sim_destroy(twin);
  device_close(cpu);
  return ok;
}

// The simulation's memory is the host's here.
static bool expect_reference(Verifier *verifier, Sim *sim, Error *error) {
  const Settings *settings = sim_settings(sim);
  Precision precision = settings->problem.precision;
  size_t cells = extent_area(settings->problem.size), count = (size_t)settings->demo->buffer_count;
  if (!require_memory("the reference", (double)((count + 1) * cells * sizeof(double)),
                      host_memory_available(), "this machine", error) ||
      !sim_randomise(sim, SEED, error))
    return false;
  double *values = allocate_zeroed(count * cells, sizeof *values, error);
  if (!values) return false;
  double *buffers[MAX_BUFFERS] = {0};
  for (size_t b = 0; b < count; b++) {
    const void *start = sim_buffer(sim, (int)b);
    buffers[b] = values + b * cells;
    for (size_t i = 0; i < cells; i++)
      buffers[b][i] = real_load(start, precision, i);
  }
  bool ok = settings->demo->reference(&settings->problem, buffers, verifier->steps, error);
  for (size_t i = 0; ok && i < cells; i++)
    real_store(verifier->expected, precision, i, values[i]);
  free(values);
  return ok;
}

static bool prepare_expected(Verifier *verifier, Sim *sim, int64_t steps, Error *error) {
  if (verifier->expected && verifier->steps == steps) return true;
  Device *device = sim_device(sim);
  const Problem *problem = &sim_settings(sim)->problem;
  size_t bytes = extent_area(problem->size) * precision_bytes(problem->precision);
  if (!verifier->expected) verifier->expected = device->ops->allocate(device, bytes, error);
  verifier->steps = steps;
  if (verifier->expected &&
      (device->facts.kind == DEVICE_CPU ? expect_reference(verifier, sim, error)
                                        : expect_cpu_result(verifier, sim, bytes, error)))
    return true;
  verifier_release(verifier, device);
  return FAIL(error, error->status, "cannot verify at this size: %s", error->message);
}

bool verifier_check(Verifier *verifier, Sim *sim, Verdict *verdict, Error *error) {
  const Settings *settings = sim_settings(sim);
  int64_t steps = steps_to_check(sim);
  Timing timing;
  double peak;
  if (!prepare_expected(verifier, sim, steps, error) || !run_from_random(sim, steps, error) ||
      !sim_timing(sim, &timing, error) ||
      !sim_difference(sim, verifier->expected, &verdict->error, &peak, error))
    return false;
  if (settings->demo->peak) peak = settings->demo->peak(&settings->problem);
  verdict->tolerance = settings->demo->tolerance[settings->problem.precision] * peak;
  verdict->passed = isfinite(verdict->error) && verdict->error <= verdict->tolerance;
  verdict->seconds_per_step = timing.seconds / (double)timing.steps;
  return true;
}

void verifier_release(Verifier *verifier, Device *device) {
  device->ops->release(device, verifier->expected);
  *verifier = (Verifier){0};
}
