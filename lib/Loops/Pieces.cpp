//===- Pieces.cpp - Taking bodies apart and joining them ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Pieces.h"

using namespace spiral;
using namespace spiral::loops;
using llvm::Error;
using llvm::Expected;

std::string loops::jamStrands(const Loop &loop, ArrayRef<Strand> strands,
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
static bool hasDeclarations(const Node &block) {
  return llvm::any_of(block.children, [](const Node *statement) {
    return statement->is(Kind::Declaration);
  });
}

std::string loops::getStatements(const c::File &file, const Node &body,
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

std::string loops::getPiece(const c::File &file, const Node &statement,
                            const c::Edits &edits) {
  std::string text = edits.apply(
      file.text, {file.getLead(statement).begin, statement.span.end});
  return StringRef(text).trim().str() + "\n";
}

Expected<SmallVector<const Node *>> loops::getPieces(const Rewrite &rewrite,
                                                     const Node &body) {
  if (!body.is(Kind::Block))
    return SmallVector<const Node *>{&body};
  if (body.children.size() == 1 && body[0].is(Kind::Block) &&
      rewrite.file.getDirectives(rewrite.file.getLead(body[0])).empty())
    return getPieces(rewrite, body[0]);

  SmallVector<const Node *> pieces;
  unsigned end = body.span.begin + 1;
  for (const Node *statement : body.children) {
    if (statement->span.begin < end ||
        rewrite.file.getLead(*statement).begin != end)
      return refuse(rewrite.quote(*statement) + " is entangled with a macro");
    if (Error error =
            checkNoDirectives(rewrite.file, {end, statement->span.begin}))
      return error;
    end = statement->span.end;
    if (!statement->is(Kind::Empty))
      pieces.push_back(statement);
  }
  if (!rewrite.file.getDirectives({end, body.span.end}).empty())
    return refuse("a directive ends the body " + rewrite.quote(body));
  return pieces;
}
