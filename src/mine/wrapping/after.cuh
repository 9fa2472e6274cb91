// Behind every user's file. The names that #line gives tell which part an error is about.
#line 1 "signature"
#undef real
// An input need not be const: a trial sees whether it is changed.
template <class KernelglassType> struct KernelglassPlain {
  typedef KernelglassType KernelglassResult;
};
template <class KernelglassType> struct KernelglassPlain<const KernelglassType *> {
  typedef KernelglassType *KernelglassResult;
};
template <class KernelglassFunction> struct KernelglassShape;
template <class... KernelglassTypes> struct KernelglassShape<void (*)(KernelglassTypes...)> {
  typedef void (*KernelglassResult)(
      typename KernelglassPlain<KernelglassTypes>::KernelglassResult...);
  static constexpr int kernelglass_count = sizeof...(KernelglassTypes);
};
template <class, class> constexpr bool kernelglass_same = false;
template <class KernelglassType>
constexpr bool kernelglass_same<KernelglassType, KernelglassType> = true;

typedef KernelglassShape<void (*)(KERNELGLASS_PARAMETERS)> KernelglassWanted;
typedef KernelglassShape<decltype(&KERNELGLASS_KERNEL)> KernelglassGiven;
static_assert(KernelglassGiven::kernelglass_count == KernelglassWanted::kernelglass_count,
              "KERNELGLASS_COUNT");
static_assert(
    kernelglass_same<KernelglassGiven::KernelglassResult, KernelglassWanted::KernelglassResult>,
    "KERNELGLASS_TYPES");

#line 1 "statement"
// A macro or a constant of the user's hides the default.
namespace kernelglass_defaults {
#ifndef BLOCK_X
constexpr int BLOCK_X = 0;
#define BLOCK_X ::BLOCK_X
#endif
#ifndef BLOCK_Y
constexpr int BLOCK_Y = 0;
#define BLOCK_Y ::BLOCK_Y
#endif
#ifndef CELLS_X
constexpr int CELLS_X = 1;
#define CELLS_X ::CELLS_X
#endif
#ifndef CELLS_Y
constexpr int CELLS_Y = 1;
#define CELLS_Y ::CELLS_Y
#endif
#ifndef SHARED_BYTES
constexpr int SHARED_BYTES = 0;
#define SHARED_BYTES ::SHARED_BYTES
#endif
} // namespace kernelglass_defaults
using namespace kernelglass_defaults;

struct KernelglassBlock {
  unsigned x, y, z;
};

// Here blockDim is each shape in turn, so that SHARED_BYTES may speak of it.
constexpr __device__ KernelglassStatement kernelglass_work_out() {
  KernelglassStatement kernelglass_found = {KERNELGLASS_MARKER, (int)(BLOCK_X), (int)(BLOCK_Y),
                                            (int)(CELLS_X), (int)(CELLS_Y)};
  int kernelglass_index = 0;
  for (KernelglassBlock blockDim = {1, 1, 1}; blockDim.y <= 1024; blockDim.y++) {
    for (blockDim.x = 1; blockDim.x * blockDim.y <= 1024; blockDim.x++) {
      unsigned long long kernelglass_bytes = (SHARED_BYTES);
      kernelglass_found.dynamic_bytes[kernelglass_index++] =
          kernelglass_bytes >> 30 ? -1 : (int)kernelglass_bytes;
    }
  }
  return kernelglass_found;
}

constexpr KernelglassStatement kernelglass_constant = kernelglass_work_out();
__device__ __attribute__((used)) KernelglassStatement kernelglass_statement = kernelglass_constant;
