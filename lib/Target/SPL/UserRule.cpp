//===- UserRule.cpp - The meaning of a rule statement ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "UserRule.h"

#include "Dialect/OL/IR/Traversal.h"
#include "Dialect/OL/Transforms/Fusion.h"
#include "Dialect/OL/Transforms/RewriteChecker.h"
#include "Numbers.h"

#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/Verifier.h"
#include "llvm/ADT/TypeSwitch.h"
#include "llvm/Support/FormatVariadic.h"

using namespace spiral;
using namespace spiral::ol;
using namespace spiral::spl;

Formula spl::asRightSide(Formula formula) {
  return Formula([formula = std::move(formula)](const Formula::Site &site) {
    Value built = pushTranspositions(formula.build(site));
    fuseTransforms(built);
    return built;
  });
}

bool UserRule::canRewrite(StringRef transform, MLIRContext *context) {
  std::string name = transform.lower();
  return Definitions::of(context).lookup(name) ||
         llvm::is_contained({"dft", "prdft", "iprdft"}, name) ||
         (name != "irdft" && symbolizeTrigKind(name));
}

std::optional<Bindings> UserRule::match(Operation *op) const {
  auto asCall = [&](StringRef transform, ArrayRef<int64_t> arguments) {
    bool isHidden = !isa<DefinedOp>(op) &&
                    Definitions::of(op->getContext()).lookup(transform);
    return transform.equals_insensitive(getHead().name) && !isHidden
               ? matchHead(*statement, arguments)
               : std::nullopt;
  };
  // Rules are checked over the complex numbers.
  if (typeOf(op->getResult(0)).getModulus())
    return std::nullopt;
  return TypeSwitch<Operation *, std::optional<Bindings>>(op)
      .Case([&](DefinedOp t) { return asCall(t.getName(), t.getParameters()); })
      .Case([&](DFTOp t) {
        if (getHead().operands.size() == 1 &&
            (t.getRoot() + 1) % t.getSize() == 0)
          return asCall("DFT", t.getSize());
        return asCall("DFT", {t.getSize(), t.getRoot()});
      })
      .Case([&](TrigOp t) {
        return asCall(stringifyTrigKind(t.getKind()), t.getSize());
      })
      .Case([&](PRDFTOp t) { return asCall("PRDFT", t.getSizes()); })
      .Case([&](IPRDFTOp t) { return asCall("IPRDFT", t.getSizes()); })
      .Default(std::nullopt);
}

/// The choices that begin with `first`, whose variables are in `bindings`.
FailureOr<Choices> UserRule::chooseRest(Bindings bindings,
                                        const Choice &first) const {
  if (first.size() == statement->choices.size()) {
    FailureOr<bool> holds = meetsGuard(*statement, bindings);
    return failed(holds) ? FailureOr<Choices>() : Choices(*holds, first);
  }
  const auto &[variable, values] = statement->choices[first.size()];
  FailureOr<Node> list = expandMacros(values, bindings);
  if (failed(list))
    return failure();
  // With three variables, this bounds the guards to evaluate.
  size_t most = statement->choices.size() == 1   ? 1 << 16
                : statement->choices.size() == 2 ? 512
                                                 : 64;
  if (list->kind != Node::List || list->operands.size() > most)
    return emitError(values.loc, "expected a list of at most ")
           << most << " integers";

  Choices all;
  for (const Node &entry : list->operands) {
    FailureOr<int64_t> value = evaluateInteger(entry, {});
    if (failed(value))
      return failure();
    bindings[variable.name.lower()] = {Node::Number, entry.loc, "", *value};
    Choice longer = first;
    longer.push_back(*value);
    FailureOr<Choices> rest = chooseRest(bindings, longer);
    if (failed(rest))
      return failure();
    llvm::append_range(all, *rest);
  }
  return all;
}

FailureOr<Choices> UserRule::listChoices(Operation *op) const {
  std::optional<Bindings> bindings = match(op);
  return bindings ? chooseRest(*bindings, {}) : Choices();
}

std::string UserRule::describe(Operation *op, const Choice &choice) const {
  std::string text = cast<NonTerminalOpInterface>(op).describe();
  for (auto [n, value] : llvm::enumerate(choice))
    text += llvm::formatv("{0} {1} = {2}", n == 0 ? " with" : ",",
                          statement->choices[n].first.name, value);
  return text;
}

FailureOr<Formula> UserRule::getRightSide(Operation *op,
                                          const Choice &choice) const {
  Bindings bindings = *match(op);
  for (auto [binding, value] : llvm::zip_equal(statement->choices, choice))
    bindings[binding.first.name.lower()] = {Node::Number, binding.first.loc, "",
                                            value};
  FailureOr<Operator> right = translateBody(*statement, bindings);
  if (failed(right))
    return failure();

  OwningOpRef<ModuleOp> trial = ModuleOp::create(op->getLoc());
  OpBuilder builder = OpBuilder::atBlockEnd(trial->getBody());
  Type type = right->formula.buildLike(builder, op).getType();
  if (failed(verify(*trial)) || failed(checkFormulas(*trial)))
    return failure();
  if (type != op->getResult(0).getType())
    return emitError(statement->body.loc, "this has type ")
           << type << ", but the left side has " << op->getResult(0).getType();
  return asRightSide(right->formula);
}

Choices UserRule::getUsableChoices(Operation *op) {
  if (!match(op))
    return {};
  std::scoped_lock lock(mutex);
  Choices usable;
  std::optional<std::pair<Location, std::string>> fault;
  {
    ScopedDiagnosticHandler recorder(op->getContext(), [&](Diagnostic &error) {
      if (!fault)
        fault.emplace(error.getLocation(), error.str());
    });
    for (const Choice &choice : listChoices(op).value_or(Choices()))
      if (succeeded(getRightSide(op, choice)))
        usable.push_back(choice);
  }
  if (fault && !std::exchange(hasWarned, true))
    emitWarning(fault->first, "rule '")
        << name << "' is passed over for " << describe(op, {}) << ": "
        << fault->second;
  return usable;
}

LogicalResult UserRule::check(Operation *op, const Choice &choice,
                              Value right) {
  std::scoped_lock lock(mutex);
  std::string use = describe(op, choice);
  std::string key = llvm::formatv("{0} {1}", use, right.getType());
  if (checked.contains(key))
    return success();
  constexpr int64_t longest = 1 << 20;
  if (std::max(rowsOf(right), columnsOf(right)) > longest)
    emitWarning(statement->label.loc, "rule '")
        << name << "' is not checked for " << use
        << ", which exceeds 2^20 elements";
  else if (std::optional<std::string> example = findCounterexample(op, right))
    return emitError(statement->label.loc, "rule '")
           << name << "' is wrong for " << use << ": " << *example;
  else if (int64_t rows = countComparedRows(op);
           rows < rowsOf(right) && !std::exchange(hasSampled, true))
    emitWarning(statement->label.loc, "rule '")
        << name << "' is checked on only " << rows << " of the "
        << rowsOf(right) << " rows of " << use;
  checked.insert(key);
  return success();
}
