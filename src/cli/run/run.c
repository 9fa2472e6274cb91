// kernelglass DEMO: the window, or a headless run.
#include <limits.h>
#include <stdlib.h>

#include "app/teaching.h"
#include "base/os.h"
#include "cli/commands.h"
#include "cli/mine/submit.h"
#include "cli/run/session.h"
#include "cli/run/verdict.h"
#include "demos/own_start.h"

static bool open_display(Session *session, Error *error) {
  const RunRequest *request = &session->request;
  if (request->headless && !request->overlay) return true;
  session->display = request->headless ? offscreen_open(request->window.size, error)
                                       : window_open(&request->window, error);
  session->overlay = session->display ? overlay_create(NULL, error) : NULL;
  return session->overlay;
}

// Before the field is filled, so that a size that cannot be saved is refused at once.
static bool check_room_to_save(const RunRequest *request, const Device *device, Error *error) {
  const Problem *problem = &request->settings.problem;
  double needed = (double)buffer_bytes(&request->settings, 0);
  if (device->facts.kind != DEVICE_CUDA) needed += sim_bytes_needed(&request->settings);
  char what[96];
  TEXT_SET(what, "saving %s at %s in %s", request->settings.demo->name,
           format_extent(problem->size).text, element_name(buffer_type(&request->settings, 0)));
  return !request->folder ||
         require_memory(what, needed, host_memory_available(), "this machine", error);
}

// A window's defaults suit its device, and let a mistake be seen.
static void take_window_defaults(RunRequest *request, DeviceKind device) {
  Settings *settings = &request->settings;
  Staging staging = {window_size(settings, device), .block = settings->demo->window_block};
  if (settings->mistake) staging = mistake_staging(settings->mistake, settings->demo, device);
  if (!request->size_chosen && !request->headless) settings->problem.size = staging.size;
  if (request->headless && (!request->overlay || settings->mistake)) return;
  if (!request->block_chosen && staging.block.width) settings->block = staging.block;
}

static bool is_live(const RunRequest *request) {
  return !request->headless && !request->folder;
}

static bool start_app(Session *session, double *device_opened, Error *error) {
  RunRequest *request = &session->request;
  const Settings *settings = &request->settings;
  bool is_staged = settings->mistake && !request->headless && !request->size_chosen;
  DeviceChoice choice = request->device;
  if (is_staged && choice.automatic &&
      mistake_staging(settings->mistake, settings->demo, DEVICE_CUDA).emulated)
    choice = (DeviceChoice){.kind = DEVICE_EMULATE};
  Error why_no_gpu;
  Device *device = open_chosen_device(choice, &why_no_gpu, error);
  if (!device) return false;
  *device_opened = clock_seconds();
  take_window_defaults(request, device->facts.kind);
  if (!check_room_to_save(request, device, error)) {
    device_close(device);
    return false;
  }
  AppOptions options = {.shown = !request->headless || request->overlay,
                        .live = is_live(request),
                        .size_chosen = request->size_chosen,
                        .precision_chosen = request->precision_chosen,
                        .gpu_index = request->device.index,
                        .emulate = request->device.kind == DEVICE_EMULATE};
  session->app = app_create(device, &why_no_gpu, &request->settings, options, error);
  if (session->app && request->has_cell)
    insight_point_at(&session->app->insight, request->cell_x, request->cell_y);
  return session->app;
}

static bool try_own_kernel(Session *session, const Options *options, Error *error) {
  const RunRequest *request = &session->request;
  return !options->kernel_count || submit_kernel(options, &request->settings, request->device,
                                                 is_live(request), &session->submission, error);
}

static bool load_own_kernel(Session *session, const Options *options, Error *error) {
  const RunRequest *request = &session->request;
  const char *variant = options->values[OPTION_VARIANT];
  if (!options->kernel_count) return true;
  if (!workbench_open(session->app, &session->submission,
                      !variant || names_own_kernel(options, variant), error))
    return false;
  // A window takes the file's own block, and shows it.
  Settings wished = *sim_settings(app_sim(session->app));
  wished.block = request->settings.block;
  return !request->block_chosen || is_live(request) || settings_check(&wished, 0, error);
}

// Its frames are kept, to be looked at, but the run must not pass for a good one.
static bool judge_own_kernel(const Session *session, Error *error) {
  const Workbench *workbench = &session->app->workbench;
  return !workbench->demo || is_live(&session->request) ||
         require_passed(&workbench->submission, error);
}

