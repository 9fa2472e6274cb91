// Text as editors really save it.
#pragma once

#include "base/error.h"

// UTF-8 with plain line feeds, from that or Windows-1252. The caller frees it.
char *tidy_text(const char *saved, Error *error);
