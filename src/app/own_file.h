// Starting the demo on show afresh from a user's file.
#pragma once

#include "app/app.h"
#include "demos/own_start.h"

// Takes over `start`, even on failure.
bool app_start_from(App *app, OwnStart *start, Error *error);
