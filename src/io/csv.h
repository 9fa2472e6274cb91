// A grid of numbers as text, the way that programs and spreadsheets save one.
#pragma once

#include "io/array.h"

enum { CSV_MOST_BYTES = 1 << 29 };

// The result is i64 if every cell is written as an integer, and otherwise f64. A bad file is
// STATUS_BAD_INPUT, and the message names its line.
bool csv_read(const char *path, size_t most_cells, Array *array, Error *error);
