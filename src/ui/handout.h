// Slides as a PDF, one to a page, each with its words below it as text that can be searched.
#pragma once

#include "io/image.h"

typedef struct Handout Handout;

Handout *handout_create(const char *title, Error *error);
void handout_destroy(Handout *handout); // Accepts NULL.
bool handout_add(Handout *handout, Image *slide, const char *heading, const char *words,
                 Error *error);
bool handout_write(Handout *handout, const char *path, Error *error); // No page can follow.
