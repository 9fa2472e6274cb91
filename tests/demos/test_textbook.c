// The textbook demos against answers that were worked out by hand, by Python or by factor(1).
#include "support/support.h"

#include <inttypes.h>

static double first_cell_with(Device *device, Settings settings, const char *name, uint64_t value) {
  char assignment[64];
  TEXT_SET(assignment, "%s=%" PRIu64, name, value);
  assign(&settings, assignment);
  Sim *sim = start_sim(device, &settings);
  advance(sim, 1);
  double result = value_at(sim, 0, 0);
  sim_destroy(sim);
  return result;
}

static void check_threads(Device *device, Settings settings) {
  enum { CELLS = 13 * 7 };
  settings.block = (Extent){5, 3};
  Sim *sim = start_sim(device, &settings);
  advance(sim, 1);
  assert_near(value_at(sim, 12, 0), 12, 0);
  assert_near(value_at(sim, 3, 6), 81, 0);
  unsigned thread_order[MAX_LOGGED_THREADS + 1];
  Error error;
  MUST(sim_log_thread_order(sim, thread_order, &error));
  assert_int_equal(thread_order[0], CELLS);
  bool seen[CELLS] = {0};
  for (int i = 1; i <= CELLS; i++) {
    assert_true(thread_order[i] < CELLS && !seen[thread_order[i]]);
    seen[thread_order[i]] = true;
  }
  // The emulator runs the first block's second row before the second block.
  if (is_emulator(device)) assert_true(thread_order[6] == 13 && thread_order[16] == 5);
  sim_destroy(sim);
}

static void quick_every_thread_writes_its_index_and_arrives_once(void **state) {
  for_each_kernel(*state, "threads", NULL, (Extent){13, 7}, check_threads);
}

// A second step must not add to the first.
static void check_vectors(Device *device, Settings settings) {
  const char *scene = settings.scene->name;
  if (strcmp(scene, "saxpy") == 0) assign(&settings, "a=-3");
  settings.block = (Extent){7, 1}; // So that the strided kernel's loop turns.
  Sim *sim = start_sim(device, &settings);
  run_from_random(sim, 1);
  advance(sim, 1);
  double *x = read_buffer(sim, 1), *z = read_buffer(sim, 2);
  for (int i = 0; i < settings.problem.size.width; i++)
    z[i] = strcmp(scene, "square") == 0 ? x[i] * x[i]
                                        : z[i] + (strcmp(scene, "add") == 0 ? 1 : -3) * x[i];
  assert_field(sim, z, tolerance_for(&settings, z));
  free(x);
  free(z);
  sim_destroy(sim);
}

static void each_vector_scene_does_its_own_arithmetic(void **state) {
  static const char *const scenes[] = {"saxpy", "add", "square"};
  for (int i = 0; i < COUNT_OF(scenes); i++)
    for_each_kernel(*state, "saxpy", scenes[i], (Extent){70003, 1}, check_vectors);
}

static void check_transpose(Device *device, Settings settings) {
  Extent size = settings.problem.size;
  Sim *sim = start_sim(device, &settings);
  assert_true(extent_equal(sim_field_size(sim), size));
  advance(sim, 1);
  assert_true(extent_equal(sim_field_size(sim), (Extent){size.height, size.width}));
  double *a = read_buffer(sim, 1), *b = read_buffer(sim, 0);
  for (int y = 0; y < size.height; y++)
    for (int x = 0; x < size.width; x++)
      assert_near(b[x * size.height + y], a[y * size.width + x], 0);
  free(a);
  free(b);
  sim_destroy(sim);
}

static void a_transposed_picture_has_its_sides_swapped(void **state) {
  for_each_kernel(*state, "transpose", NULL, (Extent){131, 66}, check_transpose);
  for_each_kernel(*state, "transpose", NULL, (Extent){3, 97}, check_transpose);
  for (int width = 130; width <= 131; width++) // With a height of whole sectors.
    for_each_kernel(*state, "transpose", NULL, (Extent){width, 72}, check_transpose);
}

static void upload(Sim *sim, int buffer, const double *values) {
  double converted[6];
  const Settings *settings = sim_settings(sim);
  for (size_t i = 0; i < extent_area(buffer_size(settings, buffer)); i++)
    element_store(converted, buffer_type(settings, buffer), i, values[i]);
  Device *device = sim_device(sim);
  Error error;
  MUST(device->ops->upload(device, (void *)sim_buffer(sim, buffer), converted,
                           buffer_bytes(settings, buffer), &error));
}

