// Collects a GLFW window's events in a queue. It reports them and decides nothing.
#pragma once

#include <limits.h>

#include "base/basics.h"
#include "base/input.h"

enum { INPUT_QUEUE_LENGTH = 512 };

typedef struct InputQueue {
  Input events[INPUT_QUEUE_LENGTH];
  int count, taken;
  bool polled;
  Extent window, framebuffer;
  double x, y; // The pointer, in pixels.
  char dropped[PATH_MAX];
} InputQueue;

struct GLFWwindow;

// The queue starts zeroed and must outlive the window.
void input_queue_attach(InputQueue *queue, struct GLFWwindow *window);
// Polls once, hands out what came, then returns false.
bool input_queue_next(InputQueue *queue, Input *input);
