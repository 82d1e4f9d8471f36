//===- LibraryCommand.h - spiral-compile --library --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_DRIVER_LIBRARYCOMMAND_H
#define SPIRAL_LIB_DRIVER_LIBRARYCOMMAND_H

#include "CommandLine.h"

namespace llvm {
class SourceMgr;
} // namespace llvm

namespace spiral {

/// Writes a library of the transforms in `source` for each precision, whole or
/// not at all. Every failure has had its diagnostic.
LogicalResult writeLibraries(const CommandLine &line,
                             const llvm::SourceMgr &source,
                             MLIRContext &context);

/// Whether `source` is what a library is made from. It reports nothing.
bool namesFamilies(const llvm::SourceMgr &source, MLIRContext &context);

} // namespace spiral

#endif // SPIRAL_LIB_DRIVER_LIBRARYCOMMAND_H
