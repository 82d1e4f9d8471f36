//===- GPURules.cpp - Rules for the tags gpu(c, μ) and block --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A formula suits a GPU when it is a short product of stages I ⊗ A ⊗ I, in
// which each A fits one thread block. Such a stage is one launch, which reads
// and writes device memory once.
//
//===----------------------------------------------------------------------===//

#include "Tags.h"

#include "Algebra/NumberTheory.h"
#include "Dialect/OL/IR/Traversal.h"
#include "Dialect/OL/IR/Trigonometry.h"
#include "Dialect/OL/Rules/Repetition.h"

using namespace spiral;
using namespace spiral::ol;

//===----------------------------------------------------------------------===//
// What fits a block
//===----------------------------------------------------------------------===//

bool ol::hasGPURadices(int64_t n) {
  return n == 1 || primeFactors(n).back() <= largestGPURadix;
}

/// A large prime factor takes a convolution of a little over twice the length,
/// unless it is the only one and Rader's is easy.
static double getPadding(int64_t n) {
  if (hasGPURadices(n))
    return 1;
  int64_t p = primeFactors(n).back();
  return primeFactors(p - 1).back() <= 13 && hasGPURadices(n / p) ? 1.25 : 2.25;
}

/// A real transform of odd length runs as a complex one.
static double getRealPadding(int64_t n) {
  return getPadding(n) * (n % 2 == 0 ? 1 : 2);
}

static double getPadding(TrigOp op) {
  using enum TrigKind;
  int64_t n = op.getSize();
  std::optional<Sinusoid> wave = Sinusoid::of(op.getKind(), n);
  if (!wave)
    return getRealPadding(n);
  if (llvm::is_contained({DCT2, DCT3, DST2, DST3}, op.getKind()))
    return getPadding(n) * (n % 4 == 0 ? 1 : 2);
  if (wave->row % 2 != 0 && wave->column % 2 != 0 && wave->period % 2 == 0)
    return getPadding(n) * (n % 2 == 0 ? 1 : 4);
  return 2 * getRealPadding(wave->period);
}

/// About the most bytes that are live between two passes of `formula`.
static double getWorkingSet(Value formula) {
  auto longer = [](Value a) {
    return static_cast<double>(std::max(rowsOf(a), columnsOf(a)));
  };
  auto most = [](ArrayRef<int64_t> sizes) {
    return std::ranges::max(
        llvm::map_to_vector(sizes, [](int64_t n) { return getPadding(n); }));
  };
  auto own = static_cast<double>(bytesOf(formula));
  return TypeSwitch<Operation *, double>(formula.getDefiningOp())
      .Case([&](DFTOp op) { return own * getPadding(op.getSize()); })
      .Case([&](MDDFTOp op) { return own * most(op.getSizes()); })
      .Case<PRDFTOp, IPRDFTOp>([&](auto op) {
        return own * most(op.getSizes()) * (op.getSizes().back() % 2 + 1);
      })
      .Case([&](TrigOp op) { return own * getPadding(op); })
      .Case([&](ConvOp op) {
        return 2 * own * (hasGPURadices(op.getSize()) ? 1 : 2.25);
      })
      .Case([&](SpectralOp op) {
        return (op.getBoth() ? 2 : 1) * own * most(op.getSizes());
      })
      .Case([&](NonTerminalOpInterface) { return 3 * own; })
      .Case<UnrolledOp, FeedOp>([&](auto) { return own; })
      .Case([&](TensorOp op) {
        return std::max(getWorkingSet(op.getLhs()) * longer(op.getRhs()),
                        getWorkingSet(op.getRhs()) * longer(op.getLhs()));
      })
      .Case([&](IndexedSumOp op) {
        return getWorkingSet(op.getYielded()) *
               static_cast<double>(op.getCount());
      })
      .Default([&](Operation *op) {
        double parts = 0;
        for (OpOperand &use : getSubformulas(op))
          if (isa<DirectSumOp>(op) ||
              (isa<CartesianOp>(op) && !isFree(use.get())))
            parts += getWorkingSet(use.get());
          else
            own = std::max(own, getWorkingSet(use.get()));
        return std::max(own, parts);
      });
}

//===----------------------------------------------------------------------===//
// Launches
//===----------------------------------------------------------------------===//

