spiral_add_library(SpiralExecution
  Backend.cpp
  EntryPoints.cpp
  ExactComparison.cpp
  Interpreter.cpp
  LoadedKernel.cpp
  Reference.cpp
Workload.cpp
  LINK SpiralICode SpiralKernelABI)
set_source_files_properties(Backend.cpp PROPERTIES COMPILE_DEFINITIONS
  SPIRAL_LINKER="${LLVM_TOOLS_BINARY_DIR}/ld.lld")
