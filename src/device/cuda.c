// A CUDA card as a device: one stream, with events for timing and graphs for batches.
#include <cuda_runtime_api.h>
#include <stdlib.h>
#include <string.h>
#if __has_include(<nvtx3/nvToolsExt.h>)
#include <nvtx3/nvToolsExt.h>
#endif

#include "base/text.h"
#include "device/advice.h"
#include "device/device.h"
#include "platform/memory.h"

enum { DEFAULT_SHARED_LIMIT = 48 << 10 };

typedef struct CudaDevice {
  Device device;
  cudaEvent_t events[DEVICE_EVENTS];
  // A kernel's fault surfaces in some later call, so the suspects are kept until the queue drains.
  char suspects[128];
  const char *last_kernel;
  bool integrated; // As on a Jetson: its memory is the host's.
} CudaDevice;

struct Graph {
  cudaGraphExec_t graph;
  const char *kernel;
};

static bool succeeded(Device *device, cudaError_t result, const char *doing, Error *error) {
  if (result == cudaSuccess) return true;
  (void)cudaGetLastError(); // Or the next launch would be blamed.
  const char *suspects = ((CudaDevice *)device)->suspects;
  explain_cuda_failure((int)result, cudaGetErrorString(result), doing, error);
  if (result == cudaErrorMemoryAllocation) error->status = STATUS_BAD_INPUT;
  if (*suspects) TEXT_ADD(error->message, "; kernels in flight: %s", suspects);
  return false;
}

static void suspect(Device *device, const char *kernel) {
  CudaDevice *cuda = (CudaDevice *)device;
  cuda->last_kernel = kernel;
  if (!strstr(cuda->suspects, kernel))
    TEXT_ADD(cuda->suspects, "%s%s", *cuda->suspects ? ", " : "", kernel);
}

static bool drained(Device *device, const char *doing, Error *error) {
  if (!succeeded(device, cudaStreamSynchronize(device->stream), doing, error)) return false;
  ((CudaDevice *)device)->suspects[0] = '\0';
  return true;
}

// Clean-up fails only when the context is already lost, and that has been reported.
static void tolerate(cudaError_t result) {
  if (result != cudaSuccess) (void)cudaGetLastError();
}

static void cuda_close(Device *device) {
  CudaDevice *cuda = (CudaDevice *)device;
  for (int i = 0; i < DEVICE_EVENTS; i++)
    if (cuda->events[i]) tolerate(cudaEventDestroy(cuda->events[i]));
  if (device->stream) tolerate(cudaStreamDestroy(device->stream));
  free(cuda);
}

static bool cuda_free_bytes(Device *device, size_t *bytes, Error *error) {
  // There CUDA counts the page cache as used, though the kernel gives it back.
  if (((CudaDevice *)device)->integrated) {
    *bytes = host_memory_available();
    return true;
  }
  size_t total;
  return succeeded(device, cudaMemGetInfo(bytes, &total), "asking for free memory", error);
}

static bool cuda_fill(Device *device, void *to, int byte, size_t bytes, Error *error) {
  return succeeded(device, cudaMemsetAsync(to, byte, bytes, device->stream), "filling memory",
                   error);
}

static void cuda_release(Device *device, void *memory) {
  if (memory) tolerate(cudaFree(memory));
}

static void *cuda_allocate(Device *device, size_t bytes, Error *error) {
  void *memory = NULL;
  if (!succeeded(device, cudaMalloc(&memory, bytes), "allocating memory", error)) return NULL;
  if (cuda_fill(device, memory, 0, bytes, error)) return memory;
  cuda_release(device, memory);
  return NULL;
}

static void *cuda_allocate_managed(Device *device, size_t bytes, Error *error) {
  void *memory = NULL;
  return succeeded(device, cudaMallocManaged(&memory, bytes, cudaMemAttachGlobal),
                   "allocating unified memory", error)
             ? memory
             : NULL;
}

static bool cuda_create_texture(Device *device, void *floats, size_t bytes,
                                unsigned long long *texture, Error *error) {
  struct cudaResourceDesc resource = {
      .resType = cudaResourceTypeLinear,
      .res.linear = {floats, {.x = 32, .f = cudaChannelFormatKindFloat}, bytes}};
  struct cudaTextureDesc reading = {.readMode = cudaReadModeElementType};
  return succeeded(device, cudaCreateTextureObject(texture, &resource, &reading, NULL),
                   "creating a texture", error);
}

// Unlike cudaFree, destroying a texture does not wait for the kernels that still read it.
static void cuda_release_texture(Device *device, unsigned long long texture) {
  tolerate(cudaStreamSynchronize(device->stream));
  tolerate(cudaDestroyTextureObject(texture));
}

static void *cuda_allocate_pinned(Device *device, size_t bytes, Error *error) {
  void *memory = NULL;
  return succeeded(device, cudaMallocHost(&memory, bytes), "pinning memory", error) ? memory : NULL;
}

static void cuda_release_pinned(Device *device, void *memory) {
  if (memory) tolerate(cudaFreeHost(memory));
}

