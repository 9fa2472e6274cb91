#include "split/strip.h"

#include <stdlib.h>

#include "platform/memory.h"

// Whether the rows held would take the passes of the whole field in one launch. A brush stroke may
// change its plan, so both are tried.
static bool holds_enough(const Strip *strip, const Sim *sim) {
  Settings settings = sim->settings;
  const DeviceProps *card = &sim->device->props;
  int height = settings.problem.size.height, depth = strip->shape.exchange.depth;
  RowRange held = rows_with_halo(strip->halo.own, strip->halo.capacity, height);
  for (int uniform = 0; uniform <= settings.scene->may_be_uniform; uniform++) {
    settings.problem.uniform = uniform;
    Plan whole = band_plan(sim->kernel, &settings, card, (RowRange){0, height}, 1).plan;
    int steps = depth ? min_int(depth, short_pass(&whole)) : short_pass(&whole);
    if (strip->halo.capacity < steps ||
        band_plan(sim->kernel, &settings, card, held, steps).plan.steps_per_pass < steps)
      return false;
  }
  return true;
}

// A simulation of one row gives the kernel. Seldom, a narrow strip must hold more than its halo; at
// worst that ends with the whole field, which takes its own passes.
static bool find_room(Strip *strip, const Settings *settings, Error *error) {
  Ranks *ranks = &strip->crew->ranks;
  int count = strip->shape.pretended ? strip->shape.pretended : ranks->count;
  Halo *halo = &strip->halo;
  halo->own =
      strip_rows(settings->problem.size.height, strip->shape.pretended ? 1 : ranks->rank, count);
  if (count == 1) return true;
  Sim *sim = sim_create_strip(strip->crew->device, settings, (RowRange){0, 1}, error);
  bool ok = ranks_agree(ranks, sim, error) && sim;
  if (ok) {
    int depth = strip->shape.exchange.depth;
    halo->capacity = depth ? depth : (int)ranks_maximum(ranks, short_pass(&sim->plan));
    while (ranks_maximum(ranks, !holds_enough(strip, sim)) > 0)
      halo->capacity += 1 + halo->capacity / 8;
  }
  sim_destroy(sim);
  return ok;
}

// Each alone might find room, and the system would kill one when they all came to use it.
static bool check_node_room(const Crew *crew, const Settings *settings, RowRange held,
                            Error *error) {
  int sharing = ranks_near(&crew->ranks, false, false);
  if (crew->device->props.kind == DEVICE_CUDA || sharing == 1) return true;
  Settings strip = *settings;
  strip.problem.size.height = rows_count(held);
  char what[96];
  TEXT_SET(what, "%s at %s, in the strips of %d ranks,", settings->demo->name,
           format_extent(settings->problem.size).text, sharing);
  return require_memory(what, sharing * sim_bytes_needed(&strip), host_memory_shared(),
                        "their node", error);
}

static Band plan_rows(const Strip *strip, RowRange rows, int steps) {
  const Sim *sim = strip->sim;
  return band_plan(sim->kernel, &sim->settings, &sim->device->props, rows, steps);
}

// A texture lies over a whole buffer, and a thin strip has no interior.
static bool plan_overlap(Strip *strip, Error *error) {
  Sim *sim = strip->sim;
  RowRange own = strip->halo.own;
  int steps = min_int(strip->pass, strip->depth);
  strip->overlaps = !strip->shape.exchange.no_overlap && !strip_forgets_exchange(strip) &&
                    sim->settings.variant->memory == MEMORY_PLAIN && rows_count(own) > 2 * steps;
  if (!strip->overlaps) return true;
  RowRange all = rows_with_halo(own, strip->depth, sim->settings.problem.size.height);
  strip->interior = plan_rows(strip, own, steps);
  strip->edges[ABOVE] = plan_rows(strip, (RowRange){all.first, own.first + 2 * steps}, steps);
  strip->edges[BELOW] = plan_rows(strip, (RowRange){own.end - 2 * steps, all.end}, steps);
  const Band *bands[] = {&strip->edges[ABOVE], &strip->edges[BELOW], &strip->interior};
  for (int i = 0; i < COUNT_OF(bands); i++)
    strip->overlaps &= bands[i]->plan.steps_per_pass >= steps;
  for (int i = 0; strip->overlaps && i < COUNT_OF(bands); i++)
    if (!band_prepare(sim, bands[i], error)) return false;
  size_t bytes = 3 * (size_t)strip->halo.capacity * row_bytes(sim);
  for (int b = 0; strip->overlaps && b < sim->settings.demo->buffer_count; b++) {
    if (!sim->buffers[b].spare || strip->edge_results[b]) continue;
    strip->edge_results[b] = sim->device->ops->allocate(sim->device, bytes, error);
    if (!strip->edge_results[b]) return false;
  }
  return true;
}

