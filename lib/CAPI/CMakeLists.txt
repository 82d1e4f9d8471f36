# The compiler runs in a process of its own. So the library takes only a few
# helpers from LLVM, statically and hidden, and its host may have another LLVM.
add_library(spiral SHARED
  CAPI.cpp
  Compiler.cpp
  DiskCache.cpp
  Files.cpp
  Kernel.cpp)
target_include_directories(spiral INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include/CAPI> $<INSTALL_INTERFACE:include>)
target_link_libraries(spiral PRIVATE $<TARGET_FILE:LLVMTargetParser>
  $<TARGET_FILE:LLVMSupport> $<TARGET_FILE:LLVMDemangle>)
target_link_options(spiral PRIVATE
  LINKER:--gc-sections,-z,defs,--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
set_target_properties(spiral PROPERTIES SOVERSION 0)
add_dependencies(spiral spiral-compile)
spiral_export(spiral spiral)
