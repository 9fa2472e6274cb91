// Stands in for cuda.c in a build without the CUDA Toolkit.
#include "device/code.h"

Device *cuda_device_open(int index, Error *error) {
  error_set(error, STATUS_FAILURE, "this build was made without the CUDA Toolkit");
  return NULL;
}

Code *cuda_code_load(Device *gpu, const void *cubin, const char *symbol, Error *error) {
  error_set(error, STATUS_FAILURE, "this build was made without the CUDA Toolkit");
  return NULL;
}

CudaVersions cuda_versions(void) {
  return (CudaVersions){0};
}

Code *cuda_code_assemble(Device *gpu, const char *ptx, const char *symbol, Error *error) {
  return cuda_code_load(gpu, ptx, symbol, error);
}

void *cuda_code_variable(Code *code, const char *name, size_t bytes, Error *error) {
  return cuda_code_load(NULL, NULL, name, error);
}
