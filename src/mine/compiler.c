#include "mine/compiler.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "mine/wrap.h"

enum { MOST_CELLS_EACH = 256, MOST_THREADS = 1024 };

const Message *first_error(const Messages *messages) {
  for (int i = 0; i < messages->count; i++)
    if (messages->items[i].is_error) return &messages->items[i];
  return NULL;
}

// The last place is kept for an error, so that warnings cannot crowd out the first one.
static void add_message(Messages *messages, Message message) {
  int room = MOST_MESSAGES - (message.is_error || first_error(messages) ? 0 : 1);
  text_make_utf8(message.text);
  if (messages->count < room) messages->items[messages->count++] = message;
}

// Its advice there is an option that a user cannot give.
static const char *in_plain_words(const char *text) {
  if (strstr(text, "function without execution space annotations") ||
      strstr(text, "explicitly annotated as a __host__"))
    return "this function needs __device__ in front. If it is main() or other host code, remove "
           "it: kernelglass launches the kernel";
  if (strstr(text, "variable without memory space annotations"))
    return "a variable outside a function must be constexpr, __constant__ or __device__";
  return text;
}

// NVRTC writes `file(12): warning #177-D: text`, and GCC and Clang `file:12:5: error: text`.
static bool read_message(const char *line, const char *file, Message *message) {
  char copy[sizeof message->text + 64];
  TEXT_SET(copy, "%.*s", (int)strcspn(line, "\r\n"), line);
  size_t name = strlen(file);
  if (strncmp(copy, file, name) != 0 || (name && copy[name] != '(' && copy[name] != ':'))
    return false;
  const char *error = strstr(copy, "error"), *warning = strstr(copy, "warning");
  const char *kind = error && (!warning || error < warning) ? error : warning;
  const char *text = kind ? strstr(kind, ": ") : NULL, *note = strstr(copy, ": note");
  if (!text || (note && note < kind) || copy[0] == ' ') return false;
  *message =
      (Message){name ? (int)strtol(copy + name + 1, NULL, 10) : 0, .is_error = kind == error};
  TEXT_SET(message->text, "%s", in_plain_words(text + 2));
  return true;
}

static int last_line(const char *text) {
  int count = 0;
  for (; *text; text = text_next_line(text))
    count++;
  return count;
}

// Those about one file; with "", about any.
static Messages messages_about(const char *log, const char *file) {
  Messages messages = {0};
  Message message;
  for (const char *line = log; *line; line = text_next_line(line))
    if (read_message(line, file, &message)) add_message(&messages, message);
  return messages;
}

// Where the text first has both words, or else the first; 0 if nowhere. Comments do not count.
static int line_with(const char *source, const char *word, const char *other) {
  int number = 1, fallback = 0;
  for (const char *line = source; *line; line = text_next_line(line), number++) {
    size_t length = strcspn(line, "\n");
    const char *comment = memmem(line, length, "//", 2);
    if (comment) length = (size_t)(comment - line);
    if (!memmem(line, length, word, strlen(word))) continue;
    if (memmem(line, length, other, strlen(other))) return number;
    if (!fallback) fallback = number;
  }
  return fallback;
}

__attribute__((format(printf, 4, 5))) static void refuse(Compiled *compiled, CompileOutcome outcome,
                                                         int line, const char *format, ...) {
  Message message = {line, .is_error = true};
  va_list arguments;
  va_start(arguments, format);
  text_vformat(message.text, sizeof message.text, format, arguments);
  va_end(arguments);
  compiled->outcome = outcome;
  add_message(&compiled->messages, message);
}

static const char *signature_fault(const char *complaint, const char *source,
                                   CompileTarget target) {
  if (strstr(complaint, "KERNELGLASS_COUNT")) return "it has another number of parameters";
  if (!strstr(complaint, "KERNELGLASS_TYPES"))
    return "there is no such kernel outside templates and namespaces";
  bool says_float = target.precision == PRECISION_F64 && strstr(source, "float");
  return says_float ? "in f64, real is not float" : "a parameter has another type";
}

static void refuse_signature(const char *source, const Demo *demo, const char *fault,
                             Compiled *compiled) {
  int line = line_with(source, "__global__", demo->name);
  refuse(compiled, BAD_SIGNATURE, line ? line : line_with(source, demo->name, "("),
         "wrong signature: %s. It must be __global__ void %s(%s)", fault, demo->name,
         demo->exercise->parameters);
}

static bool run_backend(const char *source, CompileTarget target, Compiled *compiled,
                        char log[LOG_BYTES], Error *error) {
  char *text = wrap_source(source, target, error);
  compiled->image_bytes = 0;
  log[0] = '\0';
  bool ok = text && (target.architecture ? compile_with_nvrtc
                                         : compile_for_host)(text, target, compiled, log, error);
  free(text);
  return ok;
}

