#include "io/csv_cell.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"
#define TYPESET_MINUS "\xe2\x88\x92"

enum { LONGEST_NUMBER = 400 }; // Room for the largest double as %f prints it.

static bool may_be_group(const char *digits) {
  size_t before = strspn(digits, DIGITS);
  return before >= 1 && before <= 3 && digits[0] != '0' && digits[before] &&
         strspn(digits + before + 1, DIGITS) == 3 && !digits[before + 4];
}

bool cell_number(Slice cell, CellNumber *number) {
  char text[LONGEST_NUMBER + 1] = {0};
  size_t length = 0, minus = strlen(TYPESET_MINUS);
  *number = (CellNumber){0};
  if (cell.at == cell.end || cell.end - cell.at > LONGEST_NUMBER) return false;
  for (const char *at = cell.at; at < cell.end; at++) {
    char c = *at;
    if (c == 'x' || c == 'X') return false; // strtod would take it for hexadecimal.
    if (c == '.' || c == ',') {
      number->mark = c;
      c = '.';
    } else if (c == 'D' || c == 'd') { // Fortran's exponent.
      c = 'e';
    } else if ((size_t)(cell.end - at) >= minus && memcmp(at, TYPESET_MINUS, minus) == 0) {
      c = '-';
      at += minus - 1;
    }
    text[length++] = c;
  }
  char *end;
  number->value = strtod(text, &end);
  if (*end) return false;
  if (number->mark) {
    number->may_be_group = may_be_group(text + !isdigit((unsigned char)text[0]));
    return true;
  }
  errno = 0;
  number->whole = strtoll(text, &end, 10);
  number->is_whole = !*end && !errno;
  return true;
}
