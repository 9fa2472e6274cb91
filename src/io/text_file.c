#include "io/text_file.h"

#include <iconv.h>
#include <stdlib.h>
#include <string.h>

#include "base/os.h"
#include "base/text.h"
#include "io/file.h"

#define UTF8_MARK "\xef\xbb\xbf"

static char *allocate_text(const char *path, size_t length, Error *error) {
  if (!require_memory(path, (double)length, host_memory_available(), "this machine", error))
    return NULL;
  return allocate_zeroed(length + 1, 1, error);
}

static char *read_bytes(const char *path, size_t most_bytes, size_t *length, Error *error) {
  FILE *stream = file_open(path, length, error);
  if (!stream) return NULL;
  char *bytes = NULL;
  if (*length > most_bytes)
    error_set(error, STATUS_BAD_INPUT, "'%s' is too large: it holds %s, and the limit is %s", path,
              format_bytes((double)*length).text, format_bytes((double)most_bytes).text);
  else
    bytes = allocate_text(path, *length, error);
  if (bytes && fread(bytes, 1, *length, stream) != *length) {
    error_set(error, STATUS_BAD_INPUT, "cannot read all of '%s'", path);
    free(bytes);
    bytes = NULL;
  }
  (void)fclose(stream);
  return bytes;
}

// Frees `bytes`.
static char *from_utf16(const char *path, char *bytes, size_t *length, Error *error) {
  size_t room = *length / 2 * 3, left = *length;
  char *text = allocate_text(path, room, error), *from = bytes, *to = text;
  iconv_t converter = iconv_open("UTF-8", "UTF-16");
  bool opened = (intptr_t)converter != -1;
  if (text && opened && iconv(converter, &from, &left, &to, &room) != (size_t)-1) {
    *length = (size_t)(to - text);
  } else if (text) {
    error_set(error, STATUS_BAD_INPUT, "cannot read '%s' as UTF-16; save it as UTF-8", path);
    free(text);
    text = NULL;
  }
  if (opened) iconv_close(converter);
  free(bytes);
  return text;
}

bool starts_as_utf16(const char *text) {
  return strncmp(text, "\xff\xfe", 2) == 0 || strncmp(text, "\xfe\xff", 2) == 0;
}

char *text_file_read(const char *path, size_t most_bytes, Error *error) {
  size_t length, mark = strlen(UTF8_MARK);
  char *text = read_bytes(path, most_bytes, &length, error);
  if (text && starts_as_utf16(text)) text = from_utf16(path, text, &length, error);
  if (!text) return NULL;
  if (strlen(text) != length) {
    error_set(error, STATUS_BAD_INPUT, "'%s' is not UTF-8 text: it holds zero bytes", path);
    free(text);
    return NULL;
  }
  if (strncmp(text, UTF8_MARK, mark) == 0) memmove(text, text + mark, length - mark + 1);
  return text;
}
