#include "support.h"

#include <stdio.h>

#include "sim/choose_device.h"

void check_near(const char *what, double value, double expected, double tolerance) {
  if (!(fabs(value - expected) <= tolerance))
    STOP("%s is %.17g, not %.17g within %.3g", what, value, expected, tolerance);
}

void assert_contains(const char *text, const char *part) {
  if (!strstr(text, part)) STOP("'%s' does not contain '%s'", text, part);
}

int run_on_device(int argc, char **argv, struct CMUnitTest *tests, size_t count) {
  const char *name = argc > 1 ? argv[1] : "cpu";
  DeviceChoice choice;
  Error why_no_gpu, error;
  Device *device =
      device_choice_parse(name, &choice, &error) ? device_open(choice, &why_no_gpu, &error) : NULL;
  if (!device) {
    printf("SKIPPED on %s: %s\n", name, error.message);
    return getenv("KERNELGLASS_REQUIRE_GPU") ? EXIT_FAILURE : EXIT_SKIPPED;
  }
  printf("On %s\n", device->facts.name);
  if (argc > 2) cmocka_set_test_filter(argv[2]);
  for (size_t i = 0; i < count; i++)
    tests[i].initial_state = device;
  int failures = _cmocka_run_group_tests(name, tests, count, NULL, NULL);
  device_close(device);
  return failures ? EXIT_FAILURE : EXIT_SUCCESS;
}

Settings settings_for(const char *demo, const char *scene, const char *variant, Precision precision,
                      Extent size) {
  Error error;
  const Demo *found = demo_find(demo, &error);
  MUST(found);
  Settings settings = settings_default(found);
  if (scene) settings.scene = scene_find(found, scene, &error);
  if (variant) settings.variant = variant_find(found, variant, &error);
  MUST(settings.scene && settings.variant);
  settings.problem.precision = precision;
  settings.problem.size = size;
  return settings;
}

Sim *start_sim(Device *device, const Settings *settings) {
  Error error;
  Sim *sim = sim_create(device, settings, &error);
  MUST(sim);
  // Poisons the outputs first.
  MUST(sim_randomise(sim, 1, &error) && sim_reset(sim, &error));
  return sim;
}

void advance(Sim *sim, int64_t steps) {
  Error error;
  MUST(sim_advance(sim, steps, &error));
}

double *read_buffer(Sim *sim, int buffer) {
  const Problem *problem = &sim_settings(sim)->problem;
  size_t cells = extent_area(problem->size);
  Error error;
  double *values = allocate_zeroed(2 * cells, sizeof *values, &error);
  MUST(values && sim_read(sim, buffer, values + cells, &error));
  for (size_t i = 0; i < cells; i++)
    values[i] = real_load(values + cells, problem->precision, i);
  return values;
}

double largest_magnitude(const double *values, size_t count) {
  double largest = 0;
  for (size_t i = 0; i < count; i++) {
    if (!isfinite(values[i])) STOP("value %zu is %g", i, values[i]);
    largest = fmax(largest, fabs(values[i]));
  }
  return largest;
}

void assert_field(Sim *sim, const double *expected, double tolerance) {
  const Settings *settings = sim_settings(sim);
  size_t width = (size_t)settings->problem.size.width;
  double *values = read_buffer(sim, 0);
  for (size_t i = 0; i < extent_area(settings->problem.size); i++)
    if (!(fabs(values[i] - expected[i]) <= tolerance))
      STOP("%s %s %s %s, size %s, block %s, step %ld: cell (%zu, %zu) is %.17g, not %.17g within "
           "%.3g",
           settings->demo->name, settings->scene->name, settings->variant->name,
           precision_name(settings->problem.precision), format_extent(settings->problem.size).text,
           format_extent(settings->block).text, (long)sim_step(sim), i % width, i / width,
           values[i], expected[i], tolerance);
  free(values);
}

int variants_to_test(const Device *device, const Demo *demo) {
  return device->facts.kind == DEVICE_CPU ? 1 : demo->variant_count;
}
