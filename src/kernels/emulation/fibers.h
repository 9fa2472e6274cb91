// Functions that can stop half way and go on later, each on a stack
// of its own. A user's kernel may meet a barrier at any depth of
// calls, which a C++ coroutine cannot.
#pragma once

#include "base/error.h"

enum { MOST_FIBERS = 1024 };

typedef struct Fibers Fibers;

Fibers *fibers_create(void (*body)(void *context), void *context, Error *error);
void fibers_destroy(Fibers *fibers); // Accepts NULL.

// Goes on with one, or runs the body anew if it had ended. Returns
// when the body ends or yields.
void fibers_run(Fibers *fibers, int index);
void fibers_yield(Fibers *fibers); // From within the body.
