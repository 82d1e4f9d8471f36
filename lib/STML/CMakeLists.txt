set(LLVM_TABLEGEN_EXE ${LLVM_TOOLS_BINARY_DIR}/llvm-tblgen)
set(LLVM_TARGET_DEFINITIONS Options.td)
tablegen(LLVM Options.inc -gen-opt-parser-defs)
add_public_tablegen_target(SpiralSTMLOptionsIncGen)
add_dependencies(SpiralIncGen SpiralSTMLOptionsIncGen)

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS standard.stml)
file(READ standard.stml STANDARD_RULES)
file(CONFIGURE OUTPUT Standard.inc CONTENT "R\"stml(@STANDARD_RULES@)stml\"" @ONLY)

spiral_add_library(SpiralSTML
  Analysis.cpp
  Annotations.cpp
  EffectPredicates.cpp
  Flow.cpp
  Generator.cpp
  Inlining.cpp
  Inspection.cpp
  LawPredicates.cpp
  Layout.cpp
  Main.cpp
  Matcher.cpp
  Metrics.cpp
  Moves.cpp
  Predicates.cpp
  Printer.cpp
  Reader.cpp
  Rewriter.cpp
  RuleChecker.cpp
  RuleParser.cpp
  Steering.cpp
  Substitution.cpp
  Term.cpp
  LINK SpiralC SpiralSearch SpiralSupport)
target_include_directories(SpiralSTML SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
set_source_files_properties(Main.cpp PROPERTIES COMPILE_DEFINITIONS
  SPIRAL_VERSION="${PROJECT_VERSION}")
