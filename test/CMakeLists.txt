set(LLVM_EXTERNAL_LIT ${LLVM_TOOLS_BINARY_DIR}/lit CACHE STRING "The lit to run")
set(Python3_EXECUTABLE /usr/bin/python3 CACHE FILEPATH "The Python that has lit")
find_package(Python3 REQUIRED COMPONENTS Interpreter)

set(options
  PARAMS build=${PROJECT_BINARY_DIR} llvm=${LLVM_BINARY_DIR}
  ARGS -sv --show-unsupported)
set(units ${PROJECT_SOURCE_DIR}/unittests)
set(tools SpiralPlugin spiral spiral-lsp-server spiral-opt spiral-python spiral-translate
  spiral-tune subset-sums)
if(SPIRAL_BUILD_FFTW)
  list(APPEND tools spiral-fftw)
endif()

if(SPIRAL_BUILD_C_FRONT_END)
  list(APPEND tools spiral-stml)
endif()
set(unittests spiral-unittests)
if(SPIRAL_BUILD_LOCUS)
  list(APPEND tools spiral-locus)
  list(APPEND unittests spiral-locus-unittests spiral-loops-unittests)
endif()

add_lit_target(check-lit "Running the lit tests" ${CMAKE_CURRENT_SOURCE_DIR} ${options}
  DEPENDS ${tools})
add_lit_target(check-unit "Running the unit tests" ${units} ${options} DEPENDS ${unittests})
add_lit_target(check "Running all tests" ${CMAKE_CURRENT_SOURCE_DIR} ${units} ${options}
  DEPENDS ${tools} ${unittests})
