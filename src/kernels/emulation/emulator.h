// A device that runs the teaching kernels' own source on the CPU: block by block, and within a
// block thread by thread, each as far as its next barrier.
#pragma once

#include "device/device.h"

Device *emulated_device_open(Error *error);
