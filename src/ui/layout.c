#include "ui/layout.h"

#include <math.h>

// At the usual text size a window is at least this many units wide and high.
#define WIDTH_UNITS 1280.0
#define HEIGHT_UNITS 900.0

enum {
  MARGIN = 20,
  GAP = 14,
  HEADER = 68,
  FOOTER = 58,
  LEGEND = 64,
  NOTICE = 150,
  SIDE_LEAST = 500,
  SIDE_MOST = 800,
  SOURCE_WIDTH = 790,
  READOUT = 316,
  READOUT_BRIEF = 180,
};

typedef struct Card {
  PanelId panel;
  bool wanted;
  int least;
  bool grows;
} Card;

typedef struct Frame {
  double x, y, width, height;
} Frame;

static Rect to_pixels(Frame frame, double unit) {
  int left = (int)lround(frame.x * unit), top = (int)lround(frame.y * unit);
  Rect rect = {left, top, (int)lround((frame.x + frame.width) * unit) - left,
               (int)lround((frame.y + frame.height) * unit) - top};
  return rect.width > 0 && rect.height > 0 ? rect : (Rect){0};
}

// Cards are listed from the top down, which is also the order in which they are given room.
static void stack_cards(Layout *layout, Frame column, Card *cards, int count) {
  double spare = column.height + GAP;
  int growing = 0, last = 0;
  for (int i = 0; i < count; i++) {
    cards[i].wanted = cards[i].wanted && cards[i].least + GAP <= spare;
    if (!cards[i].wanted) continue;
    spare -= cards[i].least + GAP;
    growing += cards[i].grows;
    last = i;
  }
  for (int i = 0; i < count; i++) {
    if (!cards[i].wanted) continue;
    column.height = cards[i].least;
    if (growing ? cards[i].grows : i == last) column.height += spare / max_int(growing, 1);
    layout->panels[cards[i].panel] = to_pixels(column, layout->unit);
    column.y += column.height + GAP;
  }
}

static void place_side(Layout *layout, const View *view, Frame side) {
  bool charts = !view->show_source;
  Card cards[] = {
      {PANEL_READOUT, true, charts ? READOUT : READOUT_BRIEF, false},
      {PANEL_SOURCE, view->show_source, 120, true},
      {PANEL_HISTORY, charts && view->show_timings, 140, true},
      {PANEL_RESIDUAL, charts && view->show_residual, 140, true},
      {PANEL_FRAME, charts && view->show_timings, 128, false},
      {PANEL_ABOUT, charts, 108, false},
  };
  stack_cards(layout, side, cards, COUNT_OF(cards));
}

// The field takes the width that its shape can use, and the side gets the rest, within bounds.
static double side_width(const View *view, Frame body) {
  double aspect = (double)view->field.width / view->field.height;
  double rest = body.width - GAP - body.height * aspect;
  double least = view->show_source ? fmin(SOURCE_WIDTH, 0.7 * body.width) : SIDE_LEAST;
  return clamp(rest, fmax(least, SIDE_LEAST), SIDE_MOST);
}

Layout layout_for(const View *view) {
  Layout layout = {.unit = view->text_scale * fmin(view->window.width / WIDTH_UNITS,
                                                   view->window.height / HEIGHT_UNITS)};
  double unit = layout.unit, width = view->window.width / unit, height = view->window.height / unit;
  Frame body = {MARGIN, HEADER, width - 2 * MARGIN, height - HEADER - FOOTER};
  layout.panels[PANEL_HEADER] = to_pixels((Frame){MARGIN, 0, body.width, HEADER}, unit);
  layout.panels[PANEL_FOOTER] =
      to_pixels((Frame){MARGIN, height - FOOTER, body.width, FOOTER}, unit);

  Frame side = body, stage = body;
  side.width = side_width(view, body);
  stage.width = body.width - GAP - side.width;
  side.x += stage.width + GAP;
  place_side(&layout, view, side);

  // The legend lies over the field's foot, unless there is room for it below.
  Frame field = stage;
  if (stage.width * view->field.height / view->field.width <= stage.height - LEGEND)
    field.height -= LEGEND;
  layout.stage = to_pixels(stage, unit);
  layout.field = to_pixels(field, unit);
  layout.panels[PANEL_LEGEND] =
      to_pixels((Frame){stage.x, stage.y + stage.height - LEGEND, stage.width, LEGEND}, unit);
  if (view->show_help) layout.panels[PANEL_HELP] = to_pixels(body, unit);
  if (view->notice.text[0])
    layout.panels[PANEL_NOTICE] = to_pixels(
        (Frame){stage.x + GAP, stage.y + GAP, fmax(stage.width - 2 * GAP, SIDE_LEAST), NOTICE},
        unit);
  return layout;
}
