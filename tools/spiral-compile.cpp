//===- spiral-compile.cpp - Specification in, kernel out ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Driver/CompileMain.h"

#include "llvm/Support/InitLLVM.h"

int main(int argc, char **argv) {
  llvm::InitLLVM init(argc, argv);
  return failed(spiral::compileMain({argv + 1, argv + argc})) ? 1 : 0;
}
