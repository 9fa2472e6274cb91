// A GL pixel buffer that CUDA writes into, so that no pixel crosses to the host.
#pragma once

#include "sim/sim.h"

typedef struct cudaGraphicsResource SharedBuffer;

// The buffer must not be reallocated or deleted until it is unregistered.
SharedBuffer *interop_register(unsigned gl_buffer, Error *error);
void interop_unregister(SharedBuffer *buffer); // Accepts NULL.

// Maps the buffer, colours every pixel of it, and hands it back to GL.
bool interop_paint(SharedBuffer *buffer, Sim *sim, const Viewport *viewport, Error *error);
