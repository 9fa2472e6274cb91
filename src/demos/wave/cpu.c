#include "kernels/wave/wave.h"

#define MIRROR_EDGES false
#define SECOND_ORDER true

HOST_DEVICE real update(real p, real before, real around, real c2) {
  return ripple(p, before, around, c2);
}

#include "demos/cpu_stencil.h"

EXPORT_CPU_STENCIL(wave_cpu);
