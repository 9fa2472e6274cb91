#include "render/screen.h"

#include <GL/glew.h>

#include "base/embedded.h"

void texture_load(Texture *texture, Extent size, unsigned gl_buffer, const uint32_t *pixels) {
  if (!texture->name) glGenTextures(1, &texture->name);
  glBindTexture(GL_TEXTURE_2D, texture->name);
  if (!extent_equal(texture->size, size)) {
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, size.width, size.height, 0, GL_BGRA, GL_UNSIGNED_BYTE,
                 NULL);
    texture->size = size;
  }
  glBindBuffer(GL_PIXEL_UNPACK_BUFFER, gl_buffer);
  glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, size.width, size.height, GL_BGRA,
                  GL_UNSIGNED_INT_8_8_8_8_REV, pixels);
  glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
}

void texture_update(Texture *texture, const Image *image, int first_row, int rows) {
  if (!extent_equal(texture->size, image->size)) {
    texture_load(texture, image->size, 0, image->pixels);
    return;
  }
  glBindTexture(GL_TEXTURE_2D, texture->name);
  glTexSubImage2D(GL_TEXTURE_2D, 0, 0, first_row, image->size.width, rows, GL_BGRA,
                  GL_UNSIGNED_INT_8_8_8_8_REV,
                  image->pixels + extent_index(image->size, 0, first_row));
}

void texture_release(Texture *texture) {
  if (texture->name) glDeleteTextures(1, &texture->name);
  *texture = (Texture){0};
}

static bool attach_shader(GLuint program, GLenum kind, const char *path, Error *error) {
  GLuint shader = glCreateShader(kind);
  glShaderSource(shader, 1, &embedded_find(path)->data, NULL);
  glCompileShader(shader);
  GLint compiled = 0;
  char log[400] = "";
  glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
  glGetShaderInfoLog(shader, sizeof log, NULL, log);
  glAttachShader(program, shader);
  glDeleteShader(shader);
  return compiled || FAIL(error, STATUS_FAILURE, "OpenGL rejected %s: %s", path, log);
}

bool screen_create(Screen *screen, Error *error) {
  screen->program = glCreateProgram();
  if (!attach_shader(screen->program, GL_VERTEX_SHADER, "shaders/layer.vert", error) ||
      !attach_shader(screen->program, GL_FRAGMENT_SHADER, "shaders/layer.frag", error))
    return false;
  glLinkProgram(screen->program);
  GLint linked = 0;
  char log[400] = "";
  glGetProgramiv(screen->program, GL_LINK_STATUS, &linked);
  glGetProgramInfoLog(screen->program, sizeof log, NULL, log);
  if (!linked) return FAIL(error, STATUS_FAILURE, "OpenGL could not link the shaders: %s", log);
  screen->place_uniform = glGetUniformLocation(screen->program, "place");
  glGenVertexArrays(1, &screen->vertex_array);
  glBindVertexArray(screen->vertex_array);
  glUseProgram(screen->program);
  glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
  glDisable(GL_DITHER);
  return true;
}

void screen_release(Screen *screen) {
  if (screen->vertex_array) glDeleteVertexArrays(1, &screen->vertex_array);
  if (screen->program) glDeleteProgram(screen->program);
}

static void clear_to(uint32_t rgb) {
  glClearColor((float)(rgb >> 16 & 255) / 255, (float)(rgb >> 8 & 255) / 255,
               (float)(rgb & 255) / 255, 1);
  glClear(GL_COLOR_BUFFER_BIT);
}

void screen_begin(Screen *screen, Extent size, uint32_t background) {
  screen->size = size;
  glViewport(0, 0, size.width, size.height);
  clear_to(background);
}

void screen_fill(const Screen *screen, Rect place, uint32_t colour) {
  glEnable(GL_SCISSOR_TEST);
  glScissor(place.x, screen->size.height - place.y - place.height, place.width, place.height);
  clear_to(colour);
  glDisable(GL_SCISSOR_TEST);
}

void screen_draw(const Screen *screen, const Texture *texture, Rect place, bool opaque) {
  if (place.width <= 0 || place.height <= 0) return;
  float width = (float)screen->size.width, height = (float)screen->size.height;
  if (!opaque) glEnable(GL_BLEND);
  glBindTexture(GL_TEXTURE_2D, texture->name);
  glUniform4f(screen->place_uniform, (float)place.x / width, (float)place.y / height,
              (float)place.width / width, (float)place.height / height);
  glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
  glDisable(GL_BLEND);
}

// Four bytes a pixel, so rows need no padding at any width.
bool screen_read(const Screen *screen, Image *copy, Error *error) {
  Extent size = screen->size;
  if (!image_resize(copy, size, error)) return false;
  glReadPixels(0, 0, size.width, size.height, GL_BGRA, GL_UNSIGNED_BYTE, copy->pixels);
  for (int y = 0; y < size.height / 2; y++) {
    uint32_t *upper = copy->pixels + extent_index(size, 0, y);
    uint32_t *lower = copy->pixels + extent_index(size, 0, size.height - 1 - y);
    for (int x = 0; x < size.width; x++) {
      uint32_t pixel = upper[x];
      upper[x] = lower[x];
      lower[x] = pixel;
    }
  }
  GLenum problem = glGetError();
  return problem == GL_NO_ERROR ||
         FAIL(error, STATUS_FAILURE, "OpenGL could not read the window back (0x%x)", problem);
}
