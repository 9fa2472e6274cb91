#include "kernels/emulation/thread.h"

#include "device/kernel.h"

// Neither threadIdx nor the compiler's hooks take an argument that could carry this.
static _Thread_local ThreadHost *running;

ThreadHost *thread_host(void) {
  return running;
}

void thread_host_run(ThreadHost *host, const Kernel *kernel, const Launch *launch) {
  running = host;
  kernel->run(launch);
  running = NULL;
}
