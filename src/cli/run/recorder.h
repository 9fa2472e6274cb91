// Saves a run's frames and its run.json. At any moment the folder holds only whole files, and a
// run.json that says `complete` only if the run is.
#pragma once

#include "cli/run/request.h"
#include "io/document.h"

typedef struct Recorder Recorder;

// Whether the folder may be written to. It changes nothing.
bool recorder_check_folder(const RunRequest *request, Error *error);

// Takes over `about`, the start of run.json. Without a folder it only keeps the record.
Recorder *recorder_create(const RunRequest *request, json_t *about, const Sim *sim, Error *error);
void recorder_destroy(Recorder *recorder); // Accepts NULL.

// `window` replaces the field's PNG, and `key` is the one pressed for this frame. Both optional.
bool recorder_add(Recorder *recorder, Sim *sim, const Image *window, const char *key, Error *error);
// Takes over `extra`: further keys for the record.
bool recorder_finish(Recorder *recorder, bool complete, json_t *extra, Error *error);

const json_t *recorder_document(const Recorder *recorder);
int64_t recorder_frames(const Recorder *recorder);
