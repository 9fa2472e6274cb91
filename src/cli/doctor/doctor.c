// kernelglass doctor: can a talk be given on this machine?
#include "base/parse.h"
#include "base/text.h"
#include "cli/choices.h"
#include "cli/commands.h"
#include "cli/doctor/isolation.h"
#include "measure/describe.h"

enum { USUAL_PATIENCE_SECONDS = 30 }; // A cold driver may take ten seconds to start.

typedef enum CheckId {
  CHECK_SYSTEM,
  CHECK_DRIVER,
  CHECK_GPU,
  CHECK_WINDOW,
  CHECK_INTEROP,
  CHECK_FONTS,
  CHECK_FFMPEG,
  CHECK_NVRTC,
  CHECK_COUNT
} CheckId;

#define CUDA_BREAKS "a run that starts CUDA would crash or hang in the same way"
#define CUDA_REMEDY "start with --device cpu; then restart, or reinstall the NVIDIA driver"

// The last three fields are for a check that crashes or hangs.
static const struct {
  const char *name;
  Check *run;
  Health health;
  const char *consequence, *remedy;
} checks[CHECK_COUNT] = {
    [CHECK_SYSTEM] = {"system", check_system, HEALTH_FAILED, "the program may not run at all",
                      "close other programs, and check the limits that ulimit -a shows"},
    [CHECK_DRIVER] = {"driver", check_driver, HEALTH_FAILED, CUDA_BREAKS, CUDA_REMEDY},
    [CHECK_GPU] = {"gpu", check_gpu, HEALTH_FAILED, CUDA_BREAKS, CUDA_REMEDY},
    [CHECK_WINDOW] = {"window", check_window, HEALTH_FAILED,
                      "the window would crash or hang in the same way",
                      "see that DISPLAY names a display that answers, or start with "
                      "LIBGL_ALWAYS_SOFTWARE=1"},
    [CHECK_INTEROP] = {"interop", check_interop, HEALTH_FAILED,
                       "the window would crash or hang in the same way",
                       "start with --present copy, and update the NVIDIA driver"},
    [CHECK_FONTS] = {"fonts", check_fonts, HEALTH_FAILED,
                     "drawing text would crash or hang in the same way",
                     "rebuild the font cache with fc-cache -f"},
    [CHECK_FFMPEG] = {"ffmpeg", check_ffmpeg, HEALTH_WARNING, "--record will not work",
                      "reinstall ffmpeg"},
    [CHECK_NVRTC] = {"nvrtc", check_nvrtc, HEALTH_WARNING, "--kernel and check will not work",
                     "reinstall the CUDA Toolkit"},
};

static const char *const health_names[] = {[HEALTH_OK] = "ok",
                                           [HEALTH_SKIPPED] = "skipped",
                                           [HEALTH_WARNING] = "warning",
                                           [HEALTH_FAILED] = "failed"};

typedef struct Examination {
  DeviceChoice device;
  bool headless;
  int64_t patience;
  Finding findings[CHECK_COUNT];
} Examination;

static const char *reason_to_skip(const Examination *examination, CheckId id) {
  const Finding *findings = examination->findings;
  bool uses_gpu = id == CHECK_DRIVER || id == CHECK_GPU || id == CHECK_INTEROP;
  if (uses_gpu && examination->device.kind != DEVICE_CUDA) return "--device asks for no GPU";
  if ((id == CHECK_WINDOW || id == CHECK_INTEROP) && examination->headless)
    return "--headless asks for no window";
  if (id == CHECK_GPU && findings[CHECK_DRIVER].health != HEALTH_OK)
    return "it needs CUDA and its driver";
  if ((id == CHECK_INTEROP || id == CHECK_NVRTC) && findings[CHECK_GPU].health != HEALTH_OK)
    return "it needs a GPU";
  if (id == CHECK_INTEROP && findings[CHECK_WINDOW].health == HEALTH_FAILED)
    return "it needs a window";
  return NULL;
}

static void examine(Examination *examination, CheckId id) {
  Finding *finding = &examination->findings[id];
  const char *reason = reason_to_skip(examination, id);
  Error error;
  if (reason) {
    finding_set(finding, HEALTH_SKIPPED, "%s", reason);
  } else if (!check_in_isolation(checks[id].run, examination->device, (double)examination->patience,
                                 finding, &error)) {
    finding_set(finding, checks[id].health, "%s", error.message);
    finding_advise(finding, checks[id].consequence, checks[id].remedy);
  }
}

static void print_finding(CheckId id, const Finding *finding) {
  printf("%-8s %-8s %s\n", health_names[finding->health], checks[id].name, finding->detail);
  if (finding->remedy[0])
    printf("%18sEffect: %s\n%18sRemedy: %s\n", "", finding->consequence, "", finding->remedy);
}

static json_t *describe_finding(CheckId id, const Finding *finding) {
  bool advised = finding->remedy[0];
  json_t *facts = json_loads(finding->facts, 0, NULL);
  return json_pack("{ss ss so so so so}", "name", checks[id].name, "status",
                   health_names[finding->health], "detail", document_text(finding->detail),
                   "consequence", document_text(advised ? finding->consequence : NULL), "remedy",
                   document_text(advised ? finding->remedy : NULL), "facts",
                   facts ? facts : json_object());
}

static bool print_document(const Options *options, const Examination *examination, bool ready,
                           Error *error) {
  json_t *list = json_array();
  for (CheckId id = 0; id < CHECK_COUNT; id++)
    list = document_append(list, describe_finding(id, &examination->findings[id]));
  json_t *device = json_loads(examination->findings[CHECK_GPU].facts, 0, NULL);
  json_t *document = document_merge(
      document_create(),
      json_pack("{so s{sb sI} so? sb so}", "command",
                describe_command(options->argument_count, options->arguments), "settings",
                "headless", examination->headless, "timeout", (json_int_t)examination->patience,
                "device", device, "ready", ready, "checks", list));
  bool ok = document_print(document, error);
  json_decref(document);
  return ok;
}

static void print_conclusion(const Examination *examination) {
  bool on_gpu = examination->findings[CHECK_GPU].health == HEALTH_OK;
  printf("\nReady for %s on the %s.\n", examination->headless ? "headless runs" : "a talk",
         on_gpu ? "GPU" : "CPU");
}

bool command_doctor(const Options *options, Error *error) {
  if (options->operand_count)
    return FAIL(error, STATUS_BAD_INPUT, "doctor takes no argument, but got '%s'",
                options->operands[0]);
  Examination examination = {.headless = options->values[OPTION_HEADLESS],
                             .patience = USUAL_PATIENCE_SECONDS};
  const char *timeout = options->values[OPTION_TIMEOUT];
  if (!choose_device(options, &examination.device, error) ||
      (timeout && !parse_integer("--timeout", timeout, 1, 3600, &examination.patience, error)))
    return false;

  bool json = options->values[OPTION_JSON];
  char failed[96] = "";
  for (CheckId id = 0; id < CHECK_COUNT; id++) {
    examine(&examination, id);
    if (!json) print_finding(id, &examination.findings[id]);
    if (examination.findings[id].health == HEALTH_FAILED)
      TEXT_ADD(failed, "%s%s", failed[0] ? ", " : "", checks[id].name);
  }
  if (json && !print_document(options, &examination, !failed[0], error)) return false;
  if (failed[0]) return FAIL(error, STATUS_FAILURE, "not ready; failed: %s", failed);
  if (!json) print_conclusion(&examination);
  return true;
}
