#include <string.h>

#include "demos/cpu_kernel.h"

enum { CHUNK = 1 << 20 };

static void run(const Launch *launch) {
  size_t bytes = extent_area(launch->size) * sizeof(real);
#pragma omp parallel for if (bytes > CHUNK)
  for (size_t done = 0; done < bytes; done += CHUNK)
    memcpy((char *)launch->out[0] + done, (const char *)launch->in[1] + done,
           bytes - done < CHUNK ? bytes - done : CHUNK);
}
EXPORT_CPU_KERNEL(copy_cpu, plan_single_step, run);
