#include "lesson/encoding.h"

#include <iconv.h>
#include <stdlib.h>
#include <string.h>

#include "base/basics.h"

// `text` has room for three bytes for each one, which is the most that either encoding can need.
static bool convert(const char *encoding, const char *saved, char *text) {
  iconv_t converter = iconv_open("UTF-8", encoding);
  if ((intptr_t)converter == -1) return false;
  char *in = (char *)saved;
  size_t left = strlen(saved), room = 3 * left;
  bool ok = iconv(converter, &in, &left, &text, &room) != (size_t)-1;
  iconv_close(converter);
  *text = '\0';
  return ok;
}

char *tidy_text(const char *saved, Error *error) {
  char *text = allocate_zeroed(3 * strlen(saved) + 1, 1, error), *out = text;
  if (!text) return NULL;
  if (!convert("UTF-8", saved, text) && !convert("WINDOWS-1252", saved, text)) {
    free(text);
    error_set(error, STATUS_BAD_INPUT, "it is not text; save it as UTF-8");
    return NULL;
  }
  for (const char *in = text; *in; in++)
    if (in[0] != '\r' || in[1] != '\n') *out++ = (char)(*in == '\r' ? '\n' : *in);
  *out = '\0';
  return text;
}
