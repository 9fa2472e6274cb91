#include "model/diagnosis.h"

#include <math.h>

#include "measure/verifier.h"
#include "model/wording.h"

// The model explains a time that is within these factors of its own.
#define MIN_EXPLAINED 0.6
#define MAX_EXPLAINED 1.35
// A cause is worth naming if its removal gains 15% on a card. The margin is for the model's error.
#define MIN_GAIN 1.25
// One of the card's limits must also take this share of the time by itself,
#define MIN_SHARE 0.6
// but the launch, which overlaps with nothing, only this.
#define MIN_LAUNCH_SHARE 0.4
// The bound from memory has no fitted number in it, so with this share it needs no margin.
#define SURE_MEMORY_SHARE 0.75
#define MIN_SURE_GAIN 1.15
#define LIFTED 0.25 // What is left of the bytes or the instructions without that limit.
// The model has no bound for atomics. An H100 took about this long over each when all went to one
// cell, and when they were spread over 256. It gives no verdict where that could matter.
#define SAME_ADDRESS_SECONDS 2e-9
#define ATOMIC_SECONDS 0.25e-9
#define MAX_ATOMIC_SHARE 0.5

enum { USUAL_THREADS = 256, LARGER_PROBLEM = 16 };

static void place_on_roofline(const Model *model, double seconds, Roofline *roof) {
  const Settings *settings = &model->settings;
  const Ceilings *ceilings = &model->machine.ceilings;
  const EmuCounts *counts = &model->costs.counts;
  Work work = work_of(settings, typical_step(settings));
  // A kernel that does away with the inner loop cannot be credited with that loop's operations.
  if (skips_operations(settings) || (settings->demo->playback && settings->variant->user_kernel))
    work.operations = fmin(work.operations, (counts->flops32 + counts->flops64) / work.cells /
                                                model->plan.steps_per_pass);
  roof->in_cache = fits_in_cache(settings, &model->machine.props);
  roof->effective = steps_per_trip(model) > 1;
  roof->intensity = work.operations * steps_per_trip(model) / work.bytes;
  // Where every value is used many times over, the kernels differ in how often they ask for it.
  // Resident blocks move far more in halos than the field's own bytes.
  double asked = (counts->loaded_bytes + counts->stored_bytes) / work.cells / steps_per_trip(model);
  roof->requested = (settings->demo->rated_by_operations || model->plan.swapped_halo) &&
                    asked > work.bytes / steps_per_trip(model);
  if (roof->requested) roof->intensity = work.operations / asked;
  roof->achieved = seconds > 0 ? work.cells * work.operations / seconds : 0;
  roof->memory_roof =
      roof->in_cache ? ceilings->cache_bytes_per_second : ceilings->copy_bytes_per_second;
  roof->compute_roof = ceilings->operations_per_second[settings->problem.precision];
}

static void scale_arithmetic(Demand *demand, double factor) {
  demand->issues *= factor;
  demand->f64_issues *= factor;
  demand->alu_issues *= factor;
}

static void scale_traffic(Demand *demand, double factor) {
  demand->bytes *= factor;
  demand->l1_cycles *= factor;
  demand->l2_load_sectors *= factor;
  demand->l2_load_lines *= factor;
  demand->l2_store_sectors *= factor;
  demand->l2_store_lines *= factor;
}

static void scale_warps(Demand *demand, double factor) {
  scale_arithmetic(demand, factor);
  demand->blocks *= factor;
  demand->warps *= factor;
  demand->waits *= factor;
  demand->wavefronts *= factor;
}

// Even a row of cells often straddles two cache lines.
static void coalesce(Demand *d, const EmuCounts *counts) {
  double requests = counts->load_requests + counts->store_requests;
  double lines = (counts->loaded_bytes + counts->stored_bytes) / LINE_BYTES;
  d->l1_cycles = fmin(d->l1_cycles, fmax(1.5 * requests, lines));
  d->l2_load_lines = fmin(d->l2_load_lines, d->l2_load_sectors / 2);
  d->l2_load_sectors = fmin(d->l2_load_sectors, counts->loaded_bytes / SECTOR_BYTES);
  d->l2_store_lines = fmin(d->l2_store_lines, counts->stored_bytes / LINE_BYTES);
  d->l2_store_sectors = fmin(d->l2_store_sectors, counts->stored_bytes / SECTOR_BYTES);
}

// As a part of a larger problem, which keeps every multiprocessor busy.
static double seconds_with_enough_blocks(Demand demand, const Machine *machine) {
  scale_warps(&demand, LARGER_PROBLEM);
  scale_traffic(&demand, LARGER_PROBLEM);
  demand.block_starts *= LARGER_PROBLEM;
  demand.busy = 1;
  Bounds larger = bounds_of(&demand, machine);
  double launch = larger.seconds[RESOURCE_LAUNCH];
  return launch + (larger.total - launch) / LARGER_PROBLEM;
}

