// A split simulation against one process. end_to_end/test_mpi.py starts this with seven ranks.
#include "kernels/registry.h"
#include "sim/open_device.h"
#include "split/band.h"
#include "split/split.h"
#include "support/support.h"

typedef struct Rig {
  Team *team;
  Device *together, *alone;
} Rig;

typedef struct Pair {
  Sim *split, *whole;
} Pair;

static const int rank_counts[] = {1, 2, 3, 4, 7};

static Sim *start(Device *device, const Settings *settings) {
  Error error;
  Sim *sim = sim_create(device, settings, &error);
  MUST(sim && sim_reset(sim, &error));
  return sim;
}

static Pair start_pair(const Rig *rig, const Settings *settings) {
  Pair pair = {start(rig->together, settings), start(rig->alone, settings)};
  assert_non_null(sim_split(pair.split));
  assert_null(sim_split(pair.whole));
  return pair;
}

static void end_pair(Pair pair) {
  sim_destroy(pair.split);
  sim_destroy(pair.whole);
}

static void advance_pair(Pair pair, int64_t steps) {
  advance(pair.split, steps);
  advance(pair.whole, steps);
}

static size_t cells_that_differ(Pair pair, int buffer) {
  size_t cells = extent_area(sim_field_size(pair.whole)), differing = 0;
  double *split = read_buffer(pair.split, buffer), *whole = read_buffer(pair.whole, buffer);
  for (size_t i = 0; i < cells; i++)
    differing += split[i] != whole[i] || signbit(split[i]) != signbit(whole[i]);
  free(split);
  free(whole);
  return differing;
}

static void assert_same(Pair pair) {
  const Settings *settings = sim_settings(pair.whole);
  SplitFacts facts = split_facts(sim_split(pair.split));
  for (int b = 0; b < settings->demo->buffer_count; b++)
    if (cells_that_differ(pair, b))
      STOP("%s, %s: %zu cells of %s differ at step %d with %d ranks and a halo of %d",
           describe_kernel(settings).text, settings->scene->name, cells_that_differ(pair, b),
           settings->demo->buffers[b].name, (int)sim_step(pair.whole), facts.team.ranks,
           facts.depth);
}

static void paint_pair(Pair pair, bool erase) {
  Error error;
  Extent size = sim_field_size(pair.whole);
  Stamp stroke = {.from_x = 1.3F,
                  .from_y = 0.4F,
                  .to_x = 0.7F * (float)size.width,
                  .to_y = 0.93F * (float)size.height,
                  .radius = erase ? 1.6F : 3.3F};
  MUST(sim_paint(pair.split, stroke, erase, &error) &&
       sim_paint(pair.whole, stroke, erase, &error));
}

// The steps end within a pass, and go past a move of the sources unless they are slow.
static void check_run(const Rig *rig, Settings settings) {
  Pair pair = start_pair(rig, &settings);
  bool slow = is_emulator(rig->alone) || sim_plan(pair.whole)->steps_per_pass == 1;
  advance_pair(pair, slow ? 35 : 301);
  paint_pair(pair, false);
  advance_pair(pair, 1);
  paint_pair(pair, true);
  advance_pair(pair, slow ? 3 : 70);
  assert_same(pair);
  end_pair(pair);
}

#define FOR_EACH_SPLIT_DEMO(demo)                                                                  \
  for (int index = 0; index < demo_count(); index++)                                               \
    for (const Demo *(demo) = demo_at(index); (demo) && (demo)->splits; (demo) = NULL)

static void every_scene_is_bit_for_bit(void **state) {
  const Rig *rig = *state;
  static const Extent sizes[] = {{67, 251}, {35, 23}, {5, 7}};
  int turn = 0;
  for (int i = 0; i < COUNT_OF(rank_counts); i++) {
    team_narrow(rig->team, rank_counts[i]);
    FOR_EACH_SPLIT_DEMO(demo)
    for (const Scene *scene = demo->scenes; scene < demo->scenes + demo->scene_count; scene++)
      for (int s = 0; s < COUNT_OF(sizes); s++, turn++)
        if (!is_emulator(rig->alone) || turn % 7 == 0)
          check_run(
              rig, settings_for(demo->name, scene->name, "tuned", (Precision)(turn % 2), sizes[s]));
  }
}

static void every_variant_is_bit_for_bit(void **state) {
  const Rig *rig = *state;
  for (int ranks = 3; ranks <= 7; ranks += 4) {
    team_narrow(rig->team, ranks);
    FOR_EACH_SPLIT_DEMO(demo) {
      Settings settings =
          settings_for(demo->name, NULL, NULL, PRECISION_F32, (Extent){37, ranks == 3 ? 61 : 19});
      FOR_EACH_VARIANT(variant, rig->alone, &settings) {
        settings.variant = variant;
        check_run(rig, settings);
      }
    }
  }
}

