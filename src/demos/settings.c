#include "demos/settings.h"

#include <string.h>

#include "base/parse.h"
#include "base/text.h"

Settings settings_default(const Demo *demo) {
  Settings settings = {.demo = demo, .variant = demo->variants, .block = {32, 8}};
  for (int i = 0; i < demo->parameter_count; i++)
    settings.problem.parameters[i] = demo->parameters[i].initial;
  settings_use_scene(&settings, demo->scenes);
  return settings;
}

void settings_use_scene(Settings *settings, const Scene *scene) {
  settings->scene = scene;
  settings->problem.size = scene->size.width ? scene->size : settings->demo->size;
  settings->problem.precision = scene->precision;
}

static Label kind_of(const Demo *demo, const char *kind) {
  Label label;
  TEXT_SET(label.text, "%s %s", demo->name, kind);
  return label;
}

const Scene *scene_find(const Demo *demo, const char *name, Error *error) {
  int index = PARSE_NAME(kind_of(demo, "scene").text, name, demo->scenes, demo->scene_count, error);
  return index < 0 ? NULL : &demo->scenes[index];
}

const Variant *variant_find(const Demo *demo, const char *name, Error *error) {
  int index =
      PARSE_NAME(kind_of(demo, "variant").text, name, demo->variants, demo->variant_count, error);
  return index < 0 ? NULL : &demo->variants[index];
}

const Variant *variant_fastest(const Demo *demo) {
  return &demo->variants[demo->variant_count - 1];
}

bool settings_assign(Settings *settings, const char *assignment, Error *error) {
  const Demo *demo = settings->demo;
  const char *text = assignment;
  char name[64];
  parse_next_item(&text, "=", name, sizeof name);
  if (!text) return FAIL(error, STATUS_BAD_INPUT, "--set takes NAME=VALUE, not '%s'", assignment);
  int index = PARSE_NAME(kind_of(demo, "parameter").text, name, demo->parameters,
                         demo->parameter_count, error);
  double value;
  if (index < 0 || !parse_number(name, text, &value, error)) return false;

  const Parameter *parameter = &demo->parameters[index];
  if (value < parameter->low || value > parameter->high) {
    error_set(error, STATUS_BAD_INPUT, "%s must be from %g to %g, not %s", name, parameter->low,
              parameter->high, text);
    if (value > parameter->high && parameter->why_high)
      TEXT_ADD(error->message, ": %s", parameter->why_high);
    return false;
  }
  if (!(settings->scene->parameters & 1U << index))
    return FAIL(error, STATUS_BAD_INPUT,
                "scene '%s' does not use %s; 'kernelglass list' shows which scenes do",
                settings->scene->name, name);
  settings->problem.parameters[index] = value;
  return true;
}

bool settings_check(const Settings *settings, int64_t step, Error *error) {
  const Demo *demo = settings->demo;
  Extent size = settings->problem.size;
  if (min_int(size.width, size.height) < demo->least_side)
    return FAIL(error, STATUS_BAD_INPUT, "%s needs at least %d cells a side, not %s", demo->name,
                demo->least_side, format_extent(size).text);
  if (max_int(size.width, size.height) > MAX_SIDE)
    return FAIL(error, STATUS_BAD_INPUT, "a side is at most %s cells", format_count(MAX_SIDE).text);
  return !demo->playback || demo->playback->check_step(&settings->problem, step, error);
}
