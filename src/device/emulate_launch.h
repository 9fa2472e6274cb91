// One launch of a __global__ function on the emulator, for the other files of that device.
#pragma once

#include "device/emulate.h"
#include "emulator/containers.h"

typedef struct LinkedModule {
  const char *ptx;
  EmuModule *module;
} LinkedModule;

typedef struct EmulateDevice {
  Device device;
  DeviceOps ops;
  Device *cpu; // It keeps the clock.
  Emulator *emulator;
  EmulateOptions options;
  ARRAY(LinkedModule) modules; // Of built-in kernels, each loaded when it is first needed.
} EmulateDevice;

typedef struct KernelCall {
  EmuDim grid, block;
  size_t shared_bytes;
  void **arguments; // They point at the values.
  bool is_mistake;  // It has races on purpose, and must show the same wrong picture every time.
  bool cooperative;
} KernelCall;

bool emulate_launch(EmulateDevice *device, EmuKernel *kernel, KernelCall call, Error *error);
KernelAttributes emulate_attributes(const EmuKernel *kernel);
