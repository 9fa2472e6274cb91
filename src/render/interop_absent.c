// Stands in for interop.c in a build without the CUDA Toolkit.
#include "render/interop.h"

SharedBuffer *interop_register(unsigned gl_buffer, Error *error) {
  error_set(error, STATUS_FAILURE, "this build was made without the CUDA Toolkit");
  return NULL;
}

void interop_unregister(SharedBuffer *buffer) {}

bool interop_paint(SharedBuffer *buffer, Sim *sim, const Viewport *viewport, Error *error) {
  return interop_register(0, error);
}
