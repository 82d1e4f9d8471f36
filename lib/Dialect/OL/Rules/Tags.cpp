//===- Tags.cpp - What the rules of all tags share ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Tags.h"

#include "Algebra/NumberTheory.h"
#include "Dialect/OL/IR/Traversal.h"

using namespace spiral;
using namespace spiral::ol;

std::optional<Formula> ol::mergeWithInnerTags(TaggedOp op) {
  if (auto inner = op.getInput().getDefiningOp<TaggedOp>())
    return tagged(mergeTags(op.getTags(), inner.getTags()), inner.getInput());
  return std::nullopt;
}

Formula ol::tagSubformulas(Operation *op, Attribute tag) {
  return Formula([=](const Formula::Site &site) {
    ArrayAttr tags = site.builder.getArrayAttr(tag);
    Value copy = mapSubformulas(op, [=](Value a) {
                   // In I ⊗ A the identity is a count, which must stay bare.
                   bool isCount = isa<TensorOp>(op) && isIdentity(a);
                   return isCount ? Formula(a) : tagged(tags, a);
                 }).build(site);
    if (auto derived = copy.getDefiningOp<DerivedOp>())
      derived.setTagsAttr(mergeTags(tags, derived.getTagsAttr()));
    return copy;
  });
}

bool ol::awaitsExpansion(Value formula) {
  return isa<NonTerminalOpInterface, PinOp, TaggedOp>(formula.getDefiningOp());
}

std::optional<Formula> ol::undoVectorTensor(Value formula, Attribute tag) {
  auto vector = formula.getDefiningOp<VectorTensorOp>();
  if (!vector)
    return std::nullopt;
  Value input = vector.getInput();
  auto [a, count] = Repetition::ofColumns(input).value_or(Repetition{input, 1});
  Builder builder(vector);
  return tagged(
      builder.getArrayAttr({tag, builder.getAttr<VecAttr>(vector.getLanes())}),
      tensor(a, I(count * vector.getCount())));
}

int64_t ol::chooseRun(int64_t rows, int64_t bytes) {
  // Each run costs a walk of the page table, which short runs do not repay even
  // if the strip then fits. Longer ones than a page gain nothing.
  constexpr int64_t usual = 512, longest = 4096;
  int64_t shortest = std::clamp(8 * bytes / rows, 2 * cacheLineBytes, usual);
  return llvm::bit_floor<uint64_t>(std::clamp(bytes / rows, shortest, longest));
}

int64_t ol::chooseStripWidth(Value a, int64_t columns, int64_t bytes,
                             int64_t threads, int64_t line) {
  int64_t element = typeOf(a).getInput().elementBytes();
  int64_t wanted =
      std::max(std::min(chooseRun(bytesOf(a) / element, bytes) / element,
                        columns / threads),
               line);
  line = std::max(line, cacheLineBytes / element);
  for (int64_t width = wanted / line * line; 4 * width >= wanted && width > 0;
       width -= line)
    if (columns % (width * threads) == 0)
      return width;
  // The remainder goes to one thread, so each needs several strips.
  if (threads > 1)
    wanted = std::min(wanted, columns / (4 * threads));
  return std::max<int64_t>(llvm::bit_floor<uint64_t>(wanted), line);
}
