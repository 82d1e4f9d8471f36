//===- StreamRules.cpp - Rules for the tag stream(w) ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A formula suits streaming hardware when it is a product of units I ⊗ A, in
// which each A is a permutation, a diagonal or a small kernel. The radix
// decides the rule tree, and the tag moves afterwards. So the width changes how
// much hardware there is, but never what it computes.
//
//===----------------------------------------------------------------------===//

#include "Tags.h"

#include "Algebra/NumberTheory.h"
#include "Dialect/OL/IR/Traversal.h"

using namespace spiral;
using namespace spiral::ol;

constexpr int64_t maxKernel = StreamAttr::maxKernel;

//===----------------------------------------------------------------------===//
// Equal stages
//===----------------------------------------------------------------------===//

static bool isPowerOf(int64_t n, int64_t radix) {
  return n == 1 || (n % radix == 0 && isPowerOf(n / radix, radix));
}

static Choices equalRadices(DFTOp op) {
  Choices radices;
  int64_t n = op.getSize();
  for (int64_t k = 2; k <= maxKernel && k < n && n <= Index::maxFactor; ++k)
    if (isPowerOf(n, k))
      radices.push_back({k});
  return radices;
}

/// Pease's form of `dit`, in which all stages have the same data flow. With the
/// digit reversal R,
///   DFT(n) = (∏ L(n, k)·(I(n/k) ⊗ DFT(k))·D(m))·R,  for m = n/k, ..., k, 1
/// where D(m) has ω(km)^((i mod k)·(i floordiv n/m)) at position i.
static Formula pease(DFTOp op, const Choice &radix) {
  int64_t n = op.getSize(), k = radix[0], r = op.getRoot();
  Formula stage = L(n, k) * tensor(I(n / k), DFT(k, r));
  Formula product = stage;
  for (int64_t m = n / k; m > 1; m /= k) {
    auto twiddles = [=](const Index &i, IndexScope &) {
      return Table::powers(k * m, r, {i % k, i / (n / m)});
    };
    product = std::move(product) * diagonal(n, twiddles) * stage;
  }
  for (int64_t m = k * k; m <= n; m *= k)
    product = std::move(product) * tensor(I(n / m), L(m, k));
  return product;
}

//===----------------------------------------------------------------------===//
// Which rules break down a transform
//===----------------------------------------------------------------------===//

namespace {
/// A breakdown rule and its choice.
struct Step {
  StringRef rule;
  Choice choice;
};
} // namespace

/// The largest factor of n within the radix, or else the least prime.
static int64_t chooseKernel(int64_t n, int64_t radix) {
  int64_t k = std::min(n, radix);
  while (n % k != 0)
    --k;
  return k > 1 || n == 1 ? k : primeFactors(n).front();
}

static Step chooseStep(DFTOp op, Situation situation) {
  int64_t n = op.getSize(), k = chooseKernel(n, situation.radix);
  if (k == n)
    return {n <= maxKernel ? "unroll" : ""};
  // Only where it gives the bits of `dit`.
  if (situation.iterative && isPowerOf(n, k) &&
      llvm::all_equal(primeFactors(k)))
    return {"pease", {k}};
  // Between coprime factors no multipliers are needed.
  int64_t power = 1, p = primeFactors(n).back();
  while (n % (power * p) == 0)
    power *= p;
  if (power < n)
    return {"good_thomas", {power, n / power}};
  // In time, so that the first input of each kernel has no twiddle factor.
  return {"dit", {k, n / k}};
}

static Step chooseStep(TrigOp op, Situation situation) {
  int64_t n = op.getSize();
  if (op.getKind() != TrigKind::WHT || n <= situation.radix)
    return {n <= maxKernel ? "trig_unroll" : ""};
  int64_t k = chooseKernel(n, situation.radix);
  return {"wht_split", {k, n / k}};
}

static Step chooseStep(MDDFTOp op, Situation) {
  return op.getSizes().size() == 1 ? Step{"one_dimension"}
                                   : Step{"row_column", {1}};
}

constexpr StringLiteral prescribed[] = {
    "unroll",      "pease",     "good_thomas",   "dit",
    "trig_unroll", "wht_split", "one_dimension", "row_column"};

template <size_t rule>
static Choices ifChosen(Operation *op, Situation situation) {
  if (!situation.radix)
    return {};
  Step step = TypeSwitch<Operation *, Step>(op)
                  .Case<DFTOp, MDDFTOp, TrigOp>(
                      [&](auto known) { return chooseStep(known, situation); })
                  .Default(Step());
  return Choices(step.rule == prescribed[rule], step.choice);
}

template <size_t... rule>
static void prescribeSteps(RuleSet &rules, std::index_sequence<rule...>) {
  (std::ranges::find(rules.breakdowns, prescribed[rule], &Rule::getName)
       ->prescribe(ifChosen<rule>),
   ...);
}

//===----------------------------------------------------------------------===//
// Moving the tag
//===----------------------------------------------------------------------===//

using Left = Tagged<StreamAttr>;

static bool isSquare(Value formula) {
  return typeOf(formula).isMatrix() && rowsOf(formula) == columnsOf(formula);
}

