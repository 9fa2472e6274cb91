#include "cli/compare/stored_run.h"

#include <stdlib.h>
#include <string.h>

#include "io/file.h"

static int by_stem(const void *left, const void *right) {
  return strverscmp(((const StoredFrame *)left)->stem, ((const StoredFrame *)right)->stem);
}

static StoredFrame *add_frame(StoredRun *run, const char *name, Error *error) {
  if (run->count == run->capacity) {
    size_t capacity = 2 * run->capacity + 64;
    StoredFrame *frames = realloc(run->frames, capacity * sizeof *frames);
    if (!frames) return (void)FAIL_NO_MEMORY(error), NULL;
    run->frames = frames;
    run->capacity = capacity;
  }
  char *stem = strndup(name, (size_t)(strrchr(name, '.') - name));
  if (!stem) return (void)FAIL_NO_MEMORY(error), NULL;
  run->frames[run->count] = (StoredFrame){.stem = stem};
  return &run->frames[run->count++];
}

static bool add_as(StoredRun *run, const char *name, FrameFormat format, Error *error) {
  StoredFrame *frame = add_frame(run, name, error);
  if (frame) frame->files[format] = strdup(name);
  return frame && (frame->files[format] || FAIL_NO_MEMORY(error));
}

static bool add_table(const char *name, void *context, Error *error) {
  return name[0] == '.' || !text_ends_with(name, ".csv") ||
         add_as(context, name, FORMAT_CSV, error);
}

static bool add_file(const char *name, void *context, Error *error) {
  StoredRun *run = context;
  FrameFormat format;
  int64_t index;
  // Beside a run.json, other pictures (a saved difference, say) are not part of the run.
  bool is_frame = run->record ? frame_file_parse(name, &index, &format)
                              : name[0] != '.' && frame_format_of(name, &format);
  if (is_frame) return add_as(run, name, format, error);
  // Among other frames, a table such as timings.csv is not one.
  bool is_numbered = name + strspn(name, "0123456789") == strrchr(name, '.');
  return run->record || !is_numbered || add_table(name, run, error);
}

static void release_frame(StoredFrame *frame) {
  free(frame->stem);
  for (int i = 0; i < READ_FORMAT_COUNT; i++)
    free(frame->files[i]);
}

// Every file and every entry was added as a frame of its own; those of one name become one.
static void merge_frames(StoredRun *run) {
  if (run->count == 0) return;
  qsort(run->frames, run->count, sizeof *run->frames, by_stem);
  StoredFrame *kept = run->frames;
  for (StoredFrame *frame = kept + 1; frame < run->frames + run->count; frame++) {
    if (by_stem(kept, frame) != 0) {
      *++kept = *frame;
      continue;
    }
    if (frame->entry) kept->entry = frame->entry;
    for (int i = 0; i < READ_FORMAT_COUNT; i++) {
      if (kept->files[i]) continue;
      kept->files[i] = frame->files[i];
      frame->files[i] = NULL;
    }
    release_frame(frame);
  }
  run->count = (size_t)(kept - run->frames) + 1;
}

static bool read_record(const char *folder, StoredRun *run, Error *error) {
  Path path;
  if (!path_join(&path, folder, RUN_RECORD_NAME, error)) return false;
  if (!path_exists(path.text)) return true;
  run->record = document_read(path.text, error);
  return run->record && (json_is_array(json_object_get(run->record, "frames")) ||
                         FAIL(error, STATUS_BAD_INPUT, "'%s' has no list of frames", path.text));
}

bool stored_run_read(const char *folder, StoredRun *run, Error *error) {
  run->folder = folder;
  if (!read_record(folder, run, error) || !folder_visit(folder, add_file, run, error)) return false;
  if (!run->record && run->count == 0 && !folder_visit(folder, add_table, run, error)) return false;
  const json_t *entries = json_object_get(run->record, "frames");
  for (size_t i = 0; i < json_array_size(entries); i++) {
    StoredFrame *frame = add_frame(run, frame_file_name((int64_t)i, FORMAT_NPY).text, error);
    if (!frame) return false;
    frame->entry = json_array_get(entries, i);
  }
  merge_frames(run);
  return true;
}

