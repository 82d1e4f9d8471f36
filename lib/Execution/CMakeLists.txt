spiral_add_library(SpiralExecution
  Backend.cpp
  Device.cpp
  DeviceRuns.cpp
  EntryPoints.cpp
  ExactComparison.cpp
  Interpreter.cpp
  Linking.cpp
  LoadedKernel.cpp
  Programs.cpp
  Reference.cpp
  SimulatedRanks.cpp
  Synthesis.cpp
  Workload.cpp
  LINK SpiralICode SpiralICodeToVector SpiralKernelABI SpiralRTLTransforms SpiralTargetC)
set(programs
  SPIRAL_LINKER="${LLVM_TOOLS_BINARY_DIR}/ld.lld"
  SPIRAL_OPENMP="${LLVM_LIBRARY_DIR}/libomp.so")
set_source_files_properties(Device.cpp Linking.cpp LoadedKernel.cpp PROPERTIES
  COMPILE_DEFINITIONS "${programs}")

# The run-time library of kernels with threads.
add_library(SpiralOpenMP INTERFACE)
target_link_libraries(SpiralOpenMP INTERFACE ${LLVM_LIBRARY_DIR}/libomp.so)
spiral_export(SpiralOpenMP OpenMP)