// A brace that is left open would be blamed on what follows the file, so it is compiled alone.
static bool explain_failure(const char *source, CompileTarget target, Compiled *compiled,
                            char log[LOG_BYTES], Error *error) {
  Messages signature = messages_about(log, "signature"), any = messages_about(log, "");
  bool of_statement = strstr(log, "statement(") || strstr(log, "statement:");
  target.bare = true;
  if (!run_backend(source, target, compiled, log, error)) return false;
  compiled->messages = messages_about(log, SOURCE_NAME);
  compiled->outcome = BAD_SYNTAX;
  const char *words = first_error(&any) ? first_error(&any)->text : "it does not compile";
  if (first_error(&compiled->messages)) return true;
  Messages at_end = messages_about(log, "At end of source");
  if (first_error(&at_end))
    refuse(compiled, BAD_SYNTAX, last_line(source), "%s at the end of the file",
           first_error(&at_end)->text);
  else if (first_error(&signature))
    refuse_signature(source, target.demo,
                     signature_fault(first_error(&signature)->text, source, target), compiled);
  else if (of_statement)
    refuse(compiled, BAD_SYNTAX, line_with(source, "#define", "SHARED_BYTES"),
           "BLOCK_X, BLOCK_Y, CELLS_X and CELLS_Y must be constants, and SHARED_BYTES may use "
           "blockDim too: %s",
           words);
  else
    refuse(compiled, BAD_SYNTAX, 0, "%s", words);
  return true;
}

static void check_statement(const char *source, const Demo *demo, Compiled *compiled) {
  KernelglassStatement *stated = &compiled->statement;
  if (stated->required_x && !stated->required_y) stated->required_y = 1;
  int64_t threads = (int64_t)stated->required_x * stated->required_y;
  if (stated->required_y &&
      (min_int(stated->required_x, stated->required_y) < 1 || threads > MOST_THREADS))
    refuse(compiled, BAD_SYNTAX, line_with(source, "BLOCK_", "#define"),
           "BLOCK_X and BLOCK_Y give %d x %d threads, and a block has from 1 to 1,024",
           stated->required_x, stated->required_y);
  else if (min_int(stated->each_x, stated->each_y) < 1 ||
           max_int(stated->each_x, stated->each_y) > MOST_CELLS_EACH)
    refuse(compiled, BAD_SYNTAX, line_with(source, "CELLS_", "#define"),
           "CELLS_X and CELLS_Y must be from 1 to %d", MOST_CELLS_EACH);
  else if (demo->is_line && max_int(stated->required_y, stated->each_y) > 1)
    refuse(compiled, BAD_SYNTAX, line_with(source, "_Y", "#define"),
           "%s is one line of cells, so BLOCK_Y and CELLS_Y can only be 1", demo->name);
}

static bool read_statement(const char *source, const Demo *demo, Compiled *compiled, Error *error) {
  if (compiled->image_bytes > MOST_IMAGE_BYTES) {
    refuse(compiled, BAD_SYNTAX, 0, "it compiles to %s, and the limit is %s",
           format_bytes((double)compiled->image_bytes).text, format_bytes(MOST_IMAGE_BYTES).text);
    return true;
  }
  const char *found =
      memmem(compiled->image, compiled->image_bytes, KERNELGLASS_MARKER, sizeof KERNELGLASS_MARKER);
  if (!found || found + sizeof compiled->statement > compiled->image + compiled->image_bytes)
    return FAIL(error, STATUS_FAILURE, "the compiler left no launch shape in its code");
  memcpy(&compiled->statement, found, sizeof compiled->statement);
  compiled->outcome = COMPILED;
  check_statement(source, demo, compiled);
  return true;
}

static bool compile_once(const char *source, CompileTarget target, Compiled *compiled,
                         Error *error) {
  char log[LOG_BYTES];
  compiled->outcome = NOT_COMPILED;
  compiled->messages.count = 0;
  // The host's compiler would not notice.
  if (!strstr(source, "__global__")) {
    refuse_signature(source, target.demo, "no function is __global__", compiled);
    return true;
  }
  if (!run_backend(source, target, compiled, log, error)) return false;
  if (compiled->image_bytes == 0) return explain_failure(source, target, compiled, log, error);
  compiled->messages = messages_about(log, SOURCE_NAME);
  return read_statement(source, target.demo, compiled, error);
}

// A host's compiler accepts much that CUDA does not, so NVRTC has the first word if it is there.
bool compile_kernel(const char *source, CompileTarget target, Compiled *compiled, Error *error) {
  int version;
  Error missing;
  if (target.architecture || !nvrtc_version(&version, &missing))
    return compile_once(source, target, compiled, error);
  CompileTarget gpu = target;
  gpu.architecture = ARCHITECTURE_WITHOUT_GPU;
  if (!compile_once(source, gpu, compiled, error)) return false;
  if (compiled->outcome != COMPILED) return true;
  Messages warnings = compiled->messages;
  if (!compile_once(source, target, compiled, error)) return false;
  if (compiled->outcome == COMPILED)
    compiled->messages = warnings;
  else
    compiled->outcome = BEYOND_EMULATOR;
  return true;
}
