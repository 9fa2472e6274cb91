// From the app's state to what the panels show.
#include <math.h>
#include <string.h>

#include "app/keys.h"
#include "app/readout.h"
#include "app/switching.h"
#include "base/embedded.h"

static void header_view(const App *app, const char *path, const char *why_slow, HeaderView *view) {
  const DeviceFacts *device = &sim_device(app_sim(app))->facts;
  view->count = demo_count();
  view->current = app->current;
  for (int i = 0; i < view->count; i++)
    view->titles[i] = demo_at(i)->title;
  bool on_cpu = device->kind == DEVICE_CPU;
  TEXT_SET(view->device, "%s%s  ·  %s", on_cpu ? "CPU: " : "", device->name, path);
  if (app->options.live && app->figures.frames_per_second > 0)
    TEXT_ADD(view->device, "  ·  %.0f fps", app->figures.frames_per_second);
  // The remedy is too long for the header; the notice and the terminal have it.
  const char *reason = on_cpu ? app->why_no_gpu.message : why_slow;
  const char *remedy = strchr(reason, ';');
  if (*reason)
    TEXT_SET(view->reason, "%s: %.*s", on_cpu ? "No GPU" : "No interop",
             (int)(remedy ? (size_t)(remedy - reason) : strlen(reason)), reason);
}

static void captions_view(const App *app, View *view) {
  const Settings *settings = sim_settings(app_sim(app));
  const Playback *playback = settings->demo->playback;
  int64_t step = sim_step(app_sim(app));
  ColourScale scale = settings->scene->scale(&settings->problem);
  view->legend.scale.map = scale.map;
  view->legend.scale.low = scale.low;
  view->legend.scale.high = scale.high;
  view->legend.unit = settings->demo->unit;
  view->timeline = playback ? (double)step / (double)loop_steps(settings) : -1;
  TEXT_SET(view->progress.text, "%s", app->paused ? "paused  ·  " : "");
  if (playback)
    TEXT_ADD(view->progress.text, "t = %.2f",
             (double)step * settings->problem.parameters[playback->step_parameter]);
  else
    TEXT_ADD(view->progress.text, "step %s", format_count(step).text);
}

static void source_view(const App *app, SourceView *view) {
  char path[128];
  TEXT_SET(view->name, "%s.cu", sim_settings(app_sim(app))->variant->kernel);
  TEXT_SET(path, "src/kernels/%s", view->name);
  const EmbeddedFile *file = embedded_find(path);
  view->text = file ? file->data : "";
  view->scroll = app->source_scroll;
}

void app_view(const App *app, Extent window, const char *path, const char *why_slow, View *view) {
  const Stage *stage = &app->stages[app->current];
  const Settings *settings = sim_settings(stage->sim);
  memset(view, 0, sizeof *view);
  view->window = window;
  view->field = settings->problem.size;
  view->text_scale = app->text_scale;
  view->side = app->side;
  view->racing = app->race.rival;
  view->show_help = app->show_help;
  view->show_timings = app->show_timings;
  view->show_residual = settings->demo->residual;

  header_view(app, path, why_slow, &view->header);
  readout_view(app, &view->readout);
  history_view(&stage->history, &stage->pinned, &view->history);
  captions_view(app, view);
  if (app->side == SIDE_SOURCE) source_view(app, &view->source);
  if (app->side == SIDE_INSPECTOR) insight_inspector_view(&app->insight, &view->inspector);
  if (app->side == SIDE_WHY) insight_why_view(&app->insight, view->readout.seconds, &view->why);
  if (app->side == SIDE_SWEEP) memcpy(&view->sweep, &app->shown_sweep, sizeof view->sweep);
  if (view->racing) race_view(&app->race, &view->race);
  memcpy(view->residual.points, stage->residuals.points, sizeof view->residual.points);
  view->residual.count = stage->residuals.count;
  view->residual.precision = settings->problem.precision;
  view->frame = app->figures.frame;
  view->about =
      (AboutView){settings->demo->formula, settings->scene->summary, settings->variant->idea};
  view->help.count = keys_help(view->help.hints);
  view->footer.count = keys_footer(view->footer.hints);
  TEXT_SET(view->footer.status, "%s  ·  %s  ·  %s", settings->scene->name,
           pretty_extent(settings->problem.size).text, precision_name(settings->problem.precision));
  if (app->typing)
    TEXT_SET(view->notice.text, "Block shape, such as 10x10:  %s_", app->typed);
  else
    view->notice = app->notice;
}

Plan app_shown_plan(const App *app) {
  const Sim *sim = app_sim(app);
  const Settings *settings = sim_settings(sim);
  if (sim_runs_variant(sim)) return *sim_plan(sim);
  const Model *model = &app->insight.model;
  if (settings->variant->own_shape && app->insight.known &&
      model->settings.variant == settings->variant)
    return model->plan;
  return (Plan){.block = settings->block, .tile = settings->block};
}

void app_title(const App *app, char *title, size_t size) {
  const Settings *settings = sim_settings(app_sim(app));
  text_format(title, size, "kernelglass: %s %s %s", settings->demo->name, settings->variant->name,
              format_extent(app_shown_plan(app).block).text);
}

Viewport app_viewport(const App *app, Rect area, double unit, Rect *place) {
  const Stage *stage = &app->stages[app->current];
  const Settings *settings = sim_settings(stage->sim);
  Viewport viewport = camera_viewport(&stage->camera, settings->problem.size, area, place);
  viewport.line_width = (float)fmax(round(0.9 * unit), 1);
  Extent tile = app_shown_plan(app).tile;
  const ThreadFacts *thread = &app->insight.thread;
  if (app->show_grid) viewport.tile = tile;
  if (app->side == SIDE_INSPECTOR && app->insight.inspected)
    viewport.marked = (Rect){thread->block_x * tile.width, thread->block_y * tile.height,
                             tile.width, tile.height};
  return viewport;
}
