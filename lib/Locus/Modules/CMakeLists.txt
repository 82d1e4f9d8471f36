spiral_add_library(SpiralLocusModules
  Arguments.cpp
  CDocument.cpp
  CSubject.cpp
  LoopModules.cpp
  Queries.cpp
  Rules.cpp
  LINK SpiralLoops SpiralSTML SpiralSupport)
