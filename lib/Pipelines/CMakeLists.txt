spiral_add_library(SpiralPipelines
  Pipelines.cpp
  LINK SpiralICodeToOpenMP SpiralICodeToVector SpiralKernelABI SpiralOLToRanks
    SpiralOLToSigma SpiralOLTransforms
    SpiralSigmaToICode SpiralSigmaTransforms)
