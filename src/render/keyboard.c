#include "render/keyboard.h"

#include <ctype.h>
#include <string.h>

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

#include "base/basics.h"
#include "base/input.h"

static const struct {
  int position, code;
} fixed_keys[] = {
    {GLFW_KEY_TAB, KEY_TAB},
    {GLFW_KEY_ENTER, KEY_ENTER},
    {GLFW_KEY_KP_ENTER, KEY_ENTER},
    {GLFW_KEY_ESCAPE, KEY_ESCAPE},
    {GLFW_KEY_BACKSPACE, KEY_BACKSPACE},
    {GLFW_KEY_LEFT, KEY_LEFT},
    {GLFW_KEY_RIGHT, KEY_RIGHT},
    {GLFW_KEY_UP, KEY_UP},
    {GLFW_KEY_DOWN, KEY_DOWN},
    {GLFW_KEY_PAGE_UP, KEY_PAGE_UP},
    {GLFW_KEY_PAGE_DOWN, KEY_PAGE_DOWN},
    {GLFW_KEY_HOME, KEY_HOME},
    {GLFW_KEY_END, KEY_END},
    {GLFW_KEY_KP_ADD, '+'},
    {GLFW_KEY_KP_SUBTRACT, '-'},
    {GLFW_KEY_KP_MULTIPLY, '*'},
};

int key_code_for(int position, const char *label) {
  for (int i = 0; i < COUNT_OF(fixed_keys); i++)
    if (fixed_keys[i].position == position) return fixed_keys[i].code;
  if (position >= GLFW_KEY_F1 && position <= GLFW_KEY_F12) return KEY_F1 + position - GLFW_KEY_F1;
  if (position >= GLFW_KEY_KP_0 && position <= GLFW_KEY_KP_9) return '0' + position - GLFW_KEY_KP_0;
  // Digits go by position, because a French keyboard types them only with Shift.
  if (position >= GLFW_KEY_0 && position <= GLFW_KEY_9) return position;

  // Other keys go by their label. One with a label that means nothing here, a Cyrillic letter for
  // instance, does what that place does on a US keyboard.
  unsigned char typed = label && label[0] && !label[1] ? (unsigned char)label[0] : 0;
  if (typed && (isalpha(typed) || strchr("+-=[].", typed))) return tolower(typed);
  return position >= GLFW_KEY_SPACE && position <= GLFW_KEY_GRAVE_ACCENT ? tolower(position) : 0;
}
