// Just enough of CUDA for clang-tidy to read the kernels without a toolkit. Never compiled.
#pragma once

// Leaves out libstdc++'s special functions, which are slow to lint and which no kernel can call.
#define _GLIBCXX_BITS_SPECFUN_H
#include <math.h>
#include <stddef.h>
#include <string.h>

#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
#define __launch_bounds__(...)
#define __CUDACC__ 1

struct dim3 {
  unsigned x, y, z;
  constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
};
struct alignas(16) float4 {
  float x, y, z, w;
};
struct alignas(16) uint4 {
  unsigned x, y, z, w;
};
extern const __device__ dim3 threadIdx, blockIdx, blockDim, gridDim;

extern "C" int cudaConfigureCall(dim3, dim3, size_t = 0, struct CUstream_st * = nullptr);
extern "C" unsigned __cudaPushCallConfiguration(dim3, dim3, size_t = 0, void * = nullptr);

enum cudaError_t { cudaSuccess, cudaErrorInvalidValue };
const char *cudaGetErrorString(cudaError_t);

typedef struct CUstream_st *cudaStream_t;
typedef unsigned long long cudaTextureObject_t;
enum cudaMemcpyKind {
  cudaMemcpyHostToDevice,
  cudaMemcpyDeviceToHost,
  cudaMemcpyDeviceToDevice,
  cudaMemcpyDefault
};
template <class T> int cudaMalloc(T **, size_t);
int cudaFree(void *), cudaMemset(void *, int, size_t);
int cudaStreamCreate(cudaStream_t *), cudaStreamSynchronize(cudaStream_t),
    cudaStreamDestroy(cudaStream_t);
int cudaMemcpyAsync(void *, const void *, size_t, cudaMemcpyKind, cudaStream_t);
int cudaMemsetAsync(void *, int, size_t, cudaStream_t);
int cudaLaunchCooperativeKernel(const void *, dim3, dim3, void **, size_t, cudaStream_t);
int cudaMemcpy(void *, const void *, size_t, cudaMemcpyKind);
template <class T>
int cudaMemcpyToSymbolAsync(const T &, const void *, size_t, size_t, cudaMemcpyKind,
                            struct CUstream_st *);

template <class T> __device__ T tex1Dfetch(cudaTextureObject_t, int);
__device__ int atomicAdd(int *, int);
__device__ unsigned atomicAdd(unsigned *, unsigned);
__device__ float atomicAdd(float *, float);
__device__ void *memcpy(void *, const void *, size_t);
__device__ unsigned __ballot_sync(unsigned, int);
__device__ unsigned long long atomicMin(unsigned long long *, unsigned long long);
__device__ unsigned long long min(unsigned long long, unsigned long long);
__device__ float cos(float);
__device__ float exp(float), sqrt(float), j0(float), j1(float);
__device__ float4 __ldcg(const float4 *);
__host__ __device__ int min(int, int);
__device__ int max(int, int);
__device__ unsigned max(unsigned, unsigned);
__device__ int __any_sync(unsigned, int);
__device__ void __threadfence();
__device__ int abs(int);
__device__ float fma(float, float, float);
__device__ double fmax(double, double);
template <class T> __device__ T __shfl_sync(unsigned, T, int);
template <class T> __device__ T __shfl_up_sync(unsigned, T, int);
template <class T> __device__ T __shfl_down_sync(unsigned, T, int);
