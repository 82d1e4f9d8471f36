spiral_add_library(SpiralPipelines
  Pipelines.cpp
  UpstreamInterfaces.cpp
  LINK SpiralICodeToGPU SpiralICodeToOpenMP SpiralICodeToVector SpiralKernelABI SpiralOLToRanks
    SpiralOLToRTL SpiralOLToSigma SpiralOLTransforms SpiralRTLTransforms
    SpiralSigmaToICode SpiralSigmaTransforms SpiralLinalgToOL SpiralTosaToOL)