bool ol::isPermutationMatrix(Value formula) {
  return !containsOp(formula, [](Operation *op) {
    return !isPermutation(op) &&
           !isa<IdentityOp, ComposeOp, TensorOp, DirectSumOp, IndexedSumOp>(op);
  });
}

/// (stream, t)(A) = stream(A)
static std::optional<Formula> dropOtherTags(TaggedOp op) {
  auto tag = findTag<StreamAttr>(op.getTags());
  if (!tag || op.getTags().size() == 1)
    return std::nullopt;
  return Left{tag}.retag(op.getInput());
}

/// The rule that applies `rightSide` to a square matrix, once it is expanded.
template <auto rightSide>
static std::optional<Formula> onExpanded(TaggedOp op) {
  if (!isa<StreamAttr>(op.getTags()[0]) || !isSquare(op.getInput()) ||
      containsOp(
          op.getInput(),
          llvm::IsaPred<NonTerminalOpInterface, PinOp, TaggedOp, TransposeOp>))
    return std::nullopt;
  return onFirstTag<rightSide, StreamAttr>(op);
}

/// A permutation is RAM banks between switches.
static std::optional<Formula> asMemory(Left left) {
  if (!isPermutationMatrix(left.input))
    return std::nullopt;
  return streamed(left.input, left.tag);
}

/// A diagonal is a ROM and a multiplier in each lane.
static std::optional<Formula> asROM(Left left) {
  if (!isDiagonalMatrix(left.input))
    return std::nullopt;
  return streamed(left.input, left.tag);
}

/// stream(I(m) ⊗ A) = I(m) ⊗ stream(A), whose hardware takes the blocks in
/// turn.
static std::optional<Formula> reuseOverTime(Left left) {
  auto blocks = Repetition::ofBlocks(left.input);
  if (!blocks)
    return std::nullopt;
  return tensor(I(blocks->count), left.retag(blocks->a));
}

/// stream(A(k) ⊗ I(m)) = stream(L(km, k)·(I(m) ⊗ A)·L(km, m))
static std::optional<Formula> transposeColumns(Left left) {
  auto columns = Repetition::ofColumns(left.input);
  if (!columns)
    return std::nullopt;
  int64_t k = rowsOf(columns->a), m = columns->count;
  return left.retag(L(k * m, k) * tensor(I(m), columns->a) * L(k * m, m));
}

/// stream(A·B) = stream(A)·stream(B), and likewise for scaling and for the
/// derivation of a transform that has stages.
static std::optional<Formula> distribute(Left left) {
  Operation *op = left.input.getDefiningOp();
  auto derived = left.as<DerivedOp>();
  if ((left.is<ComposeOp, ScaleOp>() &&
       llvm::all_of(op->getOperands(), isSquare)) ||
      (derived && isa<DFTOp, MDDFTOp, TrigOp, DefinedOp>(
                      derived.getSource().getDefiningOp())))
    return tagSubformulas(op, left.tag);
  return std::nullopt;
}

/// A unit gives up the tag that it had.
static std::optional<Formula> replaceTag(Left left) {
  if (auto unit = left.as<StreamedOp>())
    return streamed(unit.getInput(), left.tag);
  return std::nullopt;
}

/// Anything else that is small is a kernel.
static std::optional<Formula> asKernel(Left left) {
  if (rowsOf(left.input) > maxKernel)
    return std::nullopt;
  return streamed(left.input, left.tag);
}

LogicalResult ol::reportUnstreamed(Operation *op) {
  Value formula = op->getResult(0);
  if (auto derived = dyn_cast<DerivedOp>(op))
    op = derived.getSource().getDefiningOp();
  InFlightDiagnostic error = emitError(op->getLoc(), "cannot stream ");
  if (auto transform = dyn_cast<NonTerminalOpInterface>(op))
    error << transform.describe();
  else
    error << op->getName() << " of " << columnsOf(formula) << " elements";
  if (typeOf(formula).getInputs().size() > 1)
    return error << ": it has several inputs, and a core has one";
  if (!isSquare(formula))
    return error << ": its output must have the length and the elements of its "
                    "input, as both pass at one rate";
  if (isa<DFTOp, MDDFTOp>(op))
    return error << ": the prime factor "
                 << primeFactors(rowsOf(formula)).back()
                 << " would be a kernel of more than " << maxKernel
                 << " points";
  return error << ": it would be a kernel of more than " << maxKernel
               << " points; only DFT, MDDFT, WHT, permutations, diagonals, and "
                  "products of those that keep the length, break into stages";
}

void ol::addStreamRules(RuleSet &rules) {
  rules.breakdowns.emplace_back("pease", equalRadices, pease);
  prescribeSteps(rules, std::make_index_sequence<std::size(prescribed)>());
  const Rule streamRules[] = {
      {"stream_alone", dropOtherTags},
      {"stream_memory", onExpanded<asMemory>},
      {"stream_rom", onExpanded<asROM>},
      {"stream_reuse", onExpanded<reuseOverTime>},
      {"stream_columns", onExpanded<transposeColumns>},
      {"stream_tensor", onExpanded<splitTensor<StreamAttr>>},
      {"stream_distribute", onExpanded<distribute>},
      {"stream_replace", onExpanded<replaceTag>},
      {"stream_kernel", onExpanded<asKernel>},
  };
  llvm::append_range(rules.tagRules, streamRules);
}
