#include "model/bounds.h"

#include <math.h>

#include "measure/verifier.h"

// These were fitted together to an H100's times; docs/timing.md has the method.
#define OVERLAP 3.5            // The norm in which the bounds add up. 1 would be their sum.
#define FURTHER_LAUNCH 3.6     // Each later kernel of a pass, in empty launches.
#define BLOCK_LATENCY 0.33e-6  // From a block's start to its end, beyond its work.
#define MEMORY_LATENCY 0.34e-6 // Of one wait for loads,
#define CACHE_LATENCY 0.15e-6  // and of one that L2 serves.
#define DEPENDENT_CYCLES 5     // From one instruction of a warp to its next.
#define SERIAL_REGISTERS 40    // A thread with more than these overlaps its instructions and loads.
#define DRAINING_BLOCKS 0.27 // A multiprocessor lacks these, since a block leaves only as a whole.
#define MIN_LOAD_LINE_BYTES 55 // L2 serves part of a line no faster than this much of it.
#define MIN_STORE_LINE_BYTES 120
#define ISSUE_CYCLES 1.28    // Of a scheduler, for an instruction,
#define ALU_CYCLES 2.2       // and of the integer unit.
#define F64_EXTRA_ISSUES 1.1 // For their constants and moves.

enum { SCHEDULERS = 4 };

Demand demand_of(const Model *model) {
  const Costs *costs = &model->costs;
  const Tally *tally = &costs->tally;
  Work work = work_of(&model->settings, typical_step(&model->settings));
  double blocks = (double)(costs->known ? costs->blocks : model->blocks);
  double each = blocks / model->machine.props.processors;
  double bytes = work.cells * work.bytes * max_int(model->plan.trips, 1) *
                 model->plan.steps_per_pass / steps_per_trip(model);
  if (model->plan.swapped_halo)
    bytes = fmax(bytes, costs->counts.loaded_bytes + costs->counts.stored_bytes);
  return (Demand){.launches = max_int(costs->launches, 1),
                  .block_starts = blocks,
                  .blocks = blocks,
                  .warps = blocks * model->warps_per_block,
                  .resident_blocks = max_int(model->occupancy.blocks, 1),
                  .busy = each / ceil(each),
                  .bytes = bytes,
                  .in_cache = fits_in_cache(&model->settings, &model->machine.props),
                  .l1_cycles = tally->l1_cycles,
                  .wavefronts = costs->counts.shared_wavefronts,
                  .l2_load_sectors = tally->missed_sectors,
                  .l2_load_lines = tally->missed_lines,
                  .l2_store_sectors = costs->counts.store_sectors,
                  .l2_store_lines = tally->store_lines,
                  .issues = tally->issues,
                  .f64_issues = tally->f64_issues,
                  .alu_issues = tally->alu_issues,
                  .registers = model->kernel.registers,
                  .waits = tally->waits};
}

static double issues_of(const Demand *demand) {
  return demand->issues + F64_EXTRA_ISSUES * demand->f64_issues;
}

static double request_seconds(const Demand *d, const Machine *machine) {
  double cycles = (d->l1_cycles + d->wavefronts) / machine->props.processors;
  double bytes = fmax(SECTOR_BYTES * d->l2_load_sectors, MIN_LOAD_LINE_BYTES * d->l2_load_lines) +
                 fmax(SECTOR_BYTES * d->l2_store_sectors, MIN_STORE_LINE_BYTES * d->l2_store_lines);
  return fmax(cycles / machine->props.clock_hertz,
              bytes / machine->ceilings.cache_bytes_per_second) /
         d->busy;
}

static double arithmetic_seconds(const Demand *d, const Machine *machine) {
  double cycles = fmax(ISSUE_CYCLES * issues_of(d), ALU_CYCLES * d->alu_issues) /
                  (SCHEDULERS * machine->props.processors);
  double f64_operations = 2 * WARP_LANES * d->f64_issues;
  return fmax(cycles / machine->props.clock_hertz,
              f64_operations / machine->ceilings.operations_per_second[PRECISION_F64]) /
         d->busy;
}

// Each wave of blocks takes as long as one warp would if it were alone.
static double latency_seconds(const Demand *d, const Machine *machine) {
  double each = d->blocks / machine->props.processors / d->busy;
  double waves =
      each < d->resident_blocks + 1e-3 ? 1 : each / (d->resident_blocks - DRAINING_BLOCKS);
  double waiting = d->waits * (d->in_cache ? CACHE_LATENCY : MEMORY_LATENCY);
  double working = DEPENDENT_CYCLES * issues_of(d) / machine->props.clock_hertz;
  return waves * (BLOCK_LATENCY +
                  (waiting + working) / d->warps / fmax(d->registers / SERIAL_REGISTERS, 1));
}

Bounds bounds_of(const Demand *demand, const Machine *machine) {
  const Ceilings *ceilings = &machine->ceilings;
  double rate =
      demand->in_cache ? ceilings->cache_bytes_per_second : ceilings->copy_bytes_per_second;
  Bounds bounds = {
      .seconds = {[RESOURCE_LAUNCH] =
                      ceilings->launch_seconds * (1 + FURTHER_LAUNCH * (demand->launches - 1)),
                  [RESOURCE_BLOCK_STARTS] = demand->block_starts / ceilings->blocks_per_second,
                  [RESOURCE_MEMORY] = rate > 0 ? demand->bytes / rate : 0,
                  [RESOURCE_REQUESTS] = request_seconds(demand, machine),
                  [RESOURCE_LATENCY] = latency_seconds(demand, machine),
                  [RESOURCE_ARITHMETIC] = arithmetic_seconds(demand, machine)}};
  // Bytes and requests are one traffic, seen at two places.
  const double *t = bounds.seconds;
  double sum = pow(t[RESOURCE_BLOCK_STARTS], OVERLAP) +
               pow(fmax(t[RESOURCE_MEMORY], t[RESOURCE_REQUESTS]), OVERLAP) +
               pow(t[RESOURCE_LATENCY], OVERLAP) + pow(t[RESOURCE_ARITHMETIC], OVERLAP);
  bounds.total = t[RESOURCE_LAUNCH] + pow(sum, 1 / OVERLAP);
  return bounds;
}

double filled_lanes(const Model *model) {
  Extent size = model->settings.problem.size, block = model->plan.block;
  if (model->plan.transposed) size = extent_transposed(size);
  // Whole warps beyond the field leave at once, so only the width's overhang idles lanes.
  double inside = (double)size.width / (model->plan.grid.width * (double)block.width);
  return (double)model->threads_per_block / (model->warps_per_block * WARP_LANES) *
         (block.width <= WARP_LANES && model->plan.thread_per_cell ? inside : 1);
}

double converged_lanes(const Model *model) {
  return fmin(ratios_of(&model->costs.counts).active_lanes / WARP_LANES / filled_lanes(model), 1);
}
