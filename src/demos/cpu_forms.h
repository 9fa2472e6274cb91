// The instruction sets that the CPU's stencils are compiled for, and which of them can run here.
#pragma once

#include "device/kernel.h"

// The baseline is what every processor of the architecture has: SSE2, or NEON.
typedef enum VectorForm { FORM_BASELINE, FORM_AVX2, FORM_AVX512, FORM_COUNT } VectorForm;

// One pass in a form that the machine has. It is exported so that the tests reach every form.
typedef void PassInForm(const Launch *launch, VectorForm form);

static inline bool machine_has_form(VectorForm form) {
#ifdef __x86_64__
  if (form == FORM_AVX512) return __builtin_cpu_supports("avx512f");
  if (form == FORM_AVX2) return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
#endif
  return form == FORM_BASELINE;
}

static inline VectorForm widest_form(void) {
  if (machine_has_form(FORM_AVX512)) return FORM_AVX512;
  return machine_has_form(FORM_AVX2) ? FORM_AVX2 : FORM_BASELINE;
}
