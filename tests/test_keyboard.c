// Keyboard layouts and HiDPI pointers, without the hardware.
#include "support.h"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

#include "base/input.h"
#include "render/keyboard.h"
#include "render/pointer.h"

static void letters_go_by_label_and_digits_by_place(void **state) {
  assert_int_equal(key_code_for(GLFW_KEY_Q, "a"), 'a'); // French: this must not quit.
  assert_int_equal(key_code_for(GLFW_KEY_A, "q"), 'q');
  assert_int_equal(key_code_for(GLFW_KEY_2, "é"), '2');
  assert_int_equal(key_code_for(GLFW_KEY_6, "-"), '6');
  assert_int_equal(key_code_for(GLFW_KEY_MINUS, ")"), '-');
  assert_int_equal(key_code_for(GLFW_KEY_RIGHT_BRACKET, "+"), '+'); // German.
  assert_int_equal(key_code_for(GLFW_KEY_V, "м"), 'v');             // Russian.
  assert_int_equal(key_code_for(GLFW_KEY_KP_3, "3"), '3');
  assert_int_equal(key_code_for(GLFW_KEY_SPACE, NULL), ' ');
  assert_int_equal(key_code_for(GLFW_KEY_F12, NULL), KEY_F12);
  assert_int_equal(key_code_for(GLFW_KEY_UNKNOWN, NULL), 0);
  assert_int_equal(key_code_for(GLFW_KEY_LEFT_SHIFT, NULL), 0);
}

static void the_pointer_is_mapped_to_framebuffer_pixels(void **state) {
  assert_near(pointer_to_pixels(100.5, 1280, 2560), 201, 0);
  assert_near(pointer_to_pixels(100, 1280, 1280), 100, 0);
  assert_near(pointer_to_pixels(100, 0, 0), 0, 0);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(letters_go_by_label_and_digits_by_place),
      cmocka_unit_test(the_pointer_is_mapped_to_framebuffer_pixels),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
