// What each form of the engine would cost on a field and a card, and how its blocks would lie.
#pragma once

#include "kernels/engine/forms.cuh"

constexpr bool SINGLE = sizeof(real) == 4;

// Keeps the cheapest plan that it is shown, or the first of equals. A cost is the time of one step,
// counted in the updates that a multiprocessor could make meanwhile. The constants were fitted on
// Hopper.
class Chooser {
  static constexpr double LAUNCH = 120000.0 / sizeof(real), BARRIER = 8000.0 / sizeof(real);
  // Floats come in packs, and a single wave finds them in the cache.
  static constexpr double STEPS_TO_LOAD_A_PATCH = 11, STEPS_TO_LOAD_ONE_WAVE = SINGLE ? 5 : 11;
  static constexpr double PIPELINE_SLOWNESS = SINGLE ? 1.07 : 1.2;
  static constexpr double UNIFORM_SLOWNESS = 0.85, HANDED_SLOWNESS = 1.4, LAST_RESORT = 1e12;
  static constexpr double DEPTHS_TO_FILL_A_PIPELINE = 2.3;
  static constexpr double SETTLING = 250000, MAIL = 5000;
  static constexpr double RESIDENT_SLOWNESS = 1.37, ZERO_EDGE_SLOWNESS = 0.85;
  static constexpr int MAX_STEPS = 32, MIN_STEPS = 4, RESIDENT_STEPS = 2048;

  const Launch *job;
  double min_cost = INFINITY;

  double waves_of(const Plan &plan) const {
    return ceil((double)extent_area(plan.grid) / job->device->processors);
  }

  void consider(const Plan &plan, double cost_per_processor) {
    double cost = cost_per_processor + LAUNCH / plan.steps_per_pass;
    cost += LAST_RESORT * max_int(job->wanted_steps - plan.steps_per_pass, 0);
    if (cost >= min_cost || plan.shared_bytes > job->device->max_shared_per_block ||
        plan.grid.height > job->device->max_grid.height)
      return;
    min_cost = cost;
    best = plan;
  }

  template <class Shape> void try_strips(Function function, int rows, int period) {
    constexpr double FILL = DEPTHS_TO_FILL_A_PIPELINE * Shape::DEPTH;
    Extent size = job->size;
    int strips = ceil_div(size.width, Shape::VALID);
    Plan plan = plan_tiles(function, size, {Shape::THREADS, 1}, {Shape::VALID, rows});
    int64_t last = place_in_line(plan.tile, period, size.width - 1, size.height - 1);
    plan.grid = {(int)(last / rows + 1), 1};
    plan.period = period;
    plan.shared_bytes = Shape::SHARED_BYTES;
    plan.steps_per_pass = plan.min_steps = Shape::DEPTH;
    plan.starts_early = !Shape::HANDED;
    double starts = plan.grid.width + (period % rows ? strips - 1 : 0);
    double computed_rows = (double)strips * size.height + starts * (Shape::DEPTH + Shape::STEPS);
    plan.overlap = computed_rows * Shape::WIDTH / (double)extent_area(size);
    consider(plan, (rows + FILL) * Shape::WIDTH * PIPELINE_SLOWNESS *
                       (Shape::UNIFORM ? UNIFORM_SLOWNESS : (Shape::HANDED ? HANDED_SLOWNESS : 1)));
  }

  // Tiles of whole packs are a little quicker, but may leave the last patch too near its neighbour.
  template <int SPAN, int HALO> static Axis<SPAN, HALO> spread_patches(int size, int pack) {
    int inner = max_int(size - 2 * HALO, 1), blocks = ceil_div(inner, SPAN - 2 * HALO);
    Axis<SPAN, HALO> axis = {0, blocks, ceil_div(inner, blocks * pack) * pack, size};
    if (!axis.is_spaced_well()) axis.tile = ceil_div(inner, blocks);
    return axis;
  }

public:
  Plan best = {};

  explicit Chooser(const Launch *launch) : job(launch) {}

