cmake_minimum_required(VERSION 3.25)
project(Spiral VERSION 0.1.0 LANGUAGES C CXX)

option(SPIRAL_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})

option(SPIRAL_BUILD_PYTHON "Build the Python package" ${SPIRAL_BUILD_TESTS})
option(SPIRAL_BUILD_FFTW "Build the libraries with FFTW's interface" ${SPIRAL_BUILD_TESTS})
option(SPIRAL_INSTALL "Make rules to install and to package" ${PROJECT_IS_TOP_LEVEL})
option(SPIRAL_BUILD_C_FRONT_END "Build the front end for C and C++, which needs Clang"
  ${PROJECT_IS_TOP_LEVEL})
include(CMakeDependentOption)
cmake_dependent_option(SPIRAL_BUILD_LOCUS "Build spiral-locus, which needs isl" ON
  SPIRAL_BUILD_C_FRONT_END OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)

find_package(MLIR REQUIRED CONFIG HINTS /usr/lib/llvm-22/lib/cmake/mlir)
list(APPEND CMAKE_MODULE_PATH
  ${MLIR_CMAKE_DIR} ${LLVM_CMAKE_DIR} ${PROJECT_SOURCE_DIR}/cmake)
include(TableGen)
include(AddLLVM)
include(AddMLIR)

include_directories(${PROJECT_SOURCE_DIR}/include)
include_directories(SYSTEM
  ${PROJECT_BINARY_DIR}/include ${LLVM_INCLUDE_DIRS} ${MLIR_INCLUDE_DIRS})
add_compile_options(-Wall -Wextra -Wno-unused-parameter
  -Wno-missing-field-initializers
  # libstdc++ 12 warns about its own std::stable_sort.
  -Wno-deprecated-declarations)
include(AddSpiral)
include(SpiralAddKernel)

add_subdirectory(include)
add_subdirectory(lib)
add_subdirectory(tools)
if(SPIRAL_BUILD_TESTS)
  add_subdirectory(examples)
  add_subdirectory(unittests)
  add_subdirectory(test)
endif()
if(SPIRAL_BUILD_PYTHON)
  add_subdirectory(python)
endif()
if(SPIRAL_INSTALL)
  include(InstallSpiral)
endif()
