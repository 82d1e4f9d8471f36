//===- Indexing.h - Hierarchical indices ------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LOOPS_INDEXING_H
#define SPIRAL_LOOPS_INDEXING_H

#include "Loops/Rewrite.h"

// "0.2" is the third statement within the first one of a region. Braces that
// belong to no loop or `if` do not count, and neither do empty statements.

namespace spiral::loops {

struct IndexedLoop {
  const Node *node;
  std::string index;
  /// 1 for an outermost loop.
  unsigned level;
  bool isInnermost;
};

/// All loops, in the order of the source.
std::vector<IndexedLoop> listLoops(const Code &code);

/// Where a level has a single loop, 0 names it whatever stands before it. So
/// indices stay valid when code is hoisted.
llvm::Expected<const Node *> findLoop(const Code &code, StringRef index);

/// The place before `siblings[number]`, or after the last of them.
struct Position {
  SmallVector<const Node *> siblings;
  size_t number;
};
llvm::Expected<Position> findPosition(const Code &code, StringRef index);

/// The loop that is all of the body of `loop`, or null.
const Node *getOnlyChild(const Node &loop);

/// Whether the code is one loop, with statements in the innermost alone.
bool isPerfectNest(const Code &code);

} // namespace spiral::loops

#endif // SPIRAL_LOOPS_INDEXING_H
