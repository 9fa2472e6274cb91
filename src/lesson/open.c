// Finding a lesson by its name.
#include <stdlib.h>
#include <string.h>

#include "base/embedded.h"
#include "base/parse.h"
#include "lesson/lesson.h"

enum { MOST_BYTES = 1 << 20 };

static const char *const shipped[] = {"blocks", "memory", "first-programs", "arithmetic",
                                      "records"};

const char *lesson_name_at(int index) {
  return index < COUNT_OF(shipped) ? shipped[index] : NULL;
}

static Lesson *read_file(const char *path, Error *error) {
  size_t length;
  FILE *stream = file_open(path, &length, error);
  if (!stream) return NULL;
  char *bytes = NULL;
  if (length > MOST_BYTES)
    error_set(error, STATUS_BAD_INPUT, "'%s' is too large for a lesson: the limit is 1 MiB", path);
  else
    bytes = allocate_zeroed(length + 1, 1, error);
  Lesson *lesson = NULL;
  if (bytes && fread(bytes, 1, length, stream) != length)
    error_set(error, STATUS_BAD_INPUT, "cannot read '%s'", path);
  else if (bytes)
    lesson = lesson_parse(path, bytes, length, error);
  if (lesson) TEXT_SET(lesson->path.text, "%s", path);
  free(bytes);
  (void)fclose(stream);
  return lesson;
}

Lesson *lesson_open(const char *name, Error *error) {
  if (strpbrk(name, "./")) return read_file(name, error);
  if (PARSE_NAME("lesson", name, shipped, COUNT_OF(shipped), error) < 0)
    return path_exists(name) ? read_file(name, error) : NULL;
  char path[64];
  TEXT_SET(path, "lessons/%s.ini", name);
  const EmbeddedFile *file = embedded_find(path);
  return lesson_parse(path, file->data, file->size, error);
}
