#include "io/frame_files.h"

#include <dirent.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

const char *const frame_format_names[READ_FORMAT_COUNT] = {"png", "npy", "bin", "csv"};

Label frame_file_name(int64_t index, FrameFormat format) {
  Label name;
  TEXT_SET(name.text, "%05" PRId64 ".%s", index, frame_format_names[format]);
  return name;
}

bool frame_format_of(const char *name, FrameFormat *format) {
  const char *dot = strrchr(name, '.');
  for (int i = 0; dot && i < FORMAT_COUNT; i++) {
    if (strcasecmp(dot + 1, frame_format_names[i]) != 0) continue;
    *format = (FrameFormat)i;
    return true;
  }
  return false;
}

bool readable_format_of(const char *path, FrameFormat *format) {
  *format = FORMAT_CSV;
  return frame_format_of(path, format) || text_ends_with(path, ".csv") ||
         text_ends_with(path, ".tsv") || text_ends_with(path, ".txt");
}

bool frame_file_parse(const char *name, int64_t *index, FrameFormat *format) {
  *index = strtoll(name, NULL, 10);
  return *index >= 0 && frame_format_of(name, format) &&
         strcmp(name, frame_file_name(*index, *format).text) == 0;
}

bool folder_visit(const char *folder, FolderVisitor *visit, void *context, Error *error) {
  DIR *listing = opendir(folder);
  if (!listing)
    return FAIL(error, STATUS_BAD_INPUT, "cannot read the folder '%s': %s", folder,
                strerror(errno));
  bool ok = true;
  while (ok) {
    errno = 0;
    const struct dirent *entry = readdir(listing);
    if (!entry && !errno) break;
    ok = entry ? visit(entry->d_name, context, error)
               : FAIL(error, STATUS_FAILURE, "cannot list '%s': %s", folder, strerror(errno));
  }
  closedir(listing);
  return ok;
}
