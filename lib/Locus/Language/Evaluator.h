//===- Evaluator.h - One run of a program -----------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_LOCUS_LANGUAGE_EVALUATOR_H
#define SPIRAL_LIB_LOCUS_LANGUAGE_EVALUATOR_H

#include "Stages.h"

#include <set>

namespace spiral::locus::language {

/// A decision that counting has not fixed.
struct OpenDecision {
  std::string name;
  int64_t count;
  SMLoc loc;
  /// Whether it was met before the CodeRegs.
  bool isGlobal;
};

/// Walks the tree of a program once. It records steps, and has them applied
/// only when a query needs their result.
class Evaluator {
public:
  /// With `fixed`, all other decisions are open: their values are tainted, and
  /// the run stops as soon as its course depends on one.
  Evaluator(Program &program, Stages &stages, search::Chooser &chooser,
            const search::Answers *fixed = nullptr)
      : program(program), stages(stages), chooser(chooser), fixed(fixed) {}

  /// Runs the top level, the Search block, and then `targets`.
  void run(ArrayRef<Target> targets);

  Runtime rt;
  Variant variant;
  std::vector<OpenDecision> open;
  /// The open decision that stopped the run.
  std::optional<OpenDecision> pivot;

private:
  enum class Flow : uint8_t { Next, Break, Continue, Return };
  using Scope = llvm::StringMap<Datum>;
  struct Answer {
    int64_t option = 0;
    Taint taint = untainted;
    /// Whether no earlier region of the same name has had it.
    bool isNew = false;
  };

  /// Statements yield None.
  Datum evaluate(const Node &node);
  Datum evaluateExpression(const Node &node);
  void execute(const Node &node);
  std::vector<Datum> evaluateChildren(const Node &node);
  Datum fail(const Node &node, const Twine &message);
  /// Notes that the course of the run depends on something with `taint`.
  void dependOn(Taint taint);
  bool test(const Datum &value);

  Datum *findLocal(StringRef name);
  Datum lookUp(const Node &name);
  void assign(const Node &target, const Datum &value);
  void store(SMLoc loc, const Datum &whole, const Datum &index,
             const Datum &item);
  void update(const Node &assignment);
  Datum compare(const Node &node);
  Datum makeDict(const Node &node);

  void executeAll(const Node &body);
  void executeLoop(const Node &loop);
  /// Returns whether the loop goes on.
  bool iterate(const Node &body);
  void print(const Node &node);

  /// Runs the body of `definition`, which sees `scope` and the globals. The
  /// scope is left with the variables of the body.
  Datum enter(const Node &definition, Scope &scope);
  void runSearchBlock();

  Datum callFunction(const Node &call);
  Datum callBuiltin(const Node &call);
  Datum callOperation(const Node &call);
  Datum ask(const Node &node, const Variant::Call &query);

  std::string nameDecision(const Node &site);
  /// Regions of one name share the answer if they have the same `options`.
  Answer decide(const Node &site, int64_t count, StringRef options = "",
                function_ref<void(Answer)> then = nullptr);
  void note(const Node &site, StringRef value);
  Datum chooseAlternative(const Node &node);
  Datum chooseValue(const Node &construct);
  Datum choosePermutation(const Node &construct, std::vector<Datum> items);
  Datum chooseNumber(const Node &construct);

  Program &program;
  Stages &stages;
  search::Chooser &chooser;
  const search::Answers *fixed;

  /// The first is global, and the current function has those from `base` on.
  std::vector<Scope> scopes{1};
  size_t base = 0;
  std::vector<const Node *> calls;
  unsigned depth = 0;
  Flow flow = Flow::Next;
  Datum returned;

  /// What belongs to the current region.
  struct {
    StringRef name;
    int64_t instance = 0;
    History history{0};
    /// Of the steps so far.
    Taint taint = untainted;
    std::set<StageKey> queries;
    /// How often each construct was met, by the calls that led to it.
    llvm::StringMap<int> visits;
  } current;

  /// By the name of their decision and its options.
  llvm::StringMap<Answer> answers;
  llvm::StringSet<> decisionNames;
};

} // namespace spiral::locus::language

#endif // SPIRAL_LIB_LOCUS_LANGUAGE_EVALUATOR_H
