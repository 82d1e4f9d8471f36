//===- RuleFiles.cpp - Users' transforms and rules ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Target/SPL/RuleFiles.h"

#include "Dialect/OL/Transforms/CostModel.h"
#include "Dialect/OL/Transforms/Expansion.h"
#include "Filters.h"
#include "Numbers.h"
#include "Support/Files.h"
#include "UserRule.h"

#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/Verifier.h"

#include <deque>

using namespace spiral;
using namespace spiral::ol;
using namespace spiral::spl;

namespace {
/// The texts that the nodes and the rules of one file refer to.
struct File {
  std::unique_ptr<llvm::MemoryBuffer> text;
  std::vector<Statement> statements;
  std::deque<UserRule> rules;
  std::deque<std::string> names;
};

class Loader {
public:
  Loader(std::shared_ptr<File> file, MLIRContext *context)
      : file(std::move(file)), context(context) {}

  LogicalResult load();

private:
  LogicalResult checkNames(const Node &node, llvm::StringSet<> known) const;
  LogicalResult checkStatement(const Statement &statement) const;
  LogicalResult checkNewRule(const Node &source, StringRef name) const;
  LogicalResult define(const Statement &statement);
  LogicalResult addRule(const Statement &statement);
  LogicalResult forSamples(const Node &head,
                           function_ref<FailureOr<bool>(OpOperand &)> visit);
  LogicalResult tryRule(UserRule &rule);
  LogicalResult tryTransform(const Statement &statement);

  std::shared_ptr<const Statement> share(const Statement &statement) const {
    return {file, &statement};
  }

  std::shared_ptr<File> file;
  MLIRContext *context;
};
} // namespace

//===----------------------------------------------------------------------===//
// Names
//===----------------------------------------------------------------------===//

/// Checks that each name in `node` is a `known` variable or has a meaning by
/// now, so that no definition refers to itself.
LogicalResult Loader::checkNames(const Node &node,
                                 llvm::StringSet<> known) const {
  if (node.kind == Node::Comprehension)
    known.insert(node.name.lower());
  else if (!node.name.empty() && !known.contains(node.name.lower()) &&
           !isNumberName(node.name) && !isMacroName(node.name, context) &&
           !isFormulaName(node.name, context) && !isWaveletName(node.name))
    return emitError(node.loc, "unknown name '")
           << node.name.take_front(32) << "'";

  ArrayRef<Node> operands = node.operands, bound;
  if (node.name.equals_insensitive("IterDirectSum"))
    bound = operands.take_front(1);
  else if (node.name.equals_insensitive("Entries") && operands.size() > 4)
    bound = operands.slice(2, 2);
  for (const Node &variable : bound)
    if (!known.insert(variable.name.lower()).second)
      return emitError(variable.loc, "expected a new name for the variable");
  return success(llvm::all_of(operands, [&](const Node &operand) {
    return succeeded(checkNames(operand, known));
  }));
}

LogicalResult Loader::checkStatement(const Statement &statement) const {
  llvm::StringSet<> known;
  auto bind = [&](const Node &variable) -> LogicalResult {
    if (variable.kind != Node::Name || isNumberName(variable.name) ||
        !known.insert(variable.name.lower()).second)
      return emitError(variable.loc, "expected a new name for the variable");
    return success();
  };
  for (const Node &parameter : statement.head.operands)
    if (statement.kind == Statement::Rule && parameter.kind != Node::Name
            ? failed(evaluateInteger(parameter, {}))
            : failed(bind(parameter)))
      return failure();
  constexpr size_t mostChoices = 3;
  if (statement.choices.size() > mostChoices)
    return emitError(statement.choices.back().first.loc, "a rule has at most ")
           << mostChoices << " variables to choose";
  for (const auto &[variable, list] : statement.choices)
    if (failed(checkNames(list, known)) || failed(bind(variable)))
      return failure();
  return failure(
      (statement.guard && failed(checkNames(*statement.guard, known))) ||
      failed(checkNames(statement.body, known)));
}

LogicalResult Loader::checkNewRule(const Node &source, StringRef name) const {
  if (!RuleSet::of(context).lookup(name))
    return success();
  return emitError(source.loc, "there is already a rule '") << name << "'";
}

//===----------------------------------------------------------------------===//
// Statements
//===----------------------------------------------------------------------===//

static bool asKernel(Operation *, const Choice &, Situation situation) {
  return !situation.unrolled;
}

