// The temporal-blocking engine: its choice of form for any card, and every form's results.
#include "support/support.h"

#include "model/model.h"

static const struct {
  const char *demo, *scene;
} schemes[] = {{"heat", "uniform"}, {"jacobi", "sine"}, {"wave", "pulse"}, {"heat", "wind"}};

enum { HEAT, JACOBI, WAVE, WIND };

static Settings tuned(int scheme, Precision precision, Extent size) {
  return settings_for(schemes[scheme].demo, schemes[scheme].scene, "tuned", precision, size);
}

static Plan plan_on(const Machine *machine, const Settings *settings) {
  Launch launch = launch_for(settings, &machine->props);
  return kernel_of(settings)->plan(&launch);
}

static void check_plan_covers(const Machine *machine, const Settings *settings) {
  Error error;
  Extent size = settings->problem.size;
  Plan plan = plan_on(machine, settings);
  assert_non_null(plan.function);
  MUST(check_plan(&machine->props, &plan, &(KernelAttributes){.max_threads_per_block = 1024},
                  &error));
  int borders = 2 * plan.swapped_halo; // The outer tiles of resident patches take these too.
  Extent tiles = {ceil_div(size.width - borders, plan.tile.width),
                  ceil_div(size.height - borders, plan.tile.height)};
  if (plan.period) { // The last block has the last cell, and each has a multiprocessor.
    int64_t last = place_in_line(plan.tile, plan.period, size.width - 1, size.height - 1);
    tiles = (Extent){(int)(last / plan.tile.height) + 1, 1};
    assert_true(plan.period >= size.height && tiles.width <= machine->props.processors);
  }
  assert_true(extent_equal(plan.grid, tiles));
  assert_true(plan.steps_per_pass >= 1 && plan.overlap >= 1);
  if (size.width < 8191 || size.height < 8191) return;
  assert_true(plan.overlap < 2);
  if (machine->props.max_shared_per_block >= 163 << 10)
    assert_contains(plan.function_name, "pipeline");
}

static void every_card_gets_a_plan_that_fits_it(void **state) {
  static const Extent sizes[] = {{2, 2},      {2, MAX_SIDE}, {MAX_SIDE, 3},  {256, 256},
                                 {319, 9000}, {8191, 8193},  {46400, 46400}, {MAX_SIDE, MAX_SIDE}};
  Error error;
  int m = 0;
  for (; machine_name_at(m); m++) {
    Machine machine;
    MUST(machine_named(machine_name_at(m), &machine, &error));
    for (int n = 0; n < COUNT_OF(schemes) * PRECISION_COUNT * COUNT_OF(sizes); n++) {
      int kind = n / COUNT_OF(sizes);
      Settings settings = tuned(kind / PRECISION_COUNT, (Precision)(kind % PRECISION_COUNT),
                                sizes[n % COUNT_OF(sizes)]);
      check_plan_covers(&machine, &settings);
      settings.problem.uniform = false;
      check_plan_covers(&machine, &settings);
    }
  }
  assert_true(m >= 5);
}

// A card with few multiprocessors, or little shared memory, takes each form at a small size.
typedef struct Pretence {
  Extent size;
  int processors, shared_kib, grid_height;
} Pretence;

enum { ANY = 65535 };

static const Pretence thorough[] = {
    {{2, 2}, 132, ANY, ANY},   {{67, 3}, 132, ANY, ANY},  {{132, 70}, 132, ANY, ANY},
    {{301, 203}, 6, 64, ANY},  {{832, 301}, 1, ANY, ANY}, {{1153, 230}, 2, ANY, ANY},
    {{640, 403}, 1, 163, ANY}, {{577, 910}, 5, ANY, ANY}, {{833, 301}, 200, ANY, ANY},
    {{1153, 830}, 1, 64, 2},   {{1153, 830}, 1, 99, 2},   {{900, 403}, 1, ANY, 1},
    {{1301, 503}, 7, ANY, 1},  {{1301, 603}, 11, 64, 1},  {{2003, 131}, 40, ANY, 1},
    {{1308, 503}, 7, ANY, 1},  {{96, 128}, 6, ANY, ANY},
};

// Only a pipeline can cover these heights with one row of blocks.
static const Pretence quickest[] = {
    {{40, 30}, 132, ANY, ANY}, {{70, 70}, 1, 64, 1},     {{544, 121}, 3, ANY, 1},
    {{576, 121}, 1, 163, 1},   {{384, 121}, 1, 64, 1},   {{700, 121}, 1, ANY, 1},
    {{701, 121}, 1, ANY, 1},   {{96, 128}, 6, ANY, ANY},
};

static void check_steps(Sim *sim, bool uniform, int64_t steps) {
  Error error;
  MUST((uniform ? sim_randomise_uniformly : sim_randomise)(sim, 7, &error));
  double *expected = reference_from_here(sim, steps);
  advance(sim, steps);
  assert_field(sim, expected, tolerance_for(sim_settings(sim), expected));
  free(expected);
}

