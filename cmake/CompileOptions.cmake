# kg_options: what every file of the project is compiled with.
add_library(kg_options INTERFACE)
target_include_directories(kg_options INTERFACE src ${PROJECT_BINARY_DIR}/generated)
target_compile_definitions(kg_options INTERFACE
  $<$<COMPILE_LANGUAGE:C>:_GNU_SOURCE> KERNELGLASS_VERSION="${PROJECT_VERSION}")

# Function tables fix a signature, so unused parameters are normal. Contraction is off so that the
# CPU rounds as written, on every instruction set; the other two flags change no value.
set(c_options -Wall -Wextra -Wconversion -Wshadow -Wno-unused-parameter
    -ffp-contract=off -fno-math-errno -fno-trapping-math)
set(cuda_options -Xcompiler=-Wall,-Wextra -lineinfo -Xptxas=-v)
if(KERNELGLASS_WERROR)
  list(APPEND c_options -Werror)
  list(APPEND cuda_options -Werror=all-warnings)
endif()
if(KERNELGLASS_SANITIZE)
  set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
  list(APPEND c_options ${sanitizers} -fno-omit-frame-pointer)
  target_link_options(kg_options INTERFACE ${sanitizers})
endif()
target_compile_options(kg_options INTERFACE
  "$<$<COMPILE_LANGUAGE:C>:${c_options}>" "$<$<COMPILE_LANGUAGE:CUDA>:${cuda_options}>")