LogicalResult Loader::define(const Statement &statement) {
  const Node &head = statement.head;
  if (isNumberName(head.name) || isMacroName(head.name, context) ||
      isFormulaName(head.name, context))
    return emitError(head.loc, "the name '") << head.name << "' is taken";
  if (statement.kind == Statement::Let) {
    Macros::of(context).byName[head.name.lower()] = share(statement);
    return success();
  }

  auto owned = std::make_unique<UserTransform>(share(statement));
  const UserTransform *transform = owned.get();
  Definitions::of(context).add(std::move(owned));
  StringRef unroll = file->names.emplace_back(head.name.lower() + "_unroll"),
            definition =
                file->names.emplace_back(head.name.lower() + "_definition");
  if (failed(checkNewRule(head, unroll)) ||
      failed(checkNewRule(head, definition)))
    return failure();

  auto isOwn = [=](Operation *op) {
    auto call = dyn_cast<DefinedOp>(op);
    return call && call.getName().equals_insensitive(transform->getName());
  };
  // The definition is the base case wherever the user has no rule.
  auto lacksRules = [=](Operation *op) {
    return Choices(isOwn(op) &&
                   llvm::all_of(RuleSet::of(op->getContext()).breakdowns,
                                [&](const Rule &rule) {
                                  return rule.getName().ends_with(
                                             "_definition") ||
                                         rule.getName() == unroll ||
                                         rule.getChoices(op).empty();
                                }) &&
                   transform->getFormula(cast<DefinedOp>(op).getParameters()));
  };
  auto byDefinition = [=](Operation *op, const Choice &) {
    return asRightSide(
        *transform->getFormula(cast<DefinedOp>(op).getParameters()));
  };
  auto isSmall = [=](Operation *op) {
    constexpr int64_t largest = 64;
    return Choices(isOwn(op) &&
                   std::max(rowsOf(op->getResult(0)),
                            columnsOf(op->getResult(0))) <= largest);
  };
  auto asOneKernel = [](Operation *op, const Choice &) {
    return unrolled(mapSubformulas(op, [](Value a) { return a; }));
  };
  std::vector<Rule> &rules = RuleSet::extend(context).breakdowns;
  rules.emplace_back(definition, lacksRules, byDefinition, anywhere);
  rules.emplace_back(unroll, isSmall, asOneKernel, asKernel);
  return success();
}

LogicalResult Loader::addRule(const Statement &statement) {
  if (!UserRule::canRewrite(statement.head.name, context))
    return emitError(
               statement.head.loc,
               "a rule rewrites a transform of a rule "
               "file, DFT, PRDFT, IPRDFT or a transform like DCT2, but not '")
           << statement.head.name << "'";
  // The rule is part of the file, and so does not own it.
  UserRule *rule = &file->rules.emplace_back(
      std::shared_ptr<const Statement>(std::shared_ptr<File>(), &statement));
  if (failed(checkNewRule(statement.label, rule->getName())))
    return failure();
  RuleSet::extend(context)
      .breakdowns
      .emplace_back(
          rule->getName(),
          [rule, owner = file](Operation *op) {
            return rule->getUsableChoices(op);
          },
          [rule](Operation *op, const Choice &choice) {
            return *rule->getRightSide(op, choice);
          },
          anywhere)
      .checkWith(std::bind_front(&UserRule::check, rule));
  return success();
}

//===----------------------------------------------------------------------===//
// Trials
//===----------------------------------------------------------------------===//

