#include "cli/run/recorder.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/os.h"
#include "io/file.h"
#include "measure/describe.h"

struct Recorder {
  const RunRequest *request;
  json_t *document;
  Array field;
  int lock;         // The folder, held open so that a second run cannot mix its frames in.
  double next_save; // Of run.json, so that even a killed run lists most of its frames.
};

typedef struct EarlierRun {
  const char *folder;
  bool is_long; // It got as far as the last name of five digits.
} EarlierRun;

enum { LAST_SHORT_INDEX = 99999 };

static EarlierRun earlier_run_in(const char *folder) {
  EarlierRun run = {folder, false};
  for (FrameFormat format = 0; format < FORMAT_COUNT; format++) {
    Path path;
    Error too_long;
    run.is_long |=
        path_join(&path, folder, frame_file_name(LAST_SHORT_INDEX, format).text, &too_long) &&
        path_exists(path.text);
  }
  return run;
}

// A file such as 20241225.png is the user's, unless the run was long enough to have written it.
static bool is_frame(const EarlierRun *run, const char *name) {
  int64_t index;
  FrameFormat format;
  return frame_file_parse(name, &index, &format) && (index <= LAST_SHORT_INDEX || run->is_long);
}

static bool refuse_earlier_run(const char *name, void *context, Error *error) {
  const EarlierRun *run = context;
  if (!is_frame(run, name) && strcmp(name, RUN_RECORD_NAME) != 0) return true;
  return FAIL(error, STATUS_BAD_INPUT,
              "'%s' holds an earlier run (%s); choose another folder, or add --force to replace it",
              run->folder, name);
}

bool recorder_check_folder(const RunRequest *request, Error *error) {
  const char *folder = request->folder;
  if (!folder || !path_exists(folder)) return true;
  if (!path_is_folder(folder))
    return FAIL(error, STATUS_BAD_INPUT, "--out '%s' is a file, not a folder", folder);
  EarlierRun earlier = earlier_run_in(folder);
  return request->force || folder_visit(folder, refuse_earlier_run, &earlier, error);
}

// Only what a run itself would have written; the user's other files stay.
static bool remove_earlier_frame(const char *name, void *context, Error *error) {
  const EarlierRun *run = context;
  Path path;
  if (!is_frame(run, name) && !file_name_is_temporary(name)) return true;
  return path_join(&path, run->folder, name, error) &&
         (unlink(path.text) == 0 ||
          FAIL(error, STATUS_FAILURE, "cannot remove '%s': %s", path.text, strerror(errno)));
}

static bool save_document(Recorder *recorder, Error *error) {
  Path path;
  double start = clock_seconds();
  bool ok = !recorder->request->folder ||
            (path_join(&path, recorder->request->folder, RUN_RECORD_NAME, error) &&
             document_write(path.text, recorder->document, error));
  double end = clock_seconds();
  recorder->next_save = end + fmax(1, 50 * (end - start));
  return ok;
}

