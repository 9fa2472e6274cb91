#include "io/image_fit.h"

#include <math.h>
#include <string.h>

typedef struct Span {
  int first, end;
} Span;

// The source pixels behind one of `count` target pixels: at least one.
static Span span_behind(int index, int count, int source_count) {
  int first = (int)((int64_t)index * source_count / count);
  return (Span){first, max_int((int)((int64_t)(index + 1) * source_count / count), first + 1)};
}

// An average, since picking one pixel would drop the thin strokes of text.
static uint32_t average(const Image *image, Span columns, Span rows) {
  uint64_t red = 0, green = 0, blue = 0;
  for (int y = rows.first; y < rows.end; y++) {
    for (int x = columns.first; x < columns.end; x++) {
      uint32_t pixel = image->pixels[extent_index(image->size, x, y)];
      red += pixel >> 16 & 255;
      green += pixel >> 8 & 255;
      blue += pixel & 255;
    }
  }
  uint64_t count = extent_area((Extent){columns.end - columns.first, rows.end - rows.first});
  return (uint32_t)(0xff000000 | red / count << 16 | green / count << 8 | blue / count);
}

void image_fit(const Image *from, Image *to) {
  double scale =
      fmin((double)to->size.width / from->size.width, (double)to->size.height / from->size.height);
  int width = clamp_int((int)lround(scale * from->size.width), 1, to->size.width);
  int height = clamp_int((int)lround(scale * from->size.height), 1, to->size.height);
  int left = (to->size.width - width) / 2, top = (to->size.height - height) / 2;
  memset(to->pixels, 0, extent_area(to->size) * sizeof *to->pixels);
  for (int y = 0; y < height; y++) {
    Span rows = span_behind(y, height, from->size.height);
    for (int x = 0; x < width; x++)
      to->pixels[extent_index(to->size, left + x, top + y)] =
          average(from, span_behind(x, width, from->size.width), rows);
  }
}
