// A report as CSV. Every row carries the card, versions and command, so rows can be pooled.
#include <string.h>

#include "io/file.h"
#include "measure/report.h"

// Writes are checked once, through the stream's error flag.
static void put(FILE *stream, const char *text) {
  (void)fputs(text, stream);
}

// Quoted, and with an apostrophe before anything that a spreadsheet would run as a formula.
static void put_text(FILE *stream, const char *text) {
  put(stream, *text && strchr("=+-@\t\r", *text) ? "\"'" : "\"");
  for (; *text; text++)
    (void)fprintf(stream, *text == '"' ? "\"%c" : "%c", *text);
  put(stream, "\"");
}

static void put_value(FILE *stream, const json_t *value) {
  if (json_is_string(value)) put_text(stream, json_string_value(value));
  if (json_is_number(value)) (void)fprintf(stream, "%.7g", json_number_value(value));
  if (json_is_boolean(value)) put(stream, json_is_true(value) ? "true" : "false");
}

typedef struct Column {
  const char *heading;
  const char *group; // "" for the result, NULL for the document, or an object within the document.
  const char *key;   // The heading, if NULL.
  int element;       // From 1, of a pair.
} Column;

static const Column columns[] = {
    {"demo", .group = "settings"},
    {"scene", .group = "settings"},
    {"precision", .group = "settings"},
    {"variant", .group = ""},
    {"block_width", "", "block", 1},
    {"block_height", "", "block", 2},
    {"width", "", "size", 1},
    {"height", "", "size", 2},
    {"median_us", .group = ""},
    {"spread_percent", .group = ""},
    {"gcells_per_s", .group = ""},
    {"gb_per_s", .group = ""},
    {"gflop_per_s", .group = ""},
    {"effective", .group = ""},
    {"rank", .group = ""},
    {"tie", .group = ""},
    {"verified", .group = ""},
    {"reason", .group = ""},
    {"registers", .group = ""},
    {"shared_bytes", .group = ""},
    {"fits_in_cache", .group = ""},
    {"launch_bound", .group = ""},
    {.heading = "cold"},
    {.heading = "copy_gb_per_s"},
    {.heading = "empty_launch_us"},
    {"card", "device", .key = "name"},
    {"driver_cuda_version", .group = "device"},
    {"toolkit_version", .group = "device"},
    {.heading = "version"},
    {.heading = "command"},
    {"mistake", .group = "settings"},
};

static const json_t *value_of(const Column *column, const json_t *document, const json_t *result) {
  const json_t *object = document;
  if (column->group) object = *column->group ? json_object_get(document, column->group) : result;
  const json_t *value = json_object_get(object, column->key ? column->key : column->heading);
  return column->element ? json_array_get(value, (size_t)column->element - 1) : value;
}

static bool write_rows(FILE *stream, const void *document) {
  const json_t *results = json_object_get(document, "results");
  for (size_t row = 0; row <= json_array_size(results); row++) {
    for (int i = 0; i < COUNT_OF(columns); i++) {
      if (row == 0)
        put(stream, columns[i].heading);
      else
        put_value(stream, value_of(&columns[i], document, json_array_get(results, row - 1)));
      put(stream, i + 1 < COUNT_OF(columns) ? "," : "\n");
    }
  }
  return true;
}

bool report_write_csv(const char *path, const Report *report, Error *error) {
  json_t *document = report_describe(report);
  bool ok = document ? file_write(path, write_rows, document, error) : FAIL_NO_MEMORY(error);
  json_decref(document);
  return ok;
}
