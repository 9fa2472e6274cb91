// The CUDA kernels of this build. Each .cu file holds one, named
// after the file: "heat/naive".
#pragma once

#include "device/kernel.h"

// NULL if there is none, as in a build without the CUDA Toolkit.
const Kernel *cuda_kernel_find(const char *name, Precision precision);
// Counting from 0 until it gives NULL.
const Kernel *cuda_kernel_at(int index, Precision precision);
