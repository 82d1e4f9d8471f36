//===- Editing.cpp - Changing the text of a file --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "C/Editing.h"

#include "clang/Format/Format.h"
#include "llvm/ADT/StringExtras.h"

#include <set>

using namespace spiral;
using namespace spiral::c;

std::string Edits::apply(StringRef text, Span part) const {
  std::string result;
  for (const auto &[key, replacement] : edits) {
    Span span = {key.first, ~key.second};
    if (!part.contains(span))
      continue;
    (result += text.slice(part.begin, span.begin)) += replacement;
    part.begin = span.end;
  }
  return result += text.slice(part.begin, part.end);
}

/// Whether a sum can stand at `span` without parentheses, as in `a[_ - 1]`.
static bool takesSum(const File &file, Span span) {
  StringRef text = file.text;
  StringRef after = text.drop_front(span.end).ltrim();
  return text.take_front(span.begin).rtrim().ends_with("[") &&
         StringRef("]+-").contains(after.front());
}

LogicalResult c::substitute(const File &file, const Node &code,
                            ArrayRef<Substitution> substitutions,
                            Edits &edits) {
  bool isHidden =
      llvm::any_of(file.getDirectives(code.span), [&](const Directive *line) {
        return !line->isPragma() ||
               llvm::any_of(substitutions, [&](const Substitution &s) {
                 return llvm::is_contained(line->words, s.variable->name);
               });
      });
  std::set<Span> seen;
  code.walk([&](const Node &node) {
    if (node.variable)
      seen.insert(node.span);
    for (const auto &[variable, text] : substitutions) {
      if (node.variable != variable)
        continue;
      isHidden |= !node.isSpelled || file.getText(node.span) != variable->name;
      bool isName = llvm::all_of(
          text, [](char c) { return llvm::isAlnum(c) || c == '_'; });
      edits.replace(node.span, isName || takesSum(file, node.span)
                                   ? text
                                   : "(" + text + ")");
    }
  });
  // Types and `sizeof` have names too.
  for (const Substitution &substitution : substitutions)
    for (Span token : file.findName(substitution.variable->name, code.span))
      isHidden |= !seen.contains(token);
  return failure(isHidden && !substitutions.empty());
}

std::string NameSupply::get(const Twine &wish) {
  std::string name = wish.str();
  for (int n = 2; file.identifiers.contains(name) || !given.insert(name).second;
       ++n)
    name = (wish + Twine(n)).str();
  return name;
}

static StringRef getIndentation(StringRef line) {
  return line.take_while([](char c) { return c == ' ' || c == '\t'; });
}

/// The style of `code`, which starts at the start of a line, and its depth.
static std::pair<clang::format::FormatStyle, size_t>
guessStyle(StringRef code) {
  using clang::format::FormatStyle;
  FormatStyle style = clang::format::getLLVMStyle();
  style.ColumnLimit = 100;
  style.BreakStringLiterals = false;
  style.MaxEmptyLinesToKeep = 0;
  style.ReflowComments = FormatStyle::RCS_Never;
  style.AllowShortBlocksOnASingleLine = FormatStyle::SBS_Never;

  SmallVector<StringRef> indentations;
  for (StringRef line : llvm::split(code, '\n'))
    if (!line.trim().empty() && !line.trim().starts_with("#"))
      indentations.push_back(getIndentation(line));
  if (indentations.empty())
    return {style, 0};
  StringRef first = indentations[0];
  if (first.contains('\t')) {
    style.UseTab = FormatStyle::UT_ForIndentation;
    style.IndentWidth = style.TabWidth = 4;
    return {style, first.count('\t')};
  }
  if (indentations.size() > 1 && indentations[1].size() > first.size())
    style.IndentWidth =
        std::min<size_t>(indentations[1].size() - first.size(), 8);
  return {style, first.size() / style.IndentWidth};
}

std::string c::layOut(StringRef statements, StringRef text, Span span) {
  size_t lineStart = text.take_front(span.begin).rfind('\n') + 1;
  auto [style, depth] = guessStyle(text.slice(lineStart, span.end));
  bool hasReturns =
      text.take_until([](char c) { return c == '\n'; }).ends_with("\r");
  style.LineEnding = hasReturns ? style.LE_CRLF : style.LE_LF;

  // Braces bring the statements to their depth.
  std::string opening = "void f()\n";
  depth = std::clamp<size_t>(depth, 1, 20);
  for (size_t n = 0; n < depth; ++n)
    opening += "{\n";
  constexpr StringRef mark = "SPIRAL_MARK;";
  std::string code = (opening + mark + "\n" + statements + "\n" + mark + "\n" +
                      std::string(depth, '}'))
                         .str();
  std::string result = llvm::cantFail(clang::tooling::applyAllReplacements(
      code, clang::format::reformat(style, code,
                                    {clang::tooling::Range(0, code.size())})));
  return StringRef(result).split(mark).second.rsplit(mark).first.trim().str();
}
