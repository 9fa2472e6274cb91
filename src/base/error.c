#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/text.h"

void error_set(Error *error, Status status, const char *format, ...) {
  Error fresh = {.status = status};
  va_list arguments;
  va_start(arguments, format);
  text_vformat(fresh.message, sizeof fresh.message, format, arguments);
  va_end(arguments);
  *error = fresh;
}

void *allocate_zeroed(size_t count, size_t size, Error *error) {
  void *memory = calloc(count ? count : 1, size);
  if (!memory) (void)FAIL_NO_MEMORY(error);
  return memory;
}

void note(const char *format, ...) {
  char line[2048] = "";
  va_list arguments;
  va_start(arguments, format);
  text_vformat(line, sizeof line, format, arguments);
  va_end(arguments);
  // If standard error is gone there is nowhere left to say so.
  (void)fprintf(stderr, "kernelglass: %s\n", line);
}
