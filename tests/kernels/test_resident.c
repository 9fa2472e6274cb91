// The engine's resident patches, whose blocks wait for each other: where they are chosen, where
// they must not be, and their results.
#include "support/support.h"

#include "model/model.h"
#include "sim/open_device.h"

static const char *const demos[] = {"heat", "jacobi", "wave"};

// In a scene whose sources do not cut a pass very short.
static Settings tuned(const char *demo, Extent size) {
  return settings_for(demo, strcmp(demo, "wave") ? NULL : "pulse", "tuned", PRECISION_F32, size);
}

static DeviceProps props_of(const char *name) {
  Error error;
  Machine machine;
  MUST(machine_named(name, &machine, &error));
  return machine.props;
}

static bool is_resident_on(DeviceProps card, const Settings *settings) {
  return plan_for(settings, &card).swapped_halo;
}

static void a_shared_smaller_or_displaying_card_falls_back(void **state) {
  for (int i = 0; i < COUNT_OF(demos); i++) {
    Settings settings = tuned(demos[i], (Extent){1024, 1024});
    DeviceProps h100 = props_of("sm_90"), shared = h100, display = h100, slice = h100, less = h100;
    shared.starts_blocks_together = false;
    display.watchdog = true;
    slice.processors = 16;
    less.max_shared_per_block = 64 << 10;
    assert_true(is_resident_on(h100, &settings));
    const DeviceProps others[] = {shared, display, slice, less, props_of("sm_80")};
    for (int other = 0; other < COUNT_OF(others); other++)
      assert_false(is_resident_on(others[other], &settings));
  }
}

static void a_pass_ends_where_the_sources_move(void **state) {
  DeviceProps card = props_of("sm_90");
  Extent size = {1024, 1024};
  Settings plate = settings_for("heat", "plate", "tuned", PRECISION_F32, size);
  Settings slits = settings_for("wave", "slits", "tuned", PRECISION_F32, size);
  assert_int_equal(plan_for(&plate, &card).steps_per_pass, source_steps(&plate));
  assert_false(is_resident_on(card, &slits)); // Its passes are too short to pay for settling in.
}

static void no_plan_has_more_blocks_than_multiprocessors(void **state) {
  DeviceProps card = props_of("sm_90");
  unsigned seed = 11;
  int resident = 0;
  for (int i = 0; i < 6000; i++) {
    card.processors = 1 + rand_r(&seed) % 200;
    Settings settings =
        tuned(demos[i % 3], (Extent){2 + rand_r(&seed) % 2600, 2 + rand_r(&seed) % 2600});
    Plan plan = plan_for(&settings, &card);
    if (!plan.swapped_halo) continue;
    resident++;
    assert_in_range(extent_area(plan.grid), 4, card.processors);
    Extent size = settings.problem.size;
    int last_x = place_among_tiles(size.width - 1, size.width, plan.swapped_halo);
    int last_y = place_among_tiles(size.height - 1, size.height, plan.swapped_halo);
    assert_int_equal(last_x / plan.tile.width + 1, plan.grid.width);
    assert_int_equal(last_y / plan.tile.height + 1, plan.grid.height);
  }
  assert_true(resident > 600);
}

// Not the card under test itself, which would take other forms at such a size.
static Sim *start_on_nine_processors(Device *device, const Settings *settings) {
  const DeviceProps *card = &device->props;
  if (card->kind == DEVICE_CPU || card->max_shared_per_block < 227 << 10) skip();
  if (is_emulator(device)) device->props.starts_blocks_together = true;
  if (!card->starts_blocks_together || card->watchdog) skip();
  device->props.processors = 9;
  return start_sim(device, settings);
}

static void check_against_naive(Device *device, Sim *sim, int steps) {
  Settings settings = *sim_settings(sim);
  settings.variant = settings.demo->variants;
  Sim *naive = start_sim(device, &settings);
  run_from_random(naive, steps);
  run_from_random(sim, steps);
  double *expected = read_buffer(naive, 0);
  assert_field(sim, expected, 0);
  free(expected);
  sim_destroy(naive);
}

// Three patches a side, so that one has all eight neighbours.
static const struct {
  const char *form;
  Extent size;
} nine_patches[] = {{"small_resident", {349, 229}},
                    {"tall_resident", {343, 280}},
                    {"medium_resident", {530, 304}},
                    {"large_resident", {541, 577}}};

// Four rounds and a step use an inbox again.
static void quick_pass_over_every_form(void **state) {
  Device *device = *state;
  DeviceProps real_facts = device->props;
  for (int d = 0; d < COUNT_OF(demos); d++)
    for (int i = 0; i < COUNT_OF(nine_patches) - !strcmp(demos[d], "wave"); i++) {
      Settings settings = tuned(demos[d], nine_patches[i].size);
      Sim *sim = start_on_nine_processors(device, &settings);
      assert_contains(sim_plan(sim)->function_name, nine_patches[i].form);
      double *expected = reference_from_random(sim, 33);
      run_from_random(sim, 33);
      assert_field(sim, expected, tolerance_for(&settings, expected));
      free(expected);
      sim_destroy(sim);
      device->props = real_facts;
    }
}

