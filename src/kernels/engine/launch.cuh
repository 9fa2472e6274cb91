// Starts a pass of any form of the engine.
#pragma once

#include "kernels/engine/stencil.cuh"

// CUDA 12.3 is the first to keep an early start in a graph. Code that was compiled for an older
// card does not wait for the last pass, and so must not start early.
inline bool launch_early(void (*kernel)(Pass), const Plan &plan, const Launch *job, Pass pass) {
#if CUDART_VERSION >= 12030
  bool waits = false;
  for (int built : {__CUDA_ARCH_LIST__})
    waits |= built >= 900 && built / 10 == job->device->architecture;
  if (!job->follows_pass || !plan.starts_early || !waits || job->device->driver_version < 12030)
    return false;
  cudaLaunchAttribute early = {};
  early.id = cudaLaunchAttributeProgrammaticStreamSerialization;
  early.val.programmaticStreamSerializationAllowed = 1;
  cudaLaunchConfig_t config = {
      to_dim3(plan.grid), to_dim3(plan.block), plan.shared_bytes, job->stream, &early, 1};
  (void)cudaLaunchKernelEx(&config, kernel, pass); // The device collects any error.
  return true;
#else
  return false;
#endif
}

// A rank's band of a field may start at any cell.
inline uint4 *first_pack(void *cells) {
  return (uint4 *)((char *)cells + -(uintptr_t)cells % sizeof(uint4));
}

inline void run_plan(const Plan &plan, const Launch *job, Weights weights = {}) {
  auto kernel = (void (*)(Pass))plan.function;
  Pass pass = {(real *)job->out[0],
               (real *)job->out[2],
               (const real *)job->in[0],
               (const real *)job->in[2],
               (const real *)job->in[1],
               job->size,
               plan.tile,
               job->steps,
               plan.period,
               weights,
               job->alone,
               {first_pack(job->out[0]), first_pack(job->out[2])}};
  void *arguments[] = {&pass};
  if (plan.swapped_halo) // The device collects any error.
    (void)cudaLaunchCooperativeKernel(plan.function, to_dim3(plan.grid), to_dim3(plan.block),
                                      arguments, plan.shared_bytes, job->stream);
  else if (!launch_early(kernel, plan, job, pass))
    kernel<<<to_dim3(plan.grid), to_dim3(plan.block), plan.shared_bytes, job->stream>>>(pass);
}
