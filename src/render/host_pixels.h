// Colouring a field into host memory, for the paths that cannot map a pixel buffer.
#pragma once

#include "io/image.h"
#include "sim/sim.h"

typedef struct HostPixels {
  Image image; // Pinned, if the device is a GPU.
  Device *device;
  uint32_t *on_device;
} HostPixels;

// Start from zeros. The device may differ from one call to the next.
bool host_pixels_paint(HostPixels *pixels, Sim *sim, const Viewport *viewport, Error *error);
void host_pixels_release(HostPixels *pixels);
