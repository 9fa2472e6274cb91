// What the C tests share.
#pragma once

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#include "base/text.h"
#include "measure/benchmark.h"
#include "sim/sim.h"

enum { EXIT_SKIPPED = 77 };

#ifdef __SANITIZE_ADDRESS__
#define SANITIZED true
#elif defined(__has_feature)
#define SANITIZED __has_feature(address_sanitizer)
#else
#define SANITIZED false
#endif

// These end the test, which cmocka's own header does not tell the compiler.
#define STOP(...)                                                                                  \
  do {                                                                                             \
    fail_msg(__VA_ARGS__);                                                                         \
    abort();                                                                                       \
  } while (0)
// For a call that takes the local `error`.
#define MUST(call)                                                                                 \
  do {                                                                                             \
    if (!(call)) STOP("%s: %s", #call, error.message);                                             \
  } while (0)

#define assert_near(value, expected, tolerance) check_near(#value, value, expected, tolerance)
void check_near(const char *what, double value, double expected, double tolerance); // NaN fails.
void assert_contains(const char *text, const char *part);

// Runs the tests on the device that the first argument names, which each gets as its state. A
// second argument is a pattern of test names.
int run_on_device(int argc, char **argv, struct CMUnitTest *tests, size_t count);
#define RUN_ON_DEVICE(argc, argv, tests) run_on_device(argc, argv, tests, COUNT_OF(tests))

// `scene` and `variant` may be NULL for the first.
Settings settings_for(const char *demo, const char *scene, const char *variant, Precision precision,
                      Extent size);
// A line gets as many cells as `size` has, and a demo of one cell about as many divisors.
Settings settings_near(const Demo *demo, Precision precision, Extent size);
Extent block_near(const Demo *demo, Extent block); // For a line, as many threads in one row.
void assign(Settings *settings, const char *assignment);

Sim *start_sim(Device *device, const Settings *settings);
uint32_t *picture_of(Sim *sim, const Viewport *viewport); // The caller frees it.
void advance(Sim *sim, int64_t steps);
void run_from_random(Sim *sim, int64_t steps); // Always the same inputs, and poisoned outputs.
// The caller frees these.
double *read_buffer(Sim *sim, int buffer);
double *reference_from_here(Sim *sim, int64_t steps);
double *reference_from_random(Sim *sim, int64_t steps);

double value_at(Sim *sim, int x, int y);
double largest_magnitude(const double *values, size_t count);
double tolerance_for(const Settings *settings, const double *expected);

Label describe_kernel(const Settings *settings);
// Names the simulation and the cell if they differ. NaN never passes.
void assert_field(Sim *sim, const double *expected, double tolerance);

Result benchmark_one(Device *device, const Settings *settings, BenchmarkOptions options);

bool is_emulator(const Device *device);
void skip_without_emulator(void); // As in a build without CUDA.
// Whether the device must be able to run a variant of the settings' demo, in their precision. The
// CPU has one path, so there only the first counts.
bool should_run(const Device *device, const Settings *settings, const Variant *variant);

#define FOR_EACH_VARIANT(variant, device, settings)                                                \
  for (const Variant *(variant) = (settings)->demo->variants;                                      \
       (variant) < (settings)->demo->variants + (settings)->demo->variant_count; (variant)++)      \
    if (should_run(device, settings, variant))

typedef void Check(Device *device, Settings settings);

// In every precision and variant. `scene` may be NULL for the first.
void for_each_kernel(Device *device, const char *demo, const char *scene, Extent size,
                     Check *check);
