// The panels. Each draws from its own part of the View alone, so that it can be kept until that
// part changes.
#pragma once

#include "ui/canvas.h"

void draw_header(Canvas *canvas, const View *view);
void draw_footer(Canvas *canvas, const View *view);
void draw_readout(Canvas *canvas, const View *view);
void draw_history(Canvas *canvas, const View *view);
void draw_residual(Canvas *canvas, const View *view);
void draw_frame(Canvas *canvas, const View *view);
void draw_about(Canvas *canvas, const View *view);
void draw_source(Canvas *canvas, const View *view);
void draw_legend(Canvas *canvas, const View *view);
void draw_progress(Canvas *canvas, const View *view);
void draw_timeline(Canvas *canvas, const View *view);
void draw_inspector(Canvas *canvas, const View *view);
void draw_why(Canvas *canvas, const View *view);
void draw_sweep(Canvas *canvas, const View *view);
void draw_banner(Canvas *canvas, const View *view);
void draw_caption(Canvas *canvas, const View *view);
void draw_top_chart(Canvas *canvas, const View *view);
void draw_middle_chart(Canvas *canvas, const View *view);
void draw_bottom_chart(Canvas *canvas, const View *view);
void draw_race(Canvas *canvas, const View *view);
void draw_help(Canvas *canvas, const View *view);
void draw_notice(Canvas *canvas, const View *view);

// A card's heading, with an optional remark at its right. Returns the area below them.
Box draw_heading(Canvas *canvas, const char *title, const char *remark, uint32_t remark_colour);
