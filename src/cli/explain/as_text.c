#include <math.h>
#include <stdarg.h>
#include <stdio.h>

#include "base/text.h"
#include "cli/explain/print.h"
#include "model/wording.h"

__attribute__((format(printf, 2, 3))) static void row(const char *label, const char *format, ...) {
  char text[400];
  va_list arguments;
  va_start(arguments, format);
  text_vformat(text, sizeof text, format, arguments);
  va_end(arguments);
  printf("  %-16s %s\n", label, text);
}

static void print_launch(const Model *model) {
  const Plan *plan = &model->plan;
  const Occupancy *occupancy = &model->occupancy;
  printf("Launch\n");
  if (model->plan_known)
    row("grid", "%s blocks of %s threads%s", format_extent(plan->grid).text,
        format_extent(plan->block).text,
        model->settings.variant->fixed_block ? ", chosen by the kernel" : "");
  if (plan->steps_per_pass > 1) row("steps per pass", "%d", plan->steps_per_pass);
  if (plan->swapped_halo)
    row("halos", "swapped through L2 every %d steps; the model leaves out the waiting",
        plan->swapped_halo);
  row("warps", "%d per block, with %d idle lanes", model->warps_per_block,
      model->idle_lanes_per_block);
  if (plan->thread_per_cell)
    row("outside", "%s threads have no cell", format_count(model->threads_outside).text);
  row("registers", "%d per thread (from %s)", model->kernel.registers, model->registers_from);
  row("shared memory", "%s per block",
      format_bytes((double)all_shared_bytes(plan, &model->kernel)).text);
  row("occupancy", "%.1f%%: %d of %d warps per multiprocessor, limited by %s",
      100 * occupancy->share, occupancy->warps, occupancy->max_warps,
      occupancy_limit_words(occupancy->limit));
  if (model->plan_known)
    row("waves", "%s, of %d block%s on each of %d multiprocessors",
        format_figure(model->waves).text, occupancy->blocks, occupancy->blocks == 1 ? "" : "s",
        model->machine.props.processors);
}

static void print_costs(const Model *model) {
  const Costs *costs = &model->costs;
  const Demo *demo = model->settings.demo;
  if (!costs->known) return; // The sentence has said why.
  Ratios ratios = ratios_of(&costs->counts);
  bool from_scene = false;
  for (int i = 0; i < demo->buffer_count; i++)
    from_scene |= demo->buffers[i].gives_addresses;
  printf("\nCosts (counted on the emulator, with %s)\n",
         from_scene ? "the scene's values" : "inputs of zero");
  if (costs->blocks_run < costs->blocks)
    row("sampled", "%s of %s blocks ran, and their counts are scaled up",
        format_count(costs->blocks_run).text, format_count(costs->blocks).text);
  if (costs->extrapolated) row("extrapolated", "from a run with a shorter loop");
  row("instructions", "%s of PTX, with %.1f of 32 lanes active",
      format_count(llround(costs->counts.instructions)).text, fmax(ratios.active_lanes, 0));
  const double sectors[] = {ratios.load_sectors, ratios.store_sectors};
  for (int i = 0; i < 2; i++)
    row(i ? "stores" : "loads", isnan(sectors[i]) ? "none" : "%.2f sectors per request",
        sectors[i]);
  if (model->plan.swapped_halo)
    row("", "the halos move 16 bytes a lane, for which 16 sectors is the least");
  row("bank conflicts",
      isnan(ratios.conflict_ways) ? "no shared memory is used" : "%.2f-way (1 is none)",
      fmax(ratios.load_conflict_ways, ratios.store_conflict_ways));
}

static void print_indices(const Model *model, const ThreadFacts *t) {
  Extent block = model->plan.block;
  if (!t->plain_indices) {
    row("", "it writes this cell; its block works on %dx%d at a time", t->tile.width,
        t->tile.height);
    return;
  }
  row(t->transposed ? "y" : "x", "blockIdx.x * blockDim.x + threadIdx.x = %d * %d + %d = %d",
      t->block_x, block.width, t->thread_x, t->transposed ? t->y : t->x);
  if (!model->settings.demo->is_line)
    row(t->transposed ? "x" : "y", "blockIdx.y * blockDim.y + threadIdx.y = %d * %d + %d = %d",
        t->block_y, block.height, t->thread_y, t->transposed ? t->x : t->y);
}

