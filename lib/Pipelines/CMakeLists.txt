spiral_add_library(SpiralPipelines
  Pipelines.cpp
  UpstreamInterfaces.cpp
  LINK SpiralICodeToGPU SpiralICodeToOpenMP SpiralICodeToVector SpiralKernelABI SpiralOLToRanks
    SpiralOLToSigma SpiralOLTransforms
    SpiralSigmaToICode SpiralSigmaTransforms SpiralTosaToOL)