// `seen` gathers the names of the forms that have run.
static void check_form(Sim *sim, bool uniform, bool quick, char *seen, size_t size) {
  Error error;
  MUST((uniform ? sim_randomise_uniformly : sim_randomise)(sim, 7, &error));
  assert_int_equal(sim_settings(sim)->problem.uniform, uniform);
  int depth = sim_plan(sim)->steps_per_pass;
  Label name;
  TEXT_SET(name.text, " %s", sim_plan(sim)->function_name);
  bool is_new = !strstr(seen, name.text);
  if (is_new) text_append(seen, size, "%s", name.text);
  // A last pass of one step ends in the first warp, and one that is a step short in the last.
  const int64_t counts[] = {max_int(depth - 1, 1), depth + 1, depth / 2 + 2, 3 * depth - 1};
  for (int i = 0; i < (quick ? is_new : COUNT_OF(counts)); i++)
    check_steps(sim, uniform, counts[i]);
}

static void check_every_form(Device *device, int scheme, Precision precision, bool quick) {
  DeviceProps real_facts = device->props;
  device->props.starts_blocks_together = false; // test_resident.c has those forms.
  char seen[600] = "";
  Error error;
  for (int i = 0; i < (quick ? COUNT_OF(quickest) : COUNT_OF(thorough)); i++) {
    const Pretence *p = quick ? &quickest[i] : &thorough[i];
    // The wind has no pipeline for a small card or a narrow field.
    device->props.max_grid.height =
        scheme == WIND && (p->shared_kib != ANY || p->size.width < 700) ? ANY : p->grid_height;
    device->props.processors = p->processors;
    device->props.max_shared_per_block =
        (size_t)min_int64(p->shared_kib << 10, (int64_t)real_facts.max_shared_per_block);
    Settings settings = tuned(scheme, precision, p->size);
    Sim *sim = sim_create(device, &settings, &error);
    MUST(sim);
    for (int uniform = 0; uniform <= settings.scene->may_be_uniform; uniform++)
      check_form(sim, uniform, quick, seen, sizeof seen);
    sim_destroy(sim);
  }
  device->props = real_facts;
  bool roomy = real_facts.max_shared_per_block >= 220 << 10;
  if (scheme == WIND) {
    assert_contains(seen, "weighted_patches");
    if (roomy) assert_contains(seen, " weighted_pipeline");
    if (roomy && precision == PRECISION_F64) assert_contains(seen, "lean_pipeline");
    if (roomy && precision == PRECISION_F64) assert_contains(seen, "packed_weighted_pipeline");
    return;
  }
  assert_contains(seen, "small_patches");
  if (scheme != WAVE && precision == PRECISION_F32) assert_contains(seen, "medium_patches");
  assert_contains(seen, "large_patches");
  assert_contains(seen, "handed_pipeline");
  if (!roomy) return;
  if (scheme == WAVE && precision == PRECISION_F32) assert_contains(seen, "lean_pipeline");
  assert_contains(seen, " narrow_pipeline");
  if (scheme != JACOBI) assert_contains(seen, " uniform_pipeline");
  if (scheme == HEAT && precision == PRECISION_F64) assert_contains(seen, "wide_pipeline");
  if (scheme == HEAT && precision == PRECISION_F64)
    assert_contains(seen, "packed_uniform_pipeline");
  if (scheme == WAVE && precision == PRECISION_F32) assert_contains(seen, "packed_narrow_pipeline");
}

static void check_every_scheme(Device *device, bool quick) {
  if (device->props.kind == DEVICE_CPU || (is_emulator(device) && !quick)) skip();
  // The precisions share their code, so a quick pass takes only heat in both.
  for (int n = 0; n < COUNT_OF(schemes) * PRECISION_COUNT; n++)
    if (!quick || n < PRECISION_COUNT || n % PRECISION_COUNT == PRECISION_F32)
      check_every_form(device, n / PRECISION_COUNT, (Precision)(n % PRECISION_COUNT), quick);
}

static void every_form_matches_the_reference(void **state) {
  check_every_scheme(*state, false);
}

// Small enough for compute-sanitizer.
static void quick_pass_over_every_form(void **state) {
  check_every_scheme(*state, true);
}

