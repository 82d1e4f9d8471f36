//===- Conditions.cpp - From polyhedra back to C --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Model.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace spiral;
using namespace spiral::loops;
using llvm::formatv;

std::string Model::spell(const Linear &linear) const {
  std::string text;
  for (bool isNegative : {false, true})
    for (auto [symbol, coefficient] : linear.terms) {
      if ((coefficient < 0) != isNegative)
        continue;
      text +=
          text.empty() ? (isNegative ? "-" : "") : (isNegative ? " - " : " + ");
      if (std::abs(coefficient) != 1)
        text += std::to_string(std::abs(coefficient)) + " * ";
      text += meanings[symbol].text;
    }
  return text.empty() ? std::to_string(linear.constant)
                      : plus(text, linear.constant);
}

std::optional<std::string> Model::spellBound(ArrayRef<Linear> constraints,
                                             Symbol symbol,
                                             bool isUpper) const {
  std::deque<std::string> bounds;
  for (const Linear &constraint : constraints) {
    // d x <= e gives floor(e / d), and d x >= e gives floor((e + d - 1) / d).
    int64_t divisor = isUpper ? -constraint[symbol] : constraint[symbol];
    if (divisor <= 0)
      continue;
    Linear dividend = isUpper ? constraint : -constraint;
    dividend.terms.erase(symbol);
    dividend.constant += isUpper ? 0 : divisor - 1;
    std::string text = spell(dividend);
    if (divisor > 1 && llvm::isPowerOf2_64(divisor))
      text =
          formatv("({0} >> {1})", parenthesize(text), llvm::Log2_64(divisor));
    else if (divisor > 1)
      text = formatv("LOCUS_FLOOR({0}, {1})", text, divisor);
    bounds.push_back(text);
  }
  // In a balanced tree, as each level doubles what the macros expand to.
  for (; bounds.size() > 1; bounds.erase(bounds.begin(), bounds.begin() + 2))
    bounds.push_back(choose(bounds[0], isUpper ? "<" : ">", bounds[1]));
  return bounds.empty() ? std::nullopt : std::optional(bounds[0]);
}

bool Model::isKnownAtEntry(Symbol symbol) {
  const Node *node = meanings[symbol].invariant;
  if (!region)
    region.emplace(rewrite, rewrite.code.statements);
  return node && rewrite.code.canEvaluateEarly(*node) &&
         region->isInvariant(*node);
}

bool Model::ruleOut(const Set &unwanted, const Set &domain) {
  if (unwanted.isEmpty())
    return true;
  auto isUnknown = [&](Symbol symbol) { return !isKnownAtEntry(symbol); };
  Set allowed = domain.eliminate(isUnknown);
  std::vector<std::string> conditions;
  for (const Set &piece : unwanted.eliminate(isUnknown).getPieces()) {
    // Where nothing runs, either branch of the guard will do.
    auto hull = piece.simplify(domain.eliminate(isUnknown)).getHull();
    if (!hull)
      return false;
    allowed = allowed - get(*hull);
    auto isViolated = [&](const Linear &constraint) {
      // p - n < 0 reads better as p < n.
      Linear positive = constraint, negative = -constraint;
      positive.constant = 0;
      for (Linear *side : {&positive, &negative})
        std::erase_if(side->terms, [](auto term) { return term.second < 0; });
      return spell(positive) + " < " + spell(negative);
    };
    conditions.push_back(
        "(" + llvm::join(llvm::map_range(*hull, isViolated), " || ") + ")");
  }
  return allowed.get() && !allowed.isEmpty() &&
         llvm::all_of(conditions, [&](const std::string &condition) {
           return rewrite.assume(condition);
         });
}

bool Model::ruleOutByMacros(const Set &unwanted) {
  SmallVector<std::pair<const Node *, Set>> pins;
  for (Symbol symbol : unwanted.getSymbols())
    if (const Node *node = meanings[symbol].invariant; node && node->value)
      pins.emplace_back(node, get(symbol).is(getConstant(*node->value)));
  auto suffice = [&](const Node *without) {
    Set rest = unwanted;
    for (const auto &[node, pin] : pins)
      rest = node == without ? rest : rest & pin;
    return rest.isEmpty();
  };
  if (pins.empty() || !suffice(nullptr))
    return false;
  for (size_t n = pins.size(); n-- > 0;)
    if (suffice(pins[n].first))
      pins.erase(pins.begin() + n);
  return llvm::all_of(pins, [&](const auto &pin) {
    return pinConstant(rewrite, *pin.first).has_value();
  });
}
