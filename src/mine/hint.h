// Guesses the slip in a kernel from which cases fail, and where.
#pragma once

#include "mine/cases.h"

// NULL if they show no pattern.
const char *hint_for(const Demo *demo, const CaseResult *first, int count, Flaw flaw);
