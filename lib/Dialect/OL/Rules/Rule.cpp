//===- Rule.cpp - The registry of rules -----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Dialect/OL/Rules/Rule.h"

#include "Tags.h"

using namespace spiral;
using namespace spiral::ol;

const RuleSet &RuleSet::builtin() {
  static const RuleSet rules = [] {
    RuleSet rules;
    addDFTRules(rules);
    addBlockedRules(rules);
    addPrimeRules(rules);
    addRealRules(rules);
    addCosineRules(rules);
    addTrigRules(rules);
    addConvolutionRules(rules);
    addSpectralRules(rules);
    addFilterRules(rules);
    addWaveletRules(rules);
    addKernelRules(rules);
    addProductRules(rules);
    addIdentities(rules);
    addTransposition(rules);
    // From the outermost tag inwards.
    rules.tagRules.emplace_back("vec_replace", mergeWithInnerTags);
    addFunctionRules(rules);
    addStreamRules(rules);
    addRankRules(rules);
    addGPURules(rules);
    addThreadRules(rules);
    addCacheRules(rules);
    addVectorRules(rules);
    return rules;
  }();
  return rules;
}

namespace {
struct ExtendedRules : DialectInterface::Base<ExtendedRules> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(ExtendedRules)
  explicit ExtendedRules(Dialect *dialect) : Base(dialect) {}

  RuleSet rules = RuleSet::builtin();
};
} // namespace

const RuleSet &RuleSet::of(MLIRContext *context) {
  Dialect *dialect = context->getLoadedDialect<OLDialect>();
  auto *extended =
      dialect ? dialect->getRegisteredInterface<ExtendedRules>() : nullptr;
  return extended ? extended->rules : builtin();
}

RuleSet &RuleSet::extend(MLIRContext *context) {
  Dialect *dialect = context->getOrLoadDialect<OLDialect>();
  if (!dialect->getRegisteredInterface<ExtendedRules>())
    dialect->addInterfaces<ExtendedRules>();
  return dialect->getRegisteredInterface<ExtendedRules>()->rules;
}

const Rule *RuleSet::lookup(StringRef name) const {
  for (const Rule &rule : all())
    if (rule.getName() == name)
      return &rule;
  return nullptr;
}

std::pair<const Rule *, Value>
ol::applyFirstRule(OpBuilder &builder, Operation *op, ArrayRef<Rule> rules) {
  for (const Rule &rule : rules)
    if (Choices choices = rule.getChoices(op); !choices.empty())
      return {&rule, rule.apply(builder, op, choices.front())};
  return {};
}

bool ol::anywhere(Operation *, const Choice &, Situation) { return true; }

bool ol::inKernels(Operation *, const Choice &, Situation situation) {
  return situation.unrolled;
}

bool ol::inLoops(Operation *, const Choice &, Situation situation) {
  return !situation.unrolled;
}

Choices ol::factorPairs(Size n) {
  Choices pairs;
  for (int64_t k : divisors(n.value()))
    if (k > 1 && k < n)
      pairs.push_back({k, n.value() / k});
  return pairs;
}

Choices ol::smoothLengths(int64_t least) {
  // The square of a position fits an index.
  constexpr int64_t longest = int64_t{1} << 30;
  int64_t most = std::min<int64_t>(llvm::PowerOf2Ceil(least), longest);
  Choices lengths;
  for (int64_t a = 1; a <= most; a *= 7)
    for (int64_t b = a; b <= most; b *= 5)
      for (int64_t c = b; c <= most; c *= 3)
        for (int64_t m = c; m <= most; m *= 2)
          if (m >= least)
            lengths.push_back({m});
  llvm::sort(lengths);
  return lengths;
}

bool ol::isNearlyBinary(int64_t length, Situation situation) {
  int64_t odd = length >> llvm::countr_zero<uint64_t>(length);
  bool isLikely = odd <= 35 && odd * odd <= length;
  return !situation.unrolled && length > 64 &&
         (isLikely ||
          (situation.isSearching && odd <= 135 && length % 16 == 0));
}
