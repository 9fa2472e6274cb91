// How the frames of a run are named in their folder: 00000.png, 00000.npy, ... and run.json.
#pragma once

#include "base/error.h"
#include "base/text.h"

#define RUN_RECORD_NAME "run.json"

typedef enum FrameFormat { FORMAT_PNG, FORMAT_NPY, FORMAT_BIN, FORMAT_COUNT } FrameFormat;

extern const char *const frame_format_names[FORMAT_COUNT];

Label frame_file_name(int64_t index, FrameFormat format);
bool frame_format_of(const char *name, FrameFormat *format); // By its ending.
// True only for the very names that frame_file_name gives.
bool frame_file_parse(const char *name, int64_t *index, FrameFormat *format);

// Calls `visit` for each name in the folder until it returns false.
typedef bool FolderVisitor(const char *name, void *context, Error *error);
bool folder_visit(const char *folder, FolderVisitor *visit, void *context, Error *error);