// These take the pipeline, whose strips alone would be given to patches.
// On Hopper, the smaller size takes resident patches instead for heat and Jacobi in f32.
static void large_fields_are_bit_for_bit(void **state) {
  const Rig *rig = *state;
  if (rig->alone->props.kind != DEVICE_CUDA) skip();
  for (int ranks = 2; ranks <= 7; ranks += 5) {
    team_narrow(rig->team, ranks);
    FOR_EACH_SPLIT_DEMO(demo)
    check_run(rig, settings_for(demo->name, NULL, "tuned", (Precision)((ranks + index) % 2),
                                (Extent){2051, 1531}));
    check_run(rig, settings_for("heat", "uniform", "tuned", PRECISION_F32, (Extent){4100, 2001}));
  }
}

// One process takes resident patches here, which round as the naive kernel does at the edges too.
static void fields_that_fit_the_chip_are_bit_for_bit(void **state) {
  const Rig *rig = *state;
  if (rig->alone->props.kind != DEVICE_CUDA) skip();
  for (int ranks = 2; ranks <= 7; ranks += 5) {
    team_narrow(rig->team, ranks);
    FOR_EACH_SPLIT_DEMO(demo)
    check_run(rig, settings_for(demo->name, NULL, "tuned", PRECISION_F32, (Extent){1021, 1003}));
    check_run(rig, settings_for("heat", "course", "tuned", PRECISION_F32, (Extent){3001, 407}));
  }
  // The interior of such a strip starts between two packs.
  Error error;
  Settings odd = settings_for("jacobi", NULL, "tuned", PRECISION_F32, (Extent){1401, 1401});
  team_narrow(rig->team, 2);
  Pair pair = start_pair(rig, &odd);
  MUST(split_set_exchange(sim_split(pair.split), (Exchange){10, false}, &error));
  advance_pair(pair, 45);
  assert_same(pair);
  end_pair(pair);
}

static void the_exchange_and_the_kernel_change_on_the_way(void **state) {
  const Rig *rig = *state;
  Error error;
  team_narrow(rig->team, 3);
  static const Exchange exchanges[] = {{1, false},  {3, true},    {5, false},
                                       {40, false}, {200, false}, {0, true}};
  Settings settings = settings_for("wave", "room", "naive", PRECISION_F32, (Extent){29, 113});
  Pair pair = start_pair(rig, &settings);
  for (int i = 0; i < COUNT_OF(exchanges); i++) {
    const Variant *variant = &settings.demo->variants[i % settings.demo->variant_count];
    MUST(split_set_exchange(sim_split(pair.split), exchanges[i], &error) &&
         sim_select(pair.split, variant, settings.block, &error) &&
         sim_select(pair.whole, variant, settings.block, &error) &&
         sim_dry_run(pair.split, 3, &error));
    if (exchanges[i].depth)
      assert_int_equal(split_facts(sim_split(pair.split)).depth, exchanges[i].depth);
    advance_pair(pair, 45);
    assert_same(pair);
  }
  assert_false(sim_select(pair.split, settings.demo->variants, (Extent){64, 64}, &error));
  assert_int_equal(error.status, STATUS_BAD_INPUT);
  settings.problem.precision = PRECISION_F64;
  Pair doubles = start_pair(rig, &settings);
  MUST(sim_adopt(doubles.split, pair.split, &error) &&
       sim_adopt(doubles.whole, pair.whole, &error));
  advance_pair(doubles, 9);
  assert_same(doubles);
  end_pair(doubles);
  end_pair(pair);
}

static void forgetting_the_exchange_is_wrong(void **state) {
  const Rig *rig = *state;
  team_narrow(rig->team, 2);
  Settings right = settings_for("heat", "course", "naive", PRECISION_F32, (Extent){31, 64}),
           wrong = right;
  wrong.mistake = &no_exchange;
  Pair pair = {start(rig->together, &wrong), start(rig->alone, &right)};
  Error error;
  MUST(split_set_exchange(sim_split(pair.split), (Exchange){.depth = 1}, &error));
  advance_pair(pair, 20);
  assert_in_range(cells_that_differ(pair, 0), 2 * 31, 40 * 31);
  end_pair(pair);
}

static void the_picture_and_the_residual_are_those_of_the_whole(void **state) {
  const Rig *rig = *state;
  Error error;
  // Powers of two, so that a strip's own coordinates round as the field's do.
  static const Viewport views[] = {{{16, 24}, .cells_per_pixel = 4, .line_width = 1},
                                   {{70, 90}, 3.5, 41.25, 0.125, .line_width = 1},
                                   {{128, 190}, .cells_per_pixel = 0.5, .line_width = 1}};
  team_narrow(rig->team, 7);
  Settings settings = settings_for("jacobi", NULL, "naive", PRECISION_F64, (Extent){64, 95});
  Pair pair = start_pair(rig, &settings);
  advance_pair(pair, 33);
  for (int i = 0; i < COUNT_OF(views); i++) {
    uint32_t *split = picture_of(pair.split, &views[i]), *whole = picture_of(pair.whole, &views[i]);
    assert_memory_equal(split, whole, extent_area(views[i].pixels) * sizeof *whole);
    free(split);
    free(whole);
  }
  advance_pair(pair, 2);
  Residual split, whole;
  MUST(sim_residual(pair.split, &split, &error) && sim_residual(pair.whole, &whole, &error));
  assert_near(split.relative, whole.relative, 1e-12 * whole.relative);
  assert_near(split.floor, whole.floor, 1e-12 * whole.floor);
  end_pair(pair);
}

