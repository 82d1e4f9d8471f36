//===- Rewrite.cpp - One step on the loops of a region --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Loop.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace spiral;
using namespace spiral::loops;
using llvm::formatv;

Code::Code(std::shared_ptr<const c::File> parsed, c::Span span, bool isBlock)
    : file(std::move(parsed)), span(span), isBlock(isBlock) {
  for (const Node *body : file->bodies)
    llvm::append_range(statements, findStatements(*body, span));
}

bool Code::canEvaluateEarly(const Node &expression) const {
  const Node &node = expression.stripParentheses();
  if (!mayTrap(node))
    return true;
  if (!node.is(Kind::Member) || !canEvaluateEarly(node[0]))
    return false;
  if (node[0].is(Kind::Reference, "this"))
    return true;
  const Node *part = &node;
  for (; contains(part->parent); part = part->parent)
    if (!part->parent->is(Kind::For) && !part->is(Kind::Declarator) &&
        !isAlwaysEvaluated(*part, *part->parent))
      return false;
  return c::Effects(statements).jumps.empty() &&
         !part->find([](const Node &other) { return other.is(Kind::Jump); });
}

std::string Guard::wrap(StringRef transformed, StringRef baseline) const {
  std::string block =
      ("{\n" + prologue + transformed + "\n" + epilogue + "}").str();
  if (conditions.empty())
    return epilogue.empty() ? transformed.str() : block;
  return formatv("if ({0}) {1} else {{\n{2}\n}", llvm::join(conditions, " && "),
                 block, baseline);
}

void Rewrite::replace(const Node &old, const Twine &statements, bool declares,
                      unsigned lead) {
  bool isBare = !declares && old.parent->is(Kind::Block) &&
                (code.isBlock || code.contains(old.parent));
  edits.replace({old.span.begin - lead, old.span.end},
                isBare ? statements.str() : ("{\n" + statements + "\n}").str());
}

std::string Rewrite::quote(const Node &node) const {
  constexpr size_t longest = 70;
  std::string text = node.isStatement() || node.is(Kind::Declarator) ||
                             node.find([](const Node &part) {
                               return part.is(Kind::OtherExpression);
                             })
                         ? file.getText(node.span).str()
                         : file.spell(node);
  if (node.isLoop() && node.getBody().span.begin > node.span.begin)
    text = file.getText({node.span.begin, file.getLead(node.getBody()).begin});
  SmallVector<StringRef> words;
  llvm::SplitString(text, words);
  text = llvm::join(words, " ");
  return "'" +
         (text.size() > longest ? text.substr(0, longest) + "..." : text) + "'";
}

/// Whether the baseline can be copied, and put in braces.
bool Rewrite::canWrap() const {
  int open = 0;
  for (const c::Directive *line : baseline.file->getDirectives(baseline.span)) {
    StringRef word = line->words.empty() ? "" : StringRef(line->words[0]);
    if (open == 0 && (word == "endif" || word.starts_with("el")))
      return false;
    open += word.starts_with("if") - (word == "endif");
  }
  Rewrite original(baseline, baseline);
  return open == 0 &&
         llvm::all_of(baseline.statements, [&](const Node *statement) {
           bool declares =
               statement->is(Kind::Declaration) &&
               (statement->children.empty() ||
                llvm::any_of(statement->children, [&](const Node *name) {
                  return llvm::any_of(
                      name->variable->uses,
                      [&](const Node *use) { return !baseline.contains(use); });
                }));
           return !declares &&
                  !llvm::errorToBool(checkCopyable(original, *statement));
         });
}

bool Rewrite::assume(std::string condition) {
  if (guard.empty() && !canWrap())
    return false;
  guard.conditions.insert(std::move(condition));
  return true;
}
