// A simulation's life, and its choice of kernel.
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "demos/own_kernel.h"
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

int sim_restarts(const Sim *sim) {
  return sim->restarts;
}

bool sim_painted(const Sim *sim) {
  return sim->painted;
}

bool sim_sources_move(const Sim *sim) {
  return sim->settings.scene->sources && !sim->sources_still;
}

bool sim_runs_variant(const Sim *sim) {
  return sim->device->facts.kind != DEVICE_CPU;
}

bool sim_on_gpu(const Sim *sim) {
  return sim->device->facts.kind == DEVICE_CUDA;
}

const void *sim_buffer(const Sim *sim, int buffer) {
  return sim->buffers[buffer].current;
}

int sim_shown_buffer(const Sim *sim) {
  const Demo *demo = sim->settings.demo;
  if (!demo->one_shot || sim->step > 0) return 0;
  return demo->before ? demo->before : -1;
}

Extent sim_field_size(const Sim *sim) {
  return buffer_size(&sim->settings, max_int(sim_shown_buffer(sim), 0));
}

Launch sim_pass(Sim *sim, int steps, int64_t step) {
  Launch launch = launch_of(&sim->settings, step);
  launch.steps = steps;
  launch.scratch = sim->scratch;
  launch.texture = sim->textures[sim->textures[1].over == sim->buffers[0].current].object;
  launch.library = sim->library;
  launch.stopwatch = &sim->stopwatch;
  launch.job = sim->settings.demo; // For the reference.
  launch.device = &sim->device->facts;
  for (int i = 0; i < sim->settings.demo->buffer_count; i++) {
    const Buffer *buffer = &sim->buffers[i];
    launch.in[i] = buffer->current;
    launch.out[i] = buffer->spare ? buffer->spare : buffer->current;
  }
  return launch;
}

static bool kernel_missing(const char *name, Error *error) {
  return FAIL(error, STATUS_FAILURE, "this build lacks the kernel %s", name);
}

bool sim_run_routine(Sim *sim, const Routine *routine, Launch launch, Error *error) {
  const Kernel *kernel =
      routine_kernel(routine, sim->device->facts.kind, sim->settings.problem.precision);
  launch.routine = true;
  if (!kernel) return kernel_missing(routine->cuda, error);
  device_begin_range(sim->device, strchr(routine->cuda, '/') + 1);
  return device_end_range(sim->device, device_launch(sim->device, kernel, launch, error));
}

static const Kernel *find_kernel(const Sim *sim, const Settings *wanted, Error *error) {
  const Variant *variant = wanted->variant;
  if (variant->own)
    return own_kernel_code(wanted, sim->device->facts.kind, error) ? &variant->own->kernel : NULL;
  Precision precision = wanted->problem.precision;
  Label name = kernel_name(variant, wanted->mistake);
  const Kernel *kernel = sim->is_reference ? &reference_kernel : wanted->demo->cpu[precision];
  if (sim_on_gpu(sim)) {
    kernel = variant->library ? variant->library->kernels[precision]
                              : cuda_kernel_find(name.text, precision);
    if (!kernel) kernel_missing(name.text, error);
  } else if (sim_runs_variant(sim)) {
    kernel = emulated_kernel_find(name.text, precision);
    if (!kernel)
      error_set(error, STATUS_BAD_INPUT, "the %s variant cannot be emulated: it needs a real GPU",
                variant->name);
  } else if (wanted->mistake) {
    error_set(
        error, STATUS_BAD_INPUT,
        "the CPU path makes no mistakes; --device emulate runs the faulty kernel without a GPU");
    return NULL;
  }
  return kernel;
}

// On the CPU a block only chooses what is shown, but it must still be one that a GPU could launch.
static bool check_shown_block(const Sim *sim, const Settings *wanted, Error *error) {
  if (wanted->variant->own_shape || sim->is_reference) return true;
  Launch launch = launch_of(wanted, 0);
  launch.device = &sim->device->facts;
  Plan plan = traced_kernel_find(wanted->variant->kernel, PRECISION_F32)->plan(&launch);
  plan.shared_bytes = 0; // Its limit depends on the card.
  KernelFacts any = {.max_threads_per_block = sim->device->facts.max_threads_per_block};
  return check_plan(&sim->device->facts, &plan, &any, error);
}