void stored_run_release(StoredRun *run) {
  for (size_t i = 0; i < run->count; i++)
    release_frame(&run->frames[i]);
  free(run->frames);
  json_decref(run->record);
}

const StoredFrame *stored_run_find(const StoredRun *run, const char *stem) {
  StoredFrame key = {.stem = (char *)stem};
  return run->count ? bsearch(&key, run->frames, run->count, sizeof key, by_stem) : NULL;
}

bool stored_run_lists(const StoredRun *run, FrameFormat format) {
  const json_t *formats = json_object_get(run->record, "formats");
  for (size_t i = 0; i < json_array_size(formats); i++) {
    const char *name = json_string_value(json_array_get(formats, i));
    if (name && strcmp(name, frame_format_names[format]) == 0) return true;
  }
  return false;
}

bool stored_run_has_fields(const StoredRun *run) {
  for (size_t i = 0; i < run->count; i++)
    if (run->frames[i].files[FORMAT_NPY] || run->frames[i].files[FORMAT_BIN] ||
        run->frames[i].files[FORMAT_CSV])
      return true;
  return stored_run_lists(run, FORMAT_NPY) || stored_run_lists(run, FORMAT_BIN);
}

static const json_t *settings_of(const StoredRun *run, const StoredFrame *frame) {
  const json_t *own = json_object_get(frame->entry, "settings");
  return own ? own : json_object_get(run->record, "settings");
}

FieldFacts stored_run_facts(const StoredRun *run, const StoredFrame *frame) {
  FieldFacts facts = {.type = ELEMENT_F64};
  if (!frame->entry) return facts;
  const json_t *settings = settings_of(run, frame);
  const char *precision = json_string_value(json_object_get(settings, "precision"));
  const json_t *size = json_object_get(frame->entry, "field_size");
  if (!document_read_extent(size ? size : json_object_get(settings, "size"), &facts.size) ||
      !precision)
    return facts;
  if (strcmp(precision, element_name(ELEMENT_F32)) == 0) facts.type = ELEMENT_F32;
  if (strcmp(precision, element_name(ELEMENT_I64)) == 0) facts.type = ELEMENT_I64;
  return facts;
}

static Label fault_in(const json_t *settings) {
  const char *mistake = json_string_value(json_object_get(settings, "mistake"));
  Label fault = {""};
  if (mistake) TEXT_SET(fault.text, "the deliberate mistake %s", mistake);
  if (json_is_false(json_object_get(json_object_get(settings, "kernel"), "passed_trial")))
    TEXT_SET(fault.text, "a kernel that failed its trial");
  return fault;
}

Label stored_run_fault(const StoredRun *run) {
  Label fault = fault_in(json_object_get(run->record, "settings"));
  for (size_t i = 0; !fault.text[0] && i < run->count; i++)
    fault = fault_in(json_object_get(run->frames[i].entry, "settings"));
  return fault;
}

// Its entry in the run.json beside it, which is left in `run`. The file can be compared without.
static StoredFrame frame_beside(const char *path, StoredRun *run) {
  StoredFrame frame = {0};
  Error ignored;
  int64_t index;
  FrameFormat format;
  if (frame_file_parse(path_name(path), &index, &format) &&
      read_record(path_folder(path).text, run, &ignored))
    frame.entry = json_array_get(json_object_get(run->record, "frames"), (size_t)index);
  return frame;
}

Label fault_beside(const char *path) {
  StoredRun run = {0};
  StoredFrame frame = frame_beside(path, &run);
  Label label = fault_in(frame.entry ? settings_of(&run, &frame) : NULL);
  stored_run_release(&run);
  return label;
}

FieldFacts facts_beside(const char *path) {
  StoredRun run = {0};
  StoredFrame frame = frame_beside(path, &run);
  FieldFacts facts = stored_run_facts(&run, &frame);
  stored_run_release(&run);
  return facts;
}
