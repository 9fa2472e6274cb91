// The text is walked twice: to check it and find its shape, and only then to fill an array.
#include "io/csv.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "io/csv_cell.h"
#include "io/text_file.h"

#define NO_BREAK_SPACE "\xc2\xa0"

enum { LONGEST_QUOTATION = 40 };

typedef struct Lines {
  const char *next;
  int number; // Of the latest, from 1.
} Lines;

typedef struct Table {
  const char *path;
  size_t most_cells;
  char separator;  // A space stands for any run of spaces and tabs.
  Lines body;      // Where the numbers begin.
  bool has_labels; // In its first column.

  Extent size;
  bool has_fractions, counts_columns;
  int point_line, comma_line; // The first with each decimal mark.
  bool comma_is_decimal;      // Some cell leaves no doubt.
  Array *array;               // NULL on the first walk.
} Table;

static size_t blank_at(Slice text, const char *at) {
  if (at < text.at || at >= text.end) return 0;
  if (*at == ' ' || *at == '\t') return 1;
  return text.end - at >= 2 && memcmp(at, NO_BREAK_SPACE, 2) == 0 ? 2 : 0;
}

static Slice trimmed(Slice text) {
  for (size_t blank; (blank = blank_at(text, text.at));)
    text.at += blank;
  while (text.at < text.end) {
    if (blank_at(text, text.end - 1))
      text.end--;
    else if (text.end - text.at >= 2 && blank_at(text, text.end - 2) == 2)
      text.end -= 2;
    else
      break;
  }
  return text;
}

// A spreadsheet's #DIV/0! is a spoilt cell, and must not hide its row.
static bool is_comment(const char *at) {
  if (*at != '#' || strncmp(at, "#N/A", 4) == 0) return false;
  size_t code = strspn(at + 1, "ABCDEFGHIJKLMNOPQRSTUVWXYZ/0");
  return code == 0 || (at[1 + code] != '!' && at[1 + code] != '?');
}

// Passes over comments, and lines with nothing in their cells.
static bool next_line(Lines *lines, Slice *line) {
  while (*lines->next) {
    const char *at = lines->next, *end = at + strcspn(at, "\r\n");
    lines->next = end + (*end != '\0') + (end[0] == '\r' && end[1] == '\n');
    lines->number++;
    *line = (Slice){at, end};
    if (!is_comment(at + strspn(at, " \t")) && at + strspn(at, " \t,;|\"\x1a") < end) return true;
  }
  return false;
}

// `rest->at` becomes NULL after the last cell.
static bool next_cell(Slice *rest, char separator, Slice *cell) {
  if (!rest->at) return false;
  if (separator == ' ') *rest = trimmed(*rest);
  const char *end = rest->at;
  for (bool quoted = false; end < rest->end; end++) {
    quoted ^= *end == '"';
    if (!quoted && (*end == separator || (separator == ' ' && *end == '\t'))) break;
  }
  *cell = trimmed((Slice){rest->at, end});
  if (cell->end - cell->at >= 2 && *cell->at == '"' && cell->end[-1] == '"')
    *cell = trimmed((Slice){cell->at + 1, cell->end - 1});
  rest->at = end < rest->end ? end + 1 : NULL;
  return true;
}

// A comma may be a decimal one, so it separates only where nothing else does.
static char separator_of(Slice line) {
  line = trimmed(line);
  bool quoted = false, tab = false, space = false, comma = false;
  for (const char *at = line.at; at < line.end; at++) {
    quoted ^= *at == '"';
    if (quoted) continue;
    if (*at == ';' || *at == '|') return *at;
    comma |= *at == ',';
    if ((*at != ' ' && *at != '\t') || at[-1] == ',') continue;
    size_t run = strspn(at, " \t");
    if (at[run] != ',' && at[-1] != ' ' && at[-1] != '\t') {
      tab |= memchr(at, '\t', run) != NULL;
      space = true;
    }
    at += run - 1;
  }
  if (tab) return '\t';
  return comma && !space ? ',' : ' ';
}

// By how many its numbers outnumber its words.
static int64_t lead_of_numbers(Slice line, char separator) {
  int64_t lead = 0;
  CellNumber number;
  for (Slice cell; next_cell(&line, separator, &cell);)
    if (cell.at != cell.end) lead += cell_number(cell, &number) ? 1 : -1;
  return lead;
}

// A row may have a spoilt cell, and a title may hold a number, so the majority decides. A row that
// was taken for a title would be lost in silence, so it gets every chance.
static bool is_data(Slice line, char *separator) {
  int64_t lead = lead_of_numbers(line, *separator);
  if (*separator != ' ') return lead >= 0;
  bool has_comma = memchr(line.at, ',', (size_t)(line.end - line.at));
  if (lead > 0 || !has_comma)
    return lead > 0 || (lead == 0 && isdigit((unsigned char)*trimmed(line).at));
  *separator = ',';
  return lead_of_numbers(line, ',') >= 0;
}

// As pandas and R write it: an empty corner, then 0, 1, 2, ...
static bool numbers_the_columns(Slice line, char separator) {
  Slice cell;
  next_cell(&line, separator, &cell);
  if (cell.at != cell.end) return false;
  int64_t count = 0, first = 0;
  for (CellNumber number; next_cell(&line, separator, &cell); count++) {
    if (!cell_number(cell, &number) || !number.is_whole) return false;
    if (count == 0) first = number.whole;
    if (first < 0 || first > 1 || number.whole != first + count) return false;
  }
  return count > 0;
}

