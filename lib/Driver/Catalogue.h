//===- Catalogue.h - The list of transforms and their rules -----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_DRIVER_CATALOGUE_H
#define SPIRAL_LIB_DRIVER_CATALOGUE_H

#include "Support/LLVM.h"

#include "mlir/IR/MLIRContext.h"

namespace spiral {

/// Prints, as Markdown, each transform that `context` knows with the breakdown
/// rules that apply to it at some size.
void printCatalogue(llvm::raw_ostream &os, MLIRContext &context);

} // namespace spiral

#endif // SPIRAL_LIB_DRIVER_CATALOGUE_H
