#include "device/emulate_launch.h"

#include <math.h>
#include <stdio.h>

#include "base/text.h"
#include "platform/cpu_alarm.h"

enum { MAX_ARGUMENT_BYTES = 32764 }; // CUDA's limit.

KernelAttributes emulate_attributes(const EmuKernel *kernel) {
  const EmuKernelInfo *info = emu_kernel_info(kernel);
  return (KernelAttributes){.max_threads_per_block = info->max_threads,
                            .static_shared_bytes = info->static_shared_bytes};
}

// As on a card. Whoever flushes standard output learns of a failure.
static void print(void *context, const char *text, size_t bytes) {
  (void)fwrite(text, 1, bytes, stdout);
}

static double time_limit(const EmulateDevice *device) {
  double own = device->options.timeout_seconds, general = device->device.timeout.seconds;
  return fmin(own > 0 ? own : INFINITY, general > 0 ? general : INFINITY);
}

static void add_line(Error *error, EmuLine at) {
  const char *slash = strrchr(at.file, '/');
  if (at.line) TEXT_ADD(error->message, " (line %d of %s)", at.line, slash ? slash + 1 : at.file);
}

// A card would not notice a race or an uninitialised read, so neither is why a launch failed.
static const EmuFinding *cause_of_failure(const EmuReport *report) {
  const EmuFinding *cause = NULL;
  for (int i = report->finding_count - 1; i >= 0; i--) {
    const EmuFinding *finding = &report->findings[i];
    if (finding->kind == EMU_TIMEOUT) return finding;
    if (finding->severity == EMU_ERROR && finding->kind != EMU_RACE &&
        finding->kind != EMU_UNINITIALISED)
      cause = finding;
  }
  return cause;
}

static bool succeeded(const EmuReport *report, double seconds, Error *error) {
  if (report->outcome == EMU_FINISHED) return true;
  if (report->outcome == EMU_UNSUPPORTED) {
    error_set(error, STATUS_FAILURE, "the emulator cannot run %s", report->unsupported);
    add_line(error, report->unsupported_at);
    return false;
  }
  const EmuFinding *cause = cause_of_failure(report);
  if (report->outcome == EMU_CANCELLED || (report->outcome == EMU_TIMED_OUT && report->blocks_run))
    error_set_fault(error, TIMEOUT_MESSAGE, seconds);
  else
    error_set_fault(error, "%s", cause ? cause->text : "a kernel faulted");
  if (cause) add_line(error, cause->at);
  return false;
}

static bool run_within(double seconds, EmuKernel *kernel, EmuLaunch launch, EmuReport *report,
                       Error *error) {
  if (isinf(seconds)) return emu_launch(kernel, &launch, report, error);
  CpuAlarm alarm;
  if (!cpu_alarm_start(&alarm, seconds, error)) return false;
  launch.cancel = &alarm.rang;
  launch.cancel_is_timeout = true;
  bool ok = emu_launch(kernel, &launch, report, error);
  cpu_alarm_stop(&alarm);
  return ok;
}

bool emulate_launch(EmulateDevice *device, EmuKernel *kernel, KernelCall call, Error *error) {
  const EmuKernelInfo *info = emu_kernel_info(kernel);
  const EmulateOptions *options = &device->options;
  char arguments[MAX_ARGUMENT_BYTES];
  if (info->argument_bytes > sizeof arguments)
    return FAIL(error, STATUS_BAD_INPUT, "`%s` has too many bytes of parameters", info->name);
  emu_pack_arguments(kernel, call.arguments, arguments);
  if (options->choose && !options->choose(options->context, info, arguments)) return true;
  EmuDim only = options->only_block ? *options->only_block : (EmuDim){0};
  if (call.grid.x && call.grid.y && call.grid.z)
    only = (EmuDim){only.x % call.grid.x, only.y % call.grid.y, only.z % call.grid.z};
  EmuLaunch launch = {.grid = call.grid,
                      .block = call.block,
                      .dynamic_shared_bytes = call.shared_bytes,
                      .arguments = arguments,
                      .argument_bytes = info->argument_bytes,
                      .max_shared_bytes = device->device.props.max_shared_per_block,
                      .cooperative = call.cooperative,
                      .checks = options->checks,
                      .costs = options->costs,
                      .stale_shared = call.is_mistake,
                      .sample_blocks = options->sample_blocks,
                      .only_block = options->only_block ? &only : NULL,
                      .max_block_instructions = options->max_block_instructions,
                      .threads = call.is_mistake ? 1 : 0,
                      .context = options->context,
                      .print = options->print ? options->print : print,
                      .observe = options->observe};
  double seconds = time_limit(device);
  EmuReport report;
  if (!run_within(seconds, kernel, launch, &report, error)) return false;
  if (options->report) options->report(options->context, info, &report);
  bool ok = succeeded(&report, seconds, error);
  emu_report_free(&report);
  return ok;
}
