// Kernel files, CUDA and CPU alike, are compiled once for each precision.
#pragma once

#if REAL_BITS == 64
typedef double real;
#define WITH_PRECISION(name) name##_f64
#define REAL_MATH(function) function
#else
typedef float real;
#define WITH_PRECISION(name) name##_f32
#define REAL_MATH(function) function##f
#endif

#define real_fma REAL_MATH(fma)
