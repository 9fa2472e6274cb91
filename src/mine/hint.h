// Guesses the slip in a kernel from which cases fail, and where.
#pragma once

#include "mine/cases.h"

const char *hint_for(const Demo *demo, const CaseResult *results, int count, Flaw flaw); // Or NULL.
