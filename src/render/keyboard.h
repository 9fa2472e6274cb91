// Turns GLFW's keys into ours, so that the same actions work on any keyboard layout.
#pragma once

// `position` is GLFW's key: a place on a US keyboard. `label` is what that key types on the user's
// layout, or NULL. Returns a code of base/input.h, or 0.
int key_code_for(int position, const char *label);