static bool claim_folder(Recorder *recorder, Error *error) {
  const char *folder = recorder->request->folder;
  if (!folder_create(folder, error)) return false;
  recorder->lock = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (recorder->lock < 0)
    return FAIL(error, STATUS_FAILURE, "cannot open '%s': %s", folder, strerror(errno));
  // Other failures mean a file system without locks, which is no reason to refuse.
  if (flock(recorder->lock, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
    return FAIL(error, STATUS_BAD_INPUT, "another run is writing to '%s'", folder);
  EarlierRun earlier = earlier_run_in(folder);
  // The old record goes first, so that it never vouches for a folder that is half emptied.
  return recorder_check_folder(recorder->request, error) && save_document(recorder, error) &&
         folder_visit(folder, remove_earlier_frame, &earlier, error);
}

static bool fit_field(Recorder *recorder, const Sim *sim, Error *error) {
  Array *field = &recorder->field;
  ElementType type = buffer_type(sim_settings(sim), 0);
  if (!field->values || field->type != type || !extent_equal(field->size, sim_field_size(sim))) {
    array_release(field);
    if (!array_create(field, type, sim_field_size(sim), error)) return false;
  }
  field->is_line = sim_settings(sim)->demo->is_line;
  return true;
}

static json_t *describe_request(const RunRequest *request) {
  json_t *formats = json_array();
  for (int i = 0; request->folder && i < FORMAT_COUNT; i++)
    if (request->formats[i]) formats = document_append(formats, json_string(frame_format_names[i]));
  return json_pack("{so so so sb sb s[]}", "steps",
                   request->steps == ENDLESS ? json_null() : json_integer(request->steps),
                   "steps_per_frame",
                   request->steps_per_frame ? json_integer(request->steps_per_frame) : json_null(),
                   "formats", formats, "overlay", request->overlay, "complete", false, "frames");
}

Recorder *recorder_create(const RunRequest *request, json_t *about, const Sim *sim, Error *error) {
  Recorder *recorder = allocate_zeroed(1, sizeof *recorder, error);
  if (!recorder) {
    json_decref(about);
    return NULL;
  }
  recorder->request = request;
  recorder->lock = -1;
  recorder->document = document_merge(about, describe_request(request));
  if ((recorder->document || FAIL_NO_MEMORY(error)) &&
      (!request->folder || (fit_field(recorder, sim, error) && claim_folder(recorder, error))))
    return recorder;
  recorder_destroy(recorder);
  return NULL;
}

void recorder_destroy(Recorder *recorder) {
  if (!recorder) return;
  if (recorder->lock >= 0) close(recorder->lock);
  array_release(&recorder->field);
  json_decref(recorder->document);
  free(recorder);
}

static bool write_format(Recorder *recorder, const Sim *sim, const Image *window,
                         FrameFormat format, const char *name, Error *error) {
  const Settings *settings = sim_settings(sim);
  Path path;
  if (!path_join(&path, recorder->request->folder, name, error)) return false;
  if (format == FORMAT_NPY) return npy_write(path.text, &recorder->field, error);
  if (format == FORMAT_BIN) return bin_write(path.text, &recorder->field, error);
  char label[96];
  TEXT_SET(label, "Deliberate mistake: %s", settings->mistake ? settings->mistake->name : "");
  const char *description = settings->mistake ? label : NULL;
  if (window) return image_write_described_png(path.text, window, description, error);
  return field_write_png(path.text, &recorder->field, settings->scene->scale(&settings->problem),
                         description, error);
}

// A frame repeats the settings and the device only where keys have changed them.
static json_t *changes_since_start(const Recorder *recorder, const Sim *sim) {
  json_t *changes = json_pack("{so so}", "settings", describe_settings(sim_settings(sim)), "device",
                              describe_device(&sim_device(sim)->facts));
  static const char *const keys[] = {"settings", "device"};
  for (int i = 0; i < COUNT_OF(keys); i++)
    if (json_equal(json_object_get(changes, keys[i]), json_object_get(recorder->document, keys[i])))
      json_object_del(changes, keys[i]);
  return changes;
}

bool recorder_add(Recorder *recorder, Sim *sim, const Image *window, const char *key,
                  Error *error) {
  const RunRequest *request = recorder->request;
  if (!request->folder) return true;
  if (!fit_field(recorder, sim, error) || !sim_read_field(sim, recorder->field.values, error))
    return false;
  int64_t index = recorder_frames(recorder);
  for (FrameFormat format = 0; format < FORMAT_COUNT; format++)
    if (request->formats[format] &&
        !write_format(recorder, sim, window, format, frame_file_name(index, format).text, error))
      return false;

  json_t *frame = json_pack("{sI sI ss*}", "index", (json_int_t)index, "step",
                            (json_int_t)sim_step(sim), "key", key);
  if (!extent_equal(recorder->field.size, sim_settings(sim)->problem.size))
    frame = document_merge(frame,
                           json_pack("{so}", "field_size", document_extent(recorder->field.size)));
  if (json_array_append_new(json_object_get(recorder->document, "frames"),
                            document_merge(frame, changes_since_start(recorder, sim))) != 0)
    return FAIL_NO_MEMORY(error);
  return clock_seconds() < recorder->next_save || save_document(recorder, error);
}

bool recorder_finish(Recorder *recorder, bool complete, json_t *extra, Error *error) {
  recorder->document = document_merge(document_merge(recorder->document, extra),
                                      json_pack("{sb}", "complete", complete));
  return save_document(recorder, error);
}

const json_t *recorder_document(const Recorder *recorder) {
  return recorder->document;
}

int64_t recorder_frames(const Recorder *recorder) {
  return (int64_t)json_array_size(json_object_get(recorder->document, "frames"));
}
