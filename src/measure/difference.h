// How far one stored frame is from another.
#pragma once

#include "io/image.h"

// A cell passes when |result - reference| <= absolute + relative * |reference|.
typedef struct Tolerance {
  double absolute, relative;
} Tolerance;

typedef struct Difference {
  double largest; // Among finite cells; infinite if any cell is not.
  int worst_x, worst_y;
  double worst_result, worst_reference;
  int64_t cells_over; // Counts those that are not finite too.
  int64_t not_finite_in_result, not_finite_in_reference;
} Difference;

// A share of the reference's largest magnitude that depends on the types; zero for integers.
Tolerance default_tolerance(ElementType result, ElementType reference_type, const Array *reference);

// The arrays have the same size. The worst cell is the one with the largest error among those that
// fail, or among all if none does.
Difference difference_between(const Array *result, const Array *reference, Tolerance tolerance);

// Failing cells glow, brighter for a larger error; passing cells show their error dimly in grey.
bool difference_picture(const Array *result, const Array *reference, Tolerance tolerance,
                        Image *picture, Error *error);

// Turns two pictures of the same size into fields of places on their colour map, so that they can
// be compared like any others. Two different colours that share no map are a whole map apart.
bool images_to_colour_steps(const Image *result, const Image *reference, Array *result_steps,
                            Array *reference_steps, Error *error);
