// A whole text file in memory.
#pragma once

#include "base/basics.h"
#include "base/error.h"

bool starts_as_utf16(const char *text); // By its byte-order mark.

// UTF-8 without a byte-order mark, which the caller frees. UTF-16 is converted if it has the mark.
// A file past `most_bytes` is refused unread. Failures are STATUS_BAD_INPUT.
char *text_file_read(const char *path, size_t most_bytes, Error *error);
