//===- Term.h - C that is rewritten in memory -------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_STML_TERM_H
#define SPIRAL_LIB_STML_TERM_H

#include "C/Effects.h"

#include "llvm/ADT/DenseSet.h"

namespace spiral::stml {

using c::Kind;
using c::Node;

/// What stands around a statement.
struct Notes {
  /// Comments before it, on its last line, and among its own tokens.
  SmallVector<c::Span, 1> before, after, within;
  /// The lines of `#pragma stml` and `#pragma polca`.
  SmallVector<std::string, 1> pragmas;
  bool followsBlankLine = false;
};

/// A node that never changes, so the states of a search share most of theirs.
/// There are no parentheses, and the body of a loop or an `if` is a block.
struct Term : Node {
  const Term &operator[](size_t n) const;
  const Term &getBody() const { return (*this)[children.size() - 1]; }
  bool mayMention(const c::Variable *wanted) const {
    return mask & getBit(wanted);
  }
  static uint64_t getBit(const c::Variable *variable) {
    return uint64_t{1} << (reinterpret_cast<uintptr_t>(variable) /
                           sizeof(*variable) % 64);
  }
  /// Whether it has an annotation that starts with `word`.
  bool hasPragma(StringRef word) const;

  /// The user's own version, if this is that or differs only in its parts.
  const Term *source = nullptr;
  const Notes *notes = nullptr;
  /// The offset of the code in the file that it is, or that it came from.
  unsigned place = 0;
  uint64_t hash = 0;
  /// A bit for each variable in it.
  uint64_t mask = 0;
  /// The number of its nodes, and of the terms that were made before it.
  unsigned size = 1, serial = 0;
  /// Rules do not look inside: it is the use of a macro, or has a directive.
  bool isOpaque = false;
  bool hasBraces = false, hasComments = false;
};

/// Terms, as the analyses of the front end take them.
using Terms = ArrayRef<const Node *>;
using TermVector = SmallVector<const Node *, 2>;

inline const Term &as(const Node &node) {
  return static_cast<const Term &>(node);
}
inline const Term &Term::operator[](size_t n) const { return as(*children[n]); }

bool areEqual(const Term &a, const Term &b);
bool areEqual(Terms a, Terms b);
bool mentions(Terms code, const c::Variable *variable);
/// The words of an annotation after `stml` or `polca`.
SmallVector<StringRef> splitPragma(StringRef line);

/// Makes and owns terms.
class Factory {
public:
  Factory();

  const Term &add(Term term);
  const Term &make(Kind kind, StringRef text, Terms parts,
                   const c::Type *type = nullptr);
  const Term &withParts(const Term &term, Terms parts);
  const Term &withNotes(const Term &statement, Notes notes);

  /// These work out the type by C's rules, and give null if there is none.
  const Term *makeOperator(Kind kind, StringRef op, Terms operands);
  const Term *makeLiteral(StringRef text);
  const Term &makeReference(const c::Variable &variable);
  /// `value`, in a cast unless it has that type.
  const Term &convert(const Term &value, const c::Type &type);

  /// One of C's own types of numbers, or null.
  const c::Type *getType(StringRef spelling) const;
  const c::Type &getUnknownType() const { return types.front(); }
  const c::Type &getArrayType(const c::Type &element,
                              std::optional<int64_t> count);
  /// The same object for the same arguments, so that equal states are equal.
  /// `sets` names those of the annotations that it is in.
  const c::Variable &getVariable(StringRef name, const c::Type &type,
                                 StringRef sets);

  unsigned getSerial() const { return terms.size(); }

  /// The place of new terms.
  unsigned here = 0;

private:
  const c::Type *promote(const c::Type *type) const;
  const c::Type *balance(const c::Type *a, const c::Type *b) const;

  std::deque<Term> terms;
  std::deque<Notes> allNotes;
  std::deque<c::Type> types;
  std::map<std::array<std::string, 3>, c::Variable> variables;
};

} // namespace spiral::stml

#endif // SPIRAL_LIB_STML_TERM_H
