spiral_add_library(SpiralTargetC
  C/Communication.cpp
  C/Export.cpp
  C/Interface.cpp
  LINK SpiralKernelABI)

spiral_add_library(SpiralTargetSPL
  SPL/Blocks.cpp
  SPL/Filters.cpp
  SPL/Formulas.cpp
  SPL/Import.cpp
  SPL/Numbers.cpp
  SPL/Parser.cpp
  LINK SpiralOLRules)

spiral_add_library(SpiralTargetNotation
  Notation/DataFlow.cpp
  Notation/Typesetting.cpp
  LINK SpiralSigma)
