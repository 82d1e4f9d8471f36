//===- Rule.h - Rewrite rules on formulas ---------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_DIALECT_OL_RULES_RULE_H
#define SPIRAL_DIALECT_OL_RULES_RULE_H

#include "Dialect/OL/Rules/Formula.h"

namespace spiral::ol {

/// One way to apply a rule, such as the two factors of a Cooley-Tukey step.
using Choice = SmallVector<int64_t, 3>;
using Choices = SmallVector<Choice>;

/// Where a non-terminal stands when a rule is to be chosen for it.
struct Situation {
  /// Whether it will be straight-line code.
  bool unrolled = false;
  /// The lanes of its vec tag.
  int64_t lanes = 1;
  /// The threads of its smp tag.
  int64_t threads = 1;
  /// The bytes of its cache tag, if it is far larger than those.
  int64_t cacheBytes = 0;
  /// The parameters of its mpi tag.
  int64_t ranks = 1, rankColumns = 1;
  Transposed transposed = Transposed::None;
  /// Whether its output replaces its input.
  bool inPlace = false;
  /// Whether the choice will be measured, and so may be one that the cost
  /// model cannot judge.
  bool isSearching = false;
  /// Whether it runs on a GPU, and the bytes of its gpu tag if it is too large
  /// for one thread block.
  bool onGPU = false;
  int64_t blockBytes = 0;
  /// The parameters of its stream tag, if there is one. The width is not among
  /// them, so that it has no effect on the arithmetic.
  int64_t radix = 0;
  bool iterative = false;

  friend auto operator<=>(Situation, Situation) = default;
};

/// An equation, read from left to right.
class Rule {
public:
  /// Picks the choices that the cost model and search consider. Rule trees may
  /// name any.
  using Shortlist = bool (*)(Operation *, const Choice &, Situation);

  /// A rule that applies to `Op` in each of the ways that `choices` lists.
  template <typename Op>
  Rule(StringRef name, Choices (*choices)(Op),
       Formula (*rightSide)(Op, const Choice &), Shortlist shortlist = nullptr)
      : name(name), shortlist(shortlist), listChoices([=](Operation *op) {
          return isa<Op>(op) ? choices(cast<Op>(op)) : Choices();
        }),
        buildRightSide([=](Operation *op, const Choice &choice) {
          return rightSide(cast<Op>(op), choice);
        }) {}

  /// The same for any op, from functions that have state.
  Rule(StringRef name, std::function<Choices(Operation *)> choices,
       std::function<Formula(Operation *, const Choice &)> rightSide,
       Shortlist shortlist)
      : name(name), shortlist(shortlist), listChoices(std::move(choices)),
        buildRightSide(std::move(rightSide)) {}

  /// A rule without choices, which applies wherever it has a right side.
  template <typename Op>
  Rule(StringRef name, std::optional<Formula> (*rightSide)(Op),
       Shortlist shortlist = nullptr)
      : name(name), shortlist(shortlist), listChoices([=](Operation *op) {
          return Choices(isa<Op>(op) && rightSide(cast<Op>(op)) ? 1 : 0);
        }),
        buildRightSide([=](Operation *op, const Choice &) {
          return *rightSide(cast<Op>(op));
        }) {}

  /// Has the rule take over wherever `list` has choices: the cost model then
  /// considers nothing else, and a search both these and the shortlists.
  Rule &prescribe(Choices (*list)(Operation *, Situation)) {
    listPrescribed = list;
    return *this;
  }

  /// Compares a non-terminal with an expansion that begins with this rule, and
  /// reports a difference.
  using Check =
      std::function<LogicalResult(Operation *, const Choice &, Value)>;

  /// Has every use of a rule that is not trusted go through `own`.
  Rule &checkWith(Check own) {
    check = std::move(own);
    return *this;
  }
  LogicalResult checkUse(Operation *op, const Choice &choice,
                         Value expansion) const {
    return check ? check(op, choice, expansion) : success();
  }

  StringRef getName() const { return name; }
  /// The ways in which the rule applies to `op`, if any.
  Choices getChoices(Operation *op) const { return listChoices(op); }
  Choices getPrescribed(Operation *op, Situation situation) const {
    return listPrescribed ? listPrescribed(op, situation) : Choices();
  }
  bool hasShortlist() const { return shortlist; }
  bool isShortlisted(Operation *op, const Choice &choice,
                     Situation situation) const {
    return shortlist && shortlist(op, choice, situation);
  }
  /// Builds a formula equal to `op`, which is left as it is.
  Value apply(OpBuilder &builder, Operation *op, const Choice &choice) const {
    return buildRightSide(op, choice).buildLike(builder, op);
  }

private:
  StringRef name;
  Shortlist shortlist;
  Choices (*listPrescribed)(Operation *, Situation) = nullptr;
  Check check;
  std::function<Choices(Operation *)> listChoices;
  std::function<Formula(Operation *, const Choice &)> buildRightSide;
};

/// The registry of rules.
struct RuleSet {
  static const RuleSet &builtin();

