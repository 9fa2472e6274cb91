#include "support/support.h"

#include <stdio.h>

#include "device/emulate.h"
#include "sim/open_device.h"

enum { SEED = 7 };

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
  printf("On %s\n", device->props.name);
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
  settings_use_scene(&settings, settings.scene);
  settings.problem.precision = precision;
  settings.problem.size = size;
  return settings;
}

Settings settings_near(const Demo *demo, Precision precision, Extent size) {
  Settings settings = settings_for(demo->name, NULL, NULL, precision, block_near(demo, size));
  if (!demo->scaling) return settings;
  char assignment[64];
  TEXT_SET(assignment, "%s=%zu", demo->parameters->name, 4 * extent_area(size) * extent_area(size));
  assign(&settings, assignment);
  settings.problem.size = (Extent){1, 1};
  return settings;
}

Extent block_near(const Demo *demo, Extent block) {
  return demo->is_line ? (Extent){block.width * block.height, 1} : block;
}

void assign(Settings *settings, const char *assignment) {
  Error error;
  MUST(settings_assign(settings, assignment, &error));
}

Sim *start_sim(Device *device, const Settings *settings) {
  Error error;
  Sim *sim = sim_create(device, settings, &error);
  MUST(sim);
  // Poisons the outputs first.
  MUST(sim_randomise(sim, 1, &error) && sim_reset(sim, &error));
  return sim;
}

uint32_t *picture_of(Sim *sim, const Viewport *viewport) {
  Error error;
  Device *device = sim_device(sim);
  size_t bytes = extent_area(viewport->pixels) * sizeof(uint32_t);
  uint32_t *there = device->ops->allocate(device, bytes, &error), *here = malloc(bytes);
  MUST(there && here && sim_colour(sim, viewport, there, &error) &&
       device->ops->download(device, here, there, bytes, &error));
  device->ops->release(device, there);
  return here;
}

void advance(Sim *sim, int64_t steps) {
  Error error;
  MUST(sim_advance(sim, steps, &error));
}

void run_from_random(Sim *sim, int64_t steps) {
  Error error;
  MUST(sim_randomise(sim, SEED, &error));
  advance(sim, steps);
}

double *read_buffer(Sim *sim, int buffer) {
  size_t cells = extent_area(buffer_size(sim_settings(sim), buffer));
  ElementType type = buffer_type(sim_settings(sim), buffer);
  Error error;
  double *values = allocate_zeroed(cells, sizeof *values, &error);
  void *raw = allocate_zeroed(cells, element_bytes(type), &error);
  MUST(values && raw && sim_read(sim, buffer, raw, &error));
  for (size_t i = 0; i < cells; i++)
    values[i] = element_load(raw, type, i);
  free(raw);
  return values;
}

double *reference_from_here(Sim *sim, int64_t steps) {
  const Settings *settings = sim_settings(sim);
  Error error;
  double *buffers[MAX_BUFFERS] = {0};
  for (int b = 0; b < settings->demo->buffer_count; b++)
    buffers[b] = read_buffer(sim, b);
  MUST(settings->demo->reference(&settings->problem, buffers, steps, &error));
  for (int b = 1; b < MAX_BUFFERS; b++)
    free(buffers[b]);
  return buffers[0];
}

double *reference_from_random(Sim *sim, int64_t steps) {
  Error error;
  MUST(sim_randomise(sim, SEED, &error));
  return reference_from_here(sim, steps);
}

double value_at(Sim *sim, int x, int y) {
  double *field = read_buffer(sim, 0);
  double value = field[extent_index(buffer_size(sim_settings(sim), 0), x, y)];
  free(field);
  return value;
}

double largest_magnitude(const double *values, size_t count) {
  double largest = 0;
  for (size_t i = 0; i < count; i++) {
    if (!isfinite(values[i])) STOP("value %zu is %g", i, values[i]);
    largest = fmax(largest, fabs(values[i]));
  }
  return largest;
}

double tolerance_for(const Settings *settings, const double *expected) {
  const Demo *demo = settings->demo;
  const Problem *problem = &settings->problem;
  // The peak of a field of one or two cells can be near zero, while its terms are not.
  double peak =
      demo->peak ? demo->peak(problem)
                 : fmax(largest_magnitude(expected, extent_area(buffer_size(settings, 0))), 0.05);
  return demo->tolerance[problem->precision] * peak;
}

Label describe_kernel(const Settings *settings) {
  Label label;
  TEXT_SET(label.text, "%s %s", kernel_name(settings).text,
           precision_name(settings->problem.precision));
  return label;
}

void assert_field(Sim *sim, const double *expected, double tolerance) {
  const Settings *settings = sim_settings(sim);
  Extent size = buffer_size(settings, 0);
  double *values = read_buffer(sim, 0);
  for (size_t i = 0; i < extent_area(size); i++)
    if (!(fabs(values[i] - expected[i]) <= tolerance))
      STOP("%s, scene %s, size %s, block %s, step %ld: cell (%zu, %zu) is %.17g, not %.17g within "
           "%.3g",
           describe_kernel(settings).text, settings->scene->name,
           format_extent(settings->problem.size).text, format_extent(settings->block).text,
           (long)sim_step(sim), i % (size_t)size.width, i / (size_t)size.width, values[i],
           expected[i], tolerance);
  free(values);
}

Result benchmark_one(Device *device, const Settings *settings, BenchmarkOptions options) {
  Result result;
  Error error;
  Benchmark *benchmark = benchmark_create(device, settings, &(Ceilings){0},
                                          &(Candidate){settings->variant, settings->block}, &result,
                                          1, options, &error);
  MUST(benchmark);
  while (!benchmark_done(benchmark))
    MUST(benchmark_work(benchmark, &error));
  benchmark_destroy(benchmark);
  return result;
}

bool is_emulator(const Device *device) {
  return device->props.kind == DEVICE_EMULATE;
}

void skip_without_emulator(void) {
  Error error;
  Device *device = emulate_device_open(&error);
  bool present = device;
  device_close(device);
  if (present) return;
  print_message("SKIPPED: %s\n", error.message);
  skip();
}

bool should_run(const Device *device, const Settings *settings, const Variant *variant) {
  if (device->props.kind == DEVICE_CPU) return variant == settings->demo->variants;
  const Scheme *scheme = settings->scene->scheme;
  if (scheme && !(scheme->variants & 1U << (variant - settings->demo->variants))) return false;
  return variant->memory != MEMORY_TEXTURE || settings->problem.precision == PRECISION_F32;
}

void for_each_kernel(Device *device, const char *demo, const char *scene, Extent size,
                     Check *check) {
  for (Precision precision = 0; precision < PRECISION_COUNT; precision++) {
    Settings settings = settings_for(demo, scene, NULL, precision, size);
    FOR_EACH_VARIANT(variant, device, &settings) {
      settings.variant = variant;
      check(device, settings);
    }
  }
}
