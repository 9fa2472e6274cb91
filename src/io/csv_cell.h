// The number in one cell of a table.
#pragma once

#include "base/basics.h"

// A stretch of a longer text.
typedef struct Slice {
  const char *at, *end;
} Slice;

typedef struct CellNumber {
  double value;
  int64_t whole; // The same, exactly, if it is written as an integer.
  bool is_whole;
  char mark;         // Its decimal point or comma; 0 for none.
  bool may_be_group; // As in 1,234, the mark could also set off thousands.
} CellNumber;

bool cell_number(Slice cell, CellNumber *number);
