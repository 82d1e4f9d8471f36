foreach(tool spiral-compile spiral-lsp-server spiral-opt spiral-translate spiral-tune)
  spiral_add_executable(${tool} ${tool}.cpp LINK SpiralEmbedding)
  spiral_export(${tool} ${tool})
endforeach()

if(SPIRAL_BUILD_C_FRONT_END)
  spiral_add_executable(spiral-stml spiral-stml.cpp LINK SpiralSTML)
  spiral_export(spiral-stml spiral-stml)
endif()
if(SPIRAL_BUILD_LOCUS)
  spiral_add_executable(spiral-locus spiral-locus.cpp LINK SpiralLocus)
  spiral_export(spiral-locus spiral-locus)
endif()

add_library(SpiralPlugin MODULE SpiralPlugin.cpp)
spiral_configure_target(SpiralPlugin SpiralEmbedding)
set_target_properties(SpiralPlugin PROPERTIES PREFIX "" DEFINE_SYMBOL ""
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/spiral)
spiral_export(SpiralPlugin Plugin)
