#include "measure/verifier.h"

#include <math.h>

enum { SEED = 20231 };

int64_t typical_step(const Settings *settings) {
  const Playback *playback = settings->demo->playback;
  if (!playback) return 1;
  return llround(playback->loop_time / 3 / settings->problem.parameters[playback->step_parameter]);
}

static int64_t steps_to_check(const Sim *sim) {
  if (!demo_iterates(sim_settings(sim)->demo)) return typical_step(sim_settings(sim));
  int per_pass = short_pass(sim_plan(sim));
  return 2 * per_pass + (per_pass > 5 ? 5 : 1);
}

static bool randomise(Sim *sim, bool uniform, Error *error) {
  return (uniform ? sim_randomise_uniformly : sim_randomise)(sim, SEED, error);
}

static bool expect_from_twin(Verifier *verifier, Sim *sim, Error *error) {
  Settings given = *sim_settings(sim);
  given.problem = verifier->problem;
  Device *cpu = cpu_device_open(error);
  Sim *twin = cpu ? sim_create_reference(cpu, &given, !sim_runs_variant(sim), error) : NULL;
  bool ok = twin && randomise(twin, verifier->uniform, error) &&
            sim_advance(twin, verifier->steps, error) &&
            sim_export(twin, 0, sim_device(sim), verifier->expected, buffer_type(&given, 0), error);
  sim_destroy(twin);
  device_close(cpu);
  return ok;
}

static bool prepare_expected(Verifier *verifier, Sim *sim, int64_t steps, bool uniform,
                             Error *error) {
  if (verifier->expected && verifier->steps == steps && verifier->uniform == uniform) return true;
  Device *device = sim_device(sim);
  if (!verifier->expected) {

    verifier->expected = device->ops->allocate(device, buffer_bytes(sim_settings(sim), 0), error);
  }
  verifier->steps = steps;
  verifier->uniform = uniform;
  if (verifier->expected && expect_from_twin(verifier, sim, error)) return true;
  verifier_release(verifier, device);
  return FAIL(error, error->status, "cannot verify at this size: %s", error->message);
}

static bool check(Verifier *verifier, Sim *sim, bool uniform, Verification *verification,
                  Error *error) {
  const Settings *settings = sim_settings(sim);
  if (!verifier->expected) verifier->problem = settings->problem;
  if (!randomise(sim, uniform, error)) return false;
  int64_t steps = steps_to_check(sim); // The data has now chosen the plan.
  Timing timing;
  double peak;
  if (!prepare_expected(verifier, sim, steps, uniform, error) || !sim_advance(sim, steps, error) ||
      !sim_timing(sim, &timing, error) ||
      !sim_difference(sim, verifier->expected, &verification->error, &peak, error))
    return false;
  if (settings->demo->peak) peak = settings->demo->peak(&settings->problem);
  verification->tolerance = settings->demo->tolerance[settings->problem.precision] * peak;
  verification->passed =
      isfinite(verification->error) && verification->error <= verification->tolerance;
  verification->seconds_per_step = timing.seconds / (double)timing.steps;
  return true;
}

bool verifier_check(Verifier *verifier, Sim *sim, Verification *verification, Error *error) {
  const Settings *settings = sim_settings(sim);
  bool has_both =
      sim_on_gpu(sim) && settings->variant->fixed_block && settings->scene->may_be_uniform;
  return check(verifier, sim, false, verification, error) &&
         (!has_both || !verification->passed || check(verifier, sim, true, verification, error));
}

void verifier_release(Verifier *verifier, Device *device) {
  device->ops->release(device, verifier->expected);
  *verifier = (Verifier){0};
}
