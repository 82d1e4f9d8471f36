spiral_add_library(SpiralAlgebra
  Constant.cpp
  Index.cpp
  NumberTheory.cpp
  Rational.cpp
  Table.cpp)
