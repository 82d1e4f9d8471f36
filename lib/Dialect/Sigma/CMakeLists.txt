spiral_add_library(SpiralSigma
  IR/Move.cpp
  IR/SigmaOps.cpp
  LINK SpiralOL)

spiral_add_library(SpiralSigmaTransforms
  Transforms/AssignBuffers.cpp
  Transforms/Footprint.cpp
  Transforms/Formats.cpp
  Transforms/MergeLoops.cpp
  Transforms/Placement.cpp
  Transforms/SplitLoops.cpp
  Transforms/SplitTables.cpp
  Transforms/Stream.cpp
  Transforms/StripMine.cpp
  LINK SpiralICode SpiralOLTransforms SpiralSigma)
