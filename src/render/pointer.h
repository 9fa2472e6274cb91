// The pointer moves in window coordinates, which on a HiDPI screen are not pixels.
#pragma once

static inline double pointer_to_pixels(double position, int window_side, int framebuffer_side) {
  return window_side > 0 ? position * framebuffer_side / window_side : 0;
}
