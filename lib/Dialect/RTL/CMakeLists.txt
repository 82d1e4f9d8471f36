spiral_add_library(SpiralRTL
  IR/Circuit.cpp
  IR/RTLOps.cpp)

spiral_add_library(SpiralRTLTransforms
  Transforms/Pipeline.cpp
  Transforms/Resources.cpp
  LINK SpiralRTL)
