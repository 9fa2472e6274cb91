#pragma once

#include "demos/demo.h"

void collatz_draw_steps(const Evidence *evidence, Chart *chart);
void collatz_draw_lanes(const Evidence *evidence, Chart *chart);
void collatz_narrate(const Evidence *evidence, FILE *stream);
