#include "demos/mistakes.h"

#include "base/embedded.h"
#include "base/parse.h"

static const Mistake mistakes[] = {
    {"round-down",
     "The grid is rounded down, so no thread reaches the last strip of cells.",
     {{156, 156}, {32, 16}},
     {{44, 1}, {16, 1}},
     .rounds_down = true},
    {"no-barrier",
     "Without the barrier, threads read shared memory before others have written it.",
     {{256, 256}, {32, 16}},
     {{40, 1}, {40, 1}},
     .rounds_down = false},
    {"no-halo",
     "The tile has no halo, so every block's border is a wall of zeros.",
     {{128, 128}, {16, 16}},
     {{40, 1}, {8, 1}},
     .rounds_down = false},
    {"in-place",
     "With one buffer, a thread reads some neighbours before their update and some after.",
     {{256, 256}, {4, 2}},
     {{40, 1}, {1, 1}},
     .in_place = true},
    {"no-sync-timer",
     "A launch returns at once, so a host clock round it times only the asking.",
     {{2048, 2048}, {32, 8}},
     {{1 << 22, 1}, {256, 1}},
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
