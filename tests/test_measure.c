// Statistics, ranking, and that a wrong kernel never earns a time.
#include "support.h"

#include "measure/benchmark.h"
#include "measure/sampler.h"

static void median_and_spread_ignore_an_outlier(void **state) {
  Summary summary = summarise((const double[]){12, 1000, 8, 10, 9}, 5);
  assert_near(summary.median, 10, 0);
  assert_near(summary.spread, (12.0 - 9) / 10, 1e-15);
  assert_near(summarise((const double[]){1, 2}, 2).median, 1.5, 0);
  assert_near(summarise(NULL, 0).median, 0, 0);
}

static void shapes_tie_only_with_their_groups_leader(void **state) {
  const double seconds[] = {103.5, 100, 101.8, 200, 100}, ranks[] = {3, 1, 1, 4, 1};
  Result results[5];
  for (int i = 0; i < 5; i++) {
    results[i] = (Result){.outcome = OUTCOME_VERIFIED, .seconds = seconds[i], .spread = 0.02};
    TEXT_SET(results[i].variant, "%s", i < 4 ? "naive" : "shared");
  }
  results_rank(results, 5);
  for (int i = 0; i < 5; i++) {
    assert_int_equal(results[i].rank, ranks[i]);
    assert_int_equal(results[i].tie, i == 1 || i == 2);
  }
}

typedef enum Fault {
  NO_FAULT,
  ONLY_COPIES,
  SKIPS_LAST_ROW,
  WRITES_NAN,
  WRITES_NOTHING,
  FAULTS
} Fault;

// A device that passes everything on, but spoils each step.
typedef struct FaultyOps {
  DeviceOps ops;
  const DeviceOps *real;
  Fault fault;
} FaultyOps;

static bool faulty_launch(Device *device, const Kernel *kernel, const Launch *launch,
                          Error *error) {
  const FaultyOps *faulty = (const FaultyOps *)device->ops;
  const DeviceOps *real = faulty->real;
  size_t bytes = extent_area(launch->size) * sizeof(float),
         row = (size_t)launch->size.width * sizeof(float);
  if (!strstr(kernel->name, "heat")) return real->launch(device, kernel, launch, error);
  if (faulty->fault == WRITES_NOTHING) return true;
  if (faulty->fault == ONLY_COPIES)
    return real->copy(device, launch->out[0], launch->in[0], bytes, error);
  if (!real->launch(device, kernel, launch, error)) return false;
  if (faulty->fault == WRITES_NAN)
    return real->fill(device, launch->out[0], 0xff, sizeof(float), error);
  return faulty->fault == NO_FAULT ||
         real->copy(device, (char *)launch->out[0] + bytes - row,
                    (const char *)launch->in[0] + bytes - row, row, error);
}

static Result time_one(Device *device, const Variant *variant, bool cold) {
  Settings settings = settings_for("heat", "course", NULL, PRECISION_F32, (Extent){201, 99});
  Result result;
  Error error;
  Benchmark *benchmark =
      benchmark_create(device, &settings, &(Ceilings){0}, &(Candidate){variant, {16, 4}}, &result,
                       1, (BenchmarkOptions){.rounds = 2, .cold = cold}, &error);
  MUST(benchmark);
  while (!benchmark_done(benchmark))
    MUST(benchmark_work(benchmark, &error));
  benchmark_destroy(benchmark);
  return result;
}

static void a_wrong_kernel_is_never_timed(void **state) {
  Device *device = *state;
  FaultyOps faulty = {*device->ops, device->ops, NO_FAULT};
  faulty.ops.launch = faulty_launch;
  device->ops = &faulty.ops;
  const Demo *heat = demo_at(0);
  for (; faulty.fault < FAULTS; faulty.fault++) {
    for (int v = 0; v < variants_to_test(device, heat); v++) {
      Result result = time_one(device, &heat->variants[v], false);
      assert_int_equal(result.outcome, faulty.fault ? OUTCOME_WRONG : OUTCOME_VERIFIED);
      assert_int_equal(result.seconds > 0, !faulty.fault);
    }
  }
  device->ops = faulty.real;
}

static void rates_follow_from_the_time(void **state) {
  for (int cold = 0; cold < 2; cold++) {
    Result result = time_one(*state, demo_at(0)->variants, cold);
    assert_near(result.rates.cells * result.seconds, 201 * 99, 1e-6);
    assert_near(result.rates.bytes / result.rates.cells, 12, 1e-12);
    assert_false(cold && result.rates.fits_in_cache);
  }
}

static void steps_per_frame_follow_the_pace_and_end_on_a_pass(void **state) {
  Settings settings = settings_for("heat", NULL, "tuned", PRECISION_F32, (Extent){64, 64});
  Sim *sim = start_sim(*state, &settings);
  advance(sim, 5);
  Sampler quick = sampler_start(1e-6), slow = sampler_start(1e-5), stuck = sampler_start(10);
  int64_t many = sampler_steps_within(&quick, sim, 0.01),
          few = sampler_steps_within(&slow, sim, 0.01);
  assert_in_range(many, 9000, 10000);
  assert_in_range(few, 750, 1000);
  assert_int_equal((5 + many) % sim_plan(sim)->steps_per_pass, 0);
  assert_in_range(sampler_steps_within(&stuck, sim, 0.01), 1, sim_plan(sim)->least_steps);
  sim_destroy(sim);
}

int main(int argc, char **argv) {
  struct CMUnitTest tests[] = {
      cmocka_unit_test(median_and_spread_ignore_an_outlier),
      cmocka_unit_test(shapes_tie_only_with_their_groups_leader),
      cmocka_unit_test(a_wrong_kernel_is_never_timed),
      cmocka_unit_test(rates_follow_from_the_time),
      cmocka_unit_test(steps_per_frame_follow_the_pace_and_end_on_a_pass),
  };
  return RUN_ON_DEVICE(argc, argv, tests);
}
