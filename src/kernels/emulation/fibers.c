#include "kernels/emulation/fibers.h"

#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <ucontext.h>

// swapcontext makes a system call each time, so a context serves only
// to get onto a new stack.
#if defined(__x86_64__) || !defined(__clang__)
typedef void *Place[5];
#define REMEMBER(place) __builtin_setjmp(place)
#define GO_TO(place) __builtin_longjmp(place, 1)
#else
#include <setjmp.h>
typedef sigjmp_buf Place;
#define REMEMBER(place) sigsetjmp(place, 0)
#define GO_TO(place) siglongjmp(place, 1)
#endif
#define SWITCHES_STACKS __attribute__((noinline, no_sanitize_address))

// Not a power of two, or all their tops would share a cache set.
enum { STACK_BYTES = (64 << 10) + 320 };

struct Fibers {
  void (*body)(void *context);
  void *context;
  char *stacks;
  int running;
  bool started[MOST_FIBERS];
  Place caller, places[MOST_FIBERS];
};

static SWITCHES_STACKS void go_to(Place place) {
  GO_TO(place);
}

SWITCHES_STACKS void fibers_yield(Fibers *fibers) {
  if (!REMEMBER(fibers->places[fibers->running])) go_to(fibers->caller);
}

// makecontext passes only ints.
static SWITCHES_STACKS void live(unsigned high, unsigned low) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  Fibers *fibers = (Fibers *)(uintptr_t)((uint64_t)high << 32 | low);
  for (;;) {
    fibers->body(fibers->context);
    fibers_yield(fibers);
  }
}

static SWITCHES_STACKS void start(Fibers *fibers) {
  ucontext_t context;
  uint64_t address = (uintptr_t)fibers;
  fibers->started[fibers->running] = true;
  if (getcontext(&context) != 0) abort();
  context.uc_stack = (stack_t){.ss_sp = fibers->stacks + (size_t)fibers->running * STACK_BYTES,
                               .ss_size = STACK_BYTES};
  makecontext(&context, (void (*)(void))live, 2, (unsigned)(address >> 32), (unsigned)address);
  if (setcontext(&context) != 0) abort();
}

SWITCHES_STACKS void fibers_run(Fibers *fibers, int index) {
  fibers->running = index;
  if (REMEMBER(fibers->caller)) return;
  if (fibers->started[index]) go_to(fibers->places[index]);
  start(fibers);
}

Fibers *fibers_create(void (*body)(void *context), void *context, Error *error) {
  Fibers *fibers = allocate_zeroed(1, sizeof *fibers, error);
  if (!fibers) return NULL;
  fibers->body = body;
  fibers->context = context;
  fibers->stacks = mmap(NULL, (size_t)MOST_FIBERS * STACK_BYTES, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
  if (fibers->stacks != MAP_FAILED) return fibers;
  free(fibers);
  (void)FAIL_NO_MEMORY(error);
  return NULL;
}

void fibers_destroy(Fibers *fibers) {
  if (fibers) munmap(fibers->stacks, (size_t)MOST_FIBERS * STACK_BYTES);
  free(fibers);
}
