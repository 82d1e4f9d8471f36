# Every generated header exists before any source compiles.
add_custom_target(SpiralIncGen)

# Parsing MLIR's headers dominates compile time, so all targets share one
# precompiled header. It holds upstream headers only and so is built once.
foreach(target SpiralPCH SpiralLintPCH)
  add_library(${target} OBJECT EXCLUDE_FROM_ALL ${CMAKE_CURRENT_LIST_DIR}/Precompiled.cpp)
  target_precompile_headers(${target} PRIVATE ${CMAKE_CURRENT_LIST_DIR}/Precompiled.h)
  target_compile_options(${target} PRIVATE
    "$<$<CXX_COMPILER_ID:Clang>:SHELL:-Xclang -fno-pch-timestamp>")
endforeach()
# clang-tidy loads all of it for each file, and so gets one without function bodies.
target_compile_options(SpiralLintPCH PRIVATE -w "SHELL:-Xclang -skip-function-bodies")
set_target_properties(SpiralLintPCH PROPERTIES
  PCH_INSTANTIATE_TEMPLATES OFF EXPORT_COMPILE_COMMANDS OFF)

# spiral_export(TARGET NAME) offers a target to other projects as Spiral::NAME.
function(spiral_export target name)
  get_target_property(type ${target} TYPE)
  if(type STREQUAL EXECUTABLE)
    add_executable(Spiral::${name} ALIAS ${target})
  else()
    add_library(Spiral::${name} ALIAS ${target})
  endif()
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
  set_property(GLOBAL APPEND PROPERTY SPIRAL_EXPORTS ${target})
endfunction()

# What a user of any of the C++ libraries needs.
add_library(SpiralHeaders INTERFACE)
target_compile_features(SpiralHeaders INTERFACE cxx_std_20)
target_link_libraries(SpiralHeaders INTERFACE MLIR LLVM)
target_include_directories(SpiralHeaders INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include/spiral>)
target_include_directories(SpiralHeaders SYSTEM INTERFACE
  "$<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include;${LLVM_INCLUDE_DIRS};${MLIR_INCLUDE_DIRS}>")
spiral_export(SpiralHeaders Headers)

function(spiral_configure_target name)
  add_dependencies(${name} SpiralIncGen)
  target_precompile_headers(${name} REUSE_FROM SpiralPCH)
  target_link_libraries(${name} PUBLIC ${ARGN} SpiralHeaders)
endfunction()

# spiral_add_library(NAME source... [LINK library...])
function(spiral_add_library name)
  cmake_parse_arguments(ARG "" "" "LINK" ${ARGN})
  add_library(${name} STATIC ${ARG_UNPARSED_ARGUMENTS})
  string(REGEX REPLACE ^Spiral "" exported ${name})
  spiral_export(${name} ${exported})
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
