// The little OpenGL that a frame needs: textures drawn pixel for pixel. A context must be current.
#pragma once

#include "io/image.h"

typedef struct Texture {
  unsigned name;
  Extent size;
} Texture;

// From the pixel buffer `gl_buffer`, or from `pixels` if that is 0. Start from zeros.
void texture_load(Texture *texture, Extent size, unsigned gl_buffer, const uint32_t *pixels);
// Only some rows, unless the texture is new or has another size.
void texture_update(Texture *texture, const Image *image, int first_row, int rows);
void texture_release(Texture *texture);

typedef struct Screen {
  unsigned program, vertex_array;
  int place_uniform;
  Extent size;
} Screen;

bool screen_create(Screen *screen, Error *error);
void screen_release(Screen *screen);

void screen_begin(Screen *screen, Extent size, uint32_t background);
void screen_fill(const Screen *screen, Rect place, uint32_t colour);
void screen_draw(const Screen *screen, const Texture *texture, Rect place, bool opaque);
bool screen_read(const Screen *screen, Image *copy, Error *error);