static void check_small_product(Device *device, Settings settings) {
  assign(&settings, "inner=3");
  Sim *sim = start_sim(device, &settings);
  upload(sim, 1, (const double[]){1, 2, 3, 4, 5, 6});
  upload(sim, 2, (const double[]){7, 8, 9, 10, 11, 12});
  advance(sim, 1);
  assert_field(sim, (const double[]){58, 64, 139, 154}, 0);
  sim_destroy(sim);
}

// Round the lengths of the kernels' slices and the CPU path's panels.
static void check_inner_lengths(Device *device, Settings settings) {
  static const char *const lengths[] = {"inner=1", "inner=16", "inner=33", "inner=129"};
  for (int i = 0; i < COUNT_OF(lengths); i++) {
    assign(&settings, lengths[i]);
    Sim *sim = start_sim(device, &settings);
    double *expected = reference_from_random(sim, 1);
    run_from_random(sim, 1);
    assert_field(sim, expected, tolerance_for(&settings, expected));
    free(expected);
    sim_destroy(sim);
  }
}

static void matrices_of_three_different_sides_multiply(void **state) {
  for_each_kernel(*state, "matmul", NULL, (Extent){2, 2}, check_small_product);
  for_each_kernel(*state, "matmul", NULL, (Extent){37, 131}, check_inner_lengths);
}

static void cublas_gives_the_same_products(void **state) {
  Device *device = *state;
  Settings settings = settings_for("matmul", NULL, NULL, PRECISION_F32, (Extent){37, 131});
  settings.variant = settings.demo->library_variant;
  if (device->props.kind != DEVICE_CUDA) skip();
  Error error;
  Sim *sim = sim_create(device, &settings, &error);
  if (!sim) {
    assert_string_equal(error.message, "cuBLAS is not installed");
    skip();
  }
  sim_destroy(sim);
  for (Precision precision = 0; precision < PRECISION_COUNT; precision++) {
    settings.problem.precision = precision;
    check_inner_lengths(device, settings);
    // A benchmark records its launches in a graph.
    Result result = benchmark_one(device, &settings, (BenchmarkOptions){.rounds = 1});
    assert_true(result_is_timed(&result));
  }
}

static void check_line(Device *device, Settings settings) {
  settings.block = (Extent){4, 1};
  Sim *sim = start_sim(device, &settings);
  advance(sim, 3);
  assert_field(sim, (const double[]){0, 0, 0, 0, 0, 0, 0, 1.375, 2.75, 6.875}, 0);
  Error error;
  Residual residual;
  MUST(sim_residual(sim, &residual, &error));
  // b + left + right - 2u is 1.375 at cell 6, 2.75 at cell 8, and 0 elsewhere.
  assert_near(residual.relative, hypot(1.375, 2.75) / 11, 1e-12);
  advance(sim, 1000);
  assert_field(sim, (const double[]){1, 2, 3, 4, 5, 6, 7, 8, 9, 10},
               10 * settings.demo->tolerance[settings.problem.precision]);
  sim_destroy(sim);
}

static void jacobi_on_a_line_reaches_1_to_n(void **state) {
  for_each_kernel(*state, "jacobi1d", NULL, (Extent){10, 1}, check_line);
}

static void check_chains(Device *device, Settings settings) {
  static const struct {
    uint64_t first;
    int steps;
  } cases[] = {{1, 0},
               {17, 12},
               {27, 111},
               {113383, 247},     // It passes 32 bits.
               {8528817511, 726}, // It comes within 2% of 64 bits.
               {12327829503, -1}, // The first to pass them.
               {1ULL << 62, 62},
               {6148914691236517205, -1}, // 3n + 1 is exactly 2^64, and would wrap to 0.
               {INT64_MAX, -1}};
  for (int i = 0; i < COUNT_OF(cases); i++)
    assert_near(first_cell_with(device, settings, "first", cases[i].first), cases[i].steps, 0);

  assign(&settings, "first=12327829502");
  Sim *sim = start_sim(device, &settings);
  advance(sim, 1);
  assert_field(sim, (const double[]){406, -1, 101}, 0);
  sim_destroy(sim);
}

static void collatz_counts_steps_and_never_wraps(void **state) {
  for_each_kernel(*state, "collatz", NULL, (Extent){3, 1}, check_chains);
}

typedef struct Factoring {
  uint64_t number, factor;
} Factoring;

static void check_factors(Device *device, Settings settings, const Factoring *cases, int count) {
  for (int i = 0; i < count; i++) {
    double found = first_cell_with(device, settings, "number", cases[i].number);
    if (found != (double)cases[i].factor)
      STOP("%s, block %s: %" PRIu64 " has the factor %" PRIu64 ", not %.0f",
           describe_kernel(&settings).text, format_extent(settings.block).text, cases[i].number,
           cases[i].factor, found);
  }
}