static void print_thread(const Model *model, const ThreadFacts *t) {
  Extent block = model->plan.block;
  printf("\nCell (%d, %d)\n", t->x, t->y);
  if (!t->has_thread) {
    if (model->plan_known)
      row("tile", "(%d, %d), of %s cells, which one block computes", t->block_x, t->block_y,
          format_extent(model->plan.tile).text);
    row("thread", "not known: %s", t->why_no_thread);
    return;
  }
  row("thread", "block (%d, %d), thread (%d, %d): warp %d, lane %d", t->block_x, t->block_y,
      t->thread_x, t->thread_y, t->warp, t->lane);
  print_indices(model, t);
  row("within the block", "threadIdx.y * blockDim.x + threadIdx.x = %d * %d + %d = %d", t->thread_y,
      block.width, t->thread_x, t->warp * WARP_LANES + t->lane);
  for (const WarpRequest *request = t->requests; request < t->requests + t->request_count;
       request++) {
    int used = 0;
    for (int i = 0; i < request->cost.sectors; i++)
      used += request->cost.bytes_used[i];
    row(request == t->requests ? "its warp" : "", "%s %s%s: %d of the %d bytes in %d sector%s",
        request->store ? "stores" : "loads", request->buffer, request->neighbour, used,
        request->cost.sectors * SECTOR_BYTES, request->cost.sectors,
        request->cost.sectors == 1 ? "" : "s");
  }
  if (t->shared_requests)
    row("", "shared memory: its worst request takes %d turn%s, where %d would do",
        t->worst_shared.cost.turns, t->worst_shared.cost.turns == 1 ? "" : "s",
        t->worst_shared.cost.min_turns);
}

static void print_times(const Explanation *explanation) {
  const Diagnosis *diagnosis = &explanation->diagnosis;
  const Roofline *roof = &diagnosis->roofline;
  printf("\nTime per step under each limit alone (modelled, from %s rates)\n",
         origin_name(explanation->model.machine.origin));
  for (Resource i = 0; i < RESOURCE_COUNT; i++)
    if (diagnosis->min_seconds[i] > 0)
      row(resource_words(i), "%s%s", format_duration(diagnosis->min_seconds[i]).text,
          i == diagnosis->tightest && diagnosis->bottleneck < BOTTLENECK_MIXED ? "  <-" : "");
  if (diagnosis->modelled_seconds > 0)
    row("together", "%s", format_duration(diagnosis->modelled_seconds).text);
  if (explanation->seconds > 0)
    printf("Time per step (%s)\n  %-16s %s\n", origin_name(explanation->seconds_origin), "median",
           format_duration(explanation->seconds).text);
  if (roof->intensity <= 0) return; // It does no floating-point arithmetic.
  printf("\nRoofline\n");
  row("roofs", "%s GB/s from %s; %s GFLOP/s", format_figure(roof->memory_roof / 1e9).text,
      roof->in_cache ? "L2, where the field fits" : "memory",
      format_figure(roof->compute_roof / 1e9).text);
  row("this kernel", "%s operations per byte%s%s%s%s", format_figure(roof->intensity).text,
      roof->achieved > 0 ? "; " : "",
      roof->achieved > 0 ? format_figure(roof->achieved / 1e9).text : "",
      roof->achieved > 0 ? " GFLOP/s" : "",
      roof->effective ? " (effective: without the overlap)" : "");
  if (roof->requested)
    row("", "counting each byte that its threads ask for; caches can lift it above the roof");
}

void explanation_print(const Explanation *explanation) {
  const Model *model = &explanation->model;
  const Settings *settings = &model->settings;
  printf("%s %s at %s in %s, %s %s (sm_%d)\n\n%s\n", settings->demo->name, settings->variant->name,
         format_extent(settings->problem.size).text, element_name(buffer_type(settings, 0)),
         model->machine.origin == ORIGIN_MEASURED ? "on" : "modelled for",
         model->machine.props.name, model->machine.props.architecture,
         explanation->diagnosis.sentence);
  printf("%s%s\n", explanation->diagnosis.remark, explanation->diagnosis.remark[0] ? "\n" : "");
  print_launch(model);
  print_costs(model);
  if (explanation->has_cell) print_thread(model, &explanation->thread);
  print_times(explanation);
  explanation_print_lines(explanation);
}
