//===- Importer.h - From Clang's tree to ours -------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_C_IMPORTER_H
#define SPIRAL_LIB_C_IMPORTER_H

#include "C/Syntax.h"

#include "llvm/ADT/DenseSet.h"

namespace clang {
class ASTContext;
} // namespace clang

namespace spiral::c {

/// Nodes below this depth are unknown ones.
constexpr unsigned maxDepth = 500;

/// Fills in the nodes of `file`, which has its tokens.
void importFunctions(clang::ASTContext &context, File &file);

/// The last step of that. It gives statements their semicolons, and says which
/// variables escape or are assigned. `loaded` has the lvalues that are read.
void complete(File &file, const llvm::DenseSet<const Node *> &loaded);

} // namespace spiral::c

#endif // SPIRAL_LIB_C_IMPORTER_H
