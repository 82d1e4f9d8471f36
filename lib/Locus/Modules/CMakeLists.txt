spiral_add_library(SpiralLocusModules
  Arguments.cpp
  CDocument.cpp
  LoopModules.cpp
  LINK SpiralLoops SpiralSupport)
