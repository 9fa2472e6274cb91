// Every demo, variant and precision at awkward sizes and block shapes, on any device.
#include "support.h"

static const Extent sizes[] = {{1, 1},    {2, 2},     {1, 7},   {9, 1},   {3, 2},
                               {2, 67},   {33, 17},   {64, 64}, {321, 5}, {129, 131},
                               {643, 75}, {1030, 41}, {7, 1500}};
static const Extent blocks[] = {{32, 8}, {1, 1}, {1, 256}, {256, 1},  {10, 10}, {7, 3},
                                {33, 5}, {2, 2}, {32, 32}, {1024, 1}, {1, 1024}};

typedef void Check(Device *device, Settings settings);

static void for_each_problem(Device *device, const Extent *list, int count, Check *check) {
  for (int d = 0; d < demo_count(); d++) {
    for (int s = 0; s < count; s++) {
      if (min_int(list[s].width, list[s].height) < demo_at(d)->least_side) continue;
      for (Precision precision = 0; precision < PRECISION_COUNT; precision++)
        check(device, settings_for(demo_at(d)->name, NULL, NULL, precision, list[s]));
    }
  }
}

static double peak_of(const Settings *settings, const double *field) {
  const Problem *problem = &settings->problem;
  return settings->demo->peak ? settings->demo->peak(problem)
                              : largest_magnitude(field, extent_area(problem->size));
}

static void run_from_random(Sim *sim, int64_t steps) {
  Error error;
  MUST(sim_randomise(sim, 7, &error));
  advance(sim, steps);
}

static double *reference_from_random(Sim *sim, int64_t steps) {
  const Settings *settings = sim_settings(sim);
  Error error;
  MUST(sim_randomise(sim, 7, &error));
  double *buffers[MAX_BUFFERS] = {0};
  for (int b = 0; b < settings->demo->buffer_count; b++)
    buffers[b] = read_buffer(sim, b);
  MUST(settings->demo->reference(&settings->problem, buffers, steps, &error));
  for (int b = 1; b < MAX_BUFFERS; b++)
    free(buffers[b]);
  return buffers[0];
}

static void check_against_reference(Device *device, Settings settings) {
  // Round one warp's share of a pass, round a whole pass, and two passes with a remainder.
  static const int step_counts[] = {69, 1, 3, 4, 9, 31, 32, 33};
  const Demo *demo = settings.demo;
  Error error;
  Sim *sim = start_sim(device, &settings);
  for (int i = 0; i < (demo->playback ? 1 : COUNT_OF(step_counts)); i++) {
    double *expected = reference_from_random(sim, step_counts[i]);
    // The peak of a field of one or two cells can be near zero, while its terms are not.
    double peak = fmax(peak_of(&settings, expected), demo->peak ? 0 : 0.05);
    for (int v = 0; v < variants_to_test(device, demo); v++) {
      MUST(sim_select(sim, &demo->variants[v], settings.block, &error));
      run_from_random(sim, step_counts[i]);
      assert_field(sim, expected, demo->tolerance[settings.problem.precision] * peak);
    }
    free(expected);
  }
  sim_destroy(sim);
}

static void random_fields_match_the_reference(void **state) {
  for_each_problem(*state, sizes, COUNT_OF(sizes), check_against_reference);
}

static void check_blocks(Device *device, Settings settings) {
  Error error;
  Sim *sim = start_sim(device, &settings);
  run_from_random(sim, 3);
  double *expected = read_buffer(sim, 0);
  int launched = 0;
  for (const Variant *v = settings.demo->variants; !v->own_shape; v++) {
    for (int b = 0; b < COUNT_OF(blocks); b++) {
      if (!sim_select(sim, v, blocks[b], &error)) {
        assert_contains(error.message, "registers");
        continue;
      }
      run_from_random(sim, 3);
      assert_field(sim, expected, 0);
      launched++;
    }
  }
  assert_true(launched >= COUNT_OF(blocks));
  free(expected);
  sim_destroy(sim);
}

static void teaching_kernels_agree_bit_for_bit_at_every_block(void **state) {
  static const Extent list[] = {{1, 1}, {2, 2}, {33, 17}, {1001, 37}, {5, 1030}};
  for_each_problem(*state, list, COUNT_OF(list), check_blocks);
}

static void the_pipeline_for_64_kib_of_shared_memory(void **state) {
  static const Extent list[] = {{2, 2}, {33, 17}, {740, 75}};
  Device *device = *state;
  DeviceFacts real_facts = device->facts;
  device->facts.max_shared_per_block = 64 << 10;
  for_each_problem(device, list, COUNT_OF(list), check_against_reference);
  device->facts = real_facts;
}

static void check_once(Device *device, Settings settings) {
  const Demo *demo = settings.demo;
  bool large = settings.problem.size.width > 300;
  if (large && demo->playback) return;
  Error error;
  Sim *sim = start_sim(device, &settings);
  for (int v = 0; v < variants_to_test(device, demo); v++) {
    if (large && !demo->variants[v].own_shape) continue;
    MUST(sim_select(sim, &demo->variants[v], (Extent){7, 6}, &error));
    int steps = sim_plan(sim)->steps_per_pass + 1;
    double *expected = reference_from_random(sim, steps);
    run_from_random(sim, steps);
    assert_field(sim, expected,
                 demo->tolerance[settings.problem.precision] * peak_of(&settings, expected));
    free(expected);
  }
  sim_destroy(sim);
}

