// One picture inside another of a different size.
#pragma once

#include "io/image.h"

// Scales `from` to fill `to` as far as its shape allows, in the middle, with black round it.
void image_fit(const Image *from, Image *to);
