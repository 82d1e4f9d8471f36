//===- CostModel.h - Choosing rules without timing ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_DIALECT_OL_TRANSFORMS_COSTMODEL_H
#define SPIRAL_DIALECT_OL_TRANSFORMS_COSTMODEL_H

#include "Dialect/OL/Rules/Rule.h"
#include "Search/Space.h"

#include "llvm/ADT/MapVector.h"

#include <map>

namespace spiral::ol {

/// Says that no rule spreads `op` over the ranks of `tag`, and what would.
LogicalResult reportUndistributed(Operation *op, MpiAttr tag);

/// Chooses rule trees by dynamic programming. It builds the right side of each
/// shortlisted rule, prices it, and remembers the best tree for each
/// non-terminal, tag and context. A choice that leads to a non-terminal without
/// a rule has infinite cost, so the search backtracks from it.
class CostModel {
public:
  /// A rule tree for each use of a non-terminal.
  using Plan = llvm::MapVector<OpOperand *, RuleTreeAttr>;

  /// How the enclosing formula runs an operator.
  struct Context {
    /// The distance in memory between its consecutive elements.
    int64_t stride = 1;
    /// How many instances of it one instruction serves.
    int64_t lanes = 1;
    bool unrolled = false;
    /// Whether it reads the input, where later passes work in place.
    bool isFirst = true;
    /// Whether it works on the whole array of an application in place.
    bool inPlace = false;
    /// Whether its first pass keeps both parts of a number in one vector, and
    /// whether all passes do.
    bool pairs = true, isInterleaved = false;
    bool onGPU = false;
    /// The parameters of an enclosing stream tag.
    int64_t radix = 0;
    bool iterative = false;
    friend auto operator<=>(const Context &, const Context &) = default;
  };

  CostModel(ChosenBy metric, const RuleSet &rules)
      : metric(metric), rules(rules) {}
  ~CostModel() { scratch.dropAllReferences(); }

  /// Adds trees for the non-terminals under `root`, whose tags have been pushed
  /// down, or reports one that no rule derives.
  LogicalResult plan(OpOperand &root, Plan &trees, bool isInterleaved);
  /// The same, but each non-terminal in each context is a decision of
  /// `chooser`, among rules in the order of their cost.
  LogicalResult plan(OpOperand &root, Plan &trees, bool isInterleaved,
                     search::Chooser &chooser);

private:
  struct Derivation {
    double cost;
    RuleTreeAttr tree;
    /// If there is no tree for want of depth, the depth at which it was sought.
    int64_t failedAt = 0;
  };
  struct Candidate {
    const Rule *rule;
    Choice choice;
    /// The right side, under the non-terminal's tags, in a use of its own.
    OpOperand *rightSide;
    SmallVector<Operation *> children;
  };
  /// A non-terminal as (name, attributes, type), and its tags.
  using Problem = std::array<const void *, 4>;

  /// The ways to expand one problem in one context, the cheapest first.
  struct Ranking {
    search::Decision decision;
    SmallVector<const Candidate *> candidates;
  };

  double price(OpOperand &use, Context context, Plan &trees);
  double priceTagged(TaggedOp op, Context context, Plan &trees);
  double priceNonTerminal(OpOperand &use, ArrayAttr tags, Context context,
                          Plan &trees);
  Derivation derive(const Candidate &candidate, Context context);
  Derivation choose(Operation *op, ArrayAttr tags, Context context);
  Derivation ask(Operation *op, ArrayAttr tags, Context context);
  const Ranking &rank(Operation *op, ArrayAttr tags, Context context);
  ArrayRef<Candidate> getCandidates(Operation *op, ArrayAttr tags,
                                    Situation situation);
  std::string explainFailure(Operation *op);
  static Problem getProblem(Operation *op, ArrayAttr tags);
  OpOperand &hold(Value formula);

  ChosenBy metric;
  const RuleSet &rules;
  /// The right sides that are priced.
  Block scratch;
  std::map<std::pair<Problem, Situation>, std::vector<Candidate>> candidates;
  std::map<std::pair<Problem, Context>, Derivation> best;
  std::map<std::pair<Problem, Context>, Ranking> rankings;
  /// How many problems are being solved.
  int64_t depth = 0;
  /// How many of users' problems have been, and the size of the outermost one.
  int64_t attempts = 0, outermostSize = 0;
  /// During a search: who decides, and what has come of it at this point.
  search::Chooser *chooser = nullptr;
  std::map<std::pair<Problem, Context>, Derivation> decided;
  DenseMap<Operation *, OpOperand *> untagged;
  /// The values of the variables of enclosing indexed sums.
  DenseMap<Value, int64_t> loops;
};

} // namespace spiral::ol

#endif // SPIRAL_DIALECT_OL_TRANSFORMS_COSTMODEL_H
