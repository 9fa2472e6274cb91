# Kernel files are found by their place and compiled once per precision.

# src/kernels/heat/naive.cu becomes the kernel "heat/naive".
function(add_cuda_kernels library)
  set(list "")
  if(HAVE_CUDA)
    file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} src/kernels/*/*.cu)
    foreach(source IN LISTS sources)
      string(REGEX REPLACE "^src/kernels/(.*)\\.cu$" "\\1" name ${source})
      string(MAKE_C_IDENTIFIER "kernel_${name}" symbol)
      string(APPEND list "KERNEL(${symbol})\n")
      set_property(SOURCE ${source} PROPERTY COMPILE_DEFINITIONS
                   KERNEL_NAME="${name}" KERNEL_STEM=${symbol})
      if(name MATCHES "^field/")
        # Stamps, noise and colours must round exactly as on the CPU.
        set_property(SOURCE ${source} PROPERTY COMPILE_OPTIONS --fmad=false)
      endif()
    endforeach()
    add_per_precision(${library} cuda ${sources})
  endif()
  file(CONFIGURE OUTPUT generated/kernel_list.h CONTENT "${list}")
endfunction()

function(add_cpu_kernels library)
  file(GLOB sources CONFIGURE_DEPENDS src/demos/*/cpu*.c)
  add_per_precision(${library} cpu ${sources})
endfunction()

function(add_per_precision library kind)
  foreach(bits 32 64)
    set(objects kg_${kind}_f${bits})
    add_library(${objects} OBJECT ${ARGN})
    target_compile_definitions(${objects} PRIVATE REAL_BITS=${bits})
    target_link_libraries(${objects} PRIVATE kg_options OpenMP::OpenMP_C)
    target_sources(${library} PRIVATE $<TARGET_OBJECTS:${objects}>)
  endforeach()
endfunction()
