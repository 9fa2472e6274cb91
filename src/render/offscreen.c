// The window's picture put together in memory, with no display and no GL.
#include <stdlib.h>

#include "render/display.h"
#include "render/host_pixels.h"

typedef struct Offscreen {
  Display display;
  Extent size;
  HostPixels fields[MAX_FIELDS];
} Offscreen;

static void offscreen_close(Display *display) {
  for (int i = 0; i < MAX_FIELDS; i++)
    host_pixels_release(&((Offscreen *)display)->fields[i]);
  free(display);
}

static Extent offscreen_size(Display *display) {
  return ((Offscreen *)display)->size;
}

static bool offscreen_paint_field(Display *display, int slot, Sim *sim, const Viewport *viewport,
                                  Error *error) {
  return host_pixels_paint(&((Offscreen *)display)->fields[slot], sim, viewport, error);
}

static void offscreen_update_layers(Display *display, const Picture *picture) {}

static uint32_t over(uint32_t above, uint32_t below) {
  uint32_t clear = 255 - (above >> 24), blended = 0xff000000;
  if (clear == 0) return above;
  for (int shift = 0; shift < 24; shift += 8)
    blended |= ((above >> shift & 255) + ((below >> shift & 255) * clear + 127) / 255) << shift;
  return blended;
}

// Draws `image`, or else `colour`, clipped to the target.
static void draw(Image *target, Rect place, const Image *image, uint32_t colour) {
  int right = min_int(place.x + place.width, target->size.width);
  int bottom = min_int(place.y + place.height, target->size.height);
  for (int y = max_int(place.y, 0); y < bottom; y++) {
    for (int x = max_int(place.x, 0); x < right; x++) {
      uint32_t *pixel = &target->pixels[extent_index(target->size, x, y)];
      *pixel =
          image ? over(image->pixels[extent_index(image->size, x - place.x, y - place.y)], *pixel)
                : 0xff000000 | colour;
    }
  }
}

static bool offscreen_present(Display *display, const Picture *picture, Image *copy, Error *error) {
  if (!copy) return true;
  if (!image_resize(copy, picture->size, error)) return false;
  draw(copy, (Rect){0, 0, picture->size.width, picture->size.height}, NULL, picture->background);
  draw(copy, picture->stage, NULL, picture->stage_colour);
  for (int i = 0; i < MAX_FIELDS; i++)
    draw(copy, picture->fields[i], &((Offscreen *)display)->fields[i].image, 0);
  for (int i = 0; i < MAX_LAYERS; i++)
    draw(copy, picture->layers[i].place, picture->layers[i].image, 0);
  return true;
}

static const DisplayOps offscreen_ops = {
    .close = offscreen_close,
    .size = offscreen_size,
    .paint_field = offscreen_paint_field,
    .update_layers = offscreen_update_layers,
    .present = offscreen_present,
};

Display *offscreen_open(Extent size, Error *error) {
  Offscreen *offscreen = allocate_zeroed(1, sizeof *offscreen, error);
  if (!offscreen) return NULL;
  offscreen->display = (Display){.ops = &offscreen_ops, .path = "headless"};
  offscreen->size = size;
  return &offscreen->display;
}
