# Kernel files are found by their place and compiled once per precision.
# src/kernels/heat/naive.cu becomes the kernel "heat/naive".
set(kernel_root ${PROJECT_SOURCE_DIR}/src/kernels)
set(generated ${PROJECT_BINARY_DIR}/generated)
file(GLOB kernel_names CONFIGURE_DEPENDS RELATIVE ${kernel_root} ${kernel_root}/*/*.cu)
list(TRANSFORM kernel_names REPLACE "\\.cu$" "")

function(add_per_precision library kind)
  foreach(bits 32 64)
    set(objects kg_${kind}_f${bits})
    add_library(${objects} OBJECT ${ARGN})
    target_compile_definitions(${objects} PRIVATE REAL_BITS=${bits})
    target_link_libraries(${objects} PRIVATE kg_options OpenMP::OpenMP_C)
    target_sources(${library} PRIVATE $<TARGET_OBJECTS:${objects}>)
  endforeach()
endfunction()

# Writes a file from `template` for each named kernel, and the list that registry.c includes.
function(wrap_kernels template prefix ending)
  set(units "")
  set(list "")
  foreach(name IN LISTS ARGN)
    string(MAKE_C_IDENTIFIER ${name} stem)
    string(APPEND list "KERNEL(${prefix}_${stem})\n")
    configure_file(cmake/${template} ${generated}/${stem}.${ending} @ONLY)
    list(APPEND units ${generated}/${stem}.${ending})
  endforeach()
  file(CONFIGURE OUTPUT ${generated}/${prefix}_list.h CONTENT "${list}")
  set(units ${units} PARENT_SCOPE)
endfunction()

function(add_cuda_kernels library)
  if(NOT HAVE_CUDA)
    wrap_kernels(kernel.cu.in kernel cu)
    file(CONFIGURE OUTPUT ${generated}/built_list.h CONTENT "")
    return()
  endif()
  wrap_kernels(kernel.cu.in kernel cu ${kernel_names})
  set(CMAKE_CUDA_COMPILER_LAUNCHER
      sh ${PROJECT_SOURCE_DIR}/cmake/keep-ptxas-report.sh ${CMAKE_CUDA_COMPILER_LAUNCHER})
  add_per_precision(${library} cuda ${units})
  # Stamps, noise and colours must round exactly as on the CPU.
  list(FILTER units INCLUDE REGEX "/field_[^/]*$")
  set_property(SOURCE ${units} PROPERTY COMPILE_OPTIONS --fmad=false)

  set(objects $<TARGET_OBJECTS:kg_cuda_f32> $<TARGET_OBJECTS:kg_cuda_f64>)
  add_custom_command(
    OUTPUT ${generated}/built_list.h
    COMMAND ${CMAKE_COMMAND} "-DOBJECTS=${objects}" -DOUTPUT=${generated}/built_list.h
            -P ${PROJECT_SOURCE_DIR}/cmake/Registers.cmake
    DEPENDS kg_cuda_f32 kg_cuda_f64 ${objects} cmake/Registers.cmake
    VERBATIM)
  target_sources(${library} PRIVATE ${generated}/built_list.h)
endfunction()

# The demos' variants once more, for the host: see src/kernels/emulation/tracer.h.
function(add_host_kernels library)
  list(FILTER kernel_names EXCLUDE REGEX "^field/|/residual$")
  wrap_kernels(host_kernel.cpp.in host cpp ${kernel_names})
  file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${kernel_root}
       ${kernel_root}/*.cu ${kernel_root}/*.cuh)
  set(copies "")
  foreach(file IN LISTS files)
    set(copy ${generated}/host/kernels/${file})
    add_custom_command(
      OUTPUT ${copy}
      COMMAND ${CMAKE_COMMAND} -DSOURCE=${kernel_root}/${file} -DOUTPUT=${copy}
              -P ${PROJECT_SOURCE_DIR}/cmake/HostKernel.cmake
      DEPENDS ${kernel_root}/${file} cmake/HostKernel.cmake
      VERBATIM)
    list(APPEND copies ${copy})
  endforeach()
  add_custom_target(kg_host_sources DEPENDS ${copies})

  add_per_precision(${library} host ${units})
  foreach(objects kg_host_f32 kg_host_f64)
    add_dependencies(${objects} kg_host_sources)
    target_include_directories(${objects} BEFORE PRIVATE ${generated}/host)
    # Unoptimised, so that each access in the source stays one instruction.
    target_compile_options(${objects} PRIVATE -O0 -fno-sanitize=all -fsanitize=thread -fno-lto)
  endforeach()
endfunction()

function(add_cpu_kernels library)
  file(GLOB sources CONFIGURE_DEPENDS src/demos/*/cpu*.c)
  add_per_precision(${library} cpu ${sources})
endfunction()
