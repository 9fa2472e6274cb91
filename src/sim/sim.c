// A simulation's life: its memory and its choice of kernel.
#include <stdlib.h>
#include <string.h>

#include "base/os.h"
#include "base/text.h"
#include "kernels/registry.h"
#include "sim/private.h"

Device *sim_device(const Sim *sim) {
  return sim->device;
}

const Settings *sim_settings(const Sim *sim) {
  return &sim->settings;
}

const Plan *sim_plan(const Sim *sim) {
  return &sim->plan;
}

const KernelFacts *sim_kernel_facts(const Sim *sim) {
  return &sim->kernel_facts;
}

int64_t sim_step(const Sim *sim) {
  return sim->step;
}

bool sim_runs_variant(const Sim *sim) {
  return sim->device->facts.kind != DEVICE_CPU;
}

size_t sim_buffer_bytes(const Sim *sim) {
  return extent_area(sim->settings.problem.size) * precision_bytes(sim->settings.problem.precision);
}

void *sim_buffer_copy(const Sim *sim, int buffer, int copy) {
  return sim->buffers[buffer][sim->buffers[buffer][1] ? copy : 0];
}

const void *sim_buffer(const Sim *sim, int buffer) {
  return sim_buffer_copy(sim, buffer, sim->current);
}

static int copies_of(const BufferSpec *buffer) {
  return buffer->role == BUFFER_STATE ? 2 : 1;
}

double sim_bytes_needed(const Settings *settings) {
  int copies = 0;
  for (int i = 0; i < settings->demo->buffer_count; i++)
    copies += copies_of(&settings->demo->buffers[i]);
  return copies * (double)extent_area(settings->problem.size) *
         (double)precision_bytes(settings->problem.precision);
}

Launch sim_pass(const Sim *sim, int from, int steps, int64_t step) {
  Launch launch = {.scratch = sim->scratch,
                   .size = sim->settings.problem.size,
                   .block = sim->settings.block,
                   .steps = steps,
                   .step = step,
                   .parameters = sim->settings.problem.parameters,
                   .device = &sim->device->facts};
  for (int i = 0; i < sim->settings.demo->buffer_count; i++) {
    launch.in[i] = sim_buffer_copy(sim, i, from);
    launch.out[i] = sim_buffer_copy(sim, i, !from);
  }
  return launch;
}

static bool kernel_missing(const char *name, Error *error) {
  return FAIL(error, STATUS_FAILURE, "this build lacks the kernel %s", name);
}

bool sim_run_routine(Sim *sim, const Routine *routine, Launch launch, Error *error) {
  const Kernel *kernel =
      routine_kernel(routine, sim->device->facts.kind, sim->settings.problem.precision);
  launch.size = sim->settings.problem.size;
  if (!kernel) return kernel_missing(routine->cuda, error);
  device_begin_range(sim->device, strchr(routine->cuda, '/') + 1);
  return device_end_range(sim->device, device_launch(sim->device, kernel, launch, error));
}

static bool ensure_scratch(Sim *sim, size_t bytes, Error *error) {
  if (bytes <= sim->scratch_bytes) return true;
  void *larger = sim->device->ops->allocate(sim->device, bytes, error);
  if (!larger) return false;
  sim->device->ops->release(sim->device, sim->scratch);
  sim->scratch = larger;
  sim->scratch_bytes = bytes;
  return true;
}

// On the CPU a block only chooses what is shown, but it must still be one that a GPU could launch.
static bool check_shown_block(const Sim *sim, Extent block, Error *error) {
  Extent size = sim->settings.problem.size;
  Plan plan = {.block = block,
               .grid = {ceil_div(size.width, block.width), ceil_div(size.height, block.height)}};
  KernelFacts any = {.max_threads_per_block = sim->device->facts.max_threads_per_block};
  return check_plan(&sim->device->facts, &plan, &any, error);
}

bool sim_select(Sim *sim, const Variant *variant, Extent block, Error *error) {
  Device *device = sim->device;
  Precision precision = sim->settings.problem.precision;
  // Its recorded batch stays too.
  if (sim->kernel && variant == sim->settings.variant && extent_equal(block, sim->settings.block))
    return true;
  if (!check_block(&device->facts, block, error)) return false;
  const Kernel *kernel = sim_runs_variant(sim) ? cuda_kernel_find(variant->kernel, precision)
                                               : sim->settings.demo->cpu[precision];
  if (!kernel) return kernel_missing(variant->kernel, error);

  Launch launch = sim_pass(sim, sim->current, 1, sim->step);
  launch.block = block;
  Plan plan = kernel->plan(&launch);
  KernelFacts facts;
  if (!device->ops->prepare(device, &plan, &facts, error)) return false;
  bool legal = sim_runs_variant(sim) ? check_plan(&device->facts, &plan, &facts, error)
                                     : variant->own_shape || check_shown_block(sim, block, error);
  if (!legal || !ensure_scratch(sim, plan.scratch_bytes, error)) return false;

  sim_forget_batch(sim);
  sim->settings.variant = variant;
  sim->settings.block = block;
  sim->kernel = kernel;
  sim->plan = plan;
  sim->kernel_facts = facts;
  TEXT_SET(sim->range_name, "%s %s %s", sim->settings.demo->name, variant->name,
           format_extent(plan.block).text);
  return true;
}

static bool check_memory(Device *device, const Settings *settings, Error *error) {
  char what[96];
  TEXT_SET(what, "%s at %s in %s", settings->demo->name, format_extent(settings->problem.size).text,
           precision_name(settings->problem.precision));
  size_t available;
  return device->ops->free_bytes(device, &available, error) &&
         require_memory(what, sim_bytes_needed(settings), available,
                        device->facts.kind == DEVICE_CPU ? "this machine" : device->facts.name,
                        error);
}

static bool allocate_buffers(Sim *sim, Error *error) {
  Device *device = sim->device;
  const Demo *demo = sim->settings.demo;
  for (int i = 0; i < demo->buffer_count; i++) {
    for (int copy = 0; copy < copies_of(&demo->buffers[i]); copy++) {
      sim->buffers[i][copy] = device->ops->allocate(device, sim_buffer_bytes(sim), error);
      if (!sim->buffers[i][copy]) return false;
    }
  }
  ColourMap map;
  colour_map_build(sim->settings.scene->scale(&sim->settings.problem).map, &map);
  sim->totals = device->ops->allocate(device, sizeof *sim->totals, error);
  sim->colour_map = sim->totals ? device->ops->allocate(device, sizeof map, error) : NULL;
  return sim->colour_map && device->ops->upload(device, sim->colour_map, &map, sizeof map, error);
}

Sim *sim_create(Device *device, const Settings *settings, Error *error) {
  if (!settings_check(settings, 0, error) || !check_memory(device, settings, error)) return NULL;
  Sim *sim = allocate_zeroed(1, sizeof *sim, error);
  if (!sim) return NULL;
  sim->device = device;
  sim->settings = *settings;
  if (sim_select(sim, settings->variant, settings->block, error) && allocate_buffers(sim, error))
    return sim;
  sim_destroy(sim);
  return NULL;
}

void sim_destroy(Sim *sim) {
  if (!sim) return;
  Device *device = sim->device;
  sim_forget_batch(sim);
  for (int i = 0; i < MAX_BUFFERS; i++) {
    device->ops->release(device, sim->buffers[i][0]);
    device->ops->release(device, sim->buffers[i][1]);
  }
  device->ops->release(device, sim->scratch);
  device->ops->release(device, sim->totals);
  device->ops->release(device, sim->colour_map);
  free(sim);
}
