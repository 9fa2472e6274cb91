#pragma once

enum { SAXPY_SCALE_AND_ADD, SAXPY_ADD, SAXPY_SQUARE };
enum { SAXPY_A };

static inline double saxpy_factor(int operation,
                                  const double *parameters) {
  return operation == SAXPY_ADD ? 1 : parameters[SAXPY_A];
}
