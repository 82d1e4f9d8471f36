//===- Tags.h - What the rules of all tags share ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A rule moves the first tag of its list. The others wrap its right side, and
// join that tag again wherever they meet it.
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_DIALECT_OL_RULES_TAGS_H
#define SPIRAL_LIB_DIALECT_OL_RULES_TAGS_H

#include "Dialect/OL/Rules/Repetition.h"
#include "Dialect/OL/Rules/Rule.h"

namespace spiral::ol {

/// A tag rule's left side: a `Tag` on `input`, and then other tags.
template <typename Tag>
struct Tagged {
  /// The op of the formula, if it is an `Op`.
  template <typename Op>
  Op as() const {
    return input.getDefiningOp<Op>();
  }
  template <typename... Ops>
  bool is() const {
    return isa<Ops...>(input.getDefiningOp());
  }

  /// `a` under this tag, or under another.
  Formula retag(Formula a, Attribute other = nullptr) const {
    return tagged(
        ArrayAttr::get(tag.getContext(), other ? other : Attribute(tag)),
        std::move(a));
  }

  Tag tag;
  Value input;
};

/// The rule for `ol.tagged` that applies `rightSide` to its first tag.
template <auto rightSide, typename Tag>
std::optional<Formula> onFirstTag(TaggedOp op) {
  ArrayRef<Attribute> tags = op.getTags().getValue();
  if (!isa<Tag>(tags.front()))
    return std::nullopt;
  std::optional<Formula> right =
      rightSide(Tagged<Tag>{cast<Tag>(tags.front()), op.getInput()});
  if (!right || tags.size() == 1)
    return right;
  return tagged(ArrayAttr::get(op.getContext(), tags.drop_front()), *right);
}

/// s(t(A)) = (s, t)(A), in order of depth.
std::optional<Formula> mergeWithInnerTags(TaggedOp op);

/// A copy of `op` with `tag` on each of its subformulas.
Formula tagSubformulas(Operation *op, Attribute tag);

/// Whether a tag on `formula` stays until a rule tree is chosen for it.
bool awaitsExpansion(Value formula);

/// The last resort for a tag: what no rule breaks up runs as it is.
template <typename Tag>
std::optional<Formula> dropIfExpanded(Tagged<Tag> left) {
  if (awaitsExpansion(left.input))
    return std::nullopt;
  return left.input;
}

/// t(A ⊗ B) = t((A ⊗ I)(I ⊗ B))
template <typename Tag>
std::optional<Formula> splitTensor(Tagged<Tag> left) {
  auto product = left.template as<TensorOp>();
  if (!product || isIdentity(product.getLhs()) || isIdentity(product.getRhs()))
    return std::nullopt;
  return left.retag(rowsThenColumns(product.getLhs(), product.getRhs()));
}

/// A ⊗ I on vectors as the tagged formula that it came from, so that a tag that
/// arrives later comes first.
std::optional<Formula> undoVectorTensor(Value formula, Attribute tag);

/// The bytes in each of the `rows` of a strip that is to fill about `bytes`.
int64_t chooseRun(int64_t rows, int64_t bytes);

/// The width of strips of A ⊗ I(columns) that fill about `bytes`. It gives each
/// of the `threads` equally many, and whole lines, if some width near does.
int64_t chooseStripWidth(Value a, int64_t columns, int64_t bytes,
                         int64_t threads = 1, int64_t line = 1);

} // namespace spiral::ol

#endif // SPIRAL_LIB_DIALECT_OL_RULES_TAGS_H
