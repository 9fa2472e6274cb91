# A test program exits with 77 if what it needs is not there, and CTest reports it as skipped.
add_library(kg_test_support STATIC support.c)
target_link_libraries(kg_test_support PUBLIC kg_cli PkgConfig::CMOCKA)

function(register_test name)
  add_test(NAME ${name} COMMAND ${ARGN})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600 ENVIRONMENT
    "KERNELGLASS=$<TARGET_FILE:kernelglass>;PYTHONDONTWRITEBYTECODE=1;\
LSAN_OPTIONS=suppressions=${CMAKE_CURRENT_SOURCE_DIR}/leaks.supp:print_suppressions=0")
endfunction()

function(add_c_test name)
  add_executable(test_${name} test_${name}.c)
  target_link_libraries(test_${name} PRIVATE kg_test_support)
  if(NOT ARGN)
    register_test(${name} test_${name})
  endif()
  foreach(device IN LISTS ARGN)
    register_test(${name}.${device} test_${name} ${device})
  endforeach()
endfunction()

add_c_test(base)
add_c_test(io)
add_c_test(ui)
add_c_test(kernels cpu cuda)
add_c_test(answers cpu cuda)
add_c_test(measure cpu cuda)
add_c_test(app cpu cuda)
if(HAVE_WINDOW)
  add_c_test(keyboard)
endif()

# The program is also driven from outside, with NumPy and Pillow as independent readers.
set(python "")
foreach(candidate python3 /usr/bin/python3)
  execute_process(COMMAND ${candidate} -c "import numpy, PIL" RESULT_VARIABLE missing
                  OUTPUT_QUIET ERROR_QUIET)
  if(NOT missing AND NOT python)
    set(python ${candidate})
  endif()
endforeach()

function(add_python_test name)
  foreach(device IN LISTS ARGN)
    if(python)
      register_test(${name}.${device} ${python} ${CMAKE_CURRENT_SOURCE_DIR}/test_${name}.py ${device})
    else()
      register_test(${name}.${device} sh -c "echo 'SKIPPED: no Python with NumPy and Pillow' && exit 77")
    endif()
  endforeach()
endfunction()

add_python_test(headless cpu cuda)
add_python_test(compare cpu)
add_python_test(usage cpu)
add_python_test(bench cpu cuda)
add_python_test(window cpu cuda)
