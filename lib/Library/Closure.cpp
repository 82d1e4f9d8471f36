//===- Closure.cpp - The recursive steps of some transforms ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Closure.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/Verifier.h"

using namespace spiral;
using namespace spiral::library;
using namespace spiral::ol::family;

namespace {
class Finder {
public:
  explicit Finder(Closure &closure) : closure(closure) {}

  size_t getStep(const Signature &signature);
  LogicalResult expand(Step &step);

private:
  Value getKernel(Value formula);
  Signature generalize(const Term &term);
  Call getCall(const Term &term);
  Value buildRightSide(const Step &step, const Rule &rule);

  Closure &closure;
  SmallVector<Value> kernels;
};
} // namespace

static bool isSameFormula(Value a, Value b) {
  return OperationEquivalence::isEquivalentTo(
      a.getDefiningOp(), b.getDefiningOp(),
      [](Value x, Value y) { return success(isSameFormula(x, y)); }, nullptr,
      OperationEquivalence::IgnoreLocations);
}

/// The first kernel that was equal to `formula`.
Value Finder::getKernel(Value formula) {
  auto *known = llvm::find_if(kernels, std::bind_front(isSameFormula, formula));
  return known == kernels.end() ? kernels.emplace_back(formula) : *known;
}

size_t Finder::getStep(const Signature &signature) {
  std::deque<Step> &steps = closure.steps;
  auto known = std::ranges::find(steps, signature, &Step::signature);
  if (known != steps.end())
    return known - steps.begin();
  std::string name = signature.transform;
  if (name.empty())
    name = "Pass" + std::to_string(steps.size());
  else if (signature.from)
    name += *signature.from ? "Twiddled" : "Weighted";
  steps.push_back({name, signature});
  return steps.size() - 1;
}

/// How many of the first entries of a term's diagonal are known to be 1.
static int64_t countOnes(const Term &term) {
  const Factor *diagonal = term.findDiagonal();
  auto roots = dyn_cast<RootsOp>(diagonal->op);
  if (roots && roots.getFrom())
    return static_cast<int64_t>(roots.getFrom());
  auto [u, v] = getCoordinates(term);
  return roots && (u * v).substitute(positionName, 0) == 0;
}

Signature Finder::generalize(const Term &term) {
  Signature signature{.isComplexIn = term.type.getComplexInput(),
                      .isComplexOut = term.type.getComplexOutput(),
                      .looksUpIn = getPrime(term.in) != 0,
                      .looksUpOut = getPrime(term.out) != 0};
  if (term.findDiagonal())
    signature.from = countOnes(term);
  if (TransformOp transform = term.findTransform()) {
    signature.transform = transform.getName();
    return signature;
  }
  signature.columns = *term.type.getColumns().asConstant();
  signature.rows = *term.type.getRows().asConstant();
  for (const Factor &factor : term.factors)
    signature.kernels.push_back(
        factor.isDiagonal() ? Value() : getKernel(factor.op->getOperand(0)));
  return signature;
}

Call Finder::getCall(const Term &term) {
  TransformOp transform = term.findTransform();
  Call call{.step = getStep(generalize(term)),
            .size = transform ? transform.getSize() : 1,
            .count = term.getCount(),
            .isCopy = term.factors.empty() && term.in == term.out};
  auto accessAt = [&](const Polynomial &index) {
    return *Access::of(index, term.getVariable());
  };
  auto place = [&](const Polynomial &index, const Polynomial &size) {
    if (getPrime(index) == 0)
      return accessAt(size == 1 ? index.substitute(positionName, 0) : index);
    call.prime = getPrime(index);
    call.u = accessAt(getExponent(index));
    return Access{.stride = 1};
  };
  call.in = place(term.in, term.type.getColumns());
  call.out = place(term.out, term.type.getRows());
  if (const Factor *diagonal = term.findDiagonal()) {
    auto [u, v] = getCoordinates(term);
    call.source = diagonal->op;
    call.u = accessAt(u);
    call.v = accessAt(v);
    if (auto spectrum = dyn_cast<SpectrumOp>(diagonal->op))
      getStep(
          generalize({.type = spectrum.getType(),
                      .factors = {{spectrum.getTransform().getDefiningOp()}}}));
  }
  return call;
}

