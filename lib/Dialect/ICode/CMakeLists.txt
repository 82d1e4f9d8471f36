spiral_add_library(SpiralICode
  IR/ICodeOps.cpp
  LINK SpiralOL)

spiral_add_library(SpiralICodeTransforms
  Transforms/Arithmetic.cpp
  Transforms/Scalarize.cpp
  Transforms/Simplify.cpp
  Transforms/Statistics.cpp
  Transforms/Unroll.cpp
  LINK SpiralICode)
