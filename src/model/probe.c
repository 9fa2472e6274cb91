#include "model/probe.h"

#include <string.h>

#include "kernels/registry.h"
#include "measure/verifier.h"

// Under a second. The limit is on instructions so that a busy machine gives the same answer.
#define MAX_BLOCK_INSTRUCTIONS 5000000

enum { LONG_LOOP = 512, SCENE_CELLS = 1 << 18 };

const Kernel *kernel_of(const Settings *settings) {
  if (settings->variant->user_kernel) return &settings->variant->user_kernel->kernel;
  Settings right = *settings;
  right.mistake = NULL;
  return cuda_kernel_find(kernel_name(&right).text, settings->problem.precision);
}

Launch launch_for(const Settings *settings, const DeviceProps *card) {
  Launch launch = launch_of(settings, typical_step(settings));
  launch.device = card;
  launch.steps = kernel_of(settings)->plan(&launch).steps_per_pass;
  return launch;
}

Plan plan_for(const Settings *settings, const DeviceProps *card) {
  Launch launch = launch_for(settings, card);
  return kernel_of(settings)->plan(&launch);
}

double loop_turns(const Settings *settings) {
  Work work = work_of(settings, typical_step(settings));
  return work.cells * work.repeats;
}

Settings with_short_loop(const Settings *settings, const Plan *plan, int turns) {
  const Demo *demo = settings->demo;
  Settings shorter = *settings;
  double each = work_of(settings, typical_step(settings)).repeats;
  if (demo->scaling)
    each = loop_turns(settings) / (double)(extent_area(plan->grid) * extent_area(plan->block));
  void (*cut_short)(Problem *, double) = demo->scaling ? demo->scaling->cut_short : demo->cut_short;
  if (cut_short && each > LONG_LOOP) cut_short(&shorter.problem, turns / each);
  return shorter;
}

static void print_nothing(void *context, const char *text, size_t bytes) {}

// The start of the scene, over and over: the sampled blocks cannot tell, and it is far quicker.
static bool fill_from_scene(char *memory, const Settings *settings, int buffer, Error *error) {
  if (settings->start)
    return FAIL(error, STATUS_BAD_INPUT,
                "its costs depend on the values in your file, which the model does not read");
  ElementType type = buffer_type(settings, buffer);
  int count = min_int(buffer_size(settings, buffer).width, SCENE_CELLS);
  for (int i = 0; i < count; i++) {
    double values[MAX_BUFFERS] = {0};
    settings->scene->start(&settings->problem, i, 0, values);
    element_store(memory, type, (size_t)i, values[buffer]);
  }
  size_t period = (size_t)count * element_bytes(type), bytes = buffer_bytes(settings, buffer);
  for (size_t first = period; first < bytes; first += period)
    memcpy(memory + first, memory, bytes - first < period ? bytes - first : period);
  return true;
}

static bool allocate_buffers(Probe *probe, const Settings *settings, Error *error) {
  Device *device = probe->emulator;
  for (int i = 0; i < settings->demo->buffer_count; i++) {
    probe->in[i] = device->ops->allocate(device, buffer_bytes(settings, i), error);
    probe->out[i] = device->ops->allocate(device, buffer_bytes(settings, i), error);
    if (!probe->in[i] || !probe->out[i]) return false;
    if (settings->demo->buffers[i].gives_addresses &&
        !fill_from_scene(probe->in[i], settings, i, error))
      return false;
  }
  return true;
}

static void release_buffers(Probe *probe) {
  Device *device = probe->emulator;
  for (int i = 0; i < MAX_BUFFERS; i++) {
    device->ops->release(device, probe->in[i]);
    device->ops->release(device, probe->out[i]);
  }
  *probe = (Probe){.emulator = device};
}

// The build's own code may be a GPU's, so its PTX is loaded anew.
static bool launch_users(Device *device, const Settings *settings, Launch launch, Error *error) {
  UserBuild build = *user_build(settings);
  if (!build.ptx) return FAIL(error, STATUS_BAD_INPUT, "your kernel is not loaded");
  build.code = emulate_code_load(device, build.ptx, build.symbol, error);
  if (!build.code) return false;
  launch.arguments = &build;
  bool ok = device_launch(device, kernel_of(settings), launch, error);
  build.code->unload(build.code);
  return ok;
}

static bool launch_pass(Probe *probe, const Settings *settings, Launch launch, Error *error) {
  Device *device = probe->emulator;
  for (int i = 0; i < MAX_BUFFERS; i++) {
    launch.in[i] = probe->in[i];
    launch.out[i] = probe->out[i];
  }
  if (settings->variant->user_kernel) return launch_users(device, settings, launch, error);
  if (settings->variant->memory != MEMORY_TEXTURE)
    return device_launch(device, kernel_of(settings), launch, error);
  unsigned long long texture;
  if (!device->ops->create_texture(device, probe->in[0], buffer_bytes(settings, 0), &texture,
                                   error))
    return false;
  launch.arguments = &texture;
  bool ok = device_launch(device, kernel_of(settings), launch, error);
  device->ops->release_texture(device, texture);
  return ok;
}

bool probe_run(Probe *probe, const Settings *settings, const DeviceProps *card, int swaps,
               EmulateOptions options, Error *error) {
  if (!probe->emulator && !(probe->emulator = emulate_device_open(error))) return false;
  Device *device = probe->emulator;
  device->props = *card;
  device->props.kind = DEVICE_EMULATE;
  device->props.driver_version = 0; // No pass then asks to start early.
  options.print = print_nothing;
  if (!options.max_block_instructions) options.max_block_instructions = MAX_BLOCK_INSTRUCTIONS;
  emulate_configure(device, options);

  Launch launch = launch_for(settings, card);
  Plan plan = plan_for(settings, card);
  launch.alone = true;
  if (plan.swapped_halo) launch.steps = min_int((swaps + 1) * plan.swapped_halo, launch.steps);
  if (plan.scratch_bytes &&
      !(launch.scratch = device->ops->allocate(device, plan.scratch_bytes, error)))
    return false;
  bool ok = allocate_buffers(probe, settings, error) && launch_pass(probe, settings, launch, error);
  release_buffers(probe);
  device->ops->release(device, launch.scratch);
  return ok;
}

int probe_buffer_at(const Probe *probe, const Demo *demo, uint64_t start) {
  for (int i = 0; i < demo->buffer_count; i++)
    if (start == (uintptr_t)probe->in[i] || start == (uintptr_t)probe->out[i]) return i;
  return -1;
}

const char *probe_buffer_name(const Probe *probe, const Demo *demo, uint64_t start) {
  int buffer = probe_buffer_at(probe, demo, start);
  if (buffer < 0) return "scratch";
  return start == (uintptr_t)probe->out[0] && demo->buffers->role == BUFFER_STATE
             ? "next"
             : demo->buffers[buffer].name;
}

void probe_release(Probe *probe) {
  device_close(probe->emulator);
  *probe = (Probe){0};
}
