// The machine's own C++ compiler, which makes a library for the emulator.
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/process.h"
#include "io/file.h"
#include "mine/compiler.h"

#define PATIENCE_SECONDS 60.0

static bool read_library(const char *path, Compiled *compiled, Error *error) {
  size_t bytes;
  FILE *stream = file_open(path, &bytes, error);
  if (!stream) return false;
  bool ok = bytes > MOST_IMAGE_BYTES || fread(compiled->image, 1, bytes, stream) == bytes;
  (void)fclose(stream); // It was only read.
  compiled->image_bytes = bytes;
  return ok || FAIL(error, STATUS_FAILURE, "cannot read '%s'", path);
}

static bool run_compiler(const char *text, const char *output, Compiled *compiled,
                         char log[LOG_BYTES], Error *error) {
  const char *chosen = getenv("CXX");
  // The options after -O1 keep a student's slip from being optimised into something else.
  const char *arguments[] = {chosen && *chosen ? chosen : "c++",
                             "-std=c++17",
                             "-shared",
                             "-fPIC",
                             "-fvisibility=hidden",
                             "-Wl,--as-needed",
                             "-O1",
                             "-fwrapv",
                             "-fno-strict-aliasing",
                             "-fno-delete-null-pointer-checks",
                             "-Wunused-variable",
                             "-xc++",
                             "-",
                             "-o",
                             output,
                             NULL};
  Process compiler;
  if (!process_start(&compiler, arguments, error))
    return FAIL(error, STATUS_FAILURE,
                "the emulator needs a C++ compiler (g++) for your kernel: %s", error->message);
  Error complaint;
  bool made = process_feed(&compiler, text, strlen(text), PATIENCE_SECONDS, &complaint) &&
              process_finish(&compiler, PATIENCE_SECONDS, &complaint);
  process_read_log(&compiler, log, LOG_BYTES);
  process_release(&compiler);
  if (made) return read_library(output, compiled, error);
  // Any other failure is the compiler's own, not the file's.
  return strstr(log, " error: ") || FAIL(error, STATUS_FAILURE, "%s", complaint.message);
}

bool compile_for_host(const char *text, CompileTarget target, Compiled *compiled,
                      char log[LOG_BYTES], Error *error) {
  const char *folder = getenv("TMPDIR");
  Path output;
  if (!path_join(&output, folder && *folder ? folder : "/tmp", "kernelglass-XXXXXX", error))
    return false;
  int file = mkstemp(output.text);
  if (file < 0)
    return FAIL(error, STATUS_FAILURE, "cannot create '%s': %s", output.text, strerror(errno));
  close(file);
  bool ok = run_compiler(text, output.text, compiled, log, error);
  unlink(output.text);
  return ok;
}
