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
    addIdentities(rules);
    addTransposition(rules);
    // From the outermost tag inwards.
    rules.tagRules.emplace_back("vec_replace", mergeWithInnerTags);
    addRankRules(rules);
    addThreadRules(rules);
    addCacheRules(rules);
    addVectorRules(rules);
    return rules;
  }();
  return rules;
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