static void any_number_of_steps_gives_the_naive_kernels_bits(void **state) {
  static const int counts[] = {1, 8, 9, 24, 26};
  Device *device = *state;
  DeviceProps real_facts = device->props;
  Settings settings = tuned("heat", nine_patches->size);
  Sim *sim = start_on_nine_processors(device, &settings);
  for (int i = 0; i < COUNT_OF(counts); i++)
    check_against_naive(device, sim, counts[i]);
  sim_destroy(sim);
  device->props = real_facts;
}

static void so_does_any_size_on_the_whole_card(void **state) {
  Device *device = *state;
  Settings usual = tuned("heat", (Extent){1024, 1024});
  if (device->props.kind != DEVICE_CUDA || !is_resident_on(device->props, &usual)) skip();
  unsigned seed = 5;
  for (int found = 0; found < 24;) {
    Extent size = {200 + rand_r(&seed) % 2400, 200 + rand_r(&seed) % 2400};
    Settings settings = found ? tuned(demos[found % 3], size) : usual;
    if (!is_resident_on(device->props, &settings)) continue;
    Sim *sim = start_sim(device, &settings);
    check_against_naive(device, sim, found < 3 ? 4200 : 1 + rand_r(&seed) % 200);
    sim_destroy(sim);
    found++;
  }
}

// As a rank's band of a field does.
static void a_field_may_start_between_two_packs(void **state) {
  Device *device = *state;
  DeviceProps real_facts = device->props;
  Error error;
  Settings settings = tuned("jacobi", nine_patches->size);
  Sim *sim = start_on_nine_processors(device, &settings);
  size_t bytes = buffer_bytes(&settings, 0), cells = extent_area(settings.problem.size);
  float *next = device->ops->allocate(device, bytes + sizeof *next, &error), *got = malloc(bytes);
  MUST(next && got && sim_randomise(sim, 7, &error));
  Launch launch = launch_of(&settings, 0);
  launch.in[0] = sim_buffer(sim, 0);
  launch.in[1] = sim_buffer(sim, 1);
  launch.out[0] = next + 1;
  launch.steps = 10;
  MUST(device_launch(device, kernel_of(&settings), launch, &error) &&
       device->ops->download(device, got, next + 1, bytes, &error));
  advance(sim, launch.steps);
  double *expected = read_buffer(sim, 0);
  for (size_t i = 0; i < cells; i++)
    assert_true(got[i] == expected[i]);
  free(expected);
  free(got);
  device->ops->release(device, next);
  sim_destroy(sim);
  device->props = real_facts;
}

// A user's file may hold the very bits that mark an empty inbox.
static void a_field_of_nan_is_not_waited_for(void **state) {
  Device *device = *state;
  DeviceProps real_facts = device->props;
  Error error;
  for (int d = 0; d < COUNT_OF(demos); d++) {
    Settings settings = tuned(demos[d], nine_patches->size);
    Sim *sim = start_on_nine_processors(device, &settings);
    sim_hold_sources(sim);
    for (int b = 0; b < settings.demo->buffer_count; b++)
      MUST(device->ops->fill(device, (void *)sim_buffer(sim, b), 0xff, buffer_bytes(&settings, b),
                             &error));
    advance(sim, 9);
    assert_true(isnan(value_at(sim, 120, 80)));
    sim_destroy(sim);
    device->props = real_facts;
  }
}

// Each would fill the card. If each got a part of it, both would wait for good.
static void two_streams_take_turns(void **state) {
  Device *device = *state;
  Settings settings = tuned("heat", (Extent){1400, 1400});
  if (device->props.kind != DEVICE_CUDA || !is_resident_on(device->props, &settings)) skip();
  Error error, why_no_gpu;
  DeviceChoice choice;
  MUST(device_choice_parse("cuda", &choice, &error));
  Device *other = device_open(choice, &why_no_gpu, &error);
  MUST(other);
  Sim *sims[] = {start_sim(device, &settings), start_sim(other, &settings)};
  for (int turn = 0; turn < 200; turn++)
    MUST(sim_advance(sims[turn % 2], 100, &error));
  double *expected = read_buffer(sims[0], 0);
  assert_field(sims[1], expected, 0);
  free(expected);
  sim_destroy(sims[0]);
  sim_destroy(sims[1]);
  device_close(other);
}

int main(int argc, char **argv) {
  struct CMUnitTest tests[] = {
      cmocka_unit_test(a_shared_smaller_or_displaying_card_falls_back),
      cmocka_unit_test(a_pass_ends_where_the_sources_move),
      cmocka_unit_test(a_field_may_start_between_two_packs),
      cmocka_unit_test(no_plan_has_more_blocks_than_multiprocessors),
      cmocka_unit_test(quick_pass_over_every_form),
      cmocka_unit_test(any_number_of_steps_gives_the_naive_kernels_bits),
      cmocka_unit_test(so_does_any_size_on_the_whole_card),
      cmocka_unit_test(a_field_of_nan_is_not_waited_for),
      cmocka_unit_test(two_streams_take_turns),
  };
  return RUN_ON_DEVICE(argc, argv, tests);
}
