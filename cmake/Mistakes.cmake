# A deliberate mistake is a teaching kernel with one thing changed. The change is made here, so the
# faulty file that is compiled and shown can never drift from the right one. "heat/naive" with
# round-down becomes the kernel "heat/naive.round-down". src/demos/mistakes.c describes each.
set(mistake_names "")

function(add_mistake mistake kernels pattern replacement)
  list(FILTER variant_names INCLUDE REGEX "^(${kernels})$")
  foreach(name IN LISTS variant_names)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${kernel_root}/${name}.cu)
    file(READ ${kernel_root}/${name}.cu right)
    string(REGEX REPLACE "${pattern}" "${replacement}" wrong "${right}")
    if(wrong STREQUAL right)
      message(FATAL_ERROR "The mistake ${mistake} finds nothing to change in ${name}.cu")
    endif()
    write_if_changed(${generated}/kernels/${name}.${mistake}.cu "${wrong}")
    list(APPEND mistake_names ${name}.${mistake})
  endforeach()
  set(mistake_names ${mistake_names} PARENT_SCOPE)
endfunction()

set(covering "(heat|jacobi|pulse|wave|threads|saxpy|copy|transpose|matmul|jacobi1d|collatz)/naive")

add_mistake(round-down "${covering}|(heat|jacobi|wave|jacobi1d)/shared"
  "dim3 grid = blocks_to_cover\\(job->size, block\\);"
  "dim3 grid(job->size.width / block.x,   // BUG: rounds down,
            job->size.height / block.y); // BUG: so cells are missed.")

add_mistake(no-barrier "(heat|jacobi|wave|jacobi1d|transpose|matmul)/shared"
  "__syncthreads\\(\\);[^\n]*"
  "// BUG: there is no __syncthreads() here.")

add_mistake(no-halo "(heat|jacobi|wave|jacobi1d)/shared"
  "(if \\(t[xy] == [^)]*\\))[ \n]*(tile\\[[^]]*\\]) =[^;]*;"
  "\\1 \\2 = 0; // BUG: no halo.")

add_mistake(in-place "(heat|jacobi|jacobi1d)/naive"
  "(int [hn]\\) {\n)"
  "\\1  u = next; // BUG: one buffer, read while others write it.\n")

add_mistake(no-sync-timer "${covering}"
  "(  [a-z0-9_]+<<<[^;]*;\n)"
  "  double start = host_clock();
\\1  *job->stopwatch = host_clock() - start; // BUG: it has not run yet.\n")
