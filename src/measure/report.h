// A benchmark's results with the facts that give them meaning, and their JSON form.
#pragma once

#include "io/document.h"
#include "measure/result.h"

typedef struct Report {
  json_t *about; // Format, version, command, settings and device.
  Ceilings ceilings;
  bool cold;
  Result *results;
  int count;
} Report;

void report_release(Report *report);
json_t *report_describe(const Report *report);

// A string in `about`, within the object `group` if that is not NULL; "" if there is none.
const char *report_fact(const Report *report, const char *group, const char *key);
