# The runtime is C, which is copied into each library that is generated.
file(GLOB runtime CONFIGURE_DEPENDS Runtime/*.h)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${runtime})
set(RUNTIME_FILES "")
foreach(path ${runtime})
  cmake_path(GET path FILENAME name)
  file(READ ${path} text)
  string(APPEND RUNTIME_FILES "{\"${name}\", R\"c(${text})c\"},\n")
endforeach()
file(CONFIGURE OUTPUT Runtime.inc CONTENT "@RUNTIME_FILES@" @ONLY)

spiral_add_library(SpiralLibrary
  BaseCases.cpp
  Closure.cpp
  Family.cpp
  FourierRules.cpp
  Instances.cpp
  Library.cpp
  Merging.cpp
  PrintBaseCases.cpp
  PrintSteps.cpp
  RealRules.cpp
  Variants.cpp
  LINK SpiralPipelines SpiralTargetC)
target_include_directories(SpiralLibrary SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
