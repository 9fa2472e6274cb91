#pragma once

#include "demos/demo.h"
#include "kernels/pulse/quadrature.h"

DECLARE_CPU_KERNEL(pulse_cpu);
Reference pulse_reference;
