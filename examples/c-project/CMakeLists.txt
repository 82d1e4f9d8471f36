cmake_minimum_required(VERSION 3.25)
project(Spectra LANGUAGES C)

# Takes Spiral from its source if it is given a git URL, and else an installed one.
if(SPIRAL_URL)
  include(FetchContent)
  FetchContent_Declare(Spiral GIT_REPOSITORY ${SPIRAL_URL} GIT_TAG main)
  FetchContent_MakeAvailable(Spiral)
else()
  find_package(Spiral REQUIRED)
endif()

# A kernel that is generated during the build.
spiral_add_kernel(dft SPEC "DFT(1024)")
add_executable(spectrum ../spectrum.c)
target_link_libraries(spectrum PRIVATE dft m)

# One that is compiled at run time.
add_executable(impulse impulse.c)
target_link_libraries(impulse PRIVATE Spiral::spiral)
