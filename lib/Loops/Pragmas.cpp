//===- Pragmas.cpp - Pragmas for threads and vectors ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Dependences.h"

#include "llvm/ADT/StringExtras.h"

using namespace spiral;
using namespace spiral::loops;

using llvm::Error;
using llvm::Expected;

/// Whether `use` reaches `whole` by `op` alone.
static bool isOperandOf(const Node &use, const Node &whole, StringRef op) {
  if (op == "min" || op == "max") {
    const Node &node = whole.stripParentheses();
    auto isUse = [&](const Node *part) {
      return &part->stripParentheses() == &use;
    };
    if (node.is(Kind::Call, ("f" + op).str()) ||
        node.is(Kind::Call, ("f" + op + "f").str()))
      return llvm::any_of(node.children, isUse);
    auto both = matchExtremum(node, op == "min" ? 1 : -1);
    return both && (both->first->stripParentheses().variable == use.variable ||
                    both->second->stripParentheses().variable == use.variable);
  }
  for (const Node *part = &use; part != &whole; part = part->parent) {
    const Node &outer = *part->parent;
    if (!outer.is(Kind::Parentheses) && !outer.is(Kind::Binary, op) &&
        !(op == "+" && outer.is(Kind::Binary, "-") && part == &outer[0]))
      return false;
  }
  return true;
}

static size_t countUses(const Node &code, const c::Variable *variable) {
  size_t count = 0;
  code.walk([&](const Node &node) { count += node.variable == variable; });
  return count;
}

/// Whether it is `if (e > m) m = e;` for "max", or the like.
static bool keepsExtremum(const Node &choice, const c::Variable *variable,
                          StringRef op) {
  if (!choice.is(Kind::If) || choice.children.size() != 2 ||
      countUses(choice, variable) != 2)
    return false;
  const Node &test = choice[0].stripParentheses();
  SmallVector<const Node *> branch = c::flatten(choice[1]);
  if (branch.size() != 1 || !branch[0]->is(Kind::Evaluation) ||
      !test.is(Kind::Binary) ||
      !llvm::is_contained({"<", "<=", ">", ">="}, test.text) ||
      (op != "min" && op != "max"))
    return false;
  const Node &update = (*branch[0])[0];
  bool isOnRight = (test.text[0] == '>') == (op == "max");
  return update.is(Kind::Assignment, "=") && update[0].variable == variable &&
         test[isOnRight].stripParentheses().variable == variable &&
         getKey(test[!isOnRight]) == getKey(update[1]);
}

/// Whether `use` is part of a statement that only accumulates into it, by `op`.
static bool accumulates(const Node &use, StringRef op) {
  const Node *statement = &use;
  while (!statement->isStatement())
    statement = statement->parent;
  for (const Node *outer = statement; outer; outer = outer->parent)
    if (keepsExtremum(*outer, use.variable, op))
      return true;
  if (!statement->is(Kind::Evaluation))
    return false;
  const Node &update = (*statement)[0];
  if (update.children.empty() || update[0].variable != use.variable ||
      (use.type->isInteger() && !update.getBody().type->isInteger()))
    return false;
  if (!update.is(Kind::Assignment, "="))
    return &use == &update[0] &&
           (update.text == op.str() + "=" ||
            (op == "+" && llvm::is_contained({"-=", "++", "--"}, update.text)));
  // A conditional expression has it in its test too.
  size_t count = countUses(update[1], use.variable);
  return count ==
             (update[1].stripParentheses().is(Kind::Conditional) ? 2 : 1) &&
         (&use == &update[0] || isOperandOf(use, update[1], op));
}

static Error ignoreReductions(Dependences &dependences, const Rewrite &rewrite,
                              const Loop &loop,
                              ArrayRef<Reduction> reductions) {
  for (const auto &[op, name] : reductions) {
    const Node *first = loop.getBody().find(
        [&](const Node &node) { return node.variable && node.text == name; });
    if (!first || !first->type->isNumber() || first->is(Kind::Declarator))
      return llvm::createStringError("the loop uses no outer number called '" +
                                     name + "'");
    if (const Node *other = loop.getBody().find([&](const Node &node) {
          return node.variable == first->variable && !accumulates(node, op);
        });
        other && !rewrite.isForced)
      return refuse(rewrite.quote(*other->parent) + " is no reduction of '" +
                    Twine(name) + "' by " + op);
    dependences.ignored.insert(first->variable);
  }
  return Error::success();
}

/// Refuses a loop that carries a dependence, and returns the clause that makes
/// its scratch variables private.
static Expected<std::string> checkIndependent(Rewrite &rewrite,
                                              const Loop &loop,
                                              ArrayRef<Reduction> reductions) {
  for (const Node *jump : c::Effects(loop.getBody()).jumps)
    if (jump->text != "continue")
      return refuse("control can pass in or out at " + rewrite.quote(*jump));
  if (Error error = releaseCounter(rewrite, loop))
    return error;
  Model model(rewrite, loop.node);
  Dependences dependences(model);
  dependences.ignoreScratch(&loop.getBody());
  SmallVector<StringRef> names;
  for (const c::Variable *variable : dependences.ignored)
    if (variable != loop.counter && !model.contains(variable->declarator))
      names.push_back(variable->name);
  if (Error error = ignoreReductions(dependences, rewrite, loop, reductions))
    return error;

  Set carried =
      model.getTime(loop, Side::Source) < model.getTime(loop, Side::Sink);
  if (Error error =
          dependences.check(carried, rewrite.quote(*loop.node) + " carries"))
    return error;
  return names.empty() ? "" : " private(" + llvm::join(names, ", ") + ")";
}