// After anything that may have changed the whole field's plan.
static bool plan_passes(Strip *strip, bool ok, Error *error) {
  Ranks *ranks = &strip->crew->ranks;
  Sim *sim = strip->sim;
  if (!ranks_agree(ranks, ok, error) || !ok) return false;
  int chosen = strip->shape.exchange.depth;
  strip->fresh = 0;
  strip->pass = (int)-ranks_maximum(ranks, -short_pass(&sim->plan));
  strip->depth = chosen ? chosen : strip->pass;
  if (strip_is_whole(strip)) return true;
  strip->whole = plan_rows(strip, sim->held, min_int(strip->pass, strip->depth));
  return ranks_agree(ranks, plan_overlap(strip, error) && band_prepare(sim, &strip->whole, error),
                     error);
}

static bool allocate(Strip *strip, const Settings *settings, Error *error) {
  Crew *crew = strip->crew;
  int height = settings->problem.size.height, pretended = strip->shape.pretended;
  RowRange held = rows_with_halo(strip->halo.own, strip->halo.capacity, height);
  return check_node_room(crew, settings, held, error) &&
         (strip->sim = sim_create_strip(crew->device, settings, held, error)) &&
         halo_open(&strip->halo, strip->sim, crew->staged && !pretended, error);
}

Strip *strip_create(Crew *crew, const Settings *settings, Shape shape, Error *error) {
  int count = crew->ranks.count, height = settings->problem.size.height;
  if (count > height) {
    error_set(error, STATUS_BAD_INPUT,
              "%d ranks are too many for %d row%s: each needs one of its own", count, height,
              height == 1 ? "" : "s");
    return NULL;
  }
  Strip *strip = allocate_zeroed(1, sizeof *strip, error);
  if (strip) *strip = (Strip){crew, .shape = shape, .halo.ranks = &crew->ranks};
  if (ranks_agree(&crew->ranks, strip, error) && strip && find_room(strip, settings, error) &&
      plan_passes(strip, allocate(strip, settings, error), error))
    return strip;
  strip_destroy(strip);
  return NULL;
}

void strip_destroy(Strip *strip) {
  if (!strip) return;
  Device *device = strip->crew->device;
  for (int b = 0; b < MAX_BUFFERS; b++)
    device->ops->release(device, strip->edge_results[b]);
  device->ops->release(device, strip->pixels);
  halo_close(&strip->halo);
  sim_destroy(strip->sim);
  free(strip);
}

// Halos overlap the next strip, so if every rank has one coefficient, it is the same one.
static bool settle(Strip *strip, bool ok, Error *error) {
  bool varies = ranks_maximum(&strip->crew->ranks, !strip->sim->settings.problem.uniform) > 0;
  if (plan_passes(strip, ok && (!varies || sim_set_uniform(strip->sim, false, error)), error))
    return true;
  error->status = STATUS_FAILURE; // The field is no longer as it was.
  return false;
}

