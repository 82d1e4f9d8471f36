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

/// Whether `use` is only accumulated into, by `op`.
static bool accumulates(const Node &use, StringRef op) {
  const Node *statement = &use;
  while (!statement->isStatement())
    statement = statement->parent;
  // A minimum or a maximum has too many spellings to tell.
  if (op == "min" || op == "max")
    return true;
  if (!statement->is(Kind::Evaluation))
    return false;
  const Node &update = (*statement)[0];
  if (update.children.empty() || update[0].variable != use.variable)
    return false;
  if (&use == &update[0] && !update.is(Kind::Assignment, "="))
    return update.text == op.str() + "=" ||
           (op == "+" && llvm::is_contained({"-=", "++", "--"}, update.text));
  if (!update.is(Kind::Assignment, "="))
    return false;
  const Node &value = update[1].stripParentheses();
  if (!value.is(Kind::Binary, op))
    return false;
  const Node &own = value[value[0].variable != use.variable];
  return own.variable == use.variable && (&use == &update[0] || &use == &own);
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
                    name + "' by " + op);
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
