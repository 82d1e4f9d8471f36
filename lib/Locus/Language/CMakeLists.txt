spiral_add_library(SpiralLocusLanguage
  Builtins.cpp
  Calls.cpp
  CheckCalls.cpp
  Checker.cpp
  Constructs.cpp
  Counting.cpp
  DirectProgram.cpp
  Evaluator.cpp
  Interpreter.cpp
  Operators.cpp
  ParseExpressions.cpp
  Parser.cpp
  Program.cpp
  Stages.cpp
  Syntax.cpp
  Values.cpp
  LINK SpiralSearch SpiralSupport)
