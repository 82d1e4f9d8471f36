//===- Jamming.h - Running several loops as one -----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_LOOPS_JAMMING_H
#define SPIRAL_LIB_LOOPS_JAMMING_H

#include "Loop.h"

namespace spiral::loops {

/// One of several loops with the same counter and step.
struct Strand {
  std::string start, end, body;
};

/// Runs `common` from `from` to `to`, which is where all strands run. What they
/// have before and after comes in loops of their own, in their order. So an
/// iteration still follows those of earlier strands up to the same counter.
inline std::string jamStrands(const Loop &loop, ArrayRef<Strand> strands,
                              StringRef from, StringRef to, StringRef common) {
  std::string before, after;

  for (const Strand &strand : strands) {
    if (strand.start != from)
      before +=
          loop.getHeader(strand.start, loop.getEarlier(from, strand.end)) +
          strand.body;
    if (strand.end != to)
      after +=
          loop.getHeader(loop.getLater(from, to), strand.end) + strand.body;
  }

  return (before + loop.getHeader(from, to) + " {\n" + common + "}\n" + after)
      .str();
}

/// Whether a block has declarations that its braces must keep apart.
inline bool hasDeclarations(const Node &block) {
  return llvm::any_of(block.children, [](const Node *statement) {
    return statement->is(Kind::Declaration);
  });
}

/// The statements of a loop's body, without braces that serve nothing.
inline std::string getStatements(const c::File &file, const Node &body,
                                 const c::Edits &edits) {
  c::Span lead = file.getLead(body);
  bool isBare = body.is(Kind::Block) && !hasDeclarations(body) &&
                file.getText(body.span).starts_with("{") &&
                file.getText(body.span).ends_with("}") &&
                file.getDirectives(lead).empty();
  std::string text = edits.apply(
      file.text, isBare ? c::Span{body.span.begin + 1, body.span.end - 1}
                        : c::Span{lead.begin, body.span.end});
  return StringRef(text).trim().str() + "\n";
}

/// A statement of a block, with the comments and pragmas before it.
inline std::string getPiece(const c::File &file, const Node &statement,
                            const c::Edits &edits = {}) {
  std::string text = edits.apply(
      file.text, {file.getLead(statement).begin, statement.span.end});
  return StringRef(text).trim().str() + "\n";
}

/// The statements of `body`, if their texts can be moved one by one.
llvm::Expected<SmallVector<const Node *>> getPieces(const Rewrite &rewrite,
                                                    const Node &body);

} // namespace spiral::loops

#endif // SPIRAL_LIB_LOOPS_JAMMING_H