static bool cuda_copy(Device *device, void *to, const void *from, size_t bytes, Error *error) {
  return succeeded(device, cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, device->stream),
                   "copying", error);
}

static bool cuda_transfer(Device *device, void *to, const void *from, size_t bytes, Error *error) {
  return cuda_copy(device, to, from, bytes, error) && drained(device, "copying", error);
}

static bool cuda_prepare(Device *device, const Plan *plan, KernelAttributes *attributes,
                         Error *error) {
  struct cudaFuncAttributes found;
  cudaError_t loaded = cudaFuncGetAttributes(&found, plan->function);
  if (loaded == cudaErrorNoKernelImageForDevice || loaded == cudaErrorInvalidDeviceFunction ||
      loaded == cudaErrorUnsupportedPtxVersion) {
    tolerate(loaded);
    explain_missing_kernels(&device->props, error);
    return false;
  }
  if (!succeeded(device, loaded, "loading a kernel", error)) return false;
  *attributes = (KernelAttributes){.registers = found.numRegs,
                                   .max_threads_per_block = found.maxThreadsPerBlock,
                                   .static_shared_bytes = found.sharedSizeBytes};
  size_t shared = all_shared_bytes(plan, attributes);
  // Past the card's limit there is nothing to grant; check_plan explains that.
  if (shared <= DEFAULT_SHARED_LIMIT || shared > device->props.max_shared_per_block) return true;
  return succeeded(device,
                   cudaFuncSetAttribute(plan->function, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                        (int)plan->shared_bytes),
                   "granting shared memory", error);
}

static bool cuda_launch(Device *device, const Kernel *kernel, const Launch *launch, Error *error) {
  suspect(device, kernel->name);
  kernel->run(launch);
  return succeeded(device, cudaGetLastError(), "launching", error);
}

static bool cuda_record_event(Device *device, DeviceEvent event, Error *error) {
  return succeeded(device, cudaEventRecord(((CudaDevice *)device)->events[event], device->stream),
                   "recording an event", error);
}

static bool cuda_elapsed_seconds(Device *device, DeviceEvent from, DeviceEvent to, double *seconds,
                                 Error *error) {
  const cudaEvent_t *events = ((CudaDevice *)device)->events;
  float milliseconds = 0;
  bool ok = succeeded(device, cudaEventSynchronize(events[to]), "running kernels", error) &&
            succeeded(device, cudaEventElapsedTime(&milliseconds, events[from], events[to]),
                      "reading a time", error);
  *seconds = milliseconds / 1e3;
  if (ok && to == EVENT_END) ((CudaDevice *)device)->suspects[0] = '\0';
  return ok;
}

// A fault stays, for the next call to report.
static bool cuda_query_event(Device *device, DeviceEvent event) {
  cudaError_t result = cudaEventQuery(((CudaDevice *)device)->events[event]);
  tolerate(result);
  return result != cudaErrorNotReady;
}

static bool cuda_begin_capture(Device *device, Error *error) {
  return succeeded(device, cudaStreamBeginCapture(device->stream, cudaStreamCaptureModeThreadLocal),
                   "recording a graph", error);
}

static void cuda_release_graph(Device *device, Graph *graph) {
  if (!graph) return;
  if (graph->graph) tolerate(cudaGraphExecDestroy(graph->graph));
  free(graph);
}

static Graph *cuda_end_capture(Device *device, Error *error) {
  cudaGraph_t captured;
  const char *doing = "building a graph";
  if (!succeeded(device, cudaStreamEndCapture(device->stream, &captured), doing, error))
    return NULL;
  Graph *graph = allocate_zeroed(1, sizeof *graph, error);
  // Uploaded now, so that the first launch costs the same as the later ones.
  bool ok =
      graph &&
      succeeded(device, cudaGraphInstantiateWithFlags(&graph->graph, captured, 0), doing, error) &&
      succeeded(device, cudaGraphUpload(graph->graph, device->stream), doing, error);
  tolerate(cudaGraphDestroy(captured));
  if (!ok) {
    cuda_release_graph(device, graph);
    return NULL;
  }
  graph->kernel = ((CudaDevice *)device)->last_kernel;
  return graph;
}

static bool cuda_launch_graph(Device *device, Graph *graph, Error *error) {
  suspect(device, graph->kernel);
  return succeeded(device, cudaGraphLaunch(graph->graph, device->stream), "launching", error);
}

// Some toolkits are installed without NVTX; then a profiler simply shows no ranges.
static void cuda_label(const char *name) {
#ifdef NVTX_VERSION
  if (name)
    nvtxRangePushA(name);
  else
    nvtxRangePop();
#endif
}

