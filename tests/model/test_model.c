// The launch model, against hand-worked cases, the toolkit's calculator and the recorded sweeps.
#include "support/support.h"

#include "kernels/registry.h"
#include "measure/report.h"
#include "model/background.h"
#include "model/diagnosis.h"

#if __has_include(<cuda_occupancy.h>)
#include <cuda_occupancy.h>
#define HAVE_CALCULATOR
#endif

static const Extent large = {8192, 8192};

static Probe probe; // Shared, so that each module is decoded once.

static Model counted(const Settings *settings, const KernelAttributes *kernel) {
  Machine machine;
  Model model;
  Error error;
  if (!kernel_of(settings)) skip(); // A build without CUDA has no emulator.
  MUST(machine_named("sm_90", &machine, &error) &&
       model_build(settings, &machine, kernel, &model, &error));
  model_count_costs(&probe, &model, NULL);
  if (!model.costs.known) STOP("%s: %s", describe_kernel(settings).text, model.costs.why_unknown);
  return model;
}

static Ratios ratios(Model model) {
  return ratios_of(&model.costs.counts);
}

static Model model_of(const char *demo, const char *variant, Extent size, Extent block,
                      Precision precision) {
  Settings settings = settings_for(demo, NULL, variant, precision, size);
  settings.block = block;
  return counted(&settings, NULL);
}

static Model heat(const char *variant, int width, int height) {
  return model_of("heat", variant, large, (Extent){width, height}, PRECISION_F32);
}

static void threads_warps_and_lanes_are_counted(void **state) {
  Model model = heat("naive", 4, 4);
  ThreadFacts thread;
  Error error;
  MUST(model_inspect(&probe, &model, 14, 5, &thread, &error));
  assert_true(thread.block_x == 3 && thread.block_y == 1 && thread.thread_x == 2 &&
              thread.thread_y == 1);
  assert_true(thread.warp == 0 && thread.lane == 6 && thread.request_count == 7);
  assert_string_equal(thread.requests[0].neighbour, " west");
  assert_string_equal(thread.requests[3].neighbour, " south");
  assert_false(model_inspect(&probe, &model, 8192, 0, &thread, &error));
  model = model_of("heat", "shared", (Extent){33, 17}, (Extent){10, 10}, PRECISION_F32);
  assert_true(model.warps_per_block == 4 && model.idle_lanes_per_block == 28);
  assert_int_equal(model.threads_outside, 40 * 20 - 33 * 17);
}

static void sectors_follow_the_kernels_own_indexing(void **state) {
  // Four aligned loads of 4 sectors, and west and east of 5.
  assert_near(ratios(heat("naive", 32, 8)).load_sectors, 26.0 / 6, 0.01);
  assert_near(ratios(heat("naive", 32, 8)).store_sectors, 4, 0);
  assert_near(ratios(heat("naive", 1, 256)).load_sectors, 32, 0.01);
  Model model = model_of("jacobi", "naive", large, (Extent){32, 8}, PRECISION_F64);
  assert_near(ratios(model).load_sectors, 42.0 / 5, 0.02);
  // A row of 33 floats starts at each of the eight places in a sector in turn.
  model = model_of("pulse", "naive", (Extent){33, 8}, (Extent){32, 8}, PRECISION_F32);
  assert_near(ratios(model).store_sectors, (4 + 7 * 5 + 8) / 16.0, 1e-12);
  assert_true(model.costs.counts.load_requests == 0 && model.costs.blocks_run == 2);
  // Nsight Compute counts 12.94 here, where the first two blocks alone would give 15.5.
  model = model_of("pulse", "naive", (Extent){1024, 1024}, (Extent){3, 50}, PRECISION_F32);
  assert_near(ratios(model).store_sectors, 12.94, 0.05 * 12.94);
  // A pack of 16 bytes for each lane.
  model = model_of("copy", "tuned", large, (Extent){32, 8}, PRECISION_F32);
  assert_near(ratios(model).load_sectors, 16, 0);
}

