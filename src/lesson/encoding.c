#include "lesson/encoding.h"

#include <iconv.h>
#include <stdlib.h>
#include <string.h>

bool is_utf16(const char *bytes, size_t length) {
  return length >= 2 && (memcmp(bytes, "\xff\xfe", 2) == 0 || memcmp(bytes, "\xfe\xff", 2) == 0);
}

// `text` has room for three bytes for each one, which is the most that any of these can need.
static bool convert(const char *encoding, const char *bytes, size_t length, char *text) {
  iconv_t converter = iconv_open("UTF-8", encoding);
  if ((intptr_t)converter == -1) return false;
  char *in = (char *)bytes, *out = text;
  size_t room = 3 * length;
  bool ok = iconv(converter, &in, &length, &out, &room) != (size_t)-1;
  iconv_close(converter);
  *out = '\0';
  return ok && strlen(text) == (size_t)(out - text);
}

static void tidy_lines(char *text) {
  const char *mark = "\xef\xbb\xbf", *in = text;
  if (strncmp(in, mark, strlen(mark)) == 0) in += strlen(mark);
  for (; *in; in++)
    if (in[0] != '\r' || in[1] != '\n') *text++ = (char)(*in == '\r' ? '\n' : *in);
  *text = '\0';
}

char *decode_text(const char *bytes, size_t length, Error *error) {
  char *text = allocate_zeroed(3 * length + 1, 1, error);
  if (!text) return NULL;
  if (is_utf16(bytes, length)
          ? convert("UTF-16", bytes, length, text)
          : convert("UTF-8", bytes, length, text) || convert("WINDOWS-1252", bytes, length, text)) {
    tidy_lines(text);
    return text;
  }
  free(text);
  error_set(error, STATUS_BAD_INPUT, "it is not text; save it as UTF-8");
  return NULL;
}
