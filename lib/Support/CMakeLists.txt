spiral_add_library(SpiralSupport Files.cpp)
