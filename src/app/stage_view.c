#include "app/stage_view.h"

#include <math.h>
#include <string.h>

#include "app/motion.h"
#include "app/switching.h"
#include "demos/own_start.h"

static void progress_view(const App *app, Label *label) {
  const Settings *settings = sim_settings(app_sim(app));
  const Playback *playback = settings->demo->playback;
  int64_t step = sim_step(app_sim(app));
  TEXT_SET(label->text, "%s", app->paused ? "paused  ·  " : "");
  bool counts = playback || !settings->demo->one_shot;
  if ((runs_wrong_kernel(settings) || !counts) && scrutiny_has_picture(&app->scrutiny))
    TEXT_ADD(label->text, "the error: black is right");
  else if (playback)
    TEXT_ADD(label->text, "t = %.2f",
             (double)step * settings->problem.parameters[playback->step_parameter]);
  else if (!settings->demo->one_shot)
    TEXT_ADD(label->text, "step %s", format_count(step).text);
  else if (step == 0)
    TEXT_ADD(label->text, "before the launch");
  else if (fmin(app_revealed_share(app, 0), app_revealed_share(app, 1)) < 1)
    TEXT_ADD(label->text, "blocks by index, slowed");
  else
    TEXT_ADD(label->text, "the result");
}

static void captions_view(const App *app, View *view) {
  const Settings *settings = sim_settings(app_sim(app));
  ColourScale scale = scrutiny_has_picture(&app->scrutiny) ? app->scrutiny.deviation.scale
                                                           : settings_scale(settings);
  view->legend.scale.map = scale.map;
  view->legend.scale.low = scale.low;
  view->legend.scale.high = scale.high;
  view->legend.unit = settings->demo->unit;
  view->timeline =
      settings->demo->playback ? (double)sim_step(app_sim(app)) / (double)loop_steps(settings) : -1;
  progress_view(app, &view->progress);
}

Exhibit app_exhibit(const App *app, int index) {
  const Demo *demo = sim_settings(app_sim(app))->demo;
  Exhibit exhibit = demo->exhibits[index];
  bool is_first_measured =
      exhibit.kind != EXHIBIT_OWN && (index == 0 || demo->exhibits[index - 1].kind == EXHIBIT_OWN);
  if (demo != app->workbench.demo || !is_first_measured) return exhibit;
  return (Exhibit){EXHIBIT_LADDER, .weight = max_int(exhibit.weight, 1)};
}

static void charts_view(const App *app, View *view) {
  const Settings *settings = sim_settings(app_sim(app));
  view->show_field = !settings->demo->is_line;
  for (int i = 0; i < MAX_CHARTS; i++) {
    const Exhibit exhibit = app_exhibit(app, i);
    Chart *chart = &view->charts[i];
    if (app->showcase.charts[i].kind && !app->race.rival) {
      memcpy(chart, &app->showcase.charts[i], sizeof *chart);
      view->show_field = false;
    } else if (exhibit.kind > EXHIBIT_OWN && app_shows_standings(app)) {
      standings_chart(&app->standings, exhibit.kind, app_sim(app), view->readout.seconds, chart);
      chart->weight = exhibit.weight;
      // A lesson has yet to ask about the rungs above this one.
      int rungs = variant_index(settings) + 1;
      if (app->teaching.lesson && exhibit.kind == EXHIBIT_LADDER &&
          rungs < settings->demo->variant_count)
        chart->series_count = min_int(chart->series_count, rungs);
    }
    if (chart->kind == CHART_THREADS && app->side == SIDE_INSPECTOR) {
      chart->marked_first = app->showcase.cell;
      chart->marked_count = 1;
    }
  }
}

// The emulator's launches wait, so there a host clock goes wrong only in an H100's figures.
static void recall_timer(const App *app, BannerView *banner) {
  const Mistake *mistake = sim_settings(app_sim(app))->mistake;
  double asking = app->insight.stand_in.ceilings.asking_seconds,
         taking = app->insight.recorded_seconds;
  if (!mistake || !mistake->times_itself || sim_on_gpu(app_sim(app)) || app->scrutiny.shown ||
      !app->insight.known || asking <= 0 || taking <= 0)
    return;
  TEXT_SET(banner->words,
           "An emulated launch waits, so here the host clock is right. A GPU's does not.");
  TEXT_SET(banner->finding, "Recorded on an H100: %s to ask, %s to run.",
           format_duration(asking).text, format_duration(taking).text);
}

void stage_view(const App *app, View *view) {
  const Settings *settings = sim_settings(app_sim(app));
  Extent size = settings->problem.size;
  int side = max_int(size.width, size.height);
  // The panels must not move when the picture turns.
  view->field = settings->demo->buffers->turned ? (Extent){side, side} : size;
  captions_view(app, view);
  charts_view(app, view);
  scrutiny_banner(&app->scrutiny, app_sim(app), &view->banner);
  recall_timer(app, &view->banner);
  workbench_banner(app, &view->banner);
}

bool app_shows_turned(const App *app) {
  return sim_settings(app_sim(app))->demo->buffers->turned && sim_step(app_sim(app)) > 0;
}

static Reveal reveal_of(const Plan *plan, Extent size, bool turned, double share) {
  if (share >= 1 || plan->tile.width == 0) return (Reveal){0};
  Extent tiles = {ceil_div(size.width, plan->tile.width), ceil_div(size.height, plan->tile.height)};
  return (Reveal){.tile = turned ? extent_turned(plan->tile) : plan->tile,
                  .across = plan->turned ? tiles.height : tiles.width,
                  .turned = plan->turned != turned,
                  .shown = (int64_t)(share * (double)extent_area(tiles))};
}

Viewport app_viewport(const App *app, int lane, Rect area, double unit, Rect *place) {
  const Stage *stage = &app->stages[app->current];
  const Sim *sim = lane ? app->race.rival : stage->sim;
  Viewport viewport = camera_viewport(&stage->camera, sim_field_size(sim), area, place);
  viewport.line_width = (float)fmax(round(0.9 * unit), 1);
  Plan plan = lane && sim_runs_variant(sim) ? *sim_plan(sim) : app_shown_plan(app);
  bool turned = app_shows_turned(app);
  if (app->show_grid) viewport.tile = turned ? extent_turned(plan.tile) : plan.tile;
  if (sim_step(sim) > 0)
    viewport.reveal =
        reveal_of(&plan, sim_settings(sim)->problem.size, turned, app_revealed_share(app, lane));
  if (lane) return viewport;

  Rect tile = app->insight.thread.tile;
  const Mistake *mistake = sim_settings(sim)->mistake;
  if (mistake && mistake->rounds_down &&
      app->side != SIDE_INSPECTOR) // The cells that some thread reaches.
    tile = (Rect){0, 0, plan.grid.width * plan.tile.width, plan.grid.height * plan.tile.height};
  if ((app->side == SIDE_INSPECTOR && app->insight.inspected) || (mistake && mistake->rounds_down))
    viewport.marked = turned ? (Rect){tile.y, tile.x, tile.height, tile.width} : tile;
  if (scrutiny_has_picture(&app->scrutiny)) {
    viewport.instead = witness_on_device(app->scrutiny.witness);
    viewport.scale = app->scrutiny.deviation.scale;
    viewport.reveal = (Reveal){0};
  }
  return viewport;
}
