set(LLVM_TABLEGEN_EXE ${LLVM_TOOLS_BINARY_DIR}/llvm-tblgen)
set(LLVM_TARGET_DEFINITIONS Options.td)
tablegen(LLVM Options.inc -gen-opt-parser-defs)
add_public_tablegen_target(SpiralOptionsIncGen)
add_dependencies(SpiralIncGen SpiralOptionsIncGen)

spiral_add_library(SpiralDriver
  Catalogue.cpp
  CommandLine.cpp
  Compilation.cpp
  CompileMain.cpp
  CoreCompilation.cpp
  CoreReport.cpp
  CoreTuning.cpp
  Derivation.cpp
  Explanation.cpp
  KernelEvaluator.cpp
  LibraryCommand.cpp
  Offloading.cpp
  RemoteTuning.cpp
  Shapes.cpp
  Translations.cpp
  Tuning.cpp
  LINK SpiralExecution SpiralLibrary SpiralPipelines SpiralTargetC SpiralTargetHardware SpiralTargetNotation
    SpiralTargetLA)
target_include_directories(SpiralDriver SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
set_source_files_properties(CommandLine.cpp PROPERTIES COMPILE_DEFINITIONS
  SPIRAL_VERSION="${PROJECT_VERSION}")
