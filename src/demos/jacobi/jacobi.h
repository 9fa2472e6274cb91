#pragma once

#include "demos/demo.h"

enum { JACOBI_U, JACOBI_B };
enum { JACOBI_SPEED };

DECLARE_CPU_KERNEL(jacobi_cpu);
DECLARE_CPU_KERNEL(jacobi_residual_cpu);
Reference jacobi_reference;

int charges_sources(const Problem *problem, int64_t step, Stamp stamps[MAX_STAMPS]);
int jacobi_brush(const Problem *problem, Stamp stroke, bool erase, Stamp stamps[MAX_STAMPS]);
