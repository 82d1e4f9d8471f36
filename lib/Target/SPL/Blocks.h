//===- Blocks.h - Transforms and building blocks by name ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_TARGET_SPL_BLOCKS_H
#define SPIRAL_LIB_TARGET_SPL_BLOCKS_H

#include "Formulas.h"

namespace spiral::spl {

/// A name of the language, and what gives a call of it its meaning.
template <typename Translate>
struct Form {
  StringRef name, usage;
  size_t leastArguments, mostArguments;
  Translate translate;
};
using BlockForm = Form<FailureOr<Operator> (*)(const Node &)>;

/// The names whose arguments are constants.
ArrayRef<BlockForm> getBlockForms();

/// Those of maps, folds and the kernels made of them. Rule files do not know
/// these, and so may define the names.
ArrayRef<BlockForm> getFunctionForms();

/// An operator with complex entries if `isComplex`, and otherwise an open one.
Operator withEntries(ol::Formula formula, Size columns, Size rows,
                     bool isComplex);

/// A call of Entries, whose matrix may be far too large to list.
struct EntryMatrix {
  static FailureOr<EntryMatrix> translate(const Node &call);

  bool isListable() const {
    return shape.columns <= ol::MatrixOp::maxColumns &&
           shape.rows * shape.columns <= 1 << 20;
  }
  FailureOr<Constant> at(int64_t k, int64_t l) const;

  ol::Shape shape;
  std::string row, column;
  Node entry;
};

/// The entries of `node`, which must be a list that has some.
FailureOr<ArrayRef<Node>> getList(const Node &node);

} // namespace spiral::spl

#endif // SPIRAL_LIB_TARGET_SPL_BLOCKS_H
