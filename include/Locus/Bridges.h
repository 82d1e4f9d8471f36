//===- Bridges.h - Locus programs on MLIR and on kernels --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LOCUS_BRIDGES_H
#define SPIRAL_LOCUS_BRIDGES_H

#include "Locus/Document.h"

namespace spiral::locus {

/// Reads MLIR. Its regions are the ops with a string attribute `locus.region`,
/// and the other functions under their own names.
llvm::Expected<std::unique_ptr<Document>> openMLIR(StringRef path);

/// The module `MLIR`: every pass and pipeline, and `MLIR.Pipeline`.
std::vector<Operation> getPassOperations();

/// `Spiral.Generate`, which puts a kernel in place of a region of C.
Operation getGenerateOperation();

} // namespace spiral::locus

#endif // SPIRAL_LOCUS_BRIDGES_H
