// What one lane of a pipeline remembers of its warp's time levels.
//
// `advance` gives row `y` to level `t`, and returns row y - 1, one step later. Only its CAREFUL
// form can stop after `steps` levels, or deal with the top and the bottom of the field.
#pragma once

#include "kernels/engine/pipeline_shape.cuh"

template <class Shape, Edge = Shape::Rule::EDGE> struct Levels {
  using Rule = typename Shape::Rule;
  using Row = Cells<Shape::CELLS>;
  static constexpr int STEPS = Shape::STEPS;

  Row centre[STEPS] = {}, west_north[STEPS] = {};
  Row coefficient[STEPS] = {}; // A ring, turned by `phase`.
  Row earlier[STEPS] = {};     // The next level's `before`.
  Row inside;

  // `before` trails by a row, on its way in and on its way out.
  template <bool CAREFUL>
  __device__ Row advance(int t, const Row &south, Row &before, int phase, int y, const Pass &pass,
                         int steps) {
    const Row now = centre[t];
    const Row &factor = coefficient[Shape::UNIFORM ? 0 : (phase - t + STEPS) % STEPS];
    Row next = step_row<Rule>(now, east_of(now), south, west_north[t], factor, before, inside);
    if (CAREFUL && (t >= steps || !has_value<Rule::EDGE>(y - 1, pass.size.height))) next = now;
    Row handed_before = earlier[t];
    earlier[t] = CAREFUL && t >= steps ? before : now;
    before = handed_before;
    centre[t] = south;
    return next;
  }
};

// With five weights, a row gives its terms to three results at once, and is then forgotten.
template <class Shape> struct Levels<Shape, Edge::folded> {
  using Row = Cells<Shape::CELLS>;

  Row lacks_south[Shape::STEPS] = {}, from_north[Shape::STEPS] = {};
  Folds folds;

  template <bool CAREFUL>
  __device__ Row advance(int t, const Row &row, Row & /*before*/, int /*phase*/, int y,
                         const Pass &pass, int steps) {
    const Weights &by = pass.weights;
    int height = pass.size.height;
    Row next = lacks_south[t];
    if (CAREFUL && t >= steps) {
      lacks_south[t] = row;
      return next;
    }
    next = add_times(next, CAREFUL ? weights_of_row(by, y - 1, height).south : by.south, row);
    lacks_south[t] = weigh_row(by, from_north[t], row, folds);
    from_north[t] = times(CAREFUL ? weights_of_row(by, y + 1, height).north : by.north, row);
    return next;
  }
};
