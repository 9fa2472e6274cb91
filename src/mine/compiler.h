// Turns the text of a user's file into code for a GPU or for the emulator.
#pragma once

#include "demos/own_kernel.h"

enum { MOST_SOURCE_BYTES = 256 << 10, MOST_IMAGE_BYTES = 8 << 20, MOST_MESSAGES = 20 };
enum { ARCHITECTURE_WITHOUT_GPU = 90 };

// What the compiler's messages call the user's file, whose own name may hold anything.
#define SOURCE_NAME "kernel.cu"

typedef struct Message {
  int line; // From 1; 0 if it is about the whole file.
  bool is_error;
  char text[300];
} Message;

typedef struct Messages {
  Message items[MOST_MESSAGES];
  int count;
} Messages;

typedef struct CompileTarget {
  const Demo *demo;
  Precision precision;
  int architecture; // 90 for sm_90; 0 for the emulator.
  bool bare;        // Nothing is put behind the file, and only its errors are wanted.
} CompileTarget;

typedef enum CompileOutcome {
  NOT_COMPILED,
  COMPILED,
  BAD_SYNTAX,
  BAD_SIGNATURE,
  BEYOND_EMULATOR
} CompileOutcome;

// It holds no pointers, so that it can pass between processes.
typedef struct Compiled {
  CompileOutcome outcome;
  Messages messages;
  KernelglassStatement statement;
  char symbol[256];
  size_t image_bytes;
  _Alignas(16) char image[MOST_IMAGE_BYTES];
  char ptx[MOST_IMAGE_BYTES]; // Of a GPU's image; empty if it is too long.
} Compiled;

// Fails only if the compiler cannot be run; what is wrong with the file is in `compiled`.
bool compile_kernel(const char *source, CompileTarget target, Compiled *compiled, Error *error);

const Message *first_error(const Messages *messages); // NULL if there is none.

// One run of a compiler on a whole text. It leaves the image empty if the text has errors.
enum { LOG_BYTES = 32 << 10 };
typedef bool Backend(const char *text, CompileTarget target, Compiled *compiled,
                     char log[LOG_BYTES], Error *error);
Backend compile_with_nvrtc, compile_for_host;

// Its version, such as 13000. It also loads it, which takes longer than compiling.
bool nvrtc_version(int *version, Error *error);
