#include "app/views/field_view.h"

#include <math.h>

#include "app/pacing/motion.h"
#include "demos/init_file.h"

static void progress_view(const Player *player, Label *label) {
  const Settings *settings = player_settings(player);
  const Playback *playback = settings->demo->playback;
  int64_t step = sim_step(player_sim(player));
  TEXT_SET(label->text, "%s", player->paused ? "paused  ·  " : "");
  bool counts = playback || !settings->demo->one_shot;
  if ((runs_wrong_kernel(settings) || !counts) && error_view_has_picture(&player->error_view))
    TEXT_ADD(label->text, "%sblack is right", player->paused ? "" : "the error: ");
  else if (playback)
    TEXT_ADD(label->text, "t = %.2f",
             (double)step * settings->problem.parameters[playback->step_parameter]);
  else if (!settings->demo->one_shot)
    TEXT_ADD(label->text, "step %s", format_count(step).text);
  else if (step == 0)
    TEXT_ADD(label->text, "before the launch");
  else if (fmin(motion_blocks_done(player, 0), motion_blocks_done(player, 1)) < 1)
    TEXT_ADD(label->text, "blocks by index, slowed");
  else
    TEXT_ADD(label->text, "the result");
}

void field_view(const Player *player, View *view) {
  const Settings *settings = player_settings(player);
  Extent size = settings->problem.size;
  int side = max_int(size.width, size.height);
  // The panels must not move when the picture is transposed.
  view->field = settings->demo->buffers->transposed ? (Extent){side, side} : size;
  ColourScale scale = error_view_has_picture(&player->error_view)
                          ? player->error_view.deviation.scale
                          : settings_scale(settings);
  view->legend.scale.map = scale.map;
  view->legend.scale.low = scale.low;
  view->legend.scale.high = scale.high;
  view->legend.unit = settings->demo->unit;
  view->timeline = settings->demo->playback
                       ? (double)sim_step(player_sim(player)) / (double)loop_steps(settings)
                       : -1;
  progress_view(player, &view->progress);
}

static Reveal reveal_of(const Plan *plan, Extent size, bool transposed, double share) {
  if (share >= 1 || plan->tile.width == 0) return (Reveal){0};
  Extent tiles = {ceil_div(size.width, plan->tile.width), ceil_div(size.height, plan->tile.height)};
  return (Reveal){.tile = transposed ? extent_transposed(plan->tile) : plan->tile,
                  .across = plan->transposed ? tiles.height : tiles.width,
                  .transposed = plan->transposed != transposed,
                  .shown =
                      (int64_t)(share * (double)extent_area(plan->period ? plan->grid : tiles)),
                  .period = plan->period};
}

Viewport field_viewport(const Player *player, const Panels *panels, const LaunchModel *launch,
                        int lane, Rect area, Rect *place) {
  const Stage *stage = player->stage;
  const Sim *sim = lane ? player->race.baseline : stage->sim;
  Viewport viewport = camera_viewport(&stage->camera, sim_field_size(sim), area, place);
  Plan plan =
      lane && sim_runs_variant(sim) ? *sim_plan(sim) : launch_model_plan(launch, stage->sim);
  bool transposed = stage_is_transposed(stage);
  if (panels->show_grid) {
    viewport.tile = transposed ? extent_transposed(plan.tile) : plan.tile;
    viewport.period = plan.period;
    viewport.inset = plan.swapped_halo;
  }
  if (sim_step(sim) > 0)
    viewport.reveal = reveal_of(&plan, sim_settings(sim)->problem.size, transposed,
                                motion_blocks_done(player, lane));
  if (lane) return viewport;

  Rect tile = launch->thread.tile;
  const Mistake *mistake = sim_settings(sim)->mistake;
  if (mistake && mistake->rounds_down &&
      panels->side != SIDE_INSPECTOR) // The cells that some thread reaches.
    tile = (Rect){0, 0, plan.grid.width * plan.tile.width, plan.grid.height * plan.tile.height};
  if ((panels->side == SIDE_INSPECTOR && launch->has_thread) || (mistake && mistake->rounds_down))
    viewport.marked = transposed ? (Rect){tile.y, tile.x, tile.height, tile.width} : tile;
  if (panels->side == SIDE_INSPECTOR) viewport.halo = sim_settings(sim)->demo->halo;
  if (error_view_has_picture(&player->error_view)) {
    viewport.instead = error_tracker_on_device(player->error_view.tracker);
    viewport.scale = player->error_view.deviation.scale;
    viewport.reveal = (Reveal){0};
  }
  return viewport;
}