static const Factoring small_numbers[] = {{2, 0},
                                          {3, 0},
                                          {4, 2},
                                          {5, 0},
                                          {9, 3},
                                          {25, 5},
                                          {49, 7},
                                          {961, 31},
                                          {3215031751, 151}, // A strong pseudoprime.
                                          {4294967297, 641},
                                          {944148529, 30727},
                                          {3774996481, 61441}, // The last divisor of a CPU chunk.
                                          {999966000289, 999983},
                                          {999999999989, 0}};

static const Factoring large_numbers[] = {{1286284145982677551, 0},
                                          {1000000016000000063, 1000000007},
                                          {3825123056546413051, 149491}, // A strong pseudoprime.
                                          {18446744030759878681U, 4294967291}, // Its square.
                                          {18446744073709551557U, 0}, // The last 64-bit prime.
                                          {UINT64_MAX, 3}};

static void check_small_numbers(Device *device, Settings settings) {
  assign(&settings, "blocks=5");
  check_factors(device, settings, small_numbers, COUNT_OF(small_numbers));
  for (uint64_t n = 2; n < 200; n++) {
    uint64_t factor = 2;
    while (n % factor)
      factor++;
    check_factors(device, settings, &(Factoring){n, factor % n}, 1);
  }
}

static void small_numbers_have_their_smallest_factor(void **state) {
  for_each_kernel(*state, "primes", NULL, (Extent){1, 1}, check_small_numbers);
}

static void numbers_near_64_bits_have_their_smallest_factor(void **state) {
  Device *device = *state;
  // Two thousand million divisions each, which touch no memory for a sanitizer to watch.
  if (is_emulator(device) || SANITIZED) skip();
  Settings settings = settings_for("primes", NULL, NULL, PRECISION_F32, (Extent){1, 1});
  assert_true(settings.problem.integers[0] == large_numbers[0].number);
  FOR_EACH_VARIANT(variant, device, &settings) {
    settings.variant = variant;
    check_factors(device, settings, large_numbers, COUNT_OF(large_numbers));
  }
}

static void check_reference_factors(const Factoring *cases, int count) {
  Settings settings = settings_for("primes", NULL, NULL, PRECISION_F64, (Extent){1, 1});
  for (int i = 0; i < count; i++) {
    double factor = NAN;
    Error error;
    settings.problem.integers[0] = cases[i].number;
    MUST(settings.demo->reference(&settings.problem, (double *[MAX_BUFFERS]){&factor}, 1, &error));
    assert_near(factor, (double)cases[i].factor, 0);
  }
}

static void the_reference_finds_the_same_factors(void **state) {
  check_reference_factors(small_numbers, COUNT_OF(small_numbers));
  check_reference_factors(large_numbers, COUNT_OF(large_numbers));
}

// Other threads find its larger factors, before or after, as the shape has it.
static void check_race_for_factors(Device *device, Settings settings) {
  static const char *const grids[] = {"blocks=1", "blocks=2", "blocks=7", "blocks=300"};
  static const int threads[] = {1, 3, 32, 505, 1024};
  const Factoring four_primes = {1009ULL * 1013 * 1019 * 1021, 1009};
  for (int n = 0; n < COUNT_OF(grids) * COUNT_OF(threads); n++) {
    assign(&settings, grids[n % COUNT_OF(grids)]);
    settings.block = (Extent){threads[n / COUNT_OF(grids)], 1};
    check_factors(device, settings, &four_primes, 1);
  }
}

static void the_smallest_factor_wins_whatever_the_launch(void **state) {
  for_each_kernel(*state, "primes", NULL, (Extent){1, 1}, check_race_for_factors);
}

int main(int argc, char **argv) {
  struct CMUnitTest tests[] = {
      cmocka_unit_test(quick_every_thread_writes_its_index_and_arrives_once),
      cmocka_unit_test(each_vector_scene_does_its_own_arithmetic),
      cmocka_unit_test(a_transposed_picture_has_its_sides_swapped),
      cmocka_unit_test(matrices_of_three_different_sides_multiply),
      cmocka_unit_test(cublas_gives_the_same_products),
      cmocka_unit_test(jacobi_on_a_line_reaches_1_to_n),
      cmocka_unit_test(collatz_counts_steps_and_never_wraps),
      cmocka_unit_test(small_numbers_have_their_smallest_factor),
      cmocka_unit_test(numbers_near_64_bits_have_their_smallest_factor),
      cmocka_unit_test(the_reference_finds_the_same_factors),
      cmocka_unit_test(the_smallest_factor_wins_whatever_the_launch),
  };
  return RUN_ON_DEVICE(argc, argv, tests);
}
