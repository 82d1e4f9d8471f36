spiral_add_library(SpiralICode
  IR/ICodeOps.cpp
  LINK SpiralOL)

spiral_add_library(SpiralICodeTransforms
  Transforms/Arithmetic.cpp
  Transforms/Intervals.cpp
  Transforms/JoinAccesses.cpp
  Transforms/Scalarize.cpp
  Transforms/Simplify.cpp
  Transforms/SplitMasks.cpp
  Transforms/Statistics.cpp
  Transforms/Unroll.cpp
  Transforms/VectorizeLoops.cpp
  LINK SpiralICode)
