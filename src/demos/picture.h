// What the demos that move a matrix about share: a picture in buffer 1 that cannot be mistaken for
// its own mirror image.
#pragma once

#include "demos/demo.h"

void picture_start(const Problem *problem, int x, int y, double values[MAX_BUFFERS]);
void picture_take(const Problem *problem, int x, int y, double value, double values[MAX_BUFFERS]);
ColourScale picture_scale(const Problem *problem);
Work picture_work(const Problem *problem, int64_t step);
