set(LLVM_TABLEGEN_EXE ${LLVM_TOOLS_BINARY_DIR}/llvm-tblgen)
set(LLVM_TARGET_DEFINITIONS Options.td)
tablegen(LLVM Options.inc -gen-opt-parser-defs)
add_public_tablegen_target(SpiralLocusOptionsIncGen)
add_dependencies(SpiralIncGen SpiralLocusOptionsIncGen)

spiral_add_library(SpiralLocus
  Bench.cpp
  CommandLine.cpp
  Destination.cpp
  External.cpp
  Journal.cpp
  Main.cpp
  Mirror.cpp
  Paths.cpp
  Progress.cpp
  Project.cpp
  Reference.cpp
  Settings.cpp
  Shell.cpp
  Tokens.cpp
  Tuning.cpp
  LINK SpiralLocusBridges SpiralLocusLanguage)
target_include_directories(SpiralLocus SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
set_source_files_properties(CommandLine.cpp PROPERTIES COMPILE_DEFINITIONS
  SPIRAL_VERSION="${PROJECT_VERSION}")
