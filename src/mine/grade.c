#include "mine/grade.h"

#include "base/text.h"
#include "mine/hint.h"

const char *flaw_name(Flaw flaw) {
  static const char *const names[] = {[FLAW_NONE] = "none",
                                      [FLAW_WRONG_VALUES] = "wrong_values",
                                      [FLAW_NOT_FINITE] = "not_finite",
                                      [FLAW_UNWRITTEN] = "cells_unwritten",
                                      [FLAW_WRITES_NOTHING] = "writes_nothing",
                                      [FLAW_CHANGES_INPUT] = "overwrites_input",
                                      [FLAW_OUT_OF_BOUNDS] = "out_of_bounds",
                                      [FLAW_CANNOT_LAUNCH] = "cannot_launch",
                                      [FLAW_FAULT] = "fault",
                                      [FLAW_ENDLESS] = "endless_loop",
                                      [FLAW_SIGNATURE] = "wrong_signature",
                                      [FLAW_SYNTAX] = "compile_error",
                                      [FLAW_UNREADABLE] = "unreadable"};
  return names[flaw];
}

CaseWords case_words(const Demo *demo, const CaseResult *result) {
  Case launch = result->launch;
  CaseWords words;
  if (demo->is_line)
    TEXT_SET(words.text, "n = %d in blocks of %d", launch.size.width, launch.block.width);
  else
    TEXT_SET(words.text, "%s cells in %s blocks", format_extent(launch.size).text,
             format_extent(launch.block).text);
  if (result->inner) TEXT_ADD(words.text, ", n = %d", result->inner);
  return words;
}

static void describe_flaw(const Demo *demo, const CaseResult *result, const char *fault,
                          Grade *grade) {
  const char *output = demo->exercise->output;
  const char *buffer = result->buffer < 0 ? output : demo->buffers[result->buffer].name;
  long long cells = (long long)extent_area(result->launch.size);
  long long index = (long long)result->position;
  switch (grade->flaw) {
  case FLAW_WRONG_VALUES:
    TEXT_SET(grade->problem, "wrong values in %lld of %lld cells", (long long)result->wrong, cells);
    break;
  case FLAW_NOT_FINITE:
    TEXT_SET(grade->problem, "it writes NaN or infinity to %lld of %lld cells",
             (long long)result->not_finite, cells);
    break;
  case FLAW_UNWRITTEN:
    TEXT_SET(grade->problem, "it never writes %lld of the %lld cells of %s",
             (long long)result->unwritten, cells, output);
    break;
  case FLAW_WRITES_NOTHING:
    TEXT_SET(grade->problem, "it writes nothing to %s", output);
    break;
  case FLAW_CHANGES_INPUT:
    TEXT_SET(grade->problem, "it overwrites its input, at %s[%lld]", buffer, index);
    break;
  case FLAW_OUT_OF_BOUNDS:
    TEXT_SET(grade->problem, "it");
    if (result->line) TEXT_SET(grade->problem, "line %d", result->line);
    TEXT_ADD(grade->problem, " %s out of bounds: %s[%lld] lies %s",
             result->only_reads ? "reads" : "writes", buffer, index,
             index < 0 ? "before the start" : "past the end");
    break;
  default:
    TEXT_SET(grade->problem, "%s", fault);
  }
}

void grade_cases(const Demo *demo, const CaseResult *results, int count, const char *fault,
                 Grade *grade) {
  const CaseResult *smallest = NULL, *pattern = NULL;
  bool writes = false;
  grade->cases = count;
  grade->failed = 0;
  for (const CaseResult *result = results; result < results + count; result++) {
    writes |= result->flaw != FLAW_WRITES_NOTHING;
    if (result->flaw == FLAW_NONE) continue;
    grade->failed++;
    if (case_is_better(SHOW_SMALLEST, result, smallest)) smallest = result;
    if (result->flaw < FLAW_FAULT && case_is_better(SHOW_PATTERN, result, pattern))
      pattern = result;
  }
  if (!smallest) return;
  grade->has_case = true;
  grade->smallest = *smallest;
  grade->has_pattern = pattern && pattern != smallest && smallest->flaw < FLAW_CHANGES_INPUT;
  if (grade->has_pattern) grade->pattern = *pattern;
  grade->flaw = smallest->flaw == FLAW_WRITES_NOTHING && writes ? FLAW_UNWRITTEN : smallest->flaw;
  describe_flaw(demo, smallest, fault, grade);
  grade->hint = hint_for(demo, results, count, grade->flaw);
}

void grade_compilation(const Compiled *compiled, Grade *grade) {
  const Message *first = first_error(&compiled->messages);
  grade->messages = compiled->messages;
  if (!first) return;
  grade->flaw = compiled->outcome == BAD_SIGNATURE ? FLAW_SIGNATURE : FLAW_SYNTAX;
  if (compiled->outcome == BEYOND_EMULATOR) {
    grade->flaw = FLAW_CANNOT_LAUNCH;
    TEXT_SET(grade->problem,
             "it compiles for a GPU, but the emulator does not know all that it uses: line %d: %s",
             first->line, first->text);
  } else if (grade->flaw == FLAW_SIGNATURE)
    TEXT_SET(grade->problem, "%s", first->text);
  else if (first->line)
    TEXT_SET(grade->problem, "it does not compile: line %d: %s", first->line, first->text);
  else
    TEXT_SET(grade->problem, "it does not compile: %s", first->text);
}
