//===- Merging.cpp - Loop merging for symbolic sizes ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Merging.h"

#include "llvm/ADT/TypeSwitch.h"
#include "llvm/Support/ScopedPrinter.h"

using namespace spiral;
using namespace spiral::library;
using namespace spiral::ol::family;
using ol::FamilyType;

using Stages = std::vector<Stage>;

std::optional<Access> Access::of(const Polynomial &index, StringRef loop) {
  auto inPosition = index.splitLinear(positionName);
  if (!inPosition)
    return std::nullopt;
  auto first = inPosition->first.splitLinear(loop);
  auto second = inPosition->second.splitLinear(loop);
  if (!first || !second)
    return std::nullopt;
  return Access{first->first, second->first, first->second, second->second};
}

bool Factor::isDiagonal() const { return !isa<TransformOp, KernelOp>(op); }

const Factor *Term::findDiagonal() const {
  auto found = llvm::find_if(factors, std::mem_fn(&Factor::isDiagonal));
  return found == factors.end() ? nullptr : &*found;
}

TransformOp Term::findTransform() const {
  return factors.empty() ? nullptr : dyn_cast<TransformOp>(factors.back().op);
}

bool Term::isElementwise() const {
  return llvm::all_of(factors, std::mem_fn(&Factor::isDiagonal));
}

StringRef Term::getVariable() const {
  return loops.empty() ? StringRef("j") : loops.begin()->first;
}

Polynomial Term::getCount() const {
  return loops.empty() ? 1 : loops.begin()->second;
}

static const Polynomial::Atom *asPower(const Polynomial &index) {
  const Polynomial::Atom *atom = index.asAtom();
  return atom && atom->kind == Polynomial::Atom::Power ? atom : nullptr;
}

Polynomial library::getExponent(const Polynomial &index) {
  return asPower(index) ? asPower(index)->operands[0] : index;
}

Polynomial library::getPrime(const Polynomial &index) {
  return asPower(index) ? asPower(index)->operands[1] : 0;
}

/// f(index), where `index` is a function of `size` elements in the loops of
/// `term`.
static Polynomial compose(const Polynomial &f, const Polynomial &index,
                          const Term &term, const Polynomial &size) {
  Polynomial::Extents extents = term.loops;
  extents[positionName.str()] = size;
  return f.substitute(positionName, index, extents);
}

std::pair<Polynomial, Polynomial> library::getCoordinates(const Term &term) {
  const Factor *diagonal = term.findDiagonal();
  auto roots = dyn_cast<RootsOp>(diagonal->op);
  if (!roots)
    return {diagonal->at, 0};
  // Only a diagonal that acts first has been moved through a gather.
  const Polynomial &size = term.type.getColumns();
  return {compose(roots.getU(), diagonal->at, term, size),
          compose(roots.getV(), diagonal->at, term, size)};
}

//===----------------------------------------------------------------------===//
// Merging two stages
//===----------------------------------------------------------------------===//

/// Whether the planner can pose `term` as a problem.
static bool isRegular(const Term &term) {
  auto isAccess = [&](const Polynomial &index, bool mayShear) {
    std::optional<Access> access = Access::of(index, term.getVariable());
    return access && (mayShear || access->shear == 0);
  };
  bool isKernel = !term.findTransform();
  auto isPlace = [&](const Polynomial &index, const Polynomial &size) {
    return asPower(index) ? isKernel && size == 1 && !term.findDiagonal() &&
                                isAccess(getExponent(index), false)
                          : isAccess(index, isKernel);
  };
  if (term.loops.size() > 1 || (asPower(term.in) && asPower(term.out)) ||
      !isPlace(term.in, term.type.getColumns()) ||
      !isPlace(term.out, term.type.getRows()) ||
      llvm::count_if(term.factors, std::mem_fn(&Factor::isDiagonal)) > 1)
    return false;
  if (!term.findDiagonal())
    return true;
  auto [u, v] = getCoordinates(term);
  return isAccess(u, false) && isAccess(v, false);
}

/// The only term of `stage`, if that has no loop.
static const Term *getSoleTerm(const Stage &stage) {
  return stage.terms.size() == 1 && stage.terms[0].loops.empty()
             ? stage.terms.data()
             : nullptr;
}

static bool writesAll(const Stage &stage, const Term &term) {
  return term.out == position() &&
         term.type.getRows() == stage.type.getRows() &&
         term.type.getComplexOutput() == stage.type.getComplexOutput();
}

static bool readsAll(const Stage &stage, const Term &term) {
  return term.in == position() &&
         term.type.getColumns() == stage.type.getColumns() &&
         term.type.getComplexInput() == stage.type.getComplexInput();
}

static FamilyType composeTypes(FamilyType second, FamilyType first) {
  return FamilyType::get(first.getContext(), first.getComplexInput(),
                         first.getColumns(), second.getComplexOutput(),
                         second.getRows());
}

/// A gather and a diagonal join the loads of the next stage.
static std::optional<Stage> mergeForwards(const Stage &first, Stage second) {
  const Term *move = getSoleTerm(first);
  if (!move || !move->isElementwise() || !writesAll(first, *move))
    return std::nullopt;
  for (Term &term : second.terms) {
    if (term.type.getComplexInput() != second.type.getComplexInput())
      return std::nullopt;
    const Polynomial &size = term.type.getColumns();
    for (const Factor &factor : llvm::reverse(move->factors))
      term.factors.insert(term.factors.begin(),
                          {factor.op, compose(factor.at, term.in, term, size)});
    term.in = compose(move->in, term.in, term, size);
    if (!isRegular(term))
      return std::nullopt;
  }
  second.type = composeTypes(second.type, first.type);
  return second;
}