static double seconds_without(Bottleneck cause, const Model *model, Demand demand) {
  const Machine *machine = &model->machine;
  int threads = model->threads_per_block;
  if (cause == BOTTLENECK_SMALL_BLOCKS && threads <= USUAL_THREADS &&
      !model->settings.variant->fixed_block)
    demand.block_starts *= threads < USUAL_THREADS ? (double)threads / USUAL_THREADS : 0.5;
  if (cause == BOTTLENECK_SCATTERED) coalesce(&demand, &model->costs.counts);
  if (cause == BOTTLENECK_BANK_CONFLICTS)
    demand.wavefronts = model->costs.counts.ideal_shared_wavefronts;
  if (cause == BOTTLENECK_IDLE_LANES) scale_warps(&demand, filled_lanes(model));
  if (cause == BOTTLENECK_LOW_OCCUPANCY && model->occupancy.share > 0)
    demand.resident_blocks /= model->occupancy.share;
  if (cause == BOTTLENECK_FEW_BLOCKS &&
      demand.busy < (demand.blocks < machine->props.processors ? 0.9 : 0.7))
    return seconds_with_enough_blocks(demand, machine);
  if (cause == BOTTLENECK_DIVERGENCE) scale_arithmetic(&demand, converged_lanes(model));
  if (cause == BOTTLENECK_BANDWIDTH) {
    scale_traffic(&demand, LIFTED);
    demand.wavefronts *= LIFTED;
  }
  if (cause == BOTTLENECK_ARITHMETIC) scale_arithmetic(&demand, LIFTED);
  Bounds bounds = bounds_of(&demand, machine);
  return bounds.total - (cause == BOTTLENECK_LAUNCH ? bounds.seconds[RESOURCE_LAUNCH] : 0);
}

static Resource longest_of(const Bounds *bounds, Resource first, Resource last) {
  Resource longest = first;
  for (Resource resource = first; resource <= last; resource++)
    if (bounds->seconds[resource] > bounds->seconds[longest]) longest = resource;
  return longest;
}

static Resource resource_behind(Bottleneck cause, const Bounds *bounds) {
  switch (cause) {
  case BOTTLENECK_SMALL_BLOCKS:
    return RESOURCE_BLOCK_STARTS;
  case BOTTLENECK_SCATTERED:
  case BOTTLENECK_BANK_CONFLICTS:
    return RESOURCE_REQUESTS;
  case BOTTLENECK_LOW_OCCUPANCY:
    return RESOURCE_LATENCY;
  case BOTTLENECK_LAUNCH:
    return RESOURCE_LAUNCH;
  case BOTTLENECK_BANDWIDTH:
    return longest_of(bounds, RESOURCE_MEMORY, RESOURCE_REQUESTS);
  case BOTTLENECK_ARITHMETIC:
    return RESOURCE_ARITHMETIC;
  default:
    return longest_of(bounds, RESOURCE_BLOCK_STARTS, RESOURCE_ARITHMETIC);
  }
}

// The modelled gain at which a cause is blamed; infinite if it cannot be.
static double gain_needed(Bottleneck cause, const Bounds *bounds) {
  Resource resource = resource_behind(cause, bounds);
  double share = bounds->seconds[resource] / bounds->total;
  // Where the launch takes so much, the problem is too small for waste within a block to matter.
  bool tiny = bounds->seconds[RESOURCE_LAUNCH] >= MIN_LAUNCH_SHARE * bounds->total;
  if (cause < BOTTLENECK_LAUNCH)
    return tiny && cause != BOTTLENECK_SMALL_BLOCKS ? INFINITY : MIN_GAIN;
  if (cause == BOTTLENECK_LAUNCH) return tiny ? MIN_GAIN : INFINITY;
  if (resource == RESOURCE_MEMORY && share >= SURE_MEMORY_SHARE) return MIN_SURE_GAIN;
  return share >= MIN_SHARE ? MIN_GAIN : INFINITY;
}

// Waste comes before the card's limits, since a student can remove it.
static void choose_bottleneck(const Model *model, const Demand *demand, const Bounds *bounds,
                              Diagnosis *diagnosis) {
  diagnosis->bottleneck = BOTTLENECK_MIXED;
  for (Bottleneck cause = 0; cause < BOTTLENECK_MIXED; cause++) {
    if (cause == BOTTLENECK_LAUNCH && diagnosis->gain > 0) break;
    double gain = bounds->total / seconds_without(cause, model, *demand);
    if (!(gain >= fmax(gain_needed(cause, bounds), diagnosis->gain))) continue;
    diagnosis->bottleneck = cause;
    diagnosis->gain = gain;
  }
  diagnosis->tightest = resource_behind(diagnosis->bottleneck, bounds);
}

void diagnose(const Model *model, double seconds, Diagnosis *diagnosis) {
  memset(diagnosis, 0, sizeof *diagnosis); // Padding too: the window compares these bytes.
  place_on_roofline(model, seconds, &diagnosis->roofline);
  Demand demand = demand_of(model);
  Bounds bounds = bounds_of(&demand, &model->machine);
  double steps = model->plan.steps_per_pass;
  for (Resource resource = 0; resource < RESOURCE_COUNT; resource++) {
    bool known = model->costs.known || resource == RESOURCE_LAUNCH || resource == RESOURCE_MEMORY ||
                 (resource == RESOURCE_BLOCK_STARTS && model->plan_known);
    diagnosis->min_seconds[resource] = known ? bounds.seconds[resource] / steps : 0;
  }
  diagnosis->bottleneck = BOTTLENECK_UNKNOWN;
  const Tally *tally = &model->costs.tally;
  double atomic_seconds =
      fmax(SAME_ADDRESS_SECONDS * tally->atomics_on_one_address, ATOMIC_SECONDS * tally->atomics);
  if (model->costs.known && atomic_seconds <= MAX_ATOMIC_SHARE * bounds.total &&
      !starts_on_host(model->settings.variant)) {
    choose_bottleneck(model, &demand, &bounds, diagnosis);
    diagnosis->modelled_seconds = bounds.total / steps;
    diagnosis->explained = diagnosis->modelled_seconds >= MIN_EXPLAINED * seconds &&
                           diagnosis->modelled_seconds <= MAX_EXPLAINED * seconds;
  }
  put_diagnosis_into_words(model, seconds, diagnosis);
}
