//===- Pieces.h - Taking bodies apart and joining them ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_LOOPS_PIECES_H
#define SPIRAL_LIB_LOOPS_PIECES_H

#include "Loop.h"

namespace spiral::loops {

/// One of several loops with the same counter and step.
struct Strand {
  std::string start, end, body;
};

/// Runs `common` from `from` to `to`, which is where all strands run. What they
/// have before and after comes in loops of their own, in their order. So an
/// iteration still follows those of earlier strands up to the same counter.
std::string jamStrands(const Loop &loop, ArrayRef<Strand> strands,
                       StringRef from, StringRef to, StringRef common);

/// The statements of a loop's body, without braces that serve nothing.
std::string getStatements(const c::File &file, const Node &body,
                          const c::Edits &edits);

/// A statement of a block, with the comments and pragmas before it.
std::string getPiece(const c::File &file, const Node &statement,
                     const c::Edits &edits = {});

/// The statements of `body`, if their texts can be moved one by one.
llvm::Expected<SmallVector<const Node *>> getPieces(const Rewrite &rewrite,
                                                    const Node &body);

} // namespace spiral::loops

#endif // SPIRAL_LIB_LOOPS_PIECES_H
