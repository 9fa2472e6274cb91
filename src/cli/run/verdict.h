// What a finished run has to say: the demo's own words, and how wrong a mistake has made it.
#pragma once

#include "app/app.h"
#include "io/document.h"

// The demo's words go to `stream`. `keys` are for the run's record, and NULL if there are none.
bool verdict_give(App *app, FILE *stream, json_t **keys, Error *error);