// Small enough for compute-sanitizer, yet it reaches every branch of every kernel: with one
// processor a tile is tall, and has rows far from any edge.
static void quick_pass_over_every_kernel(void **state) {
  static const Extent list[] = {{17, 9}, {361, 47}};
  Device *device = *state;
  DeviceFacts real_facts = device->facts;
  device->facts.processors = 1;
  for_each_problem(device, list, COUNT_OF(list), check_once);
  device->facts.max_shared_per_block = 64 << 10;
  for_each_problem(device, list + 1, 1, check_once);
  device->facts = real_facts;
}

static void check_long_run(Device *device, Settings settings) {
  const Demo *demo = settings.demo;
  Error error;
  Device *cpu = cpu_device_open(&error);
  MUST(cpu);
  for (int s = 0; s < demo->scene_count; s++) {
    settings.scene = &demo->scenes[s];
    settings.variant = demo->variants;
    int64_t steps = demo->playback ? 170 : 1000;
    // Step by step, so that no step is fused with another or replayed from a recording.
    Sim *plain = start_sim(device, &settings);
    for (int64_t done = 0; done < steps; done = sim_step(plain))
      advance(plain, demo->playback ? steps : 1);
    double *expected = read_buffer(plain, 0), peak = peak_of(&settings, expected);
    assert_true(peak > 0);
    for (int v = 0; v <= variants_to_test(device, demo); v++) {
      bool last = v == variants_to_test(device, demo);
      settings.variant = &demo->variants[last ? 0 : v];
      Sim *sim = start_sim(last ? cpu : device, &settings);
      advance(sim, steps);
      // The CPU's stencils round exactly as the teaching kernels do.
      bool exact = !demo->playback && !settings.variant->own_shape;
      assert_field(sim, expected, exact ? 0 : demo->tolerance[settings.problem.precision] * peak);
      sim_destroy(sim);
    }
    free(expected);
    sim_destroy(plain);
  }
  device_close(cpu);
}

static void every_scene_agrees_after_a_thousand_steps(void **state) {
  const Device *device = *state;
  static const Extent list[] = {{33, 17}, {257, 130}, {1001, 997}};
  for_each_problem(*state, list, device->facts.kind == DEVICE_CPU ? 2 : 3, check_long_run);
}

static void check_split_run(Device *device, Settings settings) {
  settings.variant = variant_fastest(settings.demo);
  Sim *whole = start_sim(device, &settings), *split = start_sim(device, &settings);
  int64_t per_pass = sim_plan(whole)->steps_per_pass;
  advance(whole, 200 * per_pass + 3);
  advance(split, per_pass);
  advance(split, 130 * per_pass);
  Error error;
  double seconds;
  MUST(sim_estimate(split, &seconds, &error) && sim_rehearse(split, 70 * per_pass, &error));
  advance(split, 69 * per_pass + 3);
  double *expected = read_buffer(whole, 0);
  assert_field(split, expected, 0);
  free(expected);
  sim_destroy(whole);
  sim_destroy(split);
}

static void splitting_or_rehearsing_a_run_changes_no_bit(void **state) {
  static const Extent list[] = {{150, 141}};
  for_each_problem(*state, list, 1, check_split_run);
}

static void the_thread_count_changes_no_bit(void **state) {
  Device *device = *state;
  if (device->facts.kind != DEVICE_CPU) return;
  Settings settings = settings_for("heat", NULL, NULL, PRECISION_F32, (Extent){1100, 301});
  Sim *sim = start_sim(device, &settings);
  int real_count = device->facts.processors;
  device->facts.processors = 1;
  run_from_random(sim, 21);
  double *expected = read_buffer(sim, 0);
  for (device->facts.processors = 2; device->facts.processors < 12; device->facts.processors += 3) {
    run_from_random(sim, 21);
    assert_field(sim, expected, 0);
  }
  device->facts.processors = real_count;
  free(expected);
  sim_destroy(sim);
}

static void illegal_launches_name_their_limit_and_change_nothing(void **state) {
  Settings settings = settings_for("heat", NULL, NULL, PRECISION_F32, (Extent){8, 65536});
  Sim *sim = start_sim(*state, &settings);
  const struct {
    Extent block;
    const char *limit;
  } cases[] = {{{1, 1}, "65,535"}, {{33, 32}, "1,024"}, {{0, 8}, "at least one"}};
  for (int i = 0; i < COUNT_OF(cases); i++) {
    Error error;
    assert_false(sim_select(sim, settings.variant, cases[i].block, &error));
    assert_int_equal(error.status, STATUS_BAD_INPUT);
    assert_contains(error.message, cases[i].limit);
    assert_true(extent_equal(sim_settings(sim)->block, settings.block));
  }
  advance(sim, 1);
  sim_destroy(sim);
}

int main(int argc, char **argv) {
  struct CMUnitTest tests[] = {
      cmocka_unit_test(random_fields_match_the_reference),
      cmocka_unit_test(teaching_kernels_agree_bit_for_bit_at_every_block),
      cmocka_unit_test(quick_pass_over_every_kernel),
      cmocka_unit_test(the_pipeline_for_64_kib_of_shared_memory),
      cmocka_unit_test(every_scene_agrees_after_a_thousand_steps),
      cmocka_unit_test(splitting_or_rehearsing_a_run_changes_no_bit),
      cmocka_unit_test(the_thread_count_changes_no_bit),
      cmocka_unit_test(illegal_launches_name_their_limit_and_change_nothing),
  };
  return RUN_ON_DEVICE(argc, argv, tests);
}
