#include "render/window_input.h"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

#include "base/basics.h"
#include "base/text.h"
#include "render/keyboard.h"
#include "render/pointer.h"

static void push(GLFWwindow *window, Input input) {
  InputQueue *queue = glfwGetWindowUserPointer(window);
  if (queue->count < INPUT_QUEUE_LENGTH) queue->events[queue->count++] = input;
}

static void push_at_pointer(GLFWwindow *window, Input input) {
  InputQueue *queue = glfwGetWindowUserPointer(window);
  input.x = queue->x;
  input.y = queue->y;
  push(window, input);
}

static void on_key(GLFWwindow *window, int position, int scancode, int action, int modifiers) {
  // Alt+Tab and its kin belong to the desktop.
  if (action == GLFW_RELEASE || modifiers & (GLFW_MOD_CONTROL | GLFW_MOD_ALT | GLFW_MOD_SUPER))
    return;
  Key key = {key_code_for(position, glfwGetKeyName(position, scancode)),
             modifiers & GLFW_MOD_SHIFT};
  if (key.code)
    push(window, (Input){.kind = action == GLFW_PRESS ? INPUT_KEY : INPUT_KEY_REPEAT, .key = key});
}

static void on_button(GLFWwindow *window, int which, int action, int modifiers) {
  static const Button buttons[] = {[GLFW_MOUSE_BUTTON_LEFT] = BUTTON_LEFT,
                                   [GLFW_MOUSE_BUTTON_RIGHT] = BUTTON_RIGHT,
                                   [GLFW_MOUSE_BUTTON_MIDDLE] = BUTTON_MIDDLE};
  if (which < 0 || which >= COUNT_OF(buttons)) return;
  // A touchpad has no middle button, so Shift with the left one stands in for it.
  bool pans = which == GLFW_MOUSE_BUTTON_LEFT && modifiers & GLFW_MOD_SHIFT;
  push_at_pointer(window, (Input){.kind = action == GLFW_PRESS ? INPUT_PRESS : INPUT_RELEASE,
                                  .button = pans ? BUTTON_MIDDLE : buttons[which]});
}

static void on_motion(GLFWwindow *window, double x, double y) {
  InputQueue *queue = glfwGetWindowUserPointer(window);
  queue->x = pointer_to_pixels(x, queue->window.width, queue->framebuffer.width);
  queue->y = pointer_to_pixels(y, queue->window.height, queue->framebuffer.height);
  // Half of the queue is kept for presses and releases, which must not be lost.
  if (queue->count < INPUT_QUEUE_LENGTH / 2) push_at_pointer(window, (Input){.kind = INPUT_MOTION});
}

static void on_wheel(GLFWwindow *window, double across, double along) {
  push_at_pointer(window, (Input){.kind = INPUT_WHEEL, .wheel = along});
}

static void on_drop(GLFWwindow *window, int count, const char **paths) {
  InputQueue *queue = glfwGetWindowUserPointer(window);
  if (count == 1) TEXT_SET(queue->dropped, "%s", paths[0]);
  push(window, (Input){.kind = INPUT_DROP, .path = count == 1 ? queue->dropped : NULL});
}

static void on_resize(GLFWwindow *window, int width, int height) {
  InputQueue *queue = glfwGetWindowUserPointer(window);
  glfwGetWindowSize(window, &queue->window.width, &queue->window.height);
  glfwGetFramebufferSize(window, &queue->framebuffer.width, &queue->framebuffer.height);
}

void input_queue_attach(InputQueue *queue, GLFWwindow *window) {
  glfwSetWindowUserPointer(window, queue);
  glfwSetKeyCallback(window, on_key);
  glfwSetMouseButtonCallback(window, on_button);
  glfwSetCursorPosCallback(window, on_motion);
  glfwSetScrollCallback(window, on_wheel);
  glfwSetDropCallback(window, on_drop);
  glfwSetWindowSizeCallback(window, on_resize);
  glfwSetFramebufferSizeCallback(window, on_resize);
  on_resize(window, 0, 0);
  double x, y;
  glfwGetCursorPos(window, &x, &y);
  on_motion(window, x, y);
}

bool input_queue_next(InputQueue *queue, Input *input) {
  if (!queue->polled) glfwPollEvents();
  queue->polled = queue->taken < queue->count;
  if (queue->polled)
    *input = queue->events[queue->taken++];
  else
    queue->count = queue->taken = 0;
  return queue->polled;
}
