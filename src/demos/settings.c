#include "demos/settings.h"

#include <math.h>
#include <string.h>

#include "base/parse.h"

Settings settings_default(const Demo *demo) {
  Settings settings = {.demo = demo, .variant = demo->variants, .block = {32, 8}};
  if (demo->is_line) settings.block = (Extent){256, 1};
  for (int i = 0; i < demo->parameter_count; i++) {
    settings.problem.parameters[i] = demo->parameters[i].initial;
    settings.problem.integers[i] = demo->parameters[i].whole.initial;
  }
  settings_use_scene(&settings, demo->scenes);
  return settings;
}

void settings_use_scene(Settings *settings, const Scene *scene) {
  settings->scene = scene;
  settings->start = NULL;
  settings->problem.uniform = scene->may_be_uniform;
  settings->problem.size = scene->size.width ? scene->size : settings->demo->size;
  settings->problem.precision = scene->precision;
  settings->problem.operation = scene->operation;
}

Extent window_size(const Settings *settings, DeviceKind device) {
  if (settings->scene->size.width) return settings->scene->size;
  if (settings->demo->window_sizes[device].width) return settings->demo->window_sizes[device];
  return device == DEVICE_CUDA ? (Extent){1024, 1024} : (Extent){256, 256};
}

Extent bench_size(const Demo *demo, DeviceKind device) {
  if (device != DEVICE_EMULATE)
    return device == DEVICE_CPU ? demo->cpu_bench_size : demo->bench_size;
  if (demo->scaling) return demo->bench_size;
  // Emulated threads are slow, the more so if each has a long loop.
  Settings usual = settings_default(demo);
  int side = work_of(&usual, 1).repeats > 1 ? 32 : 256;
  return demo->is_line ? (Extent){side * side, 1} : (Extent){side, side};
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
  if (index < 0 && strcmp(name, USER_VARIANT) == 0)
    error_set(error, STATUS_BAD_INPUT, "the variant " USER_VARIANT " needs --kernel FILE.cu");
  return index < 0 ? NULL : &demo->variants[index];
}

const Variant *variant_fastest(const Demo *demo, DeviceKind device) {
  Error none;
  const Variant *tuned = device == DEVICE_EMULATE ? NULL : variant_find(demo, "tuned", &none);
  return tuned ? tuned : demo->variants;
}

static bool parse_parameter(const Parameter *parameter, const char *text, double *value,
                            Error *error) {
  if (!parse_number(parameter->name, text, value, error)) return false;
  if (*value >= parameter->low && *value <= parameter->high) return true;
  error_set(error, STATUS_BAD_INPUT, "%s must be from %g to %g, not %s", parameter->name,
            parameter->low, parameter->high, text);
  if (*value > parameter->high && parameter->why_high)
    TEXT_ADD(error->message, ": %s", parameter->why_high);
  return false;
}

bool settings_assign(Settings *settings, const char *assignment, Error *error) {
  const Demo *demo = settings->demo;
  const char *text = assignment;
  char name[64];
  parse_next_item(&text, "=", name, sizeof name);
  if (!text) return FAIL(error, STATUS_BAD_INPUT, "--set takes NAME=VALUE, not '%s'", assignment);
  int index = PARSE_NAME(kind_of(demo, "parameter").text, name, demo->parameters,
                         demo->parameter_count, error);
  if (index < 0) return false;
  const Parameter *parameter = &demo->parameters[index];
  Problem changed = settings->problem;
  if (!(parameter->whole.high
            ? parse_unsigned(name, text, parameter->whole.low, parameter->whole.high,
                             &changed.integers[index], error)
            : parse_parameter(parameter, text, &changed.parameters[index], error)))
    return false;
  if (!(settings->scene->parameters & 1U << index))
    return FAIL(error, STATUS_BAD_INPUT,
                "scene '%s' does not use %s; 'kernelglass list' shows which scenes do",
                settings->scene->name, name);
  settings->problem = changed;
  return true;
}

