foreach(tool spiral-compile spiral-opt spiral-translate spiral-tune)
  spiral_add_executable(${tool} ${tool}.cpp LINK SpiralDriver)
endforeach()
