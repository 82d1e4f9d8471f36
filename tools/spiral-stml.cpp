//===- spiral-stml.cpp - Rewrites C by the user's rules -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "STML/Main.h"

#include "llvm/Support/InitLLVM.h"

int main(int argc, char **argv) {
  llvm::InitLLVM init(argc, argv);
  return failed(spiral::stml::stmlMain({argv + 1, argv + argc}));
}
