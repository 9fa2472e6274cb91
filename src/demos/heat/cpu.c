#include "kernels/heat/heat.h"

#define MIRROR_EDGES true
#define SECOND_ORDER false

HOST_DEVICE real update(real u, real before, real around, real k) {
  return diffuse(u, around, k);
}

#include "demos/cpu_stencil.h"

EXPORT_CPU_STENCIL(heat_cpu);
