// The loop round a demo's plain reference step.
#pragma once

#include "demos/demo.h"

// The next value of one cell, from the field and its coefficients.
typedef double ReferenceCell(const double *field, const double *coefficient, Extent size, int x,
                             int y);

bool reference_iterate(ReferenceCell *next_value, Extent size, double *const buffers[MAX_BUFFERS],
                       int64_t steps, Error *error);
