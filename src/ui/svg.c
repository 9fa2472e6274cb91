// Cairo draws the shapes. It would turn text into outlines, so that is written here, on top.
#include "ui/svg.h"

#include <cairo-svg.h>
#include <stdlib.h>
#include <string.h>

#include "io/file.h"

// Writes are checked once, through the stream's error flag.
static void put_escaped(FILE *stream, const char *text) {
  for (; *text; text++) {
    // XML has no way to write a control character, not even escaped.
    if ((unsigned char)*text < ' ' && *text != '\n')
      (void)fputc('?', stream);
    else
      (void)fprintf(stream, strchr("<>&\"", *text) ? "&#%d;" : "%c", *text);
  }
}

static void write_text(void *stream, Style style, double x, double baseline, const char *text) {
  static const char *const anchors[] = {
      [ALIGN_LEFT] = "start", [ALIGN_CENTRE] = "middle", [ALIGN_RIGHT] = "end"};
  (void)fprintf(
      stream, "<text x=\"%.1f\" y=\"%.1f\" font-size=\"%.1f\" fill=\"#%06x\" text-anchor=\"%s\"%s>",
      x, baseline, style.size, style.colour, anchors[style.align],
      style.font == FONT_BOLD ? " font-weight=\"bold\"" : "");
  put_escaped(stream, text);
  (void)fputs("</text>\n", stream);
}

static cairo_status_t write_shapes(void *stream, const unsigned char *data, unsigned length) {
  return fwrite(data, 1, length, stream) == length ? CAIRO_STATUS_SUCCESS
                                                   : CAIRO_STATUS_WRITE_ERROR;
}

static bool draw_into(const Drawing *drawing, FILE *shapes, FILE *texts) {
  Fonts fonts;
  fonts_load(&fonts);
  cairo_surface_t *surface =
      cairo_svg_surface_create_for_stream(write_shapes, shapes, drawing->width, drawing->height);
  Canvas canvas = {.cairo = cairo_create(surface),
                   .fonts = &fonts,
                   .width = drawing->width,
                   .height = drawing->height,
                   .text_writer = &(TextWriter){write_text, texts}};
  drawing->draw(&canvas, drawing->content);
  Error error;
  bool ok = canvas_finish(&canvas, &error);
  cairo_surface_finish(surface);
  ok = ok && cairo_surface_status(surface) == CAIRO_STATUS_SUCCESS;
  cairo_surface_destroy(surface);
  fonts_release(&fonts);
  return ok;
}

static bool write_svg(FILE *stream, const void *content) {
  const Drawing *drawing = content;
  char *shapes = NULL, *texts = NULL;
  size_t shapes_length, texts_length;
  FILE *shape_stream = open_memstream(&shapes, &shapes_length),
       *text_stream = open_memstream(&texts, &texts_length);
  bool ok = shape_stream && text_stream && draw_into(drawing, shape_stream, text_stream);
  if (shape_stream && fclose(shape_stream) != 0) ok = false;
  if (text_stream && fclose(text_stream) != 0) ok = false;
  const char *end = ok ? strstr(shapes, "</svg>") : NULL;
  if (end) {
    (void)fprintf(stream, "%.*s<desc>", (int)(end - shapes), shapes);
    put_escaped(stream, drawing->description);
    (void)fprintf(
        stream,
        "</desc>\n<g font-family=\"Inter, Helvetica, Arial, sans-serif\">\n%s</g>\n</svg>\n",
        texts);
  }
  free(shapes);
  free(texts);
  return end;
}

bool svg_write(const char *path, const Drawing *drawing, Error *error) {
  return file_write(path, write_svg, drawing, error);
}
