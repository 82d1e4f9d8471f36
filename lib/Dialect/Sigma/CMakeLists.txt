spiral_add_library(SpiralSigma
  IR/Move.cpp
  IR/SigmaOps.cpp
  LINK SpiralOL)

spiral_add_library(SpiralSigmaTransforms
  Transforms/AssignBuffers.cpp
  Transforms/Footprint.cpp
  Transforms/Formats.cpp
  Transforms/GPU/AssignBlocks.cpp
  Transforms/GPU/Banks.cpp
  Transforms/GPU/Coalescing.cpp
  Transforms/GPU/Fission.cpp
  Transforms/GPU/Launch.cpp
  Transforms/GPU/SharedMemory.cpp
  Transforms/GPU/Threads.cpp
  Transforms/MergeLoops.cpp
  Transforms/Placement.cpp
  Transforms/SplitLoops.cpp
  Transforms/SplitTables.cpp
  Transforms/Statements.cpp
  Transforms/Stream.cpp
  Transforms/StripMine.cpp
  LINK SpiralICode SpiralOLTransforms SpiralSigma)
