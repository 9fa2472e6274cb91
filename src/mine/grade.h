// What the trial of one file comes to, in words that name the cause.
#pragma once

#include "mine/cases.h"
#include "mine/compiler.h"

typedef struct Grade {
  Flaw flaw;
  Precision precision; // In which it showed.
  char problem[400];   // Empty if it passed.
  const char *hint;    // NULL unless the pattern of the failures shows one.
  Messages messages;
  int cases, failed;
  bool has_case, has_pattern;
  CaseResult smallest, pattern; // See Showing.
} Grade;

// `fault` says why the last case did not finish, if it did not.
void grade_cases(const Demo *demo, const CaseResult *results, int count, const char *fault,
                 Grade *grade);
void grade_compilation(const Compiled *compiled, Grade *grade);

// Whether the kernel may run outside a trial, where it has no guard bands.
static inline bool grade_is_harmless(const Grade *grade) {
  return grade->flaw < FLAW_CHANGES_INPUT;
}

const char *flaw_name(Flaw flaw); // For scripts.

typedef struct CaseWords {
  char text[96];
} CaseWords;
CaseWords case_words(const Demo *demo, const CaseResult *result); // "5x5 cells in 16x16 blocks"
