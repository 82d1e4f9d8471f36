//===- Obstacles.cpp - What keeps a loop from being edited ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Loop.h"

#include "llvm/ADT/StringExtras.h"

using namespace spiral;
using namespace spiral::loops;
using llvm::Error;

SmallVector<const c::Directive *> loops::getHints(const c::File &file,
                                                  const Node &loop) {
  // Any other pragma may be one that the user's compiler applies to the loop.
  return llvm::filter_to_vector(
      file.getDirectives(file.getLead(loop)), [](const c::Directive *line) {
        return line->isPragma() && line->words.size() > 1 &&
               !llvm::is_contained(
                   {"@", "scop", "endscop", "message", "polca", "stml", "def"},
                   line->words[1]);
      });
}

/// Whether a `_Pragma`, or a macro that may be one, stands before `loop`.
static bool hasHiddenHint(const c::File &file, const Node &loop) {
  const Node &parent = *loop.parent;
  if (parent.is(Kind::Label))
    return false;
  unsigned from = parent.span.begin + 1;
  for (const Node *sibling : parent.children)
    if (sibling->span.end <= loop.span.begin)
      from = std::max(from, sibling->span.end);
  for (auto token =
           std::ranges::lower_bound(file.tokens, from, {}, &c::Span::begin);
       token->begin < loop.span.begin; ++token) {
    StringRef text = file.getText(*token);
    if ((llvm::isAlpha(text[0]) || text[0] == '_') && text != "else")
      return true;
  }
  return false;
}

/// Refuses a loop that an outer pragma covers, or whose own is out of sight.
static Error checkVisibleHints(const Rewrite &rewrite, const Node &loop) {
  if (hasHiddenHint(rewrite.file, loop))
    return refuse(rewrite.quote(loop) + " follows what may be a pragma");
  unsigned distance = 0;
  for (const Node *outer = loop.parent; outer; outer = outer->parent) {
    if (!outer->isLoop())
      continue;
    ++distance;
    for (const c::Directive *hint : getHints(rewrite.file, *outer))
      for (auto [n, word] : llvm::enumerate(hint->words))
        if (unsigned count = 0;
            word == "collapse" && n + 2 < hint->words.size() &&
            (!llvm::to_integer(hint->words[n + 2], count) || count > distance))
          return refuse(rewrite.quote(loop) +
                        " is collapsed with an outer loop");
  }
  return Error::success();
}

Error loops::checkNoHints(const Rewrite &rewrite, const Node &loop) {
  SmallVector<const c::Directive *> hints = getHints(rewrite.file, loop);
  if (hints.empty())
    return checkVisibleHints(rewrite, loop);
  return refuse(rewrite.quote(loop) + " has '" +
                rewrite.file.getText(hints[0]->span) +
                "', which might not hold afterwards; add pragmas last");
}

/// Whether all that it says is how the iterations of a loop may run.
static bool isAboutIterations(const c::Directive &hint) {
  std::string text = llvm::join(ArrayRef(hint.words).drop_front(), " ") + " ";
  auto starts = [&](StringRef words) {
    return StringRef(text).starts_with(words);
  };
  return llvm::any_of(ArrayRef<StringRef>{"omp parallel for ", "omp for ",
                                          "omp simd ", "GCC ivdep ",
                                          "GCC unroll ", "clang loop ",
                                          "ivdep ", "vector ", "unroll "},
                      starts);
}

llvm::Expected<unsigned> loops::measureHints(const Rewrite &rewrite,
                                             const Node &loop) {
  if (Error error = checkVisibleHints(rewrite, loop))
    return error;
  SmallVector<const c::Directive *> hints = getHints(rewrite.file, loop);
  if (hints.empty())
    return 0;
  for (const c::Directive *hint : hints)
    if (!isAboutIterations(*hint))
      return refuse(rewrite.quote(loop) + " follows '" +
                    rewrite.file.getText(hint->span) +
                    "', which may not be moved or repeated");
  c::Span span = {hints[0]->span.begin, loop.span.begin};
  if (Error error = checkNoDirectives(rewrite.file, span))
    return error;
  if (!rewrite.code.span.contains(span))
    return refuse("the pragma of " + rewrite.quote(loop) +
                  " is outside the region");
  return span.end - span.begin;
}

Error loops::checkNoDirectives(const c::File &file, c::Span span) {
  for (const c::Directive *line : file.getDirectives(span))
    if (!line->isPragma())
      return refuse("'" + file.getText(line->span) +
                    "' stands between the parts that would move");
  return Error::success();
}

Error loops::checkNoJumps(const Rewrite &rewrite, const Node &body) {
  c::Effects effects(body);
  if (effects.jumps.empty())
    return Error::success();
  return refuse("control can pass in or out at " +
                rewrite.quote(*effects.jumps[0]));
}

Error loops::checkCopyable(const Rewrite &rewrite, const Node &code) {
  for (const Node *jump : c::Effects(code).jumps)
    if (jump->is(Kind::Label))
      return refuse("the label at " + rewrite.quote(*jump) +
                    " cannot be copied");
  if (const Node *unique = code.find([](const Node &node) {
        return node.is(Kind::Declarator) && !node.variable->isAutomatic &&
               !node.type->isConst;
      }))
    return refuse("the static variable " + rewrite.quote(*unique) +
                  " cannot be copied");
  return Error::success();
}

Error loops::releaseCounter(Rewrite &rewrite, const Loop &loop) {
  if (rewrite.release(*loop.counter, *loop.node))
    return Error::success();
  return refuse("the value that " + rewrite.quote(*loop.node) + " leaves in '" +
                loop.counter->name + "' may be read later");
}