/// A scatter joins the stores of the stage before, and so does a diagonal or a
/// kernel after a whole kernel.
static std::optional<Stage> mergeBackwards(Stage first, const Stage &second) {
  const Term *move = getSoleTerm(second);
  if (!move || move->findTransform() || !readsAll(second, *move))
    return std::nullopt;
  for (Term &term : first.terms) {
    if (term.type.getComplexOutput() != first.type.getComplexOutput() ||
        (!move->factors.empty() &&
         (term.findTransform() || !getSoleTerm(first) ||
          !writesAll(first, term))))
      return std::nullopt;
    if (!move->factors.empty()) {
      llvm::append_range(term.factors, move->factors);
      term.type = composeTypes(move->type, term.type);
    }
    term.out = compose(move->out, term.out, term, term.type.getRows());
    if (!isRegular(term))
      return std::nullopt;
  }
  first.type = composeTypes(second.type, first.type);
  return first;
}

/// Appends `stage`, merged with as many before it as can be.
static void append(Stages &stages, Stage stage) {
  for (; !stages.empty(); stages.pop_back()) {
    std::optional<Stage> merged = mergeForwards(stages.back(), stage);
    if (!merged)
      merged = mergeBackwards(stages.back(), stage);
    if (!merged)
      break;
    stage = std::move(*merged);
  }
  stages.push_back(std::move(stage));
}

//===----------------------------------------------------------------------===//
// From ops to stages
//===----------------------------------------------------------------------===//

static FailureOr<Stages> translate(Value formula);

static FamilyType squareOf(MLIRContext *context, bool isComplex,
                           const Polynomial &size) {
  return FamilyType::get(context, isComplex, size, isComplex, size);
}

/// An elementwise term becomes a loop over single elements.
static void loopOverElements(Term &term) {
  if (!term.isElementwise() || term.type.getRows().asConstant())
    return;
  std::string name = "j" + std::to_string(term.loops.size());
  term.loops[name] = term.type.getRows();
  term.type = squareOf(term.type.getContext(), term.type.getComplexInput(), 1);
  auto atElement = [&](Polynomial &index) {
    index =
        index.substitute(positionName, Polynomial::symbol(name), term.loops);
  };
  atElement(term.in);
  atElement(term.out);
  for (Factor &factor : term.factors)
    atElement(factor.at);
}

static FailureOr<Stages> translateTensor(TensorOp op) {
  bool isOuter = isIdentity(op.getLeft());
  FailureOr<Stages> stages = translate(isOuter ? op.getRight() : op.getLeft());
  if (failed(stages))
    return failure();
  Polynomial count = familyOf(isOuter ? op.getLeft() : op.getRight()).getRows();
  for (Stage &stage : *stages) {
    FamilyType type = stage.type;
    for (Term &term : stage.terms) {
      std::string name = "j" + std::to_string(term.loops.size());
      term.loops[name] = count;
      Polynomial j = Polynomial::symbol(name);
      term.in = isOuter ? term.in + j * type.getColumns() : term.in * count + j;
      term.out = isOuter ? term.out + j * type.getRows() : term.out * count + j;
    }
    stage.type = FamilyType::get(
        op.getContext(), type.getComplexInput(), type.getColumns() * count,
        type.getComplexOutput(), type.getRows() * count);
  }
  return stages;
}

/// The terms of the operands, each of which must be one stage.
static FailureOr<Stages> translateSum(Operation *op) {
  Stage sum{familyOf(op->getResult(0))};
  for (Value operand : op->getOperands()) {
    FailureOr<Stages> stages = translate(operand);
    if (failed(stages))
      return failure();
    if (stages->size() != 1)
      return op->emitOpError("has a term that does not merge into one stage");
    llvm::append_range(sum.terms, stages->front().terms);
  }
  if (auto loop = dyn_cast<SumOp>(op))
    for (Term &term : sum.terms)
      term.loops[loop.getVariable().str()] = loop.getCount();
  return Stages{sum};
}

static FailureOr<Stages> translate(Value formula) {
  FamilyType type = familyOf(formula);
  auto single = [&](Term term) { return Stages{{type, {std::move(term)}}}; };
  return TypeSwitch<Operation *, FailureOr<Stages>>(formula.getDefiningOp())
      .Case([&](GatherOp op) {
        return single(
            {.type = squareOf(op.getContext(), type.getComplexOutput(),
                              type.getRows()),
             .in = op.getIndex()});
      })
      .Case([&](ScatterOp op) {
        return single({.type = squareOf(op.getContext(), type.getComplexInput(),
                                        type.getColumns()),
                       .out = op.getIndex()});
      })
      .Case([](ComposeOp op) -> FailureOr<Stages> {
        FailureOr<Stages> first = translate(op.getRight());
        FailureOr<Stages> second = translate(op.getLeft());
        if (failed(first) || failed(second))
          return failure();
        for (Stage &stage : *second)
          append(*first, std::move(stage));
        return first;
      })
      .Case(translateTensor)
      .Case<AddOp, SumOp>(translateSum)
      .Default([&](Operation *op) {
        return single({.type = type, .factors = {{op}}});
      });
}

FailureOr<Stages> library::mergeLoops(Value formula) {
  FailureOr<Stages> stages = translate(formula);
  if (failed(stages))
    return failure();
  for (Stage &stage : *stages)
    for (Term &term : stage.terms) {
      loopOverElements(term);
      if (!isRegular(term))
        return emitError(formula.getLoc(), "a stage reads at ")
               << llvm::to_string(term.in) << " and writes at "
               << llvm::to_string(term.out) << ", which is no loop of strides";
    }
  return stages;
}
