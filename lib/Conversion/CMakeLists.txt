spiral_add_library(SpiralOLToSigma
  OLToSigma/DataFlow.cpp
  OLToSigma/Factors.cpp
  OLToSigma/Nest.cpp
  OLToSigma/OLToSigma.cpp
  OLToSigma/OLToStatements.cpp
  OLToSigma/Tiles.cpp
  LINK SpiralOLTransforms SpiralSigmaTransforms)

spiral_add_library(SpiralSigmaToICode
  SigmaToICode/Access.cpp
  SigmaToICode/Compute.cpp
  SigmaToICode/Indices.cpp
  SigmaToICode/KernelEmitter.cpp
  SigmaToICode/Memory.cpp
  SigmaToICode/Pairs.cpp
  SigmaToICode/Residues.cpp
  SigmaToICode/Schedule.cpp
  SigmaToICode/Shuffles.cpp
  SigmaToICode/SigmaToICode.cpp
  SigmaToICode/Tables.cpp
  LINK SpiralICodeTransforms SpiralSigma)

spiral_add_library(SpiralICodeToVector
  ICodeToVector/Functions.cpp
  ICodeToVector/Globals.cpp
  ICodeToVector/ICodeToVector.cpp
  ICodeToVector/Residues.cpp
  LINK SpiralICode)

spiral_add_library(SpiralICodeToOpenMP
  ICodeToOpenMP/ICodeToOpenMP.cpp
  LINK SpiralICode)

spiral_add_library(SpiralICodeToGPU
  ICodeToGPU/ICodeToGPU.cpp
  ICodeToGPU/Stages.cpp
  LINK SpiralICode)

spiral_add_library(SpiralOLToRanks
  OLToRanks/OLToRanks.cpp
  LINK SpiralICode SpiralKernelABI SpiralOLRules SpiralSigma)

spiral_add_library(SpiralKernelABI
  KernelABI/KernelABI.cpp
  LINK SpiralICode)

spiral_add_library(SpiralTosaToOL
  TosaToOL/TosaToOL.cpp
  LINK SpiralOLRules)

spiral_add_library(SpiralLinalgToOL
  LinalgToOL/LinalgToOL.cpp
  LINK SpiralOLRules)

spiral_add_library(SpiralOLToRTL
  OLToRTL/Arithmetic.cpp
  OLToRTL/Datapath.cpp
  OLToRTL/Kernel.cpp
  OLToRTL/Numbers.cpp
  OLToRTL/OLToRTL.cpp
  OLToRTL/Reordering.cpp
  LINK SpiralKernelABI SpiralOLToSigma SpiralRTL SpiralSigmaToICode SpiralSigmaTransforms)
