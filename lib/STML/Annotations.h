//===- Annotations.h - What pragmas state about a file ----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_STML_ANNOTATIONS_H
#define SPIRAL_LIB_STML_ANNOTATIONS_H

#include "Term.h"

namespace spiral::stml {

/// An equation that an operation obeys, when its operands are in two sets.
struct Law {
  enum class Kind : uint8_t {
    /// op(x, y) is in the set `other`.
    Closed,
    /// op(x, y) = op(y, x)
    Commutative,
    /// op(x, op(y, z)) = op(inner(x, y), z)
    Associative,
    /// op(x, `other`) = x, or op(`other`, x) = x
    RightIdentity,
    LeftIdentity,
    /// op(x, inner(y, z)) = other(op(x, y), op(x, z))
    DistributesLeft,
    /// op(inner(x, y), z) = other(op(x, z), op(y, z))
    DistributesRight,
  };

  Kind kind;
  /// An operator or the name of a function, and the sets of its operands.
  std::string op, left, right;
  std::string other, inner;
};

class Annotations {
public:
  /// The error and the warnings have their places.
  static llvm::Expected<Annotations> read(const c::File &file,
                                          std::vector<std::string> &warnings);

  bool isPure(StringRef function) const { return pure.contains(function); }
  bool areApart(const c::Variable *a, const c::Variable *b) const;

  /// Whether the value of `expression` is in `set`.
  bool isIn(const Term &expression, StringRef set) const;
  /// Whether the operands of `operation` are in the sets of `law`.
  bool covers(const Law &law, const Term &operation) const;
  SmallVector<StringRef> getSets(const Term &expression) const;
  void add(const c::Variable &variable, StringRef set) {
    members[set].insert(&variable);
  }

  std::vector<Law> laws;

private:
  friend class AnnotationReader;

  llvm::StringSet<> pure;
  /// The variables in each set. An array or a pointer stands for its elements.
  llvm::StringMap<llvm::DenseSet<const c::Variable *>> members;
  std::vector<llvm::DenseSet<const c::Variable *>> separate;
};

/// Whether it applies an operator or a function to two operands.
inline bool isOperation(const Term &term) {
  return (term.is(Kind::Binary) || term.is(Kind::Call)) &&
         term.children.size() == 2;
}

} // namespace spiral::stml

#endif // SPIRAL_LIB_STML_ANNOTATIONS_H