static void bank_conflicts_follow_the_tiles_pitch(void **state) {
  assert_near(ratios(heat("shared", 32, 8)).conflict_ways, 1, 0);
  // Two rows of 16, 18 words apart, wrap onto the same two banks.
  assert_near(ratios(heat("shared", 16, 16)).load_conflict_ways, 2, 0);
  Model model = model_of("pulse", "shared", (Extent){32, 8}, (Extent){32, 8}, PRECISION_F32);
  assert_near(ratios(model).conflict_ways, 1, 0); // One word for all lanes is a broadcast.
}

static void a_field_larger_than_memory_is_sampled(void **state) {
  Model model = model_of("heat", "naive", (Extent){65536, 65536}, (Extent){32, 8}, PRECISION_F64);
  assert_true(model.costs.blocks == 2048L * 8192 && model.costs.blocks_run <= 256);
  assert_near(model.costs.counts.stored_bytes, 8.0 * 65536 * 65536, 0);
  // A pass stores each cell once. The lower field's strip has more halo for each cell that it
  // stores.
  model = model_of("heat", "tuned", (Extent){65536, 65536}, (Extent){32, 8}, PRECISION_F32);
  assert_near(model.costs.counts.stored_bytes / (4.0 * 65536 * 65536), 1, 0.15);
}

static Model in_f32(const char *demo, const char *variant, Extent size, Extent block) {
  return model_of(demo, variant, size, block, PRECISION_F32);
}

static ThreadFacts inspect(const Model *model, int x, int y) {
  ThreadFacts thread;
  Error error;
  MUST(model_inspect(&probe, model, x, y, &thread, &error));
  return thread;
}

static void the_transposes_show_scattering_then_conflicts_then_neither(void **state) {
  static const struct {
    const char *variant;
    int sectors_a_store, ways;
    Bottleneck bottleneck;
  } cases[] = {{"naive", 32, 1, BOTTLENECK_SCATTERED},
               {"shared", 4, 32, BOTTLENECK_BANK_CONFLICTS},
               {"padded", 4, 1, BOTTLENECK_BANDWIDTH}};
  for (int i = 0; i < COUNT_OF(cases); i++) {
    Model model = in_f32("transpose", cases[i].variant, (Extent){8192, 4096}, (Extent){32, 8});
    assert_near(ratios(model).load_sectors, 4, 0);
    assert_near(ratios(model).store_sectors, cases[i].sectors_a_store, 0);
    assert_near(fmax(ratios(model).load_conflict_ways, 1), cases[i].ways, 0);

    ThreadFacts thread = inspect(&model, 8000, 70);
    assert_true(thread.request_count == 2 && thread.requests[1].store);
    assert_int_equal(thread.requests[1].cost.sectors, cases[i].sectors_a_store);
    assert_int_equal(thread.worst_shared.cost.turns, i == 0 ? 0 : cases[i].ways);
    Diagnosis diagnosis;
    diagnose(&model, 0, &diagnosis);
    assert_int_equal(diagnosis.bottleneck, cases[i].bottleneck);
  }
}

static void a_copy_by_columns_has_its_grid_turned(void **state) {
  Model model = in_f32("copy", "columns", (Extent){1024, 256}, (Extent){32, 8});
  assert_near(ratios(model).load_sectors, 32, 0);
  assert_true(extent_equal(model.plan.grid, (Extent){8, 128}));
  ThreadFacts thread = inspect(&model, 1001, 70);
  assert_true(thread.block_x == 2 && thread.thread_x == 6);
  assert_true(thread.block_y == 125 && thread.thread_y == 1);
}

static void a_shared_slice_divides_a_products_loads(void **state) {
  // For each of 256 terms a warp loads twice; with slices of 32 it loads 1 + 32 / 8 times a slice.
  Model model = in_f32("matmul", "naive", (Extent){256, 256}, (Extent){32, 8});
  assert_near(model.costs.counts.load_requests, 256 * 8 * 2 * 256, 0);
  model = in_f32("matmul", "shared", (Extent){256, 256}, (Extent){32, 8});
  assert_near(model.costs.counts.load_requests, 256 * 8 * 5 * 256 / 32.0, 0);
  assert_near(ratios(model).conflict_ways, 1, 0);
}