/// Puts `pragma` in place of those of `loop`, whose header becomes one that
/// OpenMP takes.
static Error mark(Rewrite &rewrite, const Loop &loop, const Twine &pragma) {
  Expected<unsigned> lead = measureHints(rewrite, *loop.node);
  if (!lead)
    return lead.takeError();
  const c::File &file = rewrite.file;
  unsigned begin = loop.node->span.begin - *lead;
  bool startsLine = file.getText({0, begin}).rtrim(" \t").ends_with("\n");
  rewrite.edits.replace({begin, file.getLead(loop.getBody()).begin},
                        ((startsLine ? "#pragma " : "\n#pragma ") + pragma +
                         "\n" + loop.getHeader())
                            .str());
  return Error::success();
}

namespace {
/// What the pragmas of a loop say already.
struct Marks {
  static Expected<Marks> read(const Rewrite &rewrite, const Node &loop) {
    Marks marks;
    for (const c::Directive *hint : getHints(rewrite.file, loop)) {
      auto has = [&](StringRef word) {
        return llvm::is_contained(hint->words, word);
      };
      StringRef text = rewrite.file.getText(hint->span);
      if (has("omp") && has("for"))
        marks.threads = text.split("omp").second;
      else if (!has("ivdep") && !has("assume_safety") && !has("always") &&
               !(has("omp") && has("simd") && !has("reduction")))
        return refuse(rewrite.quote(loop) + " has '" + text + "' already");
      marks.hasSimd |= has("simd") || has("always");
      marks.isIndependent |= marks.hasSimd || !has("omp");
    }
    return marks;
  }

  /// What follows `omp` in a pragma that shares the loop out.
  StringRef threads;
  bool hasSimd = false, isIndependent = false;
};
} // namespace

/// Each thread would see a variable of its own.
static Error checkNoThreadLocals(const Rewrite &rewrite, const Node &loop) {
  const Node *use = loop.find([&](const Node &node) {
    return node.variable && !node.variable->isAutomatic &&
           (node.variable->isThreadLocal ||
            llvm::any_of(
                rewrite.file.directives, [&](const c::Directive &line) {
                  return llvm::is_contained(line.words, "threadprivate") &&
                         llvm::is_contained(line.words, node.text);
                }));
  });
  if (use && !rewrite.isForced)
    return refuse(rewrite.quote(*use) + " is local to a thread");
  return Error::success();
}

static bool hasHint(const c::File &file, const Node &node, StringRef word) {
  return node.is(Kind::For) &&
         llvm::any_of(getHints(file, node), [&](const c::Directive *hint) {
           return llvm::is_contained(hint->words, word);
         });
}

/// The lanes of a vector share one stack, and start no threads.
static Error checkFitsLanes(const Rewrite &rewrite, const Loop &loop) {
  if (const Node *inner = loop.getBody().find([&](const Node &node) {
        return hasHint(rewrite.file, node, "parallel");
      }))
    return refuse(rewrite.quote(*inner) + " within it is parallel");
  const Node *local = loop.getBody().find([](const Node &node) {
    return node.is(Kind::Declarator) && node.variable->isAutomatic &&
           !node.variable->isReference &&
           (!node.type->isScalar() || node.variable->escapes);
  });
  if (local && !rewrite.isForced)
    return refuse("all iterations keep " + rewrite.quote(*local) +
                  " at one address");
  return Error::success();
}

Error loops::parallelize(Rewrite &rewrite, const Node &node, StringRef clauses,
                         ArrayRef<Reduction> reductions) {
  Loop loop;
  Marks marks;
  std::string privates;
  if (Error error = Loop::matchEditable(rewrite, node).moveInto(loop))
    return error;
  if (Error error = Marks::read(rewrite, node).moveInto(marks))
    return error;
  if (!marks.threads.empty())
    return refuse(rewrite.quote(node) + " is parallel already");
  for (const Node *outer = node.parent; outer; outer = outer->parent)
    if (hasHint(rewrite.file, *outer, "simd"))
      return refuse(rewrite.quote(*outer) + " around it runs in vector lanes");
  if (Error error = checkNoThreadLocals(rewrite, node))
    return error;
  if (Error error =
          checkIndependent(rewrite, loop, reductions).moveInto(privates))
    return error;
  for (const auto &[op, name] : reductions)
    privates += (" reduction(" + Twine(op) + " : " + name + ")").str();
  return mark(rewrite, loop,
              Twine("omp parallel for") + (marks.isIndependent ? " simd" : "") +
                  privates + clauses);
}

Error loops::markIndependent(Rewrite &rewrite, const Node &node,
                             Compiler compiler, bool insists) {
  Loop loop;
  Marks marks;
  std::string privates;
  if (Error error = Loop::matchEditable(rewrite, node).moveInto(loop))
    return error;
  if (Error error = Marks::read(rewrite, node).moveInto(marks))
    return error;
  if (marks.hasSimd)
    return Error::success();
  if (Error error = checkFitsLanes(rewrite, loop))
    return error;
  if (Error error = checkIndependent(rewrite, loop, {}).moveInto(privates))
    return error;

  // GCC takes one pragma for a loop, so the stronger one stands for both.
  if (auto [head, tail] = marks.threads.split("for"); !marks.threads.empty())
    return mark(rewrite, loop, "omp" + head + "for simd" + tail);
  if (compiler == Compiler::ICC)
    return mark(rewrite, loop,
                insists ? "ivdep\n#pragma vector always" : "ivdep");
  if (insists)
    return mark(rewrite, loop, "omp simd" + privates);
  return mark(rewrite, loop,
              compiler == Compiler::GCC
                  ? "GCC ivdep"
                  : "clang loop vectorize(assume_safety)");
}
