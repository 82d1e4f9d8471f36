//===- MLIRText.h - MLIR that keeps its spelling ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_LOCUS_BRIDGES_MLIRTEXT_H
#define SPIRAL_LIB_LOCUS_BRIDGES_MLIRTEXT_H

#include "Context.h"

namespace spiral::locus {

struct Parsed {
  OwningOpRef<ModuleOp> module;
  /// Where each symbol is in the text.
  DenseMap<mlir::Operation *, StringRef> spans;
};

/// Does not verify, as a region may refer to symbols of its file.
llvm::Expected<Parsed> parseMLIR(const std::string &text, StringRef name,
                                 Context &context);

/// Values keep the names that they were parsed with, and no alias is used.
std::string printMLIR(mlir::Operation *op);

} // namespace spiral::locus

#endif // SPIRAL_LIB_LOCUS_BRIDGES_MLIRTEXT_H
