// The linker's --wrap brings here each call to the CUDA runtime that launch code makes; the list is
// in cmake/Kernels.cmake. Outside emulate_run it goes on to the runtime. Inside, no driver is used.
#include "device/emulate_runtime.h"

#include <cuda_runtime_api.h>

#include "device/emulate_launch.h"
#include "device/emulate_unoptimised.h"
#include "device/fatbin.h"
#include "device/timeline.h"

typedef struct Diversion {
  EmulateDevice *device;
  bool is_mistake;
  Error *failure;
  dim3 grid, block; // What the last <<<...>>> held.
  size_t shared_bytes;
} Diversion;

static _Thread_local Diversion *diversion; // The runtime's interface passes no context.

static EmuModule *module_of(EmulateDevice *device, LinkedSymbol symbol, Error *error) {
  if (!symbol.ptx) {
    error_set(error, STATUS_FAILURE, "this build has no PTX of the kernel for the emulator");
    return NULL;
  }
  for (int i = 0; i < device->modules.count; i++)
    if (device->modules.at[i].ptx == symbol.ptx) return device->modules.at[i].module;
  EmuModule *module = emu_load(device->emulator, symbol.ptx, error);
  if (!module || PUSH(device->modules, (LinkedModule){symbol.ptx, module})) return module;
  emu_unload(module);
  (void)FAIL_NO_MEMORY(error);
  return NULL;
}

static EmuKernel *kernel_at(EmulateDevice *device, const void *function, Error *error) {
  LinkedSymbol symbol = fatbin_find(function);
  EmuModule *module = module_of(device, symbol, error);
  return module ? emu_find_kernel(module, symbol.name, error) : NULL;
}

static EmuKernel *kernel_to_launch(EmulateDevice *device, const void *function, Error *error) {
  const EmulateOptions *options = &device->options;
  EmuKernel *kernel = kernel_at(device, function, error);
  if (!kernel || !options->unoptimised ||
      strcmp(emu_kernel_info(kernel)->name, options->unoptimised) != 0)
    return kernel;
  EmuModule *module =
      module_of(device, (LinkedSymbol){.ptx = unoptimised_ptx(options->precision)}, error);
  if (!module) return NULL;
  emu_follow_variables(module);
  Error absent;
  EmuKernel *twin = emu_find_kernel(module, options->unoptimised, &absent);
  return twin ? twin : kernel;
}

bool emulate_prepare(Device *device, const Plan *plan, KernelAttributes *attributes, Error *error) {
  const EmuKernel *kernel = kernel_at((EmulateDevice *)device, plan->function, error);
  if (kernel) *attributes = emulate_attributes(kernel);
  return kernel;
}

bool emulate_run(Device *device, const Kernel *kernel, const Launch *launch, Error *error) {
  // A deliberate mistake is named like "heat/naive.in-place".
  Diversion here = {(EmulateDevice *)device, kernel->name && strchr(kernel->name, '.'),
                    .failure = launch->failure};
  Diversion *outer = diversion;
  diversion = &here;
  kernel->run(launch);
  diversion = outer;
  return true;
}

static bool copy_to_symbol(const void *address, const void *from, size_t bytes, size_t offset) {
  LinkedSymbol symbol = fatbin_find(address);
  Error *error = diversion->failure;
  EmuModule *module = module_of(diversion->device, symbol, error);
  EmuBufferInfo variable;
  return module &&
         (emu_find_symbol(module, symbol.name, &variable) ||
          FAIL(error, STATUS_FAILURE, "the kernel's PTX lacks the variable %s", symbol.name)) &&
         emu_write(diversion->device->emulator, variable.address + offset, from, bytes, error);
}

// As on a card, nothing that is queued behind a fault runs.
static cudaError_t launch_emulated(const void *function, dim3 grid, dim3 block, void **arguments,
                                   size_t shared_bytes, bool cooperative) {
  Error *failure = diversion->failure;
  EmuKernel *kernel =
      failure->status ? NULL : kernel_to_launch(diversion->device, function, failure);
  KernelCall call = {{grid.x, grid.y, grid.z},
                     {block.x, block.y, block.z},
                     shared_bytes,
                     arguments,
                     diversion->is_mistake,
                     cooperative};
  bool ok = kernel && emulate_launch(diversion->device, kernel, call, failure);
  return ok ? cudaSuccess : cudaErrorLaunchFailure;
}

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
unsigned __real___cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared_bytes,
                                            cudaStream_t stream);
unsigned __wrap___cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared_bytes,
                                            cudaStream_t stream) {
  if (!diversion) return __real___cudaPushCallConfiguration(grid, block, shared_bytes, stream);
  diversion->grid = grid;
  diversion->block = block;
  diversion->shared_bytes = shared_bytes;
  return 0;
}

cudaError_t __real___cudaPopCallConfiguration(dim3 *grid, dim3 *block, size_t *shared_bytes,
                                              cudaStream_t *stream);
