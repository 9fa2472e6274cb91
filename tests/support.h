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
#include "sim/sim.h"

enum { EXIT_SKIPPED = 77 };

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
Sim *start_sim(Device *device, const Settings *settings);
void advance(Sim *sim, int64_t steps);
double *read_buffer(Sim *sim, int buffer); // The caller frees it.
double largest_magnitude(const double *values, size_t count);

// Names the simulation and the cell if they differ. NaN never passes.
void assert_field(Sim *sim, const double *expected, double tolerance);

// The CPU has one path, so there only the first variant is worth running.
int variants_to_test(const Device *device, const Demo *demo);