static json_t *describe_ending(const Session *session, double setup_seconds, double seconds) {
  json_t *ending = json_pack("{sI sf sf}", "steps_run", (json_int_t)session->app->steps_run,
                             "setup_seconds", setup_seconds, "wall_seconds", seconds);
  if (session->request.headless) return ending;
  double per_step = sampler_summary(&app_stage(session->app)->sampler).median;
  return document_merge(ending, json_pack("{s{ss so so}}", "window", "path", session->display->path,
                                          "median_us",
                                          per_step > 0 ? json_real(1e6 * per_step) : json_null(),
                                          "frame_times", frame_clock_describe(&session->clock)));
}

static void report(const Session *session, double seconds, bool complete) {
  const RunRequest *request = &session->request;
  const Sim *sim = app_sim(session->app);
  char saved[PATH_MAX + 64] = "nothing was saved, as there is no --out";
  int64_t frames = recorder_frames(session->recorder);
  if (session->film) TEXT_SET(saved, "only the video was saved");
  if (request->folder)
    TEXT_SET(saved, "%s frame%s in %s", format_count(frames).text, frames == 1 ? "" : "s",
             request->folder);
  if (!complete) TEXT_ADD(saved, "; the run is not complete");
  note("%s step%s of %s at %s, %s on %s, in %s; %s", format_count(session->app->steps_run).text,
       session->app->steps_run == 1 ? "" : "s", sim_settings(sim)->demo->name,
       format_extent(sim_settings(sim)->problem.size).text,
       sim_runs_variant(sim) ? sim_settings(sim)->variant->name : "the CPU path",
       sim_device(sim)->facts.name, format_duration(seconds).text, saved);
}

static bool run_session(Session *session, double device_opened, Error *error) {
  const RunRequest *request = &session->request;
  double start = clock_seconds();
  bool complete;
  session->progress = progress_start();
  bool ok = session_loop(session, &complete, error);
  Error later; // The first failure is the one to report.
  if (!recorder_drain(session->recorder, ok ? error : &later)) ok = false;
  progress_clear(&session->progress);
  double seconds = clock_seconds() - start;

  json_t *ending = app_sim(session->app) ? describe_ending(session, start - device_opened, seconds)
                                         : json_object();
  // Even a run that failed keeps its video, and a video that failed leaves the frames complete.
  Error film_error;
  bool filmed = film_finish(session->film, &ending, &film_error);
  json_t *verdict = NULL;
  if (ok && complete && (request->headless || request->folder))
    ok = verdict_give(session->app, request->json ? stderr : stdout, &verdict, error);
  if (verdict) ending = document_merge(ending, verdict);
  // On a full disk this may fail too; the earlier record is not complete either.
  if (!recorder_finish(session->recorder, ok && complete, ending, ok ? error : &later) || !ok)
    return false;
  if (request->json && !recorder_print(session->recorder, error)) return false;
  if (!filmed) return FAIL(error, film_error.status, "%s", film_error.message);
  if (request->headless || request->folder) report(session, seconds, complete);
  return judge_own_kernel(session,
                          error); // After an interrupt, main lets the signal end the process.
}

void session_destroy(Session *session) {
  recorder_destroy(session->recorder);
  film_destroy(session->film);
  image_release(&session->capture);
  overlay_destroy(session->overlay);
  display_close(session->display);
  app_destroy(session->app);
  submission_release(&session->submission);
  own_start_destroy(session->request.start);
  free(session);
}

bool command_run(const Options *options, Error *error) {
  return run_with_lesson(options, NULL, 0, error);
}

bool run_with_lesson(const Options *options, const Lesson *lesson, int step, Error *error) {
  Session *session = allocate_zeroed(1, sizeof *session, error);
  if (!session) return false;
  const RunRequest *request = &session->request;
  double device_opened = 0;
  interrupts_defer();
  // The folder is claimed last, so that an earlier run is lost only to one that can start.
  bool ok = run_request_read(options, &session->request, error) &&
            film_prepare(options, &session->request, &session->film, error) &&
            recorder_check_folder(request, error) && try_own_kernel(session, options, error) &&
            start_app(session, &device_opened, error) && load_own_kernel(session, options, error) &&
            (!lesson || app_show_lesson_step(session->app, lesson, step, true, error)) &&
            open_display(session, error);
  if (ok) {
    const Sim *sim = app_sim(session->app);
    session->recorder = recorder_create(
        request, describe_run(options, sim_settings(sim), &sim_device(sim)->facts), sim, error);
    ok = session->recorder && run_session(session, device_opened, error);
  }
  session_destroy(session);
  return ok;
}