static void a_round_is_traced_on_every_rank(void **state) {
  const Rig *rig = *state;
  Error error;
  team_narrow(rig->team, 4);
  Settings settings = settings_for("heat", "course", "naive", PRECISION_F32, (Extent){64, 160});
  Sim *sim = start(rig->together, &settings);
  for (int off = 0; off < 2; off++) {
    Timing timing;
    MUST(split_set_exchange(sim_split(sim), (Exchange){4, off}, &error) &&
         sim_advance(sim, 13, &error) && sim_timing(sim, &timing, &error));
    SplitFacts facts = split_facts(sim_split(sim));
    for (const Round *round = facts.rounds; round < facts.rounds + 4; round++) {
      assert_int_equal(round->interior_end > 0, !off);
      assert_true(round->interior_end <= round->wait_end && round->exchange_end <= round->wait_end);
      assert_true(round->wait_end < round->end && round->end < timing.total_seconds);
    }
  }
  sim_destroy(sim);
}

static void check_bands(const DeviceProps *card, Settings settings) {
  const Kernel *kernel = cuda_kernel_find(kernel_name(&settings).text, settings.problem.precision);
  Launch launch = launch_of(&settings, 0);
  launch.device = card;
  int steps = kernel->plan(&launch).steps_per_pass, height = settings.problem.size.height;
  for (int ranks = 2; ranks <= 64 && height / ranks >= 1000; ranks += 1 + ranks) {
    RowRange own = strip_rows(height, 1, ranks), rows = rows_with_halo(own, steps, height);
    if (band_plan(kernel, &settings, card, rows, steps).plan.steps_per_pass < steps)
      STOP("%s at %s in %d strips cannot take %d steps a pass on %d multiprocessors",
           describe_kernel(&settings).text, format_extent(settings.problem.size).text, ranks, steps,
           card->processors);
  }
}

// Otherwise it would hold more than its halos. Only plans are made, so any size is quick.
static void a_large_strip_takes_the_whole_fields_pass(void **state) {
  const Rig *rig = *state;
  if (rig->alone->props.kind == DEVICE_CPU) skip();
  DeviceProps cards[] = {rig->alone->props, rig->alone->props};
  cards[1].processors = 40;
  cards[1].architecture = 75;
  cards[1].max_shared_per_block = cards[1].shared_per_processor = 64 << 10;
  for (int c = 0; c < COUNT_OF(cards); c++)
    for (int width = 1000; width < 40000; width += 1 + width / 2)
      for (int height = 2000; height < 40000; height += 1 + height / 2)
        for (int form = 0; form < 2 * PRECISION_COUNT; form++) {
          Settings settings =
              settings_for("heat", NULL, "tuned", (Precision)(form / 2), (Extent){width, height});
          settings.problem.uniform = form % 2;
          check_bands(&cards[c], settings);
        }
}

int main(int argc, char **argv) {
  Error error = {0}, why_no_gpu;
  DeviceChoice choice;
  Rig rig = {.team = team_start(&error)};
  if (!rig.team) return (int)error.status;
  int failures = 1;
  if (team_facts(rig.team).ranks != 7)
    note("start this with seven ranks");
  else if (!device_choice_parse(argc > 1 ? argv[1] : "cpu", &choice, &error) ||
           !(rig.together = team_open_device(rig.team, choice, &why_no_gpu, &error)) ||
           !(rig.alone = device_open(choice, &why_no_gpu, &error)))
    note("%s", error.message);
  const struct CMUnitTest tests[] = {
      cmocka_unit_test_prestate(every_scene_is_bit_for_bit, &rig),
      cmocka_unit_test_prestate(every_variant_is_bit_for_bit, &rig),
      cmocka_unit_test_prestate(large_fields_are_bit_for_bit, &rig),
      cmocka_unit_test_prestate(fields_that_fit_the_chip_are_bit_for_bit, &rig),
      cmocka_unit_test_prestate(the_exchange_and_the_kernel_change_on_the_way, &rig),
      cmocka_unit_test_prestate(forgetting_the_exchange_is_wrong, &rig),
      cmocka_unit_test_prestate(the_picture_and_the_residual_are_those_of_the_whole, &rig),
      cmocka_unit_test_prestate(a_round_is_traced_on_every_rank, &rig),
      cmocka_unit_test_prestate(a_large_strip_takes_the_whole_fields_pass, &rig),
  };
  if (argc > 2) cmocka_set_test_filter(argv[2]);
  if (rig.alone) failures = cmocka_run_group_tests(tests, NULL, NULL);
  team_narrow(rig.team, 0);
  device_close(rig.alone);
  device_close(rig.together);
  team_end(rig.team);
  return failures ? EXIT_FAILURE : EXIT_SUCCESS;
}
