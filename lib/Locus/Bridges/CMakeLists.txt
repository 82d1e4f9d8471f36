spiral_add_library(SpiralLocusBridges
  Generate.cpp
  KernelBlock.cpp
  MLIRDocument.cpp
  MLIRText.cpp
  Outlining.cpp
  Passes.cpp
  LINK SpiralLocusModules SpiralEmbedding)
