// Getting a field's colours into a texture: through a mapped pixel buffer, or through the host.
#pragma once

#include "render/host_pixels.h"
#include "render/interop.h"
#include "render/screen.h"

typedef struct FieldTexture {
  Texture texture;
  unsigned buffer;
  Extent buffer_size;
  SharedBuffer *shared;
  Device *shared_with;
  HostPixels host;
} FieldTexture;

// Start from zeros. Both return once the texture holds the picture.
bool field_texture_map(FieldTexture *field, Sim *sim, const Viewport *viewport, Error *error);
bool field_texture_copy(FieldTexture *field, Sim *sim, const Viewport *viewport, Error *error);
void field_texture_release(FieldTexture *field);