static bool check_folded(const Settings *settings, Error *error) {
  const Demo *demo = settings->demo;
  int64_t length = (int64_t)extent_area(settings->problem.size);
  if (length <= MAX_LENGTH)
    return FAIL(error, STATUS_BAD_INPUT,
                "%s is one line of cells, so its size is one number, not %s", demo->name,
                format_extent(settings->problem.size).text);
  int64_t max_length = demo->folds ? MAX_FOLDED_LENGTH : MAX_LENGTH;
  if (length > max_length)
    return FAIL(error, STATUS_BAD_INPUT, "%s cells are too many: a line of %s has at most %s",
                format_count(length).text, demo->name, format_count(max_length).text);
  if (settings->mistake || settings->variant->user_kernel)
    return FAIL(error, STATUS_BAD_INPUT, "%s runs on at most %s cells",
                settings->mistake ? "a deliberate mistake" : "your kernel",
                format_count(MAX_LENGTH).text);
  return settings->block.width >= WARP_LANES ||
         FAIL(error, STATUS_BAD_INPUT, "a line of more than %s cells needs blocks of %d or more",
              format_count(MAX_LENGTH).text, WARP_LANES);
}

static bool check_scheme(const Settings *settings, int64_t step, Error *error) {
  const Demo *demo = settings->demo;
  const Scheme *scheme = settings->scene->scheme;
  char names[128] = "";
  for (int i = 0; i < demo->variant_count; i++) {
    if (!(scheme->variants & 1U << i)) continue;
    if (settings->variant == &demo->variants[i])
      return scheme->check(&settings->problem, step, error);
    TEXT_ADD(names, "%s%s", names[0] ? " and " : "", demo->variants[i].name);
  }
  return FAIL(error, STATUS_BAD_INPUT, "the scene %s has another formula, which only %s compute",
              settings->scene->name, names);
}

bool settings_check(const Settings *settings, int64_t step, Error *error) {
  const Demo *demo = settings->demo;
  Extent size = settings->problem.size;
  if (demo->scaling && extent_area(size) != 1)
    return FAIL(error, STATUS_BAD_INPUT,
                "%s has one cell and no other size; --set %s= sets its work", demo->name,
                demo->parameters->name);
  if (is_folded(settings) && !check_folded(settings, error)) return false;
  if (settings->scene->scheme && !check_scheme(settings, step, error)) return false;
  if (min_int(size.width, size.height) < demo->min_side)
    return FAIL(error, STATUS_BAD_INPUT, "%s needs at least %d cells a side, not %s", demo->name,
                demo->min_side, format_extent(size).text);
  int max_side = demo->is_line ? MAX_LENGTH : MAX_SIDE;
  if (max_int(size.width, size.height) > max_side)
    return FAIL(error, STATUS_BAD_INPUT, "%s is too large: a side is at most %s cells",
                format_extent(size).text, format_count(max_side).text);
  if (demo->is_line && settings->block.height != 1)
    return FAIL(error, STATUS_BAD_INPUT,
                "%s is one line of cells, so its blocks are one thread high", demo->name);
  if (!extent_equal(settings->block, block_for(settings->variant, settings->block)))
    return FAIL(error, STATUS_BAD_INPUT, "your kernel's file requires %s blocks",
                format_extent(settings->variant->required_block).text);
  if (!variant_has_mistake(settings->variant, settings->mistake))
    return FAIL(error, STATUS_BAD_INPUT, "%s %s cannot make the mistake %s", demo->name,
                settings->variant->name, settings->mistake->name);
  return (!demo->playback || demo->playback->check_step(&settings->problem, step, error)) &&
         (!settings->variant->check || settings->variant->check(&settings->problem, step, error));
}

bool refuse_precision_for(const Demo *demo, Error *error) {
  return FAIL(error, STATUS_BAD_INPUT, "%s computes in integers, so it has no precision to choose",
              demo->name);
}

bool problems_equal(const Problem *a, const Problem *b) {
  bool equal = extent_equal(a->size, b->size) && a->precision == b->precision;
  for (int i = 0; i < MAX_PARAMETERS; i++)
    equal &= a->parameters[i] == b->parameters[i] && a->integers[i] == b->integers[i];
  return equal;
}

bool same_work(const Settings *a, const Settings *b) {
  return a->scene == b->scene && a->start == b->start && problems_equal(&a->problem, &b->problem);
}