// Rank 0 works out each rank's rows in turn, a piece at a time.
static void deal_start(Strip *strip, int rank, bool *ok, Error *error) {
  Crew *crew = strip->crew;
  Sim *sim = strip->sim;
  Extent size = sim->settings.problem.size;
  RowRange held = rows_with_halo(strip_rows(size.height, rank, crew->ranks.count),
                                 strip->halo.capacity, size.height);
  for (int y = held.first; y < held.end; y += strip_piece_rows(strip)) {
    int rows = min_int(strip_piece_rows(strip), held.end - y);
    size_t bytes = (size_t)rows * row_bytes(sim);
    if (crew->ranks.rank == 0)
      *ok = *ok && sim_start_piece(&sim->settings, (size_t)size.width, extent_index(size, 0, y),
                                   extent_index(size, 0, rows), MAX_SIDE, crew->pieces, error);
    for (int b = 0; b < sim->settings.demo->buffer_count; b++) {
      double *piece = crew->pieces + (size_t)b * MAX_SIDE;
      if (rank != crew->ranks.rank) {
        ranks_send(&crew->ranks, rank, piece, bytes);
        continue;
      }
      if (rank > 0) ranks_receive(&crew->ranks, 0, piece, bytes);
      *ok =
          *ok && sim->device->ops->upload(sim->device, row_address(sim, b, y), piece, bytes, error);
    }
  }
}

bool strip_reset(Strip *strip, bool from_file, bool sources_still, Error *error) {
  Ranks *ranks = &strip->crew->ranks;
  if (!from_file || ranks->count == 1) return settle(strip, sim_reset(strip->sim, error), error);
  bool ok = true;
  sim_restart(strip->sim, sources_still);
  for (int rank = 0; rank < ranks->count; rank++)
    if (ranks->rank == 0 || ranks->rank == rank) deal_start(strip, rank, &ok, error);
  return settle(strip, ok && sim_settle_start(strip->sim, error), error);
}

static DeviceCells own_cells(const Strip *strip, int buffer) {
  const Sim *sim = strip->sim;
  return (DeviceCells){sim->device, row_address(sim, buffer, strip->halo.own.first),
                       buffer_type(&sim->settings, buffer)};
}

bool strip_adopt(Strip *strip, Strip *from, Error *error) {
  Sim *sim = strip->sim;
  sim_restart(sim, from->sim->sources_still);
  sim->step = from->sim->step;
  sim->moved_at = from->sim->moved_at;
  sim->painted = from->sim->painted;
  size_t cells = extent_index(sim->settings.problem.size, 0, rows_count(strip->halo.own));
  bool ok = true;
  for (int b = 0; ok && b < sim->settings.demo->buffer_count; b++)
    ok = cells_copy(own_cells(strip, b), own_cells(from, b), cells, error);
  halo_exchange(&strip->halo, sim, (Transfer){strip->halo.capacity, .inputs_too = true}, &ok,
                error);
  return settle(strip, ok && sim_check_uniform(sim, error), error);
}

bool strip_change(Strip **strip, const Variant *variant, Extent block, Exchange exchange,
                  Error *error) {
  Strip *old = *strip, trial = *old;
  Settings wanted = old->sim->settings, before = wanted;
  wanted.variant = variant;
  wanted.block = block;
  trial.shape.exchange = exchange;
  if (!find_room(&trial, &wanted, error)) return false;
  if (trial.halo.capacity == old->halo.capacity) {
    Shape shape = old->shape;
    old->shape = trial.shape;
    if (plan_passes(old, sim_select(old->sim, variant, block, error), error)) return true;
    Error later;
    old->shape = shape;
    if (!plan_passes(old, sim_select(old->sim, before.variant, before.block, &later), &later))
      error->status = STATUS_FAILURE;
    return false;
  }
  Strip *changed = strip_create(old->crew, &wanted, trial.shape, error);
  if (!changed || !strip_adopt(changed, old, error)) {
    strip_destroy(changed);
    return false;
  }
  changed->sim->restarts = old->sim->restarts;
  strip_destroy(old);
  *strip = changed;
  return true;
}

bool strip_paint(Strip *strip, Stamp stroke, bool erase, Error *error) {
  return settle(strip, sim_paint(strip->sim, stroke, erase, error), error);
}