static void a_long_loop_is_extrapolated_exactly(void **state) {
  Settings settings = settings_for("matmul", NULL, "naive", PRECISION_F32, (Extent){32, 16});
  assign(&settings, "inner=1000003");
  Model model = counted(&settings, NULL);
  assert_true(model.costs.extrapolated);
  assert_near(model.costs.counts.load_requests, 16 * 2 * 1000003, 1e-3);
  assert_near(model.costs.counts.store_requests, 16, 1e-6);
}

static void the_background_counts_the_same_by_line(void **state) {
  Model model = heat("naive", 10, 10);
  Background background = {0};
  Error error;
  MUST(background_count(&background, &model, &error));
  assert_true(background_finish(&background, true) && !background_finish(&background, true));
  double sectors = 0;
  for (int i = 0; i < background.lines.count; i++) {
    assert_string_equal(background.lines.at[i].file, "heat/naive.cu");
    sectors += background.lines.at[i].counts.load_sectors;
  }
  assert_near(sectors / model.costs.counts.load_sectors, 1, 1e-12);
  MUST(background_inspect(&background, &model, 3, 4, &error));
  background_release(&background);
}

static void collatz_is_limited_by_divergence(void **state) {
  Model model = in_f32("collatz", "naive", (Extent){1 << 22, 1}, (Extent){256, 1});
  Diagnosis diagnosis;
  diagnose(&model, 0, &diagnosis);
  assert_int_equal(diagnosis.bottleneck, BOTTLENECK_DIVERGENCE);
}

// The emulator runs the block that is named, and only that one can store the cell.
static void a_block_may_end_one_strip_and_begin_the_next(void **state) {
  Model model = in_f32("heat", "tuned", (Extent){2048, 2560}, (Extent){32, 8});
  ThreadFacts bottom = inspect(&model, 5, 2559), top = inspect(&model, 325, 0);
  ThreadFacts next = inspect(&model, 325, top.tile.height);
  assert_true(bottom.has_requests && top.has_requests && next.has_requests);
  assert_true(top.block_x == bottom.block_x && next.block_x == top.block_x + 1);
  assert_int_equal(bottom.tile.y + bottom.tile.height, 2560);
  assert_int_equal(next.tile.y, top.tile.height);
}

static void check_last_cell(const Settings *settings, const Variant *variant, Extent block) {
  Extent size = settings->problem.size;
  Model model = in_f32(settings->demo->name, variant->name, size, block);
  ThreadFacts thread = inspect(&model, size.width - 1, size.height - 1);
  assert_true(rect_contains(thread.tile, size.width - 1, size.height - 1));
  assert_true(thread.block_x < model.plan.grid.width && thread.block_y < model.plan.grid.height);
  if (!thread.has_requests) STOP("%s: %s", variant->name, thread.why_no_thread);
  assert_true(settings->demo->scaling || thread.request_count > 0);
  Diagnosis diagnosis;
  diagnose(&model, 0, &diagnosis);
  assert_true(isfinite(diagnosis.modelled_seconds));
  assert_true(diagnosis.modelled_seconds > 0 || strstr(diagnosis.sentence, "atomic") ||
              starts_on_host(variant));
  if (starts_on_host(variant)) assert_int_equal(diagnosis.bottleneck, BOTTLENECK_UNKNOWN);
}

static void every_variant_can_be_inspected_at_an_odd_size(void **state) {
  for (int d = 0; d < demo_count(); d++) {
    const Demo *demo = demo_at(d);
    Settings settings = settings_near(demo, PRECISION_F32, (Extent){71, 13});
    for (const Variant *v = demo->variants; v < demo->variants + demo->variant_count; v++) {
      check_last_cell(&settings, v, block_near(demo, (Extent){7, 6}));
      check_last_cell(&settings, v, (Extent){1, 1});
    }
  }
}