bool same_launch(const Settings *a, const Settings *b) {
  return same_work(a, b) && a->variant == b->variant && a->mistake == b->mistake &&
         a->problem.uniform == b->problem.uniform && extent_equal(a->block, b->block);
}

Label kernel_name(const Settings *settings) {
  const char *kernel = settings->variant->kernel, *suffix = settings->scene->kernel_suffix;
  Label name;
  TEXT_SET(name.text, "%s%s", kernel, suffix ? suffix : "");
  if (suffix && !kernel_text(name.text)) TEXT_SET(name.text, "%s", kernel);
  if (settings->mistake && !settings->mistake->forgets_exchange)
    TEXT_ADD(name.text, ".%s", settings->mistake->name);
  return name;
}

const Kernel *cpu_kernel(const Settings *settings) {
  const Scheme *scheme = settings->scene->scheme;
  return (scheme ? scheme->cpu : settings->demo->cpu)[settings->problem.precision];
}

const char *formula_of(const Settings *settings) {
  return settings->scene->scheme ? settings->scene->scheme->formula : settings->demo->formula;
}

bool skips_operations(const Settings *settings) {
  return settings->demo->playback && settings->variant != settings->demo->variants &&
         !settings->variant->user_kernel;
}

const UserBuild *user_build(const Settings *settings) {
  const UserKernel *user = settings->variant->user_kernel;
  return user ? &user->builds[settings->problem.precision] : NULL;
}

bool runs_wrong_kernel(const Settings *settings) {
  return user_build(settings) && user_build(settings)->wrong;
}

Extent buffer_size(const Settings *settings, int buffer) {
  const BufferSpec *spec = &settings->demo->buffers[buffer];
  if (spec->shape) return spec->shape(&settings->problem);
  return spec->transposed ? extent_transposed(settings->problem.size) : settings->problem.size;
}

ElementType buffer_type(const Settings *settings, int buffer) {
  ElementType type = settings->demo->buffers[buffer].type;
  return element_is_integer(type) ? type : element_type_of(settings->problem.precision);
}

size_t buffer_bytes(const Settings *settings, int buffer) {
  return extent_area(buffer_size(settings, buffer)) * element_bytes(buffer_type(settings, buffer));
}

NoiseArguments buffer_noise(const Settings *settings, int buffer, uint64_t seed) {
  const BufferSpec *spec = &settings->demo->buffers[buffer];
  return (NoiseArguments){seed, spec->random_low, spec->random_high, buffer_type(settings, buffer),
                          spec->grain ? spec->grain(&settings->problem) : 0};
}

Work work_of(const Settings *settings, int64_t step) {
  Work work = settings->demo->work(&settings->problem, step);
  if (work.cells == 0) work.cells = (double)extent_area(settings->problem.size);
  return work;
}

int source_steps(const Settings *settings) {
  const Scene *scene = settings->scene;
  return scene->source_steps ? scene->source_steps(&settings->problem) : SOURCE_MOVE_STEPS;
}

Launch launch_of(const Settings *settings, int64_t step) {
  bool has_sources = settings->scene && settings->scene->sources; // An exercise has no scene.
  return (Launch){.size = settings->problem.size,
                  .block = settings->block,
                  .arguments = user_build(settings),
                  .problem = &settings->problem,
                  .step = step,
                  .steps = 1,
                  .source_steps = has_sources ? source_steps(settings) : 0};
}

Settings settings_shrunk(const Settings *settings, int divisor) {
  const Demo *demo = settings->demo;
  Settings smaller = *settings;
  Extent *size = &smaller.problem.size, smallest = {demo->min_side, demo->min_side};
  // A grid that is rounded down must keep one block.
  if (settings->mistake && settings->mistake->rounds_down)
    smallest = (Extent){min_int(size->width, max_int(smallest.width, settings->block.width)),
                        min_int(size->height, max_int(smallest.height, settings->block.height))};
  if (demo->scaling && divisor > 1) demo->scaling->cut_short(&smaller.problem, pow(divisor, -2));
  if (demo->is_line) size->width /= divisor;
  *size = (Extent){max_int(size->width / divisor, smallest.width),
                   max_int(size->height / divisor, smallest.height)};
  return smaller;
}
