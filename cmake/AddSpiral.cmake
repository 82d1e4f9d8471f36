# Every generated header exists before any source compiles.
add_custom_target(SpiralIncGen)

# Parsing MLIR's headers dominates compile time, so all targets share one
# precompiled header. It holds upstream headers only and so is built once.
add_library(SpiralPCH OBJECT ${CMAKE_CURRENT_LIST_DIR}/Precompiled.cpp)
target_precompile_headers(SpiralPCH PRIVATE
  ${CMAKE_CURRENT_LIST_DIR}/Precompiled.h)
target_compile_options(SpiralPCH PRIVATE
  "$<$<CXX_COMPILER_ID:Clang>:SHELL:-Xclang -fno-pch-timestamp>")

function(spiral_configure_target name)
  add_dependencies(${name} SpiralIncGen)
  target_precompile_headers(${name} REUSE_FROM SpiralPCH)
  target_link_libraries(${name} PUBLIC ${ARGN} MLIR LLVM)
endfunction()

# spiral_add_library(NAME source... [LINK library...])
function(spiral_add_library name)
  cmake_parse_arguments(ARG "" "" "LINK" ${ARGN})
  add_library(${name} STATIC ${ARG_UNPARSED_ARGUMENTS})
  spiral_configure_target(${name} ${ARG_LINK})
endfunction()

# spiral_add_executable(NAME source... [LINK library...])
function(spiral_add_executable name)
  cmake_parse_arguments(ARG "" "" "LINK" ${ARGN})
  add_executable(${name} ${ARG_UNPARSED_ARGUMENTS})
  # Compiled like the libraries, or the precompiled header would not match.
  set_target_properties(${name} PROPERTIES POSITION_INDEPENDENT_CODE OFF)
  target_compile_options(${name} PRIVATE -fPIC)
  spiral_configure_target(${name} ${ARG_LINK})
endfunction()

# spiral_tablegen(FILE.td OUTPUT "flags" [OUTPUT "flags"]...)
# Paths are relative to the current directory.
function(spiral_tablegen source)
  set(LLVM_TARGET_DEFINITIONS ${source})
  set(remaining ${ARGN})
  while(remaining)
    list(POP_FRONT remaining output flags)
    separate_arguments(flags)
    get_filename_component(folder ${CMAKE_CURRENT_BINARY_DIR}/${output} DIRECTORY)
    file(MAKE_DIRECTORY ${folder})
    mlir_tablegen(${output} ${flags})
  endwhile()
  string(MAKE_C_IDENTIFIER "Spiral_${ARGV1}" target)
  add_public_tablegen_target(${target})
  add_dependencies(SpiralIncGen ${target})
endfunction()
