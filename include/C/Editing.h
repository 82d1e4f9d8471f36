//===- Editing.h - Changing the text of a file ------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_C_EDITING_H
#define SPIRAL_C_EDITING_H

#include "C/Syntax.h"

#include <map>

namespace spiral::c {

/// Replacements of spans. One that lies within another has no effect.
class Edits {
public:
  void replace(Span span, std::string text) {
    edits[{span.begin, ~span.end}] = std::move(text);
  }
  bool empty() const { return edits.empty(); }

  /// That part of `text`, with the replacements that lie in it.
  std::string apply(StringRef text, Span part) const;

private:
  /// By start, and the longest first.
  std::map<std::pair<unsigned, unsigned>, std::string> edits;
};

/// A variable, and the C that takes its place.
struct Substitution {
  const Variable *variable;
  std::string text;
};

/// Adds the edits that substitute within `code`, declarators included. It fails
/// if a macro, a type or a directive may hide a use.
LogicalResult substitute(const File &file, const Node &code,
                         ArrayRef<Substitution> substitutions, Edits &edits);

/// Hands out names that a file does not have.
class NameSupply {
public:
  explicit NameSupply(const File &file) : file(file) {}
  /// `wish`, or else `wish2`, `wish3`, ...
  std::string get(const Twine &wish);

private:
  const File &file;
  llvm::StringSet<> given;
};

/// Lays `statements` out to stand in place of `span` of `text`, with its
/// indentation and line ends.
std::string layOut(StringRef statements, StringRef text, Span span);

} // namespace spiral::c

#endif // SPIRAL_C_EDITING_H
