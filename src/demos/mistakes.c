#include "demos/mistakes.h"

#include "base/embedded.h"
#include "base/parse.h"

enum { EMULATED_SIDE = 160 };

static const Mistake mistakes[] = {
    {"round-down", "The grid is rounded down, so no thread reaches the last strip of cells.",
     .plane = {{124, 124}, .block = {32, 32}}, .line = {{44, 1}, .block = {16, 1}},
     .rounds_down = true},
    {"no-barrier", "Without the barrier, threads read shared memory before others have written it.",
     .plane = {{1024, 1024}, .block = {32, 32}}, .line = {{40, 1}, {40, 1}, .emulated = true}},
    {"no-halo", "The tile has no halo, so every block's border is a wall of zeros.",
     .plane = {{128, 128}, .block = {16, 16}}, .line = {{40, 1}, .block = {8, 1}}},
    {"in-place",
     "With one buffer, a thread reads some neighbours before their update and some after.",
     .plane = {{1024, 1024}, .block = {1, 1}}, .line = {{40, 1}, {1, 1}, .emulated = true},
     .in_place = true},
    {"no-sync-timer", "A launch returns at once, so a host clock round it times only the asking.",
     .plane = {{4096, 4096}, .block = {32, 8}}, .line = {{1 << 24, 1}, .block = {256, 1}},
     .times_itself = true},
};

int mistake_count(void) {
  return COUNT_OF(mistakes);
}

const Mistake *mistake_at(int index) {
  return &mistakes[index];
}

const Mistake *mistake_find(const char *name, Error *error) {
  int index = PARSE_NAME("mistake", name, mistakes, COUNT_OF(mistakes), error);
  return index < 0 ? NULL : &mistakes[index];
}

Staging mistake_staging(const Mistake *mistake, const Demo *demo, DeviceKind device) {
  Staging staging = demo->is_line ? mistake->line : mistake->plane;
  // A demo that draws its blocks has chosen them well already.
  if (mistake->rounds_down && demo->window_block.width)
    return (Staging){demo->scenes->size, .block = demo->window_block};
  if (device != DEVICE_CUDA && demo->playback) return (Staging){{30, 30}, .block = {16, 16}};
  // A GPU needs more blocks than it holds at once. The emulator would only be slow.
  int most = demo->is_line ? EMULATED_SIDE * EMULATED_SIDE : EMULATED_SIDE;
  if (device != DEVICE_CUDA && staging.size.width > most)
    staging.size = (Extent){most, min_int(staging.size.height, most)};
  return staging;
}

Label kernel_name(const Variant *variant, const Mistake *mistake) {
  Label name;
  TEXT_SET(name.text, "%s%s%s", variant->kernel, mistake ? "." : "", mistake ? mistake->name : "");
  return name;
}

const char *kernel_source(const Variant *variant, const Mistake *mistake) {
  char path[96];
  TEXT_SET(path, "src/kernels/%s.cu", kernel_name(variant, mistake).text);
  const EmbeddedFile *file = embedded_find(path);
  return file ? file->data : NULL;
}

const Variant *variant_with_mistake(const Demo *demo, const Mistake *mistake) {
  for (const Variant *v = demo->variants; v < demo->variants + demo->variant_count; v++)
    if (kernel_source(v, mistake)) return v;
  return NULL;
}