static void a_header_outside_the_kernels_loses_its_folders_too(void **state) {
  assert_string_equal(short_path("/home/me/src/kernelglass/src/base/basics.h"), "base/basics.h");
}

// One block alone must not wait for its neighbours.
static void resident_patches_are_counted_and_inspected(void **state) {
  Extent size = {1023, 1020};
  Model model = in_f32("heat", "tuned", size, (Extent){32, 8});
  assert_true(model.plan.swapped_halo && model.costs.known);
  double updates = model.plan.overlap * (double)extent_area(size) * model.plan.steps_per_pass;
  assert_near(model.costs.counts.flops32 / updates, 6.25, 0.25); // Two sums and two fused ones.
  for (int i = 0; i < 1020; i += 113) {
    Rect tile = inspect(&model, i, 1019 - i).tile;
    ThreadFacts first = inspect(&model, tile.x, tile.y);
    ThreadFacts last = inspect(&model, tile.x + tile.width - 1, tile.y + tile.height - 1);
    assert_true(first.has_thread && last.has_thread);
    assert_true(first.block_x == last.block_x && first.block_y == last.block_y);
    assert_true(tile.x == 0 || inspect(&model, tile.x - 1, tile.y).block_x == first.block_x - 1);
  }
}

static void occupancy_agrees_with_the_toolkit(void **state) {
#ifdef HAVE_CALCULATOR
  int checked = 0;
  for (int i = 0; machine_name_at(i); i++) {
    Machine machine;
    Error error;
    MUST(machine_named(machine_name_at(i), &machine, &error));
    const DeviceProps *f = &machine.props;
    cudaOccDeviceProp card = {f->architecture / 10,
                              f->architecture % 10,
                              1024,
                              f->threads_per_processor,
                              65536,
                              f->registers_per_processor,
                              32,
                              48 << 10,
                              f->shared_per_processor,
                              f->processors,
                              f->max_shared_per_block,
                              f->reserved_shared_per_block};
    for (int n = 0; n < 3000; n++) {
      int threads = 1 + n * 37 % 1024, registers = 8 + n * 13 % 248;
      size_t shared = n % 3 ? (size_t)n * 101 % 49152 : 0;
      cudaOccFuncAttributes kernel = {.maxThreadsPerBlock = 1024, .numRegs = registers};
      cudaOccResult result;
      if (cudaOccMaxActiveBlocksPerMultiprocessor(&result, &card, &kernel,
                                                  &(cudaOccDeviceState){.carveoutConfig = -1},
                                                  threads, shared))
        break; // An architecture newer than this toolkit.
      if (occupancy_of(f, threads, registers, shared).blocks !=
          result.activeBlocksPerMultiprocessor)
        STOP("%s, %d threads, %d registers, %zu bytes: not %d blocks", machine_name_at(i), threads,
             registers, shared, result.activeBlocksPerMultiprocessor);
      checked++;
    }
  }
  assert_true(checked >= 5 * 3000); // Any toolkit that builds this knows five of the cards.
#else
  skip();
#endif
}

// By the rules of cuda_occupancy.h: two schedulers, but no block that four could not hold.
static void a_p100_has_two_schedulers(void **state) {
  Machine machine;
  Error error;
  MUST(machine_named("sm_70", &machine, &error));
  assert_int_equal(occupancy_of(&machine.props, 32, 192, 0).blocks, 8);
  machine.props.architecture = 60;
  assert_int_equal(occupancy_of(&machine.props, 32, 192, 0).blocks, 10);
  assert_int_equal(occupancy_of(&machine.props, 320, 192, 0).blocks, 0);
}

static Diagnosis diagnose_recorded(Model model) {
  Report report = {0};
  Error error;
  MUST(report_recorded(model.settings.demo, model.settings.problem.precision, &report, &error));
  double seconds = report_seconds_for(&report, &model.settings);
  report_release(&report);
  Diagnosis diagnosis;
  diagnose(&model, seconds, &diagnosis);
  assert_int_equal(diagnosis.explained, seconds > 0);
  return diagnosis;
}