static const DeviceOps cuda_ops = {
    .label = cuda_label,
    .close = cuda_close,
    .free_bytes = cuda_free_bytes,
    .allocate = cuda_allocate,
    .allocate_managed = cuda_allocate_managed,
    .release = cuda_release,
    .create_texture = cuda_create_texture,
    .release_texture = cuda_release_texture,
    .allocate_pinned = cuda_allocate_pinned,
    .release_pinned = cuda_release_pinned,
    .upload = cuda_transfer,
    .download = cuda_transfer,
    .copy = cuda_copy,
    .fill = cuda_fill,
    .prepare = cuda_prepare,
    .launch = cuda_launch,
    .record_event = cuda_record_event,
    .elapsed_seconds = cuda_elapsed_seconds,
    .query_event = cuda_query_event,
    .begin_capture = cuda_begin_capture,
    .end_capture = cuda_end_capture,
    .launch_graph = cuda_launch_graph,
    .release_graph = cuda_release_graph,
};

CudaVersions cuda_versions(void) {
  CudaVersions versions = {.toolkit = CUDART_VERSION};
  tolerate(cudaDriverGetVersion(&versions.driver));
  return versions;
}

int cuda_device_count(void) {
  int count = 0;
  tolerate(cudaGetDeviceCount(&count));
  return count;
}

static bool find_card(Device *device, int index, Error *error) {
  DeviceProps *props = &device->props;
  int count = 0;
  CudaVersions versions = cuda_versions();
  props->driver_version = versions.driver;
  props->toolkit_version = versions.toolkit;
  cudaError_t counted = cudaGetDeviceCount(&count);
  if (counted != cudaSuccess) {
    tolerate(counted);
    explain_cuda_absence(props->driver_version, props->toolkit_version, cudaGetErrorString(counted),
                         error);
    return false;
  }
  if (index >= count)
    return FAIL(error, STATUS_FAILURE, "there is no CUDA device %d; this machine has %d, from 0",
                index, count);
  return true;
}

static bool read_props(Device *device, int index, Error *error) {
  struct cudaDeviceProp card;
  if (!succeeded(device, cudaGetDeviceProperties(&card, index), "reading the card's properties",
                 error))
    return false;
  DeviceProps *props = &device->props;
  TEXT_SET(props->name, "%s", card.name);
  props->kind = DEVICE_CUDA;
  ((CudaDevice *)device)->integrated = card.integrated;
  props->index = index;
  props->processors = card.multiProcessorCount;
  props->cache_bytes = (size_t)card.l2CacheSize;
  props->memory_bytes = card.totalGlobalMem;
  props->max_threads_per_block = card.maxThreadsPerBlock;
  props->max_grid = (Extent){card.maxGridSize[0], card.maxGridSize[1]};
  props->max_shared_per_block = card.sharedMemPerBlockOptin;
  props->shared_per_processor = card.sharedMemPerMultiprocessor;
  props->reserved_shared_per_block = card.reservedSharedMemPerBlock;
  props->threads_per_processor = card.maxThreadsPerMultiProcessor;
  props->blocks_per_processor = card.maxBlocksPerMultiProcessor;
  props->registers_per_processor = card.regsPerMultiprocessor;
  props->architecture = card.major * 10 + card.minor;
  // CUDA 13 has these two only as attributes.
  int kilohertz = 0, watchdog = 0;
  bool ok =
      succeeded(device, cudaDeviceGetAttribute(&kilohertz, cudaDevAttrClockRate, index),
                "reading the card's clock", error) &&
      succeeded(device, cudaDeviceGetAttribute(&watchdog, cudaDevAttrKernelExecTimeout, index),
                "reading the card's time limit", error);
  props->clock_hertz = 1e3 * kilohertz;
  props->watchdog = watchdog;
#if CUDART_VERSION >= 12030
  // Under MPS, other programs may hold some of the multiprocessors.
  int shared = 1;
  if (ok && card.cooperativeLaunch &&
      cudaDeviceGetAttribute(&shared, cudaDevAttrMpsEnabled, index) != cudaSuccess)
    (void)cudaGetLastError(); // An older driver cannot tell.
  props->starts_blocks_together = !shared;
#endif
  return ok;
}

static bool create_queue(CudaDevice *cuda, Error *error) {
  Device *device = &cuda->device;
  bool ok = succeeded(device, cudaStreamCreateWithFlags(&device->stream, cudaStreamNonBlocking),
                      "creating a stream", error);
  for (int i = 0; ok && i < DEVICE_EVENTS; i++)
    ok = succeeded(device, cudaEventCreate(&cuda->events[i]), "creating an event", error);
  return ok;
}

bool cuda_describe(int index, DeviceProps *props, Error *error) {
  CudaDevice cuda = {0};
  bool ok = find_card(&cuda.device, index, error) && read_props(&cuda.device, index, error);
  *props = cuda.device.props;
  return ok;
}

Device *cuda_device_open(int index, Error *error) {
  CudaDevice *cuda = allocate_zeroed(1, sizeof *cuda, error);
  if (!cuda) return NULL;
  Device *device = &cuda->device;
  device->ops = &cuda_ops;
  if (find_card(device, index, error) &&
      succeeded(device, cudaSetDevice(index), "starting", error) &&
      read_props(device, index, error) && create_queue(cuda, error))
    return device;
  error->status = STATUS_FAILURE;
  cuda_close(device);
  return NULL;
}
