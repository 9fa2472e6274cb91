// Putting values into a simulation, and reading them out.
#include <stdlib.h>

#include "sim/private.h"

// Fields cross the host in pieces of this many cells, so a large one needs no second copy there.
enum { PIECE_CELLS = 1 << 20, NAN_BYTE = 0xff };

static size_t piece_from(size_t first, size_t cells) {
  return cells - first < PIECE_CELLS ? cells - first : PIECE_CELLS;
}

static bool upload_piece(Sim *sim, int buffer, size_t first, size_t count, const void *host,
                         Error *error) {
  size_t bytes = precision_bytes(sim->settings.problem.precision);
  char *to = sim_buffer_copy(sim, buffer, sim->current);
  return sim->device->ops->upload(sim->device, to + first * bytes, host, count * bytes, error);
}

static void start_piece(const Settings *settings, size_t first, size_t count, size_t stride,
                        void *pieces) {
  const Problem *problem = &settings->problem;
  size_t width = (size_t)problem->size.width;
#pragma omp parallel for if (count > 1 << 14)
  for (size_t i = 0; i < count; i++) {
    double values[MAX_BUFFERS] = {0};
    if (settings->scene->start)
      settings->scene->start(problem, (int)((first + i) % width), (int)((first + i) / width),
                             values);
    for (int b = 0; b < settings->demo->buffer_count; b++)
      real_store(pieces, problem->precision, (size_t)b * stride + i, values[b]);
  }
}

static void restart_at(Sim *sim, int64_t step, int64_t moved_at, bool sources_still) {
  sim_forget_batch(sim);
  sim->step = step;
  sim->moved_at = moved_at;
  sim->sources_still = sources_still;
}

bool sim_reset(Sim *sim, Error *error) {
  const Settings *settings = &sim->settings;
  if (settings->demo->playback) return sim_seek(sim, 0, error);
  size_t cells = extent_area(settings->problem.size), stride = piece_from(0, cells);
  size_t piece_bytes = stride * precision_bytes(settings->problem.precision);
  char *pieces = allocate_zeroed(MAX_BUFFERS, piece_bytes, error);
  bool ok = pieces;
  for (size_t first = 0; ok && first < cells; first += PIECE_CELLS) {
    size_t count = piece_from(first, cells);
    start_piece(settings, first, count, stride, pieces);
    for (int b = 0; ok && b < settings->demo->buffer_count; b++)
      ok = upload_piece(sim, b, first, count, pieces + (size_t)b * piece_bytes, error);
  }
  free(pieces);
  restart_at(sim, 0, -1, false);
  return ok && sim_move_sources(sim, error);
}

bool sim_adopt(Sim *sim, Sim *from, Error *error) {
  if (sim->settings.demo->playback) return sim_seek(sim, from->step, error);
  Precision source = from->settings.problem.precision, target = sim->settings.problem.precision;
  size_t cells = extent_area(sim->settings.problem.size), stride = piece_from(0, cells);
  double *read = allocate_zeroed(2 * stride, sizeof *read, error);
  if (!read) return false;
  double *converted = read + stride;
  bool ok = true;
  for (int b = 0; ok && b < sim->settings.demo->buffer_count; b++) {
    for (size_t first = 0; ok && first < cells; first += PIECE_CELLS) {
      size_t count = piece_from(first, cells), bytes = precision_bytes(source);
      ok = from->device->ops->download(from->device, read,
                                       (const char *)sim_buffer(from, b) + first * bytes,
                                       count * bytes, error);
      for (size_t i = 0; ok && i < count; i++)
        real_store(converted, target, i, real_load(read, source, i));
      ok = ok && upload_piece(sim, b, first, count, converted, error);
    }
  }
  free(read);
  restart_at(sim, from->step, from->moved_at, from->sources_still);
  return ok;
}

bool sim_randomise(Sim *sim, uint64_t seed, Error *error) {
  const Demo *demo = sim->settings.demo;
  restart_at(sim, 0, -1, true);
  bool ok = true;
  for (int b = 0; ok && b < demo->buffer_count; b++) {
    const BufferSpec *spec = &demo->buffers[b];
    NoiseJob job = {seed * MAX_BUFFERS + (uint64_t)b, spec->random_low, spec->random_high};
    Launch noise = {.out = {sim_buffer_copy(sim, b, sim->current)}, .job = &job};
    if (spec->role != BUFFER_OUTPUT) ok = sim_run_routine(sim, &noise_routine, noise, error);
    if (ok && spec->role != BUFFER_INPUT)
      ok = sim->device->ops->fill(sim->device, sim_buffer_copy(sim, b, !sim->current), NAN_BYTE,
                                  sim_buffer_bytes(sim), error);
  }
  return ok;
}

void sim_hold_sources(Sim *sim) {
  sim->sources_still = true;
}

bool sim_read(Sim *sim, int buffer, void *host, Error *error) {
  return sim->device->ops->download(sim->device, host, sim_buffer(sim, buffer),
                                    sim_buffer_bytes(sim), error);
}