static void the_bottleneck_is_named(void **state) {
  assert_int_equal(diagnose_recorded(heat("naive", 4, 4)).bottleneck, BOTTLENECK_SMALL_BLOCKS);
  assert_int_equal(diagnose_recorded(heat("naive", 8, 8)).bottleneck, BOTTLENECK_SMALL_BLOCKS);
  assert_int_equal(diagnose_recorded(heat("naive", 1, 256)).bottleneck, BOTTLENECK_SCATTERED);
  assert_int_equal(diagnose_recorded(heat("naive", 128, 2)).bottleneck, BOTTLENECK_BANDWIDTH);
  assert_int_equal(diagnose_recorded(heat("naive", 33, 1)).bottleneck, BOTTLENECK_SMALL_BLOCKS);
  assert_contains(diagnose_recorded(heat("shared", 32, 8)).remark, "saves no traffic");
  assert_string_equal(diagnose_recorded(heat("naive", 32, 8)).remark, "");
  Roofline roof = diagnose_recorded(model_of("pulse", "tuned", (Extent){1024, 1024},
                                             (Extent){32, 8}, PRECISION_F32))
                      .roofline;
  assert_true(roof.achieved > 0 && roof.achieved < roof.compute_roof);
  const struct {
    const char *demo;
    Extent size, block;
    Bottleneck bottleneck;
  } cases[] = {{"pulse", {1024, 1024}, {32, 8}, BOTTLENECK_ARITHMETIC},
               {"pulse", {1024, 1024}, {4, 2}, BOTTLENECK_IDLE_LANES},
               {"pulse", {128, 128}, {32, 32}, BOTTLENECK_FEW_BLOCKS},
               {"heat", {64, 64}, {32, 8}, BOTTLENECK_LAUNCH},
               {"heat", {8192, 8192}, {6, 6}, BOTTLENECK_SMALL_BLOCKS},
               {"heat", {8192, 8192}, {8, 128}, BOTTLENECK_SCATTERED}};
  for (int i = 0; i < COUNT_OF(cases); i++)
    assert_int_equal(diagnose_recorded(model_of(cases[i].demo, "naive", cases[i].size,
                                                cases[i].block, PRECISION_F32))
                         .bottleneck,
                     cases[i].bottleneck);

  Model crowded = heat("naive", 32, 8);
  KernelAttributes greedy = {.registers = 128, .max_threads_per_block = 512};
  Model model = counted(&crowded.settings, &greedy);
  Diagnosis diagnosis;
  diagnose(&model, 0, &diagnosis);
  assert_true(model.occupancy.limit == LIMIT_REGISTERS &&
              diagnosis.bottleneck == BOTTLENECK_LOW_OCCUPANCY);
}

// On an H100 no other block shape gains these launches 15%, and their bounds are much alike.
static void no_one_cause_is_blamed_where_several_share_the_time(void **state) {
  static const char *const demos[] = {"heat", "jacobi", "wave"};
  for (int i = 0; i < COUNT_OF(demos); i++) {
    Model model = in_f32(demos[i], "naive", (Extent){1024, 1024}, (Extent){32, 8});
    Diagnosis diagnosis;
    diagnose(&model, 0, &diagnosis);
    assert_int_equal(diagnosis.bottleneck, BOTTLENECK_MIXED);
    assert_contains(diagnosis.sentence, "No one cause dominates");
  }
}

static void a_time_far_from_the_model_is_not_explained(void **state) {
  Model model = heat("naive", 128, 2);
  Diagnosis diagnosis;
  for (int slow = 0; slow < 2; slow++) {
    diagnose(&model, slow ? 3e-3 : 3e-5, &diagnosis);
    assert_false(diagnosis.explained);
    assert_contains(diagnosis.sentence, "does not explain");
  }
}

