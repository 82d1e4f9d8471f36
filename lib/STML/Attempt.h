//===- Attempt.h - One rule at one place ------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_STML_ATTEMPT_H
#define SPIRAL_LIB_STML_ATTEMPT_H

#include "Analysis.h"
#include "Function.h"
#include "Rule.h"

namespace spiral::stml {

/// What all attempts on one file share.
struct Workshop {
  Workshop(const c::File &file, Annotations annotations);

  const c::File &file;
  Annotations annotations;
  Factory factory;
  Analysis analysis;
  Printer printer;
  /// A call of each function, which shows its type and its purity.
  llvm::StringMap<const Node *> calls;
  /// Keeps the operators that conditions bind.
  llvm::StringSet<> names;
};

/// Consecutive statements of a function that a search works on.
struct Window {
  Window(const Function &function, Terms statements)
      : function(function), statements(statements) {}

  /// Whether the rest of the function names `variable`, or may read a value
  /// that the window gave it.
  bool isUsedOutside(const c::Variable &variable) const;
  bool isLiveOutside(const c::Variable &variable) const;

  bool namesOutside(StringRef name) const;

  const Function &function;
  /// As they are in the function's body.
  TermVector statements;
  mutable llvm::DenseMap<const c::Variable *, bool> used, live;
  mutable llvm::StringMap<bool> names;
};

/// What a metavariable stands for.
struct Binding {
  bool isSet() const { return term || list || !op.empty(); }
  /// It must stay where it is while the result is used.
  Terms getTerms() const { return term ? Terms(term) : list.value_or(Terms()); }

  const Node *term = nullptr;
  std::optional<Terms> list;
  StringRef op;
};

/// Whether a condition is known to hold, known not to, or neither.
enum class Truth : uint8_t { No, Unknown, Yes };

class Attempt {
public:
  using Next = function_ref<void()>;

  /// `state` is a block, which is what `window` has become.
  Attempt(Workshop &shop, const Window &window, const Term &state,
          const Rule &rule)
      : shop(shop), window(window), state(state), rule(rule),
        slots(rule.slots.size()) {}

  /// These call `next` for each way to match, with the slots bound.
  void match(const Term &expression, Next next);
  /// From the first of `statements`. `site` becomes those that are matched.
  void match(Terms statements, Next next);
  /// Calls `next` for each way in which the conditions hold.
  void checkConditions(Next next) { solve(rule.conditions, next); }
  /// The replacements of `site`: one, or several for a `gen_list`.
  std::vector<TermVector> generate();

  Truth evaluate(const Form &condition);
  /// The terms that an argument stands for, or nothing.
  std::optional<TermVector> build(const Form &form);
  /// Gives `reason` if anyone wants it, and returns nothing.
  std::nullopt_t explain(function_ref<std::string()> reason);
  std::string quote(const Node &term) const { return shop.printer.quote(term); }
  Binding &operator[](const Form &hole) { return slots[hole.slot]; }
  StringRef getOperator(const Form &form);

  Workshop &shop;
  const Window &window;
  const Term &state;
  const Rule &rule;
  SmallVector<Binding, 12> slots;
  TermVector site;

  /// The operations and loops that the pattern spells out.
  SmallVector<const Term *> operations, loops;
  /// Where the reason of a failure goes, if anywhere.
  std::string *reason = nullptr;
  /// How many conditions were reached before that failure.
  size_t progress = 0;

private:
  /// Undoes what a scope has bound.
  class Trail;

  bool matchOne(const Form &form, const Term &term);
  bool matchPrimitive(const Form &form, const Term &term);
  bool matchDeclaration(const Form &form, const Term &term);
  bool matchStart(const Form &form, const Term &term);
  bool matchPragmas(const Form &form, const Term &term);
  void matchStatement(const Form &form, const Term &term, Next next);
  void matchBodies(const Form &form, const Term &term, size_t first, Next next);
  void matchList(ArrayRef<Form> forms, Terms terms, bool isWhole,
                 function_ref<void(Terms rest)> next);
  void solve(ArrayRef<Form> conditions, Next next);

  friend class Generator;
  /// The statements that `#pragma polca def NAME` names.
  SmallVector<std::pair<StringRef, const Term *>, 1> named;
};

/// `code` with `to` for each `from`, unless that might change its meaning.
std::optional<TermVector> substitute(Attempt &attempt, Terms code,
                                     const Term &from, const Term &to);

} // namespace spiral::stml

#endif // SPIRAL_LIB_STML_ATTEMPT_H
