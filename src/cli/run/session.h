// A run in progress. The window and a headless run share one loop; they differ in the display.
#pragma once

#include "app/app.h"
#include "cli/progress.h"
#include "cli/run/film.h"
#include "cli/run/frame_clock.h"
#include "cli/run/recorder.h"
#include "ui/overlay.h"

typedef struct Session {
  RunRequest request;
  Submission submission; // From --kernel, until the app takes it over.
  App *app;
  Recorder *recorder;
  Film *film;       // NULL without --record.
  Display *display; // NULL, with the overlay, if only fields are saved.
  Overlay *overlay;

  View view;
  Layout layout;
  Picture picture;
  Image capture;
  FrameClock clock;
  Progress progress;
  bool copying_explained;
} Session;

// The window or a headless run. With a lesson, it starts at that step.
bool run_with_lesson(const Options *options, const Lesson *lesson, int step, Error *error);
void session_destroy(Session *session);

// `complete` says whether it reached the end that was asked for.
bool session_loop(Session *session, bool *complete, Error *error);

// The window's events, and the app's requests that follow from them.
bool session_take_input(Session *session, Error *error);

// A frame is drawn in two halves, so that the panels overlap a GPU's steps.
bool session_draw_panels(Session *session, Error *error);
// With `capture`, the pixels are left in session->capture.
bool session_present(Session *session, bool capture, Error *error);
