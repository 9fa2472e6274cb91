#include "model/trace/watch.h"

#include "base/embedded.h"
#include "model/inspect.h"

// About a tenth of a second. A warp runs 32,768 in a turn, so each of a block's gets one.
enum { MAX_INSTRUCTIONS = 1200000, TAB_COLUMNS = 4 };

typedef struct Pass {
  Watch *watch;
  Observer observer;
  bool found, timed_out;
} Pass;

static bool is_main_kernel(const Watch *watch, const EmuKernelInfo *kernel) {
  const UserBuild *user = user_build(&watch->settings);
  return user ? strcmp(kernel->symbol, user->symbol) == 0
              : text_starts_with(watch->model->plan.function_name, kernel->name);
}

// Only unoptimised code knows the names, and they are kept for the other.
static bool choose_launch(void *context, const EmuKernelInfo *kernel, const void *arguments) {
  Pass *pass = context;
  Watch *watch = pass->watch;
  if (pass->found || !is_main_kernel(watch, kernel)) return false;
  pass->found = true;
  for (int i = 0; i < min_int(kernel->parameter_count, MAX_NAMED); i++) {
    const EmuParameter *parameter = &kernel->parameters[i];
    if (parameter->name[0]) TEXT_SET(watch->parameters[i].name, "%s", parameter->name);
    if (parameter->bytes == sizeof(uint64_t))
      memcpy(&watch->parameters[i].value, (const char *)arguments + parameter->offset,
             sizeof(uint64_t));
  }
  if (pass->observer.prepare) pass->observer.prepare(pass->observer.context);
  return pass->observer.observe;
}

static void observe(void *context, const EmuStep *step) {
  const Observer *observer = &((Pass *)context)->observer;
  observer->observe(observer->context, step);
}

static void note_end(void *context, const EmuKernelInfo *kernel, const EmuReport *report) {
  ((Pass *)context)->timed_out = report->outcome == EMU_TIMED_OUT;
}

bool watch_run(Watch *watch, Observer observer, Error *error) {
  Settings settings = watch->settings;
  Pass pass = {.watch = watch, .observer = observer};
  EmulateOptions options = {.only_block = &watch->subject->block,
                            .max_block_instructions = MAX_INSTRUCTIONS,
                            .values = observer.unoptimised,
                            .precision = settings.problem.precision,
                            .context = &pass,
                            .choose = choose_launch,
                            .observe = observe,
                            .report = note_end};
  const char *ptx = watch->wish->user_unoptimised;
  UserKernel user;
  if (observer.unoptimised && !settings.variant->user_kernel) {
    options.unoptimised = watch->model->plan.function_name;
  } else if (observer.unoptimised && ptx && *ptx) {
    user = *settings.variant->user_kernel;
    user.variant.user_kernel = &user;
    user.builds[settings.problem.precision].ptx = (char *)ptx;
    settings.variant = &user.variant;
  }
  bool ok = probe_run(watch->probe, &settings, &watch->model->machine.props, 0, options, error);
  watch->subject->cut_off = pass.timed_out;
  return (ok || pass.timed_out) &&
         (pass.found || FAIL(error, STATUS_FAILURE, "this launch runs another kernel"));
}

bool watch_open(Watch *watch, Error *error) {
  const Model *model = watch->model;
  const TraceWish *wish = watch->wish;
  TraceSubject *subject = watch->subject;
  if (!kernel_of(&model->settings)) return FAIL(error, STATUS_FAILURE, PROBE_NO_EMULATOR);
  watch->settings = with_short_loop(&model->settings, &model->plan, SHORT_LOOP);
  subject->short_loop = !same_work(&watch->settings, &model->settings);
  Extent grid = plan_for(&watch->settings, &model->machine.props).grid;
  subject->block = (EmuDim){(uint32_t)(grid.width - 1) / 2, (uint32_t)(grid.height - 1) / 2, 0};
  if (wish->has_cell) {
    ThreadFacts facts;
    if (!model_inspect(watch->probe, model, wish->x, wish->y, &facts, error)) return false;
    subject->block = (EmuDim){(uint32_t)facts.block_x, (uint32_t)facts.block_y, 0};
    if (facts.has_thread) subject->warp = facts.warp;
  }
  // For the parameters' names, which a warp's own run learns.
  return wish->kind == TRACE_WARP || watch_run(watch, (Observer){.unoptimised = true}, error);
}

int watch_buffer(const Watch *watch, const EmuAccess *access) {
  if (access->space != EMU_GLOBAL) return -1;
  return probe_buffer_at(watch->probe, watch->settings.demo, access->address - access->offset);
}

const char *watch_array_name(const Watch *watch, const EmuAccess *access) {
  uint64_t start = access->address - access->offset;
  if (access->space != EMU_GLOBAL) return access->array[0] ? access->array : "shared";
  for (int i = 0; i < MAX_NAMED; i++)
    if (watch->parameters[i].value == start && watch->parameters[i].name[0])
      return watch->parameters[i].name;
  return access->array[0] && watch_buffer(watch, access) < 0
             ? access->array
             : probe_buffer_name(watch->probe, watch->settings.demo, start);
}

int watch_element_bytes(const Watch *watch, const EmuAccess *access, int access_bytes) {
  int buffer = watch_buffer(watch, access);
  int each = (int)element_bytes(buffer_type(&watch->settings, max_int(buffer, 0)));
  return buffer < 0 ? clamp_int(access_bytes, 1, each) : each;
}

const char *watch_source(const Watch *watch, const char *file) {
  file = short_path(file);
  if (watch->settings.variant->user_kernel)
    return strcmp(file, USER_FILE) == 0 ? watch->wish->user_source : NULL;
  char path[96];
  TEXT_SET(path, "src/kernels/%s", file);
  const EmbeddedFile *embedded = embedded_find(path);
  return embedded ? embedded->data : NULL;
}

void source_line(const char *source, int line, char code[CODE_BYTES]) {
  if (!source || line < 1) source = "";
  if (text_starts_with(source, "\xef\xbb\xbf")) source += 3;
  for (int i = 1; i < line && *source; i++)
    source = text_next_line(source);
  int length = 0;
  for (; *source && !strchr("\r\n", *source) && length < CODE_BYTES - TAB_COLUMNS; source++)
    do
      code[length++] = (char)((unsigned char)*source < ' ' ? ' ' : *source);
    while (*source == '\t' && length % TAB_COLUMNS);
  code[length] = '\0';
  text_make_utf8(code);
}
