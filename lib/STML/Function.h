//===- Function.h - The text of a function, and its terms -------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_STML_FUNCTION_H
#define SPIRAL_LIB_STML_FUNCTION_H

#include "C/Editing.h"
#include "Term.h"

namespace spiral::stml {

/// Statements of one function: all of them, or a region.
struct Function {
  /// The statements of the body `whole` that lie within `span`.
  Function(const c::File &file, Factory &factory, const Node &whole,
           c::Span span, function_ref<bool(StringRef)> isPure);

  /// Whether `code` may name `variable` where the tree has no node, as in
  /// `sizeof`.
  bool isHiddenIn(Terms code, const c::Variable &variable) const;

  /// The body of the function, in the file.
  const Node *whole;
  /// A block, as it was read and as it is now. Its span is without braces.
  const Term *original, *body;
  /// The identifiers in the function, and those that rules have added.
  llvm::StringSet<> names;
  /// Those of the parameters, and of variables beyond a region.
  llvm::StringSet<> outerNames;
  /// Where names stand without a node.
  std::multimap<std::string, c::Span> hidden;
  /// Variables that have uses out of sight, as in `sizeof` or beyond a region.
  llvm::DenseSet<const c::Variable *> pinned;
  /// Those that code beyond a region may read.
  llvm::DenseSet<const c::Variable *> liveOutside;
};

/// Whether it is `#pragma stml`, `polca` or `def`.
bool isAnnotation(const c::Directive &line);

/// C for terms. What has not changed keeps its text, and no comment is lost.
class Printer {
public:
  explicit Printer(const c::File &file) : file(file) {}

  /// What takes the place of the span of `body`.
  std::string printBody(const Term &body) const;
  /// Statements on lines of their own.
  std::string printLines(Terms statements) const;
  /// In parentheses if it binds less tightly than `precedence`.
  std::string print(const Term &expression, int precedence = 0) const;
  /// For messages: in quotes, on one line.
  std::string quote(const Node &term) const;

private:
  std::string printStatement(const Term &statement, StringRef indent) const;
  std::string printNew(const Term &statement, StringRef indent) const;
  std::string printDeclaration(const Term &declaration) const;
  std::string printBlock(const Term &block, StringRef indent) const;
  std::string printList(const Term &block, c::Span span, StringRef outer) const;
  std::string printLead(const Term &statement, StringRef indent) const;
  void splice(const Term &term, const Term &source, StringRef indent,
              c::Edits &edits) const;
  StringRef getIndent(unsigned offset) const;
  StringRef getUnit() const;

  const c::File &file;
};

/// How tightly a binary operator binds, from 1 for the comma; 0 for none.
int getPrecedence(StringRef op);

} // namespace spiral::stml

#endif // SPIRAL_LIB_STML_FUNCTION_H
