// Choosing a monitor and a size for the window, and going to full screen and back.
#pragma once

#include "base/basics.h"
#include "base/error.h"

struct GLFWwindow;

bool monitor_check(int monitor, Error *error);
Extent monitor_default_window_size(void);

// `monitor` is an index; if it is negative or unplugged, the window's own monitor is taken.
// `windowed` remembers where the window was.
void monitor_toggle_full_screen(struct GLFWwindow *window, int monitor, Rect *windowed);