  /// The rules that passes use in `context`.
  static const RuleSet &of(MLIRContext *context);

  /// The same, to add rules to. No pass may be running.
  static RuleSet &extend(MLIRContext *context);

  /// The rule of that name, or null.
  const Rule *lookup(StringRef name) const;
  auto all() const {
    return llvm::concat<const Rule>(breakdowns, identities, tagRules);
  }

  /// Rules for non-terminals. Each right side has simpler non-terminals, except
  /// that of `unroll`. Where costs tie, the earlier rule wins.
  std::vector<Rule> breakdowns;
  /// Equivalent data flows. They apply only on request.
  std::vector<Rule> identities;
  /// Rules for `ol.tagged`, of which the first that applies is taken. Each
  /// moves the tag to a smaller formula, or drops it.
  std::vector<Rule> tagRules;
};

/// Applies the first of `rules` that fits `op`, with its first choice. Returns
/// the rule and its right side, or nulls if none fits.
std::pair<const Rule *, Value> applyFirstRule(OpBuilder &builder, Operation *op,
                                              ArrayRef<Rule> rules);

/// No larger kernel fits the registers of a GPU's thread.
constexpr int64_t largestGPURadix = 32;

/// Whether n is a product of such radices.
bool hasGPURadices(int64_t n);

/// Whether a GPU may take a step of this radix: a kernel within a block, and
/// anything between launches.
inline bool isGPUStep(int64_t radix, Situation situation) {
  return situation.onGPU && !situation.unrolled &&
         (situation.blockBytes || radix <= largestGPURadix);
}

/// Shortlists that several families of rules share.
bool anywhere(Operation *, const Choice &, Situation);
bool inKernels(Operation *, const Choice &, Situation situation);
bool inLoops(Operation *, const Choice &, Situation situation);

/// The pairs (k, m) with km = n and k, m > 1.
Choices factorPairs(Size n);

/// The lengths from `least` to the next power of two, and at most 2^30, that
/// have no prime factor beyond 7.
Choices smoothLengths(int64_t least);

/// Whether `length` is long, and mostly a power of two.
bool isNearlyBinary(int64_t length, Situation situation);

void addDFTRules(RuleSet &rules);
void addBlockedRules(RuleSet &rules);
void addPrimeRules(RuleSet &rules);
void addRealRules(RuleSet &rules);
void addCosineRules(RuleSet &rules);
void addTrigRules(RuleSet &rules);
void addConvolutionRules(RuleSet &rules);
void addSpectralRules(RuleSet &rules);
void addFilterRules(RuleSet &rules);
void addWaveletRules(RuleSet &rules);
void addKernelRules(RuleSet &rules);
void addProductRules(RuleSet &rules);
void addFunctionRules(RuleSet &rules);
void addIdentities(RuleSet &rules);
void addTransposition(RuleSet &rules);
void addStreamRules(RuleSet &rules);
void addRankRules(RuleSet &rules);
void addGPURules(RuleSet &rules);
void addThreadRules(RuleSet &rules);
void addCacheRules(RuleSet &rules);
void addVectorRules(RuleSet &rules);

/// `formula` after `push_transpose` has been applied wherever it fits.
Value pushTranspositions(Value formula);
/// A ⊗ B = (A ⊗ I)(I ⊗ B)
Formula rowsThenColumns(Value a, Value b);

/// Whether so many bytes need no blocking under the tag cache(`cacheBytes`).
bool fitsCache(int64_t bytes, int64_t cacheBytes);

/// Whether `formula` only reorders its input.
bool isPermutationMatrix(Value formula);

/// Says why no rule makes streaming hardware of `op`.
LogicalResult reportUnstreamed(Operation *op);

/// The identity `block_stride`.
Formula blockStride(StrideOp op, const Choice &count);

/// The k of the Cooley-Tukey step that distributes `op`, or 0 if none does. It
/// follows from the size and the ranks alone, so that the transposed output of
/// one kernel is the transposed input of another.
int64_t chooseDistributedColumns(DFTOp op, Situation situation);

} // namespace spiral::ol

#endif // SPIRAL_DIALECT_OL_RULES_RULE_H