static void for_each_benchmarked_kernel(void (*check)(const Settings *settings)) {
  for (int n = 0; n < demo_count() * PRECISION_COUNT; n++) {
    const Demo *demo = demo_at(n / PRECISION_COUNT);
    Precision precision = (Precision)(n % PRECISION_COUNT);
    for (const Variant *v = demo->variants; v < demo->variants + demo->variant_count; v++) {
      Settings settings = settings_for(demo->name, NULL, v->name, precision, demo->bench_size);
      if (precision == PRECISION_F32 || (demo_has_precision(demo) && v->memory != MEMORY_TEXTURE))
        check(&settings);
    }
  }
}

static void check_recorded(const Settings *settings) {
  const Problem *problem = &settings->problem;
  Report report = {0};
  Error error;
  // A new demo has no sweep yet, but a sweep that is there must have every variant.
  bool has_sweep = report_recorded(settings->demo, problem->precision, &report, &error);
  if (!has_sweep) assert_contains(error.message, "no sweep");
  Settings timed = *settings;
  if (has_sweep) timed.problem.size = report.results->size;
  double seconds = report_seconds_for(&report, &timed);
  report_release(&report);
  if (has_sweep && !(seconds > 0))
    STOP("no time is recorded for %s", describe_kernel(settings).text);
  Model model = model_of(settings->demo->name, settings->variant->name, problem->size,
                         settings->block, problem->precision);
  assert_true(model.kernel.registers > 0 && model.occupancy.blocks > 0);
}

static void every_variant_has_a_model_and_a_recorded_sweep(void **state) {
  for_each_benchmarked_kernel(check_recorded);
}

static void check_registers(const Settings *settings) {
  Precision precision = settings->problem.precision;
  Machine machine;
  Error error;
  MUST(machine_named("sm_90", &machine, &error));
  const Kernel *real = cuda_kernel_find(settings->variant->kernel, precision);
  Launch launch = launch_for(settings, &machine.props);
  Plan plan = real->plan(&launch);
  KernelAttributes built;
  int architecture = built_kernel_attributes(real, &plan, precision, 90, &built);
#ifdef PTX_ALONE // Registers are allocated only for machine code.
  assert_int_equal(architecture, 0);
#else
  if (!architecture) STOP("the compiler's report lacks %s", describe_kernel(settings).text);
#endif
}

static void registers_are_at_hand(void **state) {
  if (!cuda_kernel_find("heat/naive", PRECISION_F32)) skip();
  for_each_benchmarked_kernel(check_registers);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(threads_warps_and_lanes_are_counted),
      cmocka_unit_test(sectors_follow_the_kernels_own_indexing),
      cmocka_unit_test(bank_conflicts_follow_the_tiles_pitch),
      cmocka_unit_test(the_transposes_show_scattering_then_conflicts_then_neither),
      cmocka_unit_test(a_copy_by_columns_has_its_grid_turned),
      cmocka_unit_test(a_shared_slice_divides_a_products_loads),
      cmocka_unit_test(a_field_larger_than_memory_is_sampled),
      cmocka_unit_test(a_block_may_end_one_strip_and_begin_the_next),
      cmocka_unit_test(a_long_loop_is_extrapolated_exactly),
      cmocka_unit_test(the_background_counts_the_same_by_line),
      cmocka_unit_test(no_one_cause_is_blamed_where_several_share_the_time),
      cmocka_unit_test(collatz_is_limited_by_divergence),
      cmocka_unit_test(every_variant_can_be_inspected_at_an_odd_size),
      cmocka_unit_test(a_header_outside_the_kernels_loses_its_folders_too),
      cmocka_unit_test(resident_patches_are_counted_and_inspected),
      cmocka_unit_test(registers_are_at_hand),
      cmocka_unit_test(a_p100_has_two_schedulers),
      cmocka_unit_test(occupancy_agrees_with_the_toolkit),
      cmocka_unit_test(the_bottleneck_is_named),
      cmocka_unit_test(a_time_far_from_the_model_is_not_explained),
      cmocka_unit_test(every_variant_has_a_model_and_a_recorded_sweep),
  };
  int failed = cmocka_run_group_tests(tests, NULL, NULL);
  probe_release(&probe);
  return failed;
}