typedef struct Selection {
  const Kernel *kernel;
  Plan plan;
  KernelFacts facts;
} Selection;

static bool check_selection(const Sim *sim, const Settings *wanted, Selection *chosen,
                            Error *error) {
  Device *device = sim->device;
  if (!check_block(&device->facts, wanted->block, error) ||
      !settings_check(wanted, sim->step, error))
    return false;
  *chosen = (Selection){.kernel = find_kernel(sim, wanted, error)};
  if (!chosen->kernel) return false;
  Launch launch = launch_of(wanted, sim->step);
  launch.device = &device->facts;
  chosen->plan = chosen->kernel->plan(&launch);
  if (wanted->mistake && wanted->mistake->rounds_down)
    chosen->plan.grid =
        (Extent){launch.size.width / launch.block.width, launch.size.height / launch.block.height};
  if (!sim_runs_variant(sim)) return check_shown_block(sim, wanted, error);
  if (launch.own) chosen->facts = launch.own->code->facts;
  return wanted->variant->library ||
         ((launch.own || device->ops->prepare(device, &chosen->plan, &chosen->facts, error)) &&
          check_plan(&device->facts, &chosen->plan, &chosen->facts, error));
}

static bool take_selection(Sim *sim, const Settings *wanted, const Selection *chosen,
                           Error *error) {
  bool was_managed = sim->managed;
  if (!sim_provide_for(sim, wanted->variant, chosen->plan.scratch_bytes, error)) return false;
  sim_forget_batch(sim);
  sim->computed &= chosen->kernel == sim->kernel && !sim_runs_variant(sim);
  sim->settings = *wanted;
  sim->kernel = chosen->kernel;
  sim->plan = chosen->plan;
  sim->kernel_facts = chosen->facts;
  TEXT_SET(sim->range_name, "%s %s %s", wanted->demo->name, wanted->variant->name,
           format_extent(sim->plan.block).text);
  // The first launch brings the pages over. sim_whole_run times that; a step's time leaves it out.
  return was_managed || !sim->managed || sim_rehearse(sim, 1, error);
}

bool sim_select(Sim *sim, const Variant *variant, Extent block, Error *error) {
  // Its recorded batch stays too.
  if (variant == sim->settings.variant && extent_equal(block, sim->settings.block)) return true;
  Settings wanted = sim->settings;
  wanted.variant = variant;
  wanted.block = block;
  Selection chosen;
  return check_selection(sim, &wanted, &chosen, error) &&
         take_selection(sim, &wanted, &chosen, error);
}

bool sim_set_uniform(Sim *sim, bool uniform, Error *error) {
  if (uniform == sim->settings.uniform) return true;
  Settings wanted = sim->settings;
  wanted.uniform = uniform;
  Selection chosen;
  return check_selection(sim, &wanted, &chosen, error) &&
         take_selection(sim, &wanted, &chosen, error);
}

static Sim *create(Device *device, const Settings *settings, bool is_reference, Error *error) {
  Sim *sim = allocate_zeroed(1, sizeof *sim, error);
  if (!sim) return NULL;
  *sim = (Sim){.device = device,
               .settings = *settings,
               .given = settings->problem,
               .is_reference = is_reference};
  Selection chosen;
  if (check_selection(sim, settings, &chosen, error) && sim_allocate(sim, error) &&
      take_selection(sim, settings, &chosen, error))
    return sim;
  sim_destroy(sim);
  return NULL;
}

Sim *sim_create(Device *device, const Settings *settings, Error *error) {
  return create(device, settings, false, error);
}

Sim *sim_create_twin(Device *cpu, const Settings *settings, bool reference, Error *error) {
  Settings plain = *settings;
  plain.mistake = NULL;
  plain.variant = variant_fastest(plain.demo, DEVICE_CPU);
  plain.block = settings_default(plain.demo).block;
  if (reference) plain.problem.precision = PRECISION_F64;
  return create(cpu, &plain, reference, error);
}

void sim_destroy(Sim *sim) {
  if (!sim) return;
  sim_forget_batch(sim);
  sim_release_memory(sim);
  free(sim);
}
