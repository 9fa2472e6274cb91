// The kinds of chart that a demo can put on the stage. Each draws inside the card's `area`.
#pragma once

#include "ui/canvas.h"

void draw_plot(Canvas *canvas, const Chart *chart, Box area); // Lines or dots.
void draw_thread_grid(Canvas *canvas, const Chart *chart, Box area);

uint32_t tint_colour(Tint tint);
