// Kernel sources, shaders and assets, compiled in so that the program needs no data folder.
#pragma once

#include <stddef.h>

typedef struct EmbeddedFile {
  const char *path; // From the root of the source tree.
  const char *data; // Followed by a NUL, so a text file is a string.
  size_t size;
} EmbeddedFile;

const EmbeddedFile *embedded_find(const char *path); // NULL if there is none.
