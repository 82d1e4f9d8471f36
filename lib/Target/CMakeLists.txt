spiral_add_library(SpiralTargetC
  C/Communication.cpp
  C/Drivers.cpp
  C/Export.cpp
  C/IndexRange.cpp
  C/Interface.cpp
  C/Launcher.cpp
  C/Model.cpp
  C/OpenCL.cpp
  C/Residues.cpp
  C/Runner.cpp
  C/Statements.cpp
  LINK SpiralKernelABI)

spiral_add_library(SpiralTargetLA
  LA/Import.cpp
  LA/Program.cpp
  LINK SpiralTargetSPL)

spiral_add_library(SpiralTargetSPL
  SPL/Blocks.cpp
  SPL/Families.cpp
  SPL/Filters.cpp
  SPL/Formulas.cpp
  SPL/Functions.cpp
  SPL/Import.cpp
  SPL/Macros.cpp
  SPL/Numbers.cpp
  SPL/Operator.cpp
  SPL/Parser.cpp
  SPL/RuleFiles.cpp
  SPL/UserRule.cpp
  SPL/UserTransform.cpp
  LINK SpiralOLTransforms SpiralSupport)

spiral_add_library(SpiralTargetNotation
  Notation/DataFlow.cpp
  Notation/Typesetting.cpp
  LINK SpiralSigma)

spiral_add_library(SpiralTargetHardware
  Hardware/CIRCT.cpp
  Hardware/Names.cpp
  Hardware/Testbench.cpp
  Hardware/Verilog.cpp
  LINK SpiralOLToRTL SpiralRTLTransforms)
