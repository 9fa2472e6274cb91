// The one file that knows both CUDA and OpenGL.
#include "render/interop.h"

#include <GL/glew.h> // Before CUDA's header, which would pull in the plain gl.h.

#include <cuda_gl_interop.h>

static bool succeeded(cudaError_t result, const char *doing, Error *error) {
  if (result == cudaSuccess) return true;
  (void)cudaGetLastError(); // Or the next launch would be blamed.
  return FAIL(error, STATUS_FAILURE, "CUDA could not %s the pixel buffer (%s)", doing,
              cudaGetErrorName(result));
}

SharedBuffer *interop_register(unsigned gl_buffer, Error *error) {
  SharedBuffer *buffer = NULL;
  cudaError_t result =
      cudaGraphicsGLRegisterBuffer(&buffer, gl_buffer, cudaGraphicsRegisterFlagsWriteDiscard);
  return succeeded(result, "register", error) ? buffer : NULL;
}

void interop_unregister(SharedBuffer *buffer) {
  Error ignored; // It fails only if the context is lost, and then the buffer has gone with it.
  if (buffer) succeeded(cudaGraphicsUnregisterResource(buffer), "release", &ignored);
}

bool interop_paint(SharedBuffer *buffer, Sim *sim, const Viewport *viewport, Error *error) {
  cudaStream_t stream = sim_device(sim)->stream;
  if (!succeeded(cudaGraphicsMapResources(1, &buffer, stream), "map", error)) return false;
  void *pixels; // It may move from one mapping to the next.
  size_t bytes;
  bool ok = succeeded(cudaGraphicsResourceGetMappedPointer(&pixels, &bytes, buffer), "find", error);
  if (ok && bytes < extent_area(viewport->pixels) * sizeof(uint32_t))
    ok = FAIL(error, STATUS_FAILURE, "the mapped pixel buffer is smaller than the view");
  ok = ok && sim_colour(sim, viewport, pixels, error);
  Error later;
  return succeeded(cudaGraphicsUnmapResources(1, &buffer, stream), "unmap", ok ? error : &later) &&
         ok;
}
