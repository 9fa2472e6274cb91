// Text as editors really save it.
#pragma once

#include "base/basics.h"
#include "base/error.h"

bool is_utf16(const char *bytes, size_t length); // By its byte-order mark.

// UTF-8 with plain line feeds and no mark, from that, UTF-16 or Windows-1252. The caller frees it.
char *decode_text(const char *bytes, size_t length, Error *error);
