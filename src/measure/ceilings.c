#include "measure/ceilings.h"

#include <math.h>

#include "kernels/registry.h"
#include "measure/statistics.h"

enum { REPEATS = 7, EMPTY_LAUNCHES = 256 };

static bool time_copies(Device *device, char *memory, size_t bytes, double *seconds, Error *error) {
  const DeviceOps *ops = device->ops;
  // A GPU gets two copies in a row, and one before them so that it is never waiting for the host.
  int lead = ops->replay ? 1 : 0, copies = 1 + lead;
  double samples[REPEATS];
  bool ok = ops->fill(device, memory, 0x5a, 2 * bytes, error);
  for (int i = 0; ok && i < REPEATS; i++) {
    for (int copy = -lead; ok && copy < copies; copy++)
      ok = (copy != 0 || ops->mark(device, MARK_BEGIN, error)) &&
           ops->copy(device, memory + bytes, memory, bytes, error);
    ok = ok && ops->mark(device, MARK_END, error) &&
         ops->seconds_between(device, MARK_BEGIN, MARK_END, &samples[i], error);
  }
  if (ok) *seconds = summarise(samples, REPEATS).median / copies;
  return ok;
}

// Well beyond the cache, or the copy would measure the cache.
static bool measure_copy(Device *device, double *rate, Error *error) {
  size_t available;
  if (!device->ops->free_bytes(device, &available, error)) return false;
  double cache = (double)device->facts.cache_bytes, mebibyte = 1 << 20;
  double wanted = device->facts.kind == DEVICE_CPU ? clamp(2 * cache, 64 * mebibyte, 256 * mebibyte)
                                                   : fmax(20 * cache, 256 * mebibyte);
  size_t bytes = (size_t)fmin(wanted, (double)available / 3) / 4096 * 4096;
  char *memory = bytes ? device->ops->allocate(device, 2 * bytes, error) : NULL;
  if (!memory) return !bytes || error->status == STATUS_BAD_INPUT;
  double seconds = 0;
  bool ok = time_copies(device, memory, bytes, &seconds, error);
  device->ops->release(device, memory);
  if (ok && seconds > 0) *rate = 2 * (double)bytes / seconds;
  return ok;
}

static bool measure_launch(Device *device, double *seconds, Error *error) {
  const DeviceOps *ops = device->ops;
  const Kernel *empty = cuda_kernel_find("field/empty", PRECISION_F32);
  Launch launches[EMPTY_LAUNCHES] = {0};
  Recording *batch = device_record(device, empty, launches, EMPTY_LAUNCHES, error);
  if (!batch) return false;
  double samples[REPEATS];
  bool ok = true;
  for (int i = 0; ok && i < REPEATS; i++)
    ok = ops->replay(device, batch, error) && ops->mark(device, MARK_BEGIN, error) &&
         ops->replay(device, batch, error) && ops->mark(device, MARK_END, error) &&
         ops->seconds_between(device, MARK_BEGIN, MARK_END, &samples[i], error);
  ops->release_recording(device, batch);
  if (ok) *seconds = summarise(samples, REPEATS).median / EMPTY_LAUNCHES;
  return ok;
}

bool ceilings_measure(Device *device, Ceilings *ceilings, Error *error) {
  *ceilings = (Ceilings){0};
  return measure_copy(device, &ceilings->copy_bytes_per_second, error) &&
         (!device->ops->replay || measure_launch(device, &ceilings->launch_seconds, error));
}

Rates rates_of(const Sim *sim, const Ceilings *ceilings, double seconds_per_step) {
  const Settings *settings = sim_settings(sim);
  Work work = settings->demo->work(&settings->problem, sim_step(sim));
  int per_pass = sim_plan(sim)->steps_per_pass;
  double cells = (double)extent_area(settings->problem.size) / seconds_per_step;
  return (Rates){
      .cells = cells,
      .bytes = cells * work.bytes,
      .operations = cells * work.operations,
      .effective = per_pass > 1 || settings->variant->own_shape || !sim_runs_variant(sim),
      .fits_in_cache = sim_bytes_needed(settings) <= (double)sim_device(sim)->facts.cache_bytes,
      .launch_bound = 2 * ceilings->launch_seconds >= seconds_per_step * per_pass,
  };
}
