// The examiner's side: a process that compiles and runs what the program puts on its desk.
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/os.h"
#include "base/process.h"
#include "kernels/emulation/host_code.h"
#include "mine/desk.h"
#include "mine/fence.h"
#include "mine/ladder.h"
#include "mine/trial.h"

// The emulator needs no second field to spoil shared memory, and is slow.
enum { QUICK_EMULATED_RUNS = 2, QUICK_RUNS = 3, THOROUGH_RUNS = 4 };

static void begin(Desk *desk, Task task) {
  desk->task_began = clock_seconds();
  desk->task = task;
}

static void note_launch(void *desk, bool running) {
  begin(desk, running ? TASK_LAUNCH : TASK_JUDGE);
}

static int architecture_for(const Device *device) {
  if (device) return device->facts.architecture;
  int version;
  Error missing;
  return nvrtc_version(&version, &missing) ? ARCHITECTURE_WITHOUT_GPU : 0;
}

// Shapes that the kernel's registers or shared memory rule out are passed over.
static void try_cases(Desk *desk, Device *device, const Settings *settings, Sheet *sheet) {
  Case cases[MOST_CASES];
  Depth depth = desk->trying == desk->order.precision ? DEPTH_QUICK : DEPTH_GLANCE;
  int count = list_cases(settings, device->facts.kind,
                         desk->order.thorough ? DEPTH_THOROUGH : depth, cases);
  bool on_gpu = device->facts.kind == DEVICE_CUDA;
  int quick_runs = on_gpu ? QUICK_RUNS : QUICK_EMULATED_RUNS;
  Trial trial = {device, desk->order.thorough ? THOROUGH_RUNS : quick_runs, note_launch,
                 .context = desk};
  if (on_gpu) trial.fenced = fence_load(device, sheet->compiled.ptx, sheet->compiled.symbol);
  uint8_t *states = allocate_zeroed(MOST_CASE_CELLS, 1, &desk->failure);
  const CaseResult *shown[SHOWINGS] = {0};
  for (int i = 0; states && i < count && !desk->spent; i++) {
    CaseResult *result = &sheet->results[sheet->count];
    if (!trial_run(&trial, settings, cases[i], result, states, &sheet->stop)) {
      desk->spent = sheet->stop.status != STATUS_BAD_INPUT;
      continue;
    }
    sheet->count++;
    for (Showing showing = 0; showing < SHOWINGS; showing++) {
      if (!case_is_better(showing, result, shown[showing])) continue;
      shown[showing] = result;
      memcpy(sheet->states[showing], states, extent_area(cases[i].size));
    }
  }
  free(states);
  if (sheet->count > 0 && !desk->spent) sheet->stop.status = STATUS_OK;
  // It may have damaged more than its guard bands.
  desk->spent |= shown[SHOW_SMALLEST] && shown[SHOW_SMALLEST]->flaw >= FLAW_CHANGES_INPUT;
  if (desk->spent) return;
  trial_release(&trial);
  if (trial.fenced) trial.fenced->unload(trial.fenced);
}

static bool passed(const Sheet *sheet) {
  bool right = sheet->count > 0 && !sheet->stop.status;
  for (int i = 0; i < sheet->count; i++)
    right &= sheet->results[i].flaw == FLAW_NONE;
  return right;
}

static void run_compiled(Desk *desk, Device *device, OwnKernel *own, Sheet *sheet) {
  const Compiled *compiled = &sheet->compiled;
  Code *code = device->facts.kind == DEVICE_CUDA
                   ? cuda_code_load(device, compiled->image, compiled->symbol, &desk->failure)
                   : host_code_load(compiled->image, compiled->image_bytes, &sheet->stop);
  if (!code) return;
  sheet->kernel = code->facts;
  own_kernel_add(own, desk->trying, &compiled->statement, code);
  Settings settings = settings_default(demo_at(desk->order.demo));
  settings.variant = &own->variant;
  settings.problem.precision = desk->trying;
  try_cases(desk, device, &settings, sheet);
  if (!desk->order.timed || !passed(sheet)) return;
  begin(desk, TASK_TIME);
  device_limit_waits(device, desk->order.patience);
  desk->spent = !time_beside_ladder(device, settings, &desk->order, desk->timings,
                                    &desk->timing_count, &desk->timing_stop);
  desk->timing_overdue = device->patience.exhausted;
  device_limit_waits(device, INFINITY); // The program itself watches a trial's launches.
}

// Returns whether it compiled.
static bool examine(Desk *desk, Device *device, Precision precision) {
  const Demo *demo = demo_at(desk->order.demo);
  Sheet *sheet = &desk->sheets[precision];
  desk->trying = precision;
  begin(desk, TASK_COMPILE);
  CompileTarget target = {demo, precision, .architecture = architecture_for(device)};
  if (!compile_kernel(desk->source, target, &sheet->compiled, &desk->failure) ||
      sheet->compiled.outcome != COMPILED)
    return false;
  begin(desk, TASK_JUDGE);
  OwnKernel *own = device ? own_kernel_create(demo, desk->order.name, &desk->failure) : NULL;
  if (own) run_compiled(desk, device, own, sheet);
  if (!desk->spent) own_kernel_destroy(own);
  return true;
}

static Device *open_device(Desk *desk) {
  Error none;
  DeviceChoice choice = desk->choice;
  bool may_only_compile = choice.kind == DEVICE_CUDA && !choice.needs_kernels;

  Device *device = may_only_compile ? gpu_open(choice.index, &desk->why_no_gpu)
                                    : device_open(choice, &none, &desk->failure);
  if (device) desk->device = device->facts;
  return device;
}

// The first compilation is much the slowest, so one is made while there is nothing to do.
static void warm_up(Desk *desk, Device *device) {
  if (!device || device->facts.kind != DEVICE_CUDA || desk->task != TASK_DONE) return;
  Compiled *compiled = calloc(1, sizeof *compiled);
  Error ignored;
  if (compiled &&
      compile_kernel("__global__ void heat(real *, const real *, const real *, int, int) {}",
                     (CompileTarget){demo_at(0), .architecture = device->facts.architecture},
                     compiled, &ignored)) {
    Code *fenced = fence_load(device, compiled->ptx, compiled->symbol);
    if (fenced) fenced->unload(fenced);
  }
  free(compiled);
}

Status examiner_serve(int file) {
  become_expendable();
  Desk *desk = mmap(NULL, sizeof *desk, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  // The compiler's messages are read, and a kernel's printf could fill the memory.
  if (desk == MAP_FAILED || setenv("LC_ALL", "C", 1) != 0 || !freopen("/dev/null", "w", stdout))
    return STATUS_FAILURE;
  close(file);
  Device *device = open_device(desk);
  warm_up(desk, device);
  for (char signal; read(STDIN_FILENO, &signal, 1) == 1;) {
    const Order *order = &desk->order;
    if (!desk->failure.status && examine(desk, device, order->precision) &&
        order->both_precisions && !desk->spent && !desk->failure.status)
      examine(desk, device, order->precision == PRECISION_F32 ? PRECISION_F64 : PRECISION_F32);
    desk->spent |= desk->failure.status != STATUS_OK;
    bool spent = desk->spent;
    desk->task = TASK_DONE;
    if (spent) break;
  }
  _exit(STATUS_OK); // After a fault there is nothing that could be cleaned up safely.
}