// An empty corner, and then a name for every column.
static bool heads_labelled_rows(Slice line, char separator) {
  int64_t column = 0;
  for (Slice cell; next_cell(&line, separator, &cell); column++)
    if ((cell.at == cell.end) != (column == 0)) return false;
  return column > 1;
}

// Titles and column names come before the numbers.
static bool find_body(Table *table, const char *text, Error *error) {
  Lines lines = table->body = (Lines){text, 0};
  for (Slice line; next_line(&lines, &line); table->body = lines) {
    table->separator = separator_of(line);
    if (is_data(line, &table->separator) && !numbers_the_columns(line, table->separator))
      return true;
    table->has_labels = heads_labelled_rows(line, table->separator);
  }
  return FAIL(error, STATUS_BAD_INPUT, "'%s' holds no rows of numbers", table->path);
}

static bool refuse_cell(const Table *table, int line, int column, Slice cell, Error *error) {
  char shown[LONGEST_QUOTATION + 1];
  TEXT_SET(shown, "%.*s", (int)min_int64(cell.end - cell.at, LONGEST_QUOTATION), cell.at);
  text_make_utf8(shown);
  column += 1 + table->has_labels;
  if (!shown[0])
    return FAIL(error, STATUS_BAD_INPUT, "'%s', line %d: column %d is empty", table->path, line,
                column);
  return FAIL(error, STATUS_BAD_INPUT, "'%s', line %d, column %d: '%s' is not a number",
              table->path, line, column, shown);
}

static void take_number(Table *table, const CellNumber *number, int line, int x, int y) {
  if (table->array) {
    size_t i = extent_index(table->size, x, y);
    if (table->has_fractions)
      ((double *)table->array->values)[i] = number->value;
    else
      ((int64_t *)table->array->values)[i] = number->whole;
    return;
  }
  table->has_fractions |= !number->is_whole;
  if (y == 0) table->counts_columns &= number->is_whole && number->whole == x;
  if (number->mark == '.' && !table->point_line) table->point_line = line;
  if (number->mark == ',' && !table->comma_line) table->comma_line = line;
  table->comma_is_decimal |= number->mark == ',' && !number->may_be_group;
}

static bool read_row(Table *table, Slice rest, int line, int y, Error *error) {
  // Programs often end each row with a separator, or begin it with a tab.
  while (rest.end > rest.at && (rest.end[-1] == table->separator || blank_at(rest, rest.end - 1)))
    rest.end--;
  Slice cell;
  if (!table->has_labels) rest = trimmed(rest);
  if (table->has_labels && next_cell(&rest, table->separator, &cell) && cell.at == cell.end)
    return refuse_cell(table, line, -1, cell, error);
  int x = 0;
  for (CellNumber number; next_cell(&rest, table->separator, &cell); x++) {
    if (!cell_number(cell, &number)) return refuse_cell(table, line, x, cell, error);
    take_number(table, &number, line, x, y);
  }
  if (x == 0) return refuse_cell(table, line, x, (Slice){rest.end, rest.end}, error);
  if (y == 0) table->size.width = x;
  return x == table->size.width ||
         FAIL(error, STATUS_BAD_INPUT, "'%s', line %d: it has %d number%s, and the first row %d",
              table->path, line, x, x == 1 ? "" : "s", table->size.width);
}

static bool walk(Table *table, Error *error) {
  Lines lines = table->body;
  int y = 0;
  for (Slice line; next_line(&lines, &line);) {
    if (!read_row(table, line, lines.number, y++, error)) return false;
    if ((size_t)y * (size_t)table->size.width > table->most_cells)
      return FAIL(error, STATUS_BAD_INPUT, "'%s' is too large: the limit is %s cells", table->path,
                  format_count((int64_t)table->most_cells).text);
  }
  table->size.height = y;
  return true;
}

static bool check_decimal_marks(const Table *table, Error *error) {
  if (table->point_line && table->comma_line)
    return FAIL(error, STATUS_BAD_INPUT,
                "'%s' has a point in a number on line %d and a comma in one on line %d; save it "
                "with one decimal mark and no thousands separators",
                table->path, table->point_line, table->comma_line);
  // Semicolons are what spreadsheets use where the comma is the decimal mark.
  return !table->comma_line || table->comma_is_decimal || table->separator == ';' ||
         FAIL(error, STATUS_BAD_INPUT,
              "'%s', line %d: a comma as in 1,234 may mark decimals or thousands; save it with "
              "decimal points and no thousands separators",
              table->path, table->comma_line);
}

static bool read_table(Table *table, const char *text, Array *array, Error *error) {
  if (!find_body(table, text, error) || !walk(table, error) || !check_decimal_marks(table, error) ||
      !array_create(array, table->has_fractions ? ELEMENT_F64 : ELEMENT_I64, table->size, error))
    return false;
  if (table->counts_columns && table->has_fractions && table->size.width > 2)
    note("the first row of '%s' is 0, 1, 2, ... and is read as data; remove it if it is a header",
         table->path);
  table->array = array;
  return walk(table, error); // It passed the first time.
}

bool csv_read(const char *path, size_t most_cells, Array *array, Error *error) {
  char *text = text_file_read(path, CSV_MOST_BYTES, error);
  Table table = {.path = path, .most_cells = most_cells, .counts_columns = true};
  bool ok = text && read_table(&table, text, array, error);
  free(text);
  return ok;
}
