include(Transforms.cmake)
find_package(Threads REQUIRED)

# spiral_add_fftw_library(NAME TYPE source... [LINK library...]) makes
# libNAME.so.3, in a folder of its own so that it shadows FFTW only when asked.
function(spiral_add_fftw_library name type)
  cmake_parse_arguments(ARG "" "" "LINK" ${ARGN})
  set(target spiral-${name})
  set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
  add_library(${target} SHARED ${ARG_UNPARSED_ARGUMENTS})
  target_compile_definitions(${target} PRIVATE
    _POSIX_C_SOURCE=200809L $<$<STREQUAL:${type},f32>:SPIRAL_FFTW_SINGLE>)
  target_compile_options(${target} PRIVATE -O2)
  # The companions take only the header of the transforms.
  target_include_directories(${target} PRIVATE
    $<TARGET_PROPERTY:SpiralTransforms_${type},INTERFACE_INCLUDE_DIRECTORIES>)
  target_link_libraries(${target} PRIVATE ${ARG_LINK} Threads::Threads)
  # Threads and plans keep pointers into the code, so it is never unloaded.
  target_link_options(${target} PRIVATE
    LINKER:--gc-sections,-Bsymbolic-functions,-z,defs,-z,nodelete,--enable-new-dtags
    LINKER:--version-script=${exports})
  set_target_properties(${target} PROPERTIES
    C_STANDARD 11 C_EXTENSIONS OFF
    OUTPUT_NAME ${name} SOVERSION 3
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/fftw
    BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH $ORIGIN INSTALL_RPATH_USE_LINK_PATH OFF
    LINK_DEPENDS ${exports})
  add_dependencies(spiral-fftw ${target})
  set_property(GLOBAL APPEND PROPERTY SPIRAL_FFTW_LIBRARIES ${target})
endfunction()

set(names fftw3 fftw3f)
set(types f64 f32)
add_custom_target(spiral-fftw)
foreach(name type IN ZIP_LISTS names types)
  spiral_add_fftw_library(${name} ${type}
    Advanced.c
    Buffers.c
    Copy.c
    Describe.c
    Fortran.c
    FortranPlanners.c
    Guru.c
    Memory.c
    Plan.c
    Planner.c
    Problem.c
    Reduce.c
    Settings.c
    Shape.c
    Step.c
    Wisdom.c
    WisdomText.c
    LINK SpiralTransforms_${type} m)
  spiral_add_fftw_library(${name}_threads ${type} Pool.c Threads.c LINK spiral-${name})
  spiral_add_fftw_library(${name}_omp ${type} OpenMP.c Threads.c LINK spiral-${name} gomp)
endforeach()
