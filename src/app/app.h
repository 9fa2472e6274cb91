// What the user sees and does: input changes the state, and the state gives a View.
#pragma once

#include "app/camera.h"
#include "app/history.h"
#include "app/insight.h"
#include "app/live_sweep.h"
#include "app/quotes.h"
#include "app/race.h"
#include "app/showcase.h"
#include "app/standings.h"
#include "app/workbench.h"
#include "base/input.h"
#include "measure/ceilings.h"
#include "measure/sampler.h"
#include "ui/view.h"

// One demo's place in the window. It is kept while other demos are shown.
typedef struct Stage {
  Sim *sim; // NULL until the demo is first shown.
  Sampler sampler;
  Camera camera;
  History history;
  ResidualLog residuals;
  Baseline pinned;
  // The part of a step that is due at a fixed speed; or the seconds into a one-shot demo's loop.
  double play_position;
  // The user's choices outlast a change of scene; defaults follow the scene.
  bool size_chosen, precision_chosen;
} Stage;

// What waits while deliberate mistakes are shown. Its simulation is NULL otherwise.
typedef struct Interlude {
  Stage stage;
  SidePanel side;
  bool showed_error, paused;
} Interlude;

// The place in a lesson. All zeros without one.
typedef struct Teaching {
  const Lesson *lesson;
  int index;
  bool asking; // The step's question is on show, and not yet its caption.
  Quotes quotes;
} Teaching;

typedef struct AppOptions {
  bool shown; // The panels are drawn, so timings are wanted.
  // Somebody is watching and no frames are being saved: playback loops, a grid that is too slow
  // shrinks, and if the GPU fails the CPU carries on.
  bool live;
  bool stills; // Only slides are drawn, so there are no frames to time.
  bool size_chosen, precision_chosen;
  int gpu_index;
  bool emulate; // The emulator was asked for, and takes the GPU's place.
} AppOptions;

// What only the owner of the window can do. It clears each one that it has carried out.
typedef struct Requests {
  bool quit, full_screen, screenshot;
} Requests;

// Figures that change five times a second at most, so that they can be read.
typedef struct Figures {
  double seconds_per_step;
  double frames_per_second;
  FrameView frame;
} Figures;

typedef struct App {
  AppOptions options;
  Device *cpu, *gpu, *emulator; // Each is NULL until it is wanted.
  Ceilings ceilings[DEVICE_KINDS];
  Error why_no_gpu;
  bool gpu_lost;

  Stage stages[MAX_DEMOS];
  int current;
  OwnStart *dropped; // The latest file that was dropped on the window.
  int64_t steps_run; // Whatever the demo, and across resets.

  int64_t steps_unanswered; // By a race's rival.

  Insight insight;
  LiveSweep sweep;
  SweepView shown_sweep; // Renewed a few times a second, as it is slow to draw.
  Race race;
  Scrutiny scrutiny;
  Showcase showcase;
  Standings standings;
  Interlude interlude;
  Teaching teaching;
  Workbench workbench;

  SidePanel side;
  bool paused, show_grid, show_help, show_timings;
  double text_scale;
  int source_scroll, source_scroll_limit;
  bool typing; // A block shape.
  char typed[16];
  NoticeView notice;
  double notice_seconds; // Left before it goes.
  Requests requests;

  Button dragging;
  Target drag_target;
  double pointer_x, pointer_y;

  Figures figures;
  FrameView frame_totals;
  int frames_totalled;
  double clock, latest_sample;
} App;

// Takes over `device`, even on failure. `why_no_gpu` is empty unless a GPU was looked for in vain.
App *app_create(Device *device, const Error *why_no_gpu, const Settings *settings,
                AppOptions options, Error *error);
void app_destroy(App *app); // Accepts NULL.

static inline Stage *app_stage(App *app) {
  return &app->stages[app->current];
}

static inline Sim *app_sim(const App *app) {
  return app->stages[app->current].sim;
}

// The demo's variants, and behind them the user's.
static inline int app_variant_count(const App *app) {
  const Demo *demo = sim_settings(app_sim(app))->demo;
  return demo->variant_count + (workbench_variant(&app->workbench, demo) != NULL);
}

static inline const Variant *app_variant_at(const App *app, int index) {
  const Demo *demo = sim_settings(app_sim(app))->demo;
  return index < demo->variant_count ? &demo->variants[index]
                                     : workbench_variant(&app->workbench, demo);
}

static inline int variant_index(const Settings *settings) {
  return settings->variant->own ? settings->demo->variant_count
                                : (int)(settings->variant - settings->demo->variants);
}

// The demo's own, except that a user's kernel always has the ladder to be measured by.
Exhibit app_exhibit(const App *app, int index);

// The measured charts make way for whatever else needs the stage.
static inline bool app_shows_standings(const App *app) {
  const Teaching *teaching = &app->teaching;
  if (teaching->lesson && teaching->lesson->steps[teaching->index].panels[SHOW_BARE]) return false;
  return app->show_timings && !app->race.rival && !app->scrutiny.shown &&
         !sim_settings(app_sim(app))->mistake;
}

void app_notify(App *app, bool warning, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

// What cannot be done is explained in a notice. These fail only if a device does.
bool app_key(App *app, Key key, bool repeated, Error *error);
bool app_pointer(App *app, const Input *input, Target target, Error *error);

// After a failure of the GPU or of a user's kernel, a live app carries on without that.
bool app_recover(App *app, Error *error);

typedef struct Pace {
  int64_t most_steps;
  double budget;  // Seconds that the steps may take.
  double elapsed; // Seconds since the last frame, which sets how far playback moves on;
  bool jump;      // unless it is to take all of `most_steps` at once.
} Pace;

// A frame's work is queued, the panels are drawn meanwhile, and then it is waited for.
bool app_begin_steps(App *app, Pace pace, Error *error);
bool app_finish_steps(App *app, Error *error);
// Accounts for a finished frame, and renews the figures that are due.
bool app_end_frame(App *app, const double seconds[PHASE_COUNT], int64_t steps, Error *error);
// For a saved picture: measures now what a live window would gather over the next moments.
bool app_settle(App *app, Error *error);

// `path` is how pixels reach the display, and `why_slow` why not by a faster way.
void app_view(const App *app, Extent window, const char *path, const char *why_slow, View *view);
// The launch that the variant and block stand for, even while the CPU computes.
Plan app_shown_plan(const App *app);
void app_title(const App *app, char *title, size_t size);
// Whether the picture's rows are the problem's columns just now.
bool app_shows_turned(const App *app);
// Where in `area` the field goes, and which part of it is in view. Lane 1 is a race's rival.
Viewport app_viewport(const App *app, int lane, Rect area, double unit, Rect *place);
