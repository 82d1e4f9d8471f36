spiral_add_executable(subset-sums subset-sums.cpp LINK SpiralDriver)