static bool isStationary(const library::Stage &stage) {
  ol::FamilyType type = stage.type;
  auto staysPut = [&](const Term &term) {
    const Polynomial &columns = term.type.getColumns();
    // A whole transform would need scratch of its own to do that.
    if ((term.findTransform() && term.loops.empty()) ||
        term.type.getComplexInput() != term.type.getComplexOutput())
      return false;
    return columns == 1 ? term.in.substitute(positionName, 0) ==
                              term.out.substitute(positionName, 0)
                        : term.in == term.out && columns == term.type.getRows();
  };
  return type.getComplexInput() == type.getComplexOutput() &&
         (type.getRows() - type.getColumns()).isNonNegative() &&
         llvm::all_of(stage.terms, staysPut);
}

Value Finder::buildRightSide(const Step &step, const Rule &rule) {
  ModuleOp module = *closure.formulas;
  auto builder = OpBuilder::atBlockEnd(module.getBody());
  std::string name = step.name + "_" + rule.name.str();
  Location loc = NameLoc::get(builder.getStringAttr(name));
  ol::FamilyType type = getTransformType(module.getContext(),
                                         step.signature.transform, rule.size);
  auto function = func::FuncOp::create(builder, loc, name,
                                       builder.getFunctionType({}, type));
  builder.setInsertionPointToEnd(function.addEntryBlock());
  Family whole = rule.rightSide;
  if (step.signature.from)
    whole = product({whole, table(type.getColumns(), *step.signature.from)});
  Value formula = whole.build({builder, loc, closure.real});
  func::ReturnOp::create(builder, loc, formula);
  return succeeded(verify(function)) ? formula : nullptr;
}

LogicalResult Finder::expand(Step &step) {
  if (step.signature.transform.empty())
    return success();
  for (Rule &rule : getRules(step.signature.transform)) {
    Value formula = buildRightSide(step, rule);
    if (!formula)
      return failure();
    auto stages = mergeLoops(formula);
    if (failed(stages))
      return failure();
    Expansion &expansion =
        step.expansions.emplace_back(Expansion{std::move(rule)});
    for (const library::Stage &stage : *stages) {
      Expansion::Stage own{stage.type, {}, isStationary(stage)};
      for (const Term &term : stage.terms)
        own.calls.push_back(getCall(term));
      expansion.stages.push_back(std::move(own));
    }
    auto getTransform =
        [&](const Expansion::Stage &stage) -> const Signature * {
      const Signature &first = closure.steps[stage.calls[0].step].signature;
      return stage.calls.size() == 1 && !first.transform.empty() ? &first
                                                                 : nullptr;
    };
    for (auto [stage, next] :
         llvm::zip(expansion.stages, llvm::drop_begin(expansion.stages)))
      stage.takesBlocks = getTransform(stage) && getTransform(next) &&
                          next.isStationary && getTransform(next)->from == 1;
  }
  return success();
}

FailureOr<Closure> Closure::find(ArrayRef<std::string> transforms, Type real) {
  MLIRContext *context = real.getContext();
  context->loadDialect<func::FuncDialect, ol::OLDialect>();
  Closure closure{ModuleOp::create(UnknownLoc::get(context)), {}, real};
  Finder finder(closure);
  for (const std::string &name : transforms) {
    ol::FamilyType type = getTransformType(context, name, 1);
    finder.getStep({.transform = name,
                    .isComplexIn = type.getComplexInput(),
                    .isComplexOut = type.getComplexOutput()});
  }
  // It ends, as a step has at most one diagonal, and passes have no rules.
  for (size_t next = 0; next < closure.steps.size(); ++next)
    if (failed(finder.expand(closure.steps[next])))
      return failure();
  return closure;
}

bool Closure::isRecursive(const Step &step) const {
  for (const Expansion &expansion : step.expansions)
    for (const Expansion::Stage &stage : expansion.stages)
      for (const Call &call : stage.calls)
        if (steps[call.step].signature.transform == step.signature.transform)
          return true;
  return false;
}