  // There is a block for each multiprocessor. Either every strip gets the same number of them, or
  // they share out all rows, and a gap after each strip makes up for filling the pipeline again.
  template <class Shape> void try_pipeline(Function function) {
    constexpr int GAP = (Shape::Rule::EDGE == Edge::mirror ? 2 : 3) * Shape::DEPTH;
    Extent size = job->size;
    if (size.width < Shape::MIN_WIDTH || size.height <= Shape::DEPTH) return;
    if (Shape::PACKED && size.width % PACK) return;
    int strips = ceil_div(size.width, Shape::VALID), processors = job->device->processors;
    if (strips <= processors) {
      int rows = ceil_div(size.height, processors / strips);
      try_strips<Shape>(function, rows, rows * ceil_div(size.height, rows));
    }
    double line = (double)strips * (size.height + GAP) - GAP;
    int rows = (int)ceil(line / processors);
    if (rows > GAP) try_strips<Shape>(function, rows, size.height + GAP);
  }

  // Each block needs a multiprocessor, and the mail must fit into the output field.
  template <class Shape> void try_resident(Function function) {
    constexpr int AREA = Shape::WIDTH * Shape::HEIGHT;
    auto across = spread_patches<Shape::WIDTH, Shape::HALO>(job->size.width, PACK);
    auto down = spread_patches<Shape::HEIGHT, Shape::HALO>(job->size.height, 1);
    Plan plan = plan_tiles(function, job->size, {Shape::THREADS, 1}, {across.tile, down.tile});
    plan.grid = {across.blocks, down.blocks};
    if (waves_of(plan) > 1 || !across.is_spaced_well() || !down.is_spaced_well() ||
        extent_area(plan.grid) * 2 * Shape::INBOX * PACK + PACK > extent_area(job->size))
      return;
    plan.shared_bytes = sizeof(typename Shape::Shared);
    plan.steps_per_pass = job->source_steps ? job->source_steps : RESIDENT_STEPS;
    plan.swapped_halo = Shape::HALO;
    plan.overlap = (double)extent_area(plan.grid) * AREA / (double)extent_area(job->size);
    // A zero edge slows the other forms, but shared memory limits those that keep coefficients
    // there.
    bool gains = Shape::Rule::EDGE == Edge::zero && Shape::KEEPS_COEFFICIENTS;
    double step = (MAIL + RESIDENT_SLOWNESS * AREA) * (gains ? ZERO_EDGE_SLOWNESS : 1);
    consider(plan, step + SETTLING / plan.steps_per_pass);
  }

  // More steps a pass mean fewer launches and loads, and more halo.
  template <class Shape> void try_patches(Function function, int max_steps = MAX_STEPS) {
    constexpr int AREA = Shape::WIDTH * Shape::HEIGHT;
    if (Shape::Rule::EDGE == Edge::mirror)
      max_steps = min_int(max_steps, min_int(job->size.width, job->size.height) - 1);
    for (int wanted = MIN_STEPS;
         wanted <= MAX_STEPS && 2 * wanted < min_int(Shape::WIDTH, Shape::HEIGHT);
         wanted += MIN_STEPS) {
      int steps = clamp_int(max_steps, 1, wanted);
      Plan plan = plan_tiles(function, job->size, {Shape::THREADS, 1},
                             {Shape::WIDTH - 2 * steps, Shape::HEIGHT - 2 * steps});
      plan.shared_bytes = sizeof(typename Shape::Borders);
      // The next pass would start early on whichever multiprocessors are idle, several blocks to
      // each, unless a block asks for so much that no second one fits.
      size_t over_half = job->device->shared_per_processor / 2;
      if (waves_of(plan) == 1 && job->device->architecture >= 90 &&
          over_half <= job->device->max_shared_per_block && over_half > plan.shared_bytes)
        plan.shared_bytes = over_half;
      plan.steps_per_pass = steps;
      plan.loads_first = plan.starts_early = true;
      plan.overlap = (double)extent_area(plan.grid) * AREA / (double)extent_area(job->size);
      bool quick = waves_of(plan) == 1 && job->size.width % PACK == 0;
      double load = quick ? STEPS_TO_LOAD_ONE_WAVE : STEPS_TO_LOAD_A_PATCH;
      consider(plan, waves_of(plan) * (BARRIER + AREA * (1 + load / steps)));
    }
  }
};
