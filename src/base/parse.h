// Strict readers for what users type. `what` names the value in the error, as in "--size".
#pragma once

#include "base/basics.h"
#include "base/error.h"

bool parse_integer(const char *what, const char *text, int64_t low, int64_t high, int64_t *value,
                   Error *error);
bool parse_unsigned(const char *what, const char *text, uint64_t low, uint64_t high,
                    uint64_t *value, Error *error);
bool parse_number(const char *what, const char *text, double *value, Error *error); // Finite.

// WxH or a lone N, for which the height is left 0: its meaning is the caller's to decide.
bool parse_extent(const char *what, const char *text, Extent *extent, Error *error);

// The index of `name` among `count` records that lie `stride` bytes apart and each begin with
// their name. An unknown name gives -1 and an error that suggests the nearest one.
int parse_name(const char *what, const char *name, const void *records, int count, size_t stride,
               Error *error);

#define PARSE_NAME(what, name, records, count, error)                                              \
  parse_name(what, name, records, count, sizeof *(records), error)

// Copies the next item of a list into `item` and moves `*list` past it; NULL after the last one.
// Empty items are kept, so that their reader can refuse them.
bool parse_next_item(const char **list, const char *separators, char *item, size_t size);
