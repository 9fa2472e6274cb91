// Runs some blocks of a variant's real kernel on the emulator, at any size. Its buffers hold zeros,
// and take memory only where those blocks touch them, unless their values decide the addresses.
#pragma once

#include "demos/settings.h"
#include "device/emulate.h"

#define PROBE_NO_EMULATOR                                                                          \
  "this build was made without nvcc, so it has no emulator; build again with "                     \
  "-DKERNELGLASS_CUDA=ON, which needs no GPU"
#define PROBE_TOO_LONG "one block of the kernel takes too many instructions to follow"

// It keeps the decoded kernels from run to run, for one thread at a time. It starts zeroed.
typedef struct Probe {
  Device *emulator;
  void *in[MAX_BUFFERS], *out[MAX_BUFFERS]; // During a run.
} Probe;

// The kernel that a GPU would run. NULL for a built-in one in a build without CUDA.
const Kernel *kernel_of(const Settings *settings);
// A whole pass at a typical step, without buffers. The settings must have a kernel.
Launch launch_for(const Settings *settings, const DeviceProps *card);
Plan plan_for(const Settings *settings, const DeviceProps *card);

// One pass, planned for the card. If its blocks swap halos, it has at most so many `swaps`. A
// user's printf prints nothing. A block has a limit on its instructions, even if the options set
// none.
bool probe_run(Probe *probe, const Settings *settings, const DeviceProps *card, int swaps,
               EmulateOptions options, Error *error);
void probe_release(Probe *probe);
// During a run: the demo's number for the buffer that starts at an address, or -1; and what the
// kernels call it.
int probe_buffer_at(const Probe *probe, const Demo *demo, uint64_t start);
const char *probe_buffer_name(const Probe *probe, const Demo *demo, uint64_t start);

enum { SHORT_LOOP = 128 };

// The same launch with a loop of about `turns` for each thread, if the demo's loop is far longer
// and can be cut short.
Settings with_short_loop(const Settings *settings, const Plan *plan, int turns);
double loop_turns(const Settings *settings); // Of all threads together, in the plain kernel.
