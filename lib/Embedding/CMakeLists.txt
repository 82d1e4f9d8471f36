spiral_add_library(SpiralEmbedding
  GenerateKernels.cpp
  Linking.cpp
  Outlining.cpp
  LINK SpiralDriver)
