//===- Model.h - The integers of a loop nest, as polyhedra ------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_LOOPS_MODEL_H
#define SPIRAL_LIB_LOOPS_MODEL_H

#include "Loop.h"
#include "Polyhedra.h"

#include <deque>

namespace spiral::loops {

/// A dependence joins two iterations, each with symbols for its counters.
enum class Side : uint8_t { Source, Sink };

/// Translates expressions within a scope. A symbol stands for the counter of a
/// loop in the scope, or for an expression that is invariant there.
class Model : public Polyhedra, public Scope {
public:
  /// A product of invariants, by their keys.
  using Stride = std::multiset<std::string>;
  /// Σ stride · coefficient: `(i * M + j) * N + k` is {MN: i, N: j, 1: k}.
  using Polynomial = std::map<Stride, Affine>;

  Model(Rewrite &rewrite, ArrayRef<const Node *> roots)
      : Scope(rewrite, roots) {}

  /// Null unless `node` is a counted loop.
  const Loop *getLoop(const Node &node);
  /// The counted loops of the scope whose bodies hold `node`, from the outside.
  SmallVector<const Loop *> getLoopsAround(const Node &node);

  Symbol getSymbol(const Loop &loop, Side side);
  /// The counter, negated if it falls.
  Affine getTime(const Loop &loop, Side side) {
    return get(getSymbol(loop, side)) * loop.getSign();
  }
  Symbol addSymbol(std::string text);

  std::optional<Affine> convert(const Node &expression, Side side);
  std::optional<Polynomial> expand(const c::Selector &index, Side side);
  Affine getFactor(const std::string &key) const { return factors.at(key); }
  std::string spell(const Stride &stride) const;

  /// The values of the counter. What is not affine is left out, and clears
  /// `isExact`.
  Set getRange(const Loop &loop, Side side, bool withStep = true);
  /// At least the iterations in which `node` runs.
  Set getDomain(const Node &node, Side side);
  /// What the loops around the scope imply.
  Set getContext();

  /// Has the guard keep `unwanted` from arising, unless that leaves nothing of
  /// `domain`.
  bool ruleOut(const Set &unwanted, const Set &domain);
  /// Has the guard pin the macros, if `unwanted` is empty at their values.
  bool ruleOutByMacros(const Set &unwanted);
  /// Whether the guard can evaluate it.
  bool isKnownAtEntry(Symbol symbol);

  /// C, in signed arithmetic.
  std::string spell(const Linear &linear) const;
  /// The bound of `symbol` that all of `constraints` give from one side.
  std::optional<std::string> spellBound(ArrayRef<Linear> constraints,
                                        Symbol symbol, bool isUpper) const;

  /// Whether an invariant is a symbol even where it is affine only in pieces.
  bool prefersSymbols = false;
  bool isExact = true;

private:
  struct Meaning {
    std::string text;
    /// Null for a counter.
    const Node *invariant = nullptr;
  };

  Symbol intern(const std::string &key, const Node &node, bool isInvariant);
  std::optional<Affine> convertVariable(const Node &use, Side side);
  std::optional<Affine> convertOperator(const Node &node, Side side);
  std::optional<Affine> convertDivision(const Node &node, Side side);
  std::optional<Set> convertCondition(const Node &condition, Side side);
  std::optional<Polynomial> expand(const Node &expression, Side side);
  std::optional<Polynomial> multiply(Polynomial product, const Node &factor);
  const Node *getDefinition(const Node &use);
  bool mayWrap(const Node &operand, const c::Type &type);
  bool isStride(const Node &node);
  Set getBeyond(const Affine &counter, const Node &bound, int64_t sign,
                bool isInclusive, Side side);

  std::deque<Meaning> meanings;
  llvm::StringMap<Symbol> symbols;
  std::map<std::string, Affine> factors;
  std::map<std::string, std::string> factorTexts;
  std::map<const Node *, std::optional<Loop>> loops;
  std::map<const Node *, bool> invariance;
  std::optional<Set> context;
  std::optional<Scope> region;
};

} // namespace spiral::loops

#endif // SPIRAL_LIB_LOOPS_MODEL_H