cudaError_t __wrap___cudaPopCallConfiguration(dim3 *grid, dim3 *block, size_t *shared_bytes,
                                              cudaStream_t *stream) {
  if (!diversion) return __real___cudaPopCallConfiguration(grid, block, shared_bytes, stream);
  *grid = diversion->grid;
  *block = diversion->block;
  *shared_bytes = diversion->shared_bytes;
  *stream = NULL;
  return cudaSuccess;
}

cudaError_t __real_cudaLaunchKernel(const void *function, dim3 grid, dim3 block, void **arguments,
                                    size_t shared_bytes, cudaStream_t stream);
cudaError_t __wrap_cudaLaunchKernel(const void *function, dim3 grid, dim3 block, void **arguments,
                                    size_t shared_bytes, cudaStream_t stream) {
  if (!diversion) {
    trace_before_kernel(stream);
    cudaError_t result =
        __real_cudaLaunchKernel(function, grid, block, arguments, shared_bytes, stream);
    trace_after(stream);
    return result;
  }
  return launch_emulated(function, grid, block, arguments, shared_bytes, false);
}

cudaError_t __real_cudaLaunchCooperativeKernel(const void *function, dim3 grid, dim3 block,
                                               void **arguments, size_t shared_bytes,
                                               cudaStream_t stream);
cudaError_t __wrap_cudaLaunchCooperativeKernel(const void *function, dim3 grid, dim3 block,
                                               void **arguments, size_t shared_bytes,
                                               cudaStream_t stream) {
  return diversion ? launch_emulated(function, grid, block, arguments, shared_bytes, true)
                   : __real_cudaLaunchCooperativeKernel(function, grid, block, arguments,
                                                        shared_bytes, stream);
}

// CUDA 13 asks the driver for a handle at a kernel's first launch, and keeps it for good. The
// function's address serves both devices, as it did in CUDA 12.
cudaError_t __wrap___cudaGetKernel(const void **handle, const void *function) {
  *handle = function;
  return cudaSuccess;
}

cudaError_t __wrap___cudaLaunchKernel(const void *handle, dim3 grid, dim3 block, void **arguments,
                                      size_t shared_bytes, cudaStream_t stream) {
  return __wrap_cudaLaunchKernel(handle, grid, block, arguments, shared_bytes, stream);
}

cudaError_t __real_cudaMemcpyToSymbolAsync(const void *symbol, const void *from, size_t bytes,
                                           size_t offset, enum cudaMemcpyKind kind,
                                           cudaStream_t stream);
cudaError_t __wrap_cudaMemcpyToSymbolAsync(const void *symbol, const void *from, size_t bytes,
                                           size_t offset, enum cudaMemcpyKind kind,
                                           cudaStream_t stream) {
  if (!diversion) return __real_cudaMemcpyToSymbolAsync(symbol, from, bytes, offset, kind, stream);
  bool ok = !diversion->failure->status && copy_to_symbol(symbol, from, bytes, offset);
  return ok ? cudaSuccess : cudaErrorInvalidValue;
}

cudaError_t __real_cudaMemsetAsync(void *memory, int byte, size_t bytes, cudaStream_t stream);
cudaError_t __wrap_cudaMemsetAsync(void *memory, int byte, size_t bytes, cudaStream_t stream) {
  if (!diversion) return __real_cudaMemsetAsync(memory, byte, bytes, stream);
  bool ok = !diversion->failure->status && emu_fill(diversion->device->emulator, (uintptr_t)memory,
                                                    byte, bytes, diversion->failure);
  return ok ? cudaSuccess : cudaErrorInvalidValue;
}

// The emulator's memory is the host's, and it runs everything at once, so a stream is only a name.
cudaError_t __real_cudaMemcpyAsync(void *to, const void *from, size_t bytes,
                                   enum cudaMemcpyKind kind, cudaStream_t stream);
cudaError_t __wrap_cudaMemcpyAsync(void *to, const void *from, size_t bytes,
                                   enum cudaMemcpyKind kind, cudaStream_t stream) {
  if (diversion) {
    memcpy(to, from, bytes);
    return cudaSuccess;
  }
  trace_before_copy(to, stream);
  cudaError_t result = __real_cudaMemcpyAsync(to, from, bytes, kind, stream);
  trace_after(stream);
  return result;
}

cudaError_t __real_cudaStreamCreate(cudaStream_t *stream);
cudaError_t __wrap_cudaStreamCreate(cudaStream_t *stream) {
  *stream = NULL;
  return diversion ? cudaSuccess : __real_cudaStreamCreate(stream);
}

cudaError_t __real_cudaStreamSynchronize(cudaStream_t stream);
cudaError_t __wrap_cudaStreamSynchronize(cudaStream_t stream) {
  return diversion ? cudaSuccess : __real_cudaStreamSynchronize(stream);
}

cudaError_t __real_cudaStreamDestroy(cudaStream_t stream);
cudaError_t __wrap_cudaStreamDestroy(cudaStream_t stream) {
  return diversion ? cudaSuccess : __real_cudaStreamDestroy(stream);
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
