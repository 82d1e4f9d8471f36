spiral_add_library(SpiralAlgebra
  Constant.cpp
  Field.cpp
  Index.cpp
  IndexTable.cpp
  NumberTheory.cpp
  Rational.cpp
  Table.cpp)
