set(LLVM_EXTERNAL_LIT ${LLVM_TOOLS_BINARY_DIR}/lit CACHE STRING "The lit to run")
set(Python3_EXECUTABLE /usr/bin/python3 CACHE FILEPATH "The Python that has lit")
find_package(Python3 REQUIRED COMPONENTS Interpreter)

add_lit_testsuite(check-lit "Running the lit tests" ${CMAKE_CURRENT_SOURCE_DIR}
  PARAMS build=${PROJECT_BINARY_DIR} llvm=${LLVM_BINARY_DIR}
  ARGS -sv --show-unsupported
  DEPENDS SpiralPlugin spiral spiral-lsp-server spiral-opt spiral-python spiral-translate
    spiral-tune subset-sums)
add_custom_target(check-unit spiral-unittests --gtest_brief=1 USES_TERMINAL)
add_custom_target(check DEPENDS check-unit check-lit)
