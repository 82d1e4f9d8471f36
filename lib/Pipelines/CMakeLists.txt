spiral_add_library(SpiralPipelines
  Pipelines.cpp
  LINK SpiralICodeToVector SpiralKernelABI SpiralOLToSigma SpiralOLTransforms
    SpiralSigmaToICode SpiralSigmaTransforms)