using Left = Tagged<GpuAttr>;

/// gpu(A) = A, if that merges into its neighbours or is a launch already.
static std::optional<Formula> dropIfTrivial(Left left) {
  if (left.is<BufferedOp, FeedOp, PointwiseOp>() ||
      (isFree(left.input) && !awaitsExpansion(left.input)))
    return left.input;
  return std::nullopt;
}

/// gpu(I(m) ⊗ A) = I(m) ⊗ gpu(A), and likewise for (I(m) ⊗ A) ⊗ B.
static std::optional<Formula> spreadBlocks(Left left) {
  if (auto blocks = Repetition::ofBlocks(left.input))
    return tensor(I(blocks->count), left.retag(blocks->a));
  auto product = left.as<TensorOp>();
  auto blocks = product ? Repetition::ofBlocks(product.getLhs()) : std::nullopt;
  if (!blocks)
    return std::nullopt;
  return tensor(I(blocks->count),
                left.retag(tensor(blocks->a, product.getRhs())));
}

/// gpu(c, μ)(A ⊗ I(m)) = gpu(c/w, μ/w)(A) ⊗ I(m), as a block takes at least
/// w = min(m, μ) columns.
static std::optional<Formula> spreadColumns(Left left) {
  auto columns = Repetition::ofColumns(left.input);
  if (!columns)
    return std::nullopt;
  int64_t mu = left.tag.getRun(), w = std::min(columns->count, mu);
  auto share =
      GpuAttr::get(left.tag.getContext(),
                   llvm::divideCeilSigned(left.tag.getBytes(), w), mu / w);
  return tensor(left.retag(columns->a, share), I(columns->count));
}

/// gpu(A) = buffered(block(A)), where that fits or needs registers only.
static std::optional<Formula> asBlock(Left left) {
  bool isKernel =
      left.is<UnrolledOp, MatrixOp>() ||
      std::max(rowsOf(left.input), columnsOf(left.input)) <= largestGPURadix;
  if (left.is<TaggedOp>() || !typeOf(left.input).isRepeatable() ||
      (!isKernel &&
       getWorkingSet(left.input) > static_cast<double>(left.tag.getBytes())))
    return std::nullopt;
  return buffered(left.retag(left.input, BlockAttr::get(left.tag.getContext())),
                  1);
}

/// gpu(A·B) = gpu(A)·gpu(B), and likewise for sums and wrappers.
static std::optional<Formula> distribute(Left left) {
  if (!left.is<ComposeOp, CartesianOp, DirectSumOp, IndexedSumOp, ScaleOp,
               DerivedOp>())
    return std::nullopt;
  return tagSubformulas(left.input.getDefiningOp(), left.tag);
}

//===----------------------------------------------------------------------===//
// Within a block
//===----------------------------------------------------------------------===//

/// block(A·B) = block(A)·block(B), and likewise down to the kernels.
static std::optional<Formula> distributeInBlock(Tagged<BlockAttr> left) {
  Operation *op = left.input.getDefiningOp();
  if (awaitsExpansion(left.input) || isFree(left.input) ||
      isa<UnrolledOp, FeedOp>(op) || getSubformulas(op).empty())
    return std::nullopt;
  return tagSubformulas(op, left.tag);
}

void ol::addGPURules(RuleSet &rules) {
  const Rule gpuRules[] = {
      {"gpu_trivial", onFirstTag<dropIfTrivial, GpuAttr>},
      {"gpu_blocks", onFirstTag<spreadBlocks, GpuAttr>},
      {"gpu_columns", onFirstTag<spreadColumns, GpuAttr>},
      {"gpu_fits", onFirstTag<asBlock, GpuAttr>},
      {"gpu_distribute", onFirstTag<distribute, GpuAttr>},
      {"gpu_tensor", onFirstTag<splitTensor<GpuAttr>, GpuAttr>},
      {"gpu_drop", onFirstTag<dropIfExpanded<GpuAttr>, GpuAttr>},
      {"block_distribute", onFirstTag<distributeInBlock, BlockAttr>},
      {"block_drop", onFirstTag<dropIfExpanded<BlockAttr>, BlockAttr>},
  };
  llvm::append_range(rules.tagRules, gpuRules);
}
