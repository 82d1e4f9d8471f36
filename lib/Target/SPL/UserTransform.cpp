//===- UserTransform.cpp - The meaning of a transform statement -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "UserTransform.h"

#include "Blocks.h"
#include "Dialect/OL/IR/Traversal.h"
#include "Dialect/OL/Transforms/CostModel.h"
#include "Dialect/OL/Transforms/Expansion.h"
#include "Numbers.h"

#include "mlir/IR/BuiltinOps.h"
#include "llvm/Support/FormatVariadic.h"

using namespace spiral;
using namespace spiral::ol;
using namespace spiral::spl;

std::optional<Bindings> spl::matchHead(const Statement &statement,
                                       ArrayRef<int64_t> arguments) {
  if (arguments.size() != statement.head.operands.size())
    return std::nullopt;
  Bindings bindings;
  for (auto [pattern, value] :
       llvm::zip_equal(statement.head.operands, arguments)) {
    if (pattern.kind == Node::Name)
      bindings[pattern.name.lower()] = {Node::Number, pattern.loc, "", value};
    else if (evaluateInteger(pattern, {}) != value)
      return std::nullopt;
  }
  return bindings;
}

FailureOr<bool> spl::meetsGuard(const Statement &statement,
                                const Bindings &bindings) {
  if (!statement.guard)
    return true;
  FailureOr<Node> guard = expandMacros(*statement.guard, bindings);
  return failed(guard) ? FailureOr<bool>() : evaluateCondition(*guard, {});
}

FailureOr<Operator> spl::translateBody(const Statement &statement,
                                       const Bindings &bindings) {
  FailureOr<Node> body = expandMacros(statement.body, bindings);
  FailureOr<Operator> result =
      failed(body) ? FailureOr<Operator>() : translateFormula(*body);
  if (succeeded(result) && result->inputs != 1)
    return emitError(body->loc, "expected an operator with one input");
  return result;
}

UserTransform::UserTransform(std::shared_ptr<const Statement> given)
    : statement(std::move(given)),
      usage(llvm::formatv("{0}({1})", statement->head.name,
                          llvm::join(llvm::map_range(statement->head.operands,
                                                     std::mem_fn(&Node::name)),
                                     ", "))) {}

/// The matrix of a `body` that is Entries(...) or Complex(Entries(...)).
static std::optional<FailureOr<EntryMatrix>> asEntries(const Node &body) {
  if (body.name.equals_insensitive("Entries") && body.operands.size() == 5)
    return EntryMatrix::translate(body);
  if (!body.name.equals_insensitive("Complex") || body.operands.size() != 1)
    return std::nullopt;
  auto inner = asEntries(body.operands.front());
  if (inner && succeeded(*inner))
    (*inner)->shape.input = (*inner)->shape.output = Elements::Complex;
  return inner;
}

FailureOr<Node> UserTransform::expandBody(ArrayRef<int64_t> parameters) const {
  return expandMacros(statement->body, *matchHead(*statement, parameters));
}

FailureOr<Shape> UserTransform::getShape(ArrayRef<int64_t> parameters,
                                         Location loc) const {
  std::optional<Bindings> bindings = matchHead(*statement, parameters);
  if (!bindings)
    return emitError(loc, "expected ")
           << usage << ", but found " << parameters.size()
           << (parameters.size() == 1 ? " argument" : " arguments");
  FailureOr<bool> isDefined = meetsGuard(*statement, *bindings);
  if (isDefined == false) {
    InFlightDiagnostic error =
        emitError(loc, llvm::formatv("{0}({1}) is not defined", getName(),
                                     llvm::iterator_range(parameters)));
    error.attachNote(statement->guard->loc) << "this does not hold";
    return error;
  }
  FailureOr<Node> body =
      failed(isDefined) ? FailureOr<Node>() : expandBody(parameters);
  if (failed(body))
    return failure();
  if (auto matrix = asEntries(*body)) {
    if (failed(*matrix) || failed((*matrix)->at(0, 0)))
      return failure();
    return (*matrix)->shape;
  }
  FailureOr<Operator> op = translateBody(*statement, *bindings);
  if (failed(op))
    return failure();
  return Shape{op->columns, op->rows, op->input, op->output};
}

std::optional<Formula>
UserTransform::getFormula(ArrayRef<int64_t> parameters) const {
  Node body = *expandBody(parameters);
  if (auto matrix = asEntries(body); matrix && !(*matrix)->isListable())
    return std::nullopt;
  FailureOr<Operator> op = translateFormula(body);
  return failed(op) ? std::nullopt : std::optional(op->formula);
}

/// Breaks down the long built-in transforms in `module`, whose own definitions
/// take quadratic time.
static void expandLongTransforms(ModuleOp module, Value &formula) {
  CostModel model(ChosenBy::Time, RuleSet::builtin());
  OpBuilder builder = OpBuilder::atBlockEnd(module.getBody());
  for (Operation *op : getNonTerminals(formula)) {
    Value transform = op->getResult(0);
    if (isa<DefinedOp>(op) || rowsOf(transform) <= 512)
      continue;
    builder.setInsertionPointAfter(op);
    OpOperand &use = UnrealizedConversionCastOp::create(builder, op->getLoc(),
                                                        TypeRange(), transform)
                         ->getOpOperand(0);
    CostModel::Plan plan;
    builder.setInsertionPoint(op);
    if (failed(model.plan(use, plan, /*isInterleaved=*/false)))
      continue;
    Value expansion =
        replay(builder, op, plan[&use], RuleSet::builtin()).value_or(transform);
    transform.replaceAllUsesWith(expansion);
    formula = formula == transform ? expansion : formula;
  }
}

bool UserTransform::definesAllRows(DefinedOp op) const {
  return !asEntries(*expandBody(op.getParameters()));
}

void UserTransform::define(DefinedOp op, ArrayRef<int64_t> rows,
                           const Signal &x, Signal &y, Field &field) const {
  Node body = *expandBody(op.getParameters());
  if (auto matrix = asEntries(body)) {
    for (int64_t k : rows) {
      llvm::fill(y.row(k), 0);
      for (int64_t l : llvm::seq(x.length())) {
        FailureOr<Constant> entry = (*matrix)->at(k, l);
        if (failed(entry))
          return llvm::fill(y.data(), NAN);
        y.accumulate(field, k, field.valueOf(*entry), x.row(l));
      }
    }
    return;
  }

  OwningOpRef<ModuleOp> module = ModuleOp::create(op.getLoc());
  OpBuilder builder = OpBuilder::atBlockEnd(module->getBody());
  Value formula = translateFormula(body)->formula.buildLike(builder, op);
  expandLongTransforms(*module, formula);
  Evaluation evaluation;
  evaluation.field = field;
  y = evaluation.apply(formula, x);
  field = evaluation.field;
}
