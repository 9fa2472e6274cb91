// The emulator's device: the CPU's, with memory that the emulator knows of and a card's limits.
#include "base/text.h"
#include "device/emulate_launch.h"
#include "device/emulate_runtime.h"
#include "platform/memory.h"

// Buffers lie so far apart that no 32-bit index reaches from one to the next, in a part of the
// address space that Linux leaves empty and that the emulator takes for device memory.
#define FIRST_BUFFER ((uintptr_t)0x380000000000)
#define BUFFER_STRIDE ((uintptr_t)1 << 36)
enum { SPACED_BUFFERS = 256 };

static Emulator *emulator_of(Device *device) {
  return ((EmulateDevice *)device)->emulator;
}

static void *map_far_apart(size_t bytes) {
  for (uintptr_t i = 0; i < SPACED_BUFFERS; i++) {
    uintptr_t wanted = FIRST_BUFFER + i * BUFFER_STRIDE;
    void *memory = memory_map_at(wanted, bytes);
    if (!memory || (uintptr_t)memory == wanted) return memory;
    memory_unmap(memory, bytes);
  }
  return memory_map_at(0, bytes);
}

// A byte more is mapped, so that an empty buffer has an address too.
static void *allocate(Device *device, size_t bytes, Error *error) {
  EmuHostBuffer buffer = {bytes < SIZE_MAX ? map_far_apart(bytes + 1) : NULL, bytes,
                          .at_host_address = true};
  uint64_t address;
  if (buffer.memory && emu_adopt(emulator_of(device), &buffer, &address, error))
    return buffer.memory;
  memory_unmap(buffer.memory, bytes + 1);
  error_set(error, STATUS_BAD_INPUT, "this machine cannot spare %s of memory",
            format_bytes((double)bytes).text);
  return NULL;
}

static void release(Device *device, void *memory) {
  EmuBufferInfo buffer;
  Error ignored;
  if (memory && emu_find_buffer(emulator_of(device), (uintptr_t)memory, &buffer) &&
      emu_free(emulator_of(device), (uintptr_t)memory, &ignored))
    memory_unmap(memory, buffer.bytes + 1);
}

static bool create_texture(Device *device, void *floats, size_t bytes, unsigned long long *texture,
                           Error *error) {
  EmuTexture line = {.address = (uintptr_t)floats,
                     .size = {(uint32_t)(bytes / sizeof(float))},
                     .kind = EMU_TEXEL_FLOAT,
                     .channels = 1,
                     .channel_bytes = sizeof(float),
                     .address_modes = {EMU_BORDER}};
  uint64_t handle = 0;
  bool ok = emu_create_texture(emulator_of(device), &line, &handle, error);
  *texture = handle;
  return ok;
}

static void release_texture(Device *device, unsigned long long texture) {
  emu_destroy_texture(emulator_of(device), texture);
}

static bool record_event(Device *device, DeviceEvent event, Error *error) {
  Device *cpu = ((EmulateDevice *)device)->cpu;
  return cpu->ops->record_event(cpu, event, error);
}

static bool elapsed_seconds(Device *device, DeviceEvent from, DeviceEvent to, double *seconds,
                            Error *error) {
  Device *cpu = ((EmulateDevice *)device)->cpu;
  return cpu->ops->elapsed_seconds(cpu, from, to, seconds, error);
}

static void close_device(Device *device) {
  EmulateDevice *own = (EmulateDevice *)device;
  emu_destroy(own->emulator);
  device_close(own->cpu);
  free(own->modules.at);
  free(own);
}

// Plans are made as for an H100, but without blocks that wait for each other, which would all run
// on one core. With no driver's version, no launch asks to start early.
static DeviceProps emulated_card(const DeviceProps *cpu) {
  DeviceProps props = *cpu;
  props.kind = DEVICE_EMULATE;
  TEXT_SET(props.name, "CUDA emulated on %s", cpu->name);
  props.architecture = 90;
  props.processors = 132;
  props.shared_per_processor = 228 << 10;
  props.reserved_shared_per_block = 1 << 10;
  props.max_shared_per_block = props.shared_per_processor - props.reserved_shared_per_block;
  props.threads_per_processor = 2048;
  props.blocks_per_processor = 32;
  props.registers_per_processor = 65536;
  return props;
}

Device *emulate_device_open(Error *error) {
  EmulateDevice *own = allocate_zeroed(1, sizeof *own, error);
  if (!own) return NULL;
  own->cpu = cpu_device_open(error);
  own->emulator = own->cpu ? emu_create(error) : NULL;
  if (!own->emulator) {
    close_device(&own->device);
    return NULL;
  }
  DeviceOps *ops = &own->ops;
  *ops = *own->cpu->ops;
  ops->close = close_device;
  ops->allocate = ops->allocate_managed = allocate;
  ops->release = release;
  ops->create_texture = create_texture;
  ops->release_texture = release_texture;
  ops->prepare = emulate_prepare;
  ops->launch = emulate_run;
  ops->record_event = record_event;
  ops->elapsed_seconds = elapsed_seconds;
  own->device = (Device){.ops = ops, .props = emulated_card(&own->cpu->props)};
  return &own->device;
}

void emulate_configure(Device *device, EmulateOptions options) {
  ((EmulateDevice *)device)->options = options;
}
