#include "kernels/registry.h"

#include <string.h>

// The build writes kernel_list.h: one KERNEL(symbol) line for each
// .cu file.
#define KERNEL(symbol) extern const Kernel symbol##_f32, symbol##_f64;
#include "kernel_list.h"
#undef KERNEL

static const Kernel *const kernels[][PRECISION_COUNT] = {
#define KERNEL(symbol) {&symbol##_f32, &symbol##_f64},
#include "kernel_list.h"
#undef KERNEL
    {NULL, NULL}};

const Kernel *cuda_kernel_at(int index, Precision precision) {
  return kernels[index][precision];
}

const Kernel *cuda_kernel_find(const char *name,
                               Precision precision) {
  for (int i = 0; kernels[i][precision]; i++)
    if (strcmp(kernels[i][precision]->name, name) == 0)
      return kernels[i][precision];
  return NULL;
}