/// Visits small instances of the transform `head`, until enough of them count.
LogicalResult
Loader::forSamples(const Node &head,
                   function_ref<FailureOr<bool>(OpOperand &)> visit) {
  constexpr int64_t enough = 16, mostTries = 1024, longest = 1024;
  auto isOpen = [](const Node &parameter) {
    return parameter.kind == Node::Name;
  };
  int64_t open = llvm::count_if(head.operands, isOpen), counted = 0;
  auto side = static_cast<int64_t>(
      open ? std::pow(mostTries, 1.0 / static_cast<double>(open)) : 1);
  std::vector<SmallVector<int64_t>> samples;
  SmallVector<Variable> domain;
  for (unsigned id : llvm::seq<unsigned>(open))
    domain.push_back({id, side});
  forEachPoint(domain, [&](ArrayRef<int64_t> point) {
    samples.emplace_back(point.take_front(open));
  });
  llvm::stable_sort(samples, [](ArrayRef<int64_t> a, ArrayRef<int64_t> b) {
    return llvm::sum_of(a) < llvm::sum_of(b);
  });

  for (ArrayRef<int64_t> sample : samples) {
    Node call = head;
    call.kind = Node::Call;
    for (Node &parameter : llvm::make_filter_range(call.operands, isOpen))
      parameter = {Node::Number, parameter.loc, "", sample.consume_front() + 1};
    OwningOpRef<ModuleOp> module = ModuleOp::create(head.loc);
    OpBuilder builder = OpBuilder::atBlockEnd(module->getBody());
    Value left;
    {
      // Where it is not defined, it is no sample.
      ScopedDiagnosticHandler silencer(context, [](Diagnostic &) {});
      FailureOr<Operator> op = translateFormula(call);
      if (succeeded(op) && std::max(op->rows, op->columns) <= longest)
        left = op->formula.build({builder, head.loc, builder.getF64Type()});
      if (!left || failed(verify(*module)))
        continue;
    }
    FailureOr<bool> counts = visit(
        UnrealizedConversionCastOp::create(builder, head.loc, TypeRange(), left)
            ->getOpOperand(0));
    if (failed(counts))
      return failure();
    counted += *counts;
    if (counted == enough || (counted > 0 && rowsOf(left) > 64))
      break;
  }
  return success();
}

LogicalResult Loader::tryRule(UserRule &rule) {
  return forSamples(rule.getHead(), [&](OpOperand &use) -> FailureOr<bool> {
    Operation *op = use.get().getDefiningOp();
    auto explain = [&](const Choice &choice) {
      emitRemark(rule.getHead().loc, "in rule '")
          << rule.getName() << "' for " << rule.describe(op, choice);
      return failure();
    };
    FailureOr<Choices> choices = rule.listChoices(op);
    if (failed(choices))
      return explain({});
    for (const Choice &choice : *choices) {
      FailureOr<Formula> formula = rule.getRightSide(op, choice);
      if (failed(formula))
        return explain(choice);
      OpBuilder builder(op);
      Value right = formula->buildLike(builder, op);
      if (failed(rule.check(op, choice, right)))
        return failure();
      // The cost model backtracks from such a choice, but not from all.
      bool returns =
          llvm::any_of(getNonTerminals(right), [&](Operation *child) {
            return cast<NonTerminalOpInterface>(child).describe() ==
                   rule.describe(op, {});
          });
      if (returns)
        return emitError(rule.getHead().loc, "rule '")
               << rule.getName() << "' does not terminate: the right side for "
               << rule.describe(op, choice) << " contains its left side";
    }
    return !choices->empty();
  });
}

LogicalResult Loader::tryTransform(const Statement &statement) {
  CostModel model(ChosenBy::Time, RuleSet::of(context));
  return forSamples(statement.head, [&](OpOperand &use) -> FailureOr<bool> {
    CostModel::Plan plan;
    if (failed(model.plan(use, plan, /*isInterleaved=*/false)))
      return failure();
    return true;
  });
}

LogicalResult Loader::load() {
  // Rules may use the transforms that follow them.
  for (bool areRules : {false, true})
    for (const Statement &statement : file->statements)
      if ((statement.kind == Statement::Rule) == areRules &&
          (failed(checkStatement(statement)) ||
           failed(areRules ? addRule(statement) : define(statement))))
        return failure();
  for (UserRule &rule : file->rules)
    if (failed(tryRule(rule)))
      return failure();
  for (const Statement &statement : file->statements)
    if (statement.kind == Statement::Transform &&
        failed(tryTransform(statement)))
      return failure();
  return success();
}

LogicalResult spiral::loadRules(std::unique_ptr<llvm::MemoryBuffer> text,
                                MLIRContext *context) {
  auto statements = parseStatements(*text, context);
  if (failed(statements))
    return failure();
  return Loader(std::make_shared<File>(std::move(text), std::move(*statements)),
                context)
      .load();
}

LogicalResult spiral::loadRuleFiles(ArrayRef<std::string> paths,
                                    MLIRContext *context) {
  for (const std::string &path : paths) {
    auto text = readSource(path, /*limitsNesting=*/false);
    if (!text)
      return emitError(UnknownLoc::get(context),
                       llvm::toString(text.takeError()));
    if (failed(loadRules(std::move(*text), context)))
      return failure();
  }
  return success();
}