static void one_different_coefficient_is_noticed(void **state) {
  static const Extent size = {1500, 1403}, cells[] = {{0, 0}, {1499, 0}, {700, 1}, {1499, 1402}};
  Device *device = *state;
  if (device->props.kind != DEVICE_CUDA) skip();
  Error error;
  Settings settings = tuned(HEAT, PRECISION_F32, size);
  Sim *source = start_sim(device, &settings), *sim = start_sim(device, &settings);
  for (int i = 0; i < COUNT_OF(cells); i++) {
    MUST(sim_reset(source, &error) && sim_adopt(sim, source, &error));
    assert_true(sim_settings(sim)->problem.uniform);
    float *k = (float *)sim_buffer(source, 1) + extent_index(size, cells[i].width, cells[i].height);
    MUST(device->ops->upload(device, k, &(float){0.1F}, sizeof *k, &error) &&
         sim_adopt(sim, source, &error));
    assert_false(sim_settings(sim)->problem.uniform);
  }
  MUST(sim_reset(sim, &error) &&
       sim_paint(sim, (Stamp){.to_x = 900, .to_y = 900, .radius = 30}, false, &error));
  double *expected = reference_from_here(sim, 70);
  advance(sim, 70);
  assert_field(sim, expected, tolerance_for(&settings, expected));
  free(expected);
  sim_destroy(source);
  sim_destroy(sim);
}

enum { WIDTH = 40, HEIGHT = 61 };

// Whether the block grid has a line at each cell.
static void find_lines(Device *device, Viewport grid, bool lines[HEIGHT][WIDTH]) {
  Settings settings = tuned(HEAT, PRECISION_F32, (Extent){WIDTH, HEIGHT});
  Sim *sim = start_sim(device, &settings);
  Viewport viewport = {.pixels = {WIDTH, HEIGHT}, .cells_per_pixel = 1, .line_width = 1};
  uint32_t *plain = picture_of(sim, &viewport);
  viewport.tile = grid.tile;
  viewport.period = grid.period;
  viewport.inset = grid.inset;
  uint32_t *lined = picture_of(sim, &viewport);
  for (int i = 0; i < WIDTH * HEIGHT; i++)
    lines[i / WIDTH][i % WIDTH] = lined[i] != plain[i];
  free(plain);
  free(lined);
  sim_destroy(sim);
}

// Strips of 20 columns, 70 rows apart, in tiles of 30: the second strip's are 10 rows higher.
static void the_block_grid_follows_the_tiles_from_strip_to_strip(void **state) {
  bool lines[HEIGHT][WIDTH];
  find_lines(*state, (Viewport){.tile = {20, 30}, .period = 70}, lines);
  for (int y = 0; y < HEIGHT; y++) {
    assert_int_equal(lines[y][7], y == 30 || y == 60);
    assert_int_equal(lines[y][27], y == 20 || y == 50);
  }
}

static void the_outer_tiles_of_resident_patches_reach_the_edges(void **state) {
  bool lines[HEIGHT][WIDTH];
  find_lines(*state, (Viewport){.tile = {12, 15}, .inset = 8}, lines);
  for (int y = 0; y < HEIGHT; y++)
    for (int x = 0; x < WIDTH; x++)
      assert_int_equal(lines[y][x], x == 20 || y == 23 || y == 38);
}

// Against the naive kernel, where both lie: the host would need minutes.
static void alone_a_field_of_over_two_billion_cells(void **state) {
  Device *device = *state;
  Settings settings = tuned(HEAT, PRECISION_F32, (Extent){46401, 46403});
  size_t bytes = buffer_bytes(&settings, 0), before = 0, after;
  Error error;
  MUST(device->ops->free_bytes(device, &before, &error));
  if (device->props.kind != DEVICE_CUDA || before < 5 * bytes || !getenv("KERNELGLASS_TEST_ALONE"))
    skip();
  Sim *sim = sim_create(device, &settings, &error);
  MUST(sim && device->ops->free_bytes(device, &after, &error));
  assert_near((double)(before - after) / (double)bytes, 3, 0.03);
  void *expected = device->ops->allocate(device, bytes, &error);
  for (int uniform = 0; uniform < 2; uniform++) {
    for (int naive = 1; naive >= 0; naive--) {
      MUST(expected && sim_select(sim, naive ? settings.demo->variants : settings.variant,
                                  settings.block, &error));
      MUST((uniform ? sim_randomise_uniformly : sim_randomise)(sim, 7, &error) &&
           sim_advance(sim, 37, &error));
      if (naive) MUST(device->ops->copy(device, expected, sim_buffer(sim, 0), bytes, &error));
    }
    double largest, peak;
    MUST(sim_difference(sim, expected, &largest, &peak, &error));
    assert_true(peak > 0 && largest <= 1e-6 * peak);
  }
  device->ops->release(device, expected);
  sim_destroy(sim);
}

int main(int argc, char **argv) {
  struct CMUnitTest tests[] = {
      cmocka_unit_test(every_card_gets_a_plan_that_fits_it),
      cmocka_unit_test(every_form_matches_the_reference),
      cmocka_unit_test(quick_pass_over_every_form),
      cmocka_unit_test(one_different_coefficient_is_noticed),
      cmocka_unit_test(the_block_grid_follows_the_tiles_from_strip_to_strip),
      cmocka_unit_test(the_outer_tiles_of_resident_patches_reach_the_edges),
      cmocka_unit_test(alone_a_field_of_over_two_billion_cells),
  };
  return RUN_ON_DEVICE(argc, argv, tests);
}
