//===- OLToRanks.cpp - The program of one rank ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Conversion/KernelABI.h"
#include "Conversion/Passes.h"
#include "Dialect/ICode/IR/ICodeOps.h"
#include "Dialect/OL/IR/IndexScope.h"
#include "Dialect/OL/IR/Traversal.h"
#include "Dialect/OL/Rules/Formula.h"
#include "Dialect/Sigma/IR/SigmaOps.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/IRMapping.h"

#include <deque>

namespace spiral {
#define GEN_PASS_DEF_OLTORANKS
#include "Conversion/Passes.h.inc"
} // namespace spiral

using namespace spiral;
using namespace spiral::ol;

namespace {

/// A permutation between ranks, or else this rank's formula.
struct Step {
  Operation *permutation = nullptr;
  Value local;
  /// The runs that remain of an exchange.
  int64_t send = 0, receive = 0;
};

class RankProgram {
public:
  RankProgram(func::FuncOp function, ApplyOp apply, MpiAttr tag)
      : function(function), apply(apply), tag(tag),
        builder(apply.getLoc(), apply) {}

  LogicalResult build();

private:
  LogicalResult append(Value formula);
  void appendLocal(Value formula);
  FailureOr<Index> takeEnd(bool isInput);
  void packMessages();
  MemRefType getBlockType(Port whole) const {
    return MemRefType::get(whole.size.value() / tag.getRanks(),
                           whole.getStorage());
  }
  MemRefType getResultType(const Step &step) const;
  SmallVector<Value> chooseTargets(Value output);
  void buildSteps(Value output, Value input, Value job);

  func::FuncOp function;
  ApplyOp apply;
  MpiAttr tag;
  ImplicitLocOpBuilder builder;
  Value rank;
  /// In the order in which they act.
  std::deque<Step> steps;
};

} // namespace

static bool areInverse(Operation *a, Operation *b) {
  Index i = positionIn(rowsOf(a->getResult(0)));
  return permute(a, i, /*inverse=*/false) == permute(b, i, /*inverse=*/true);
}

void RankProgram::appendLocal(Value formula) {
  if (steps.empty() || !steps.back().local)
    return steps.push_back({.local = formula});
  steps.back().local =
      builder.createOrFold<ComposeOp>(ValueRange{formula, steps.back().local});
}

LogicalResult RankProgram::append(Value formula) {
  Operation *op = formula.getDefiningOp();
  auto exchange = dyn_cast<ExchangeOp>(op);
  if (isa<DealOp>(op) || (exchange && exchange.getRanks() == tag.getRanks())) {
    if (!steps.empty() && steps.back().permutation &&
        areInverse(op, steps.back().permutation))
      steps.pop_back();
    else
      steps.push_back({op, nullptr, exchange ? exchange.getSend() : 0,
                       exchange ? exchange.getReceive() : 0});
    return success();
  }
  if (auto sum = dyn_cast<IndexedSumOp>(op);
      sum && sum.getRanks() && sum.getCount() == tag.getRanks()) {
    IRMapping mapping;
    mapping.map(sum.getVariable(), rank);
    for (Operation &inner : sum.getBody()->without_terminator())
      builder.clone(inner, mapping);
    appendLocal(mapping.lookupOrDefault(sum.getYielded()));
    return success();
  }
  if (!isa<ComposeOp, DerivedOp, ScaleOp, IdentityOp>(op))
    return op->emitOpError("is not distributed over ")
           << tag.getRanks()
           << " ranks; run --distribute and --expand-ol first";
  for (OpOperand &factor : llvm::reverse(getSubformulas(op)))
    if (failed(append(factor.get())))
      return failure();
  if (auto scaled = dyn_cast<ScaleOp>(op)) {
    // It passes any exchanges, on its way to the last local formula.
    Port port = scaled.getType().getOutput();
    if (llvm::none_of(steps, [](const Step &step) { return bool(step.local); }))
      appendLocal(I(port.size / tag.getRanks())
                      .on(port.element)
                      .buildLike(builder, op));
    Value &last = llvm::find_if(llvm::reverse(steps), [](const Step &step) {
                    return bool(step.local);
                  })->local;
    last = scale(scaled.getConstant(), last).buildLike(builder, op);
  }
  return success();
}

/// Removes the permutations at one end that the caller has taken over, and
/// returns which element of the whole vector a rank then holds at `i`.
FailureOr<Index> RankProgram::takeEnd(bool isInput) {
  bool isTransposed =
      tag.getTransposed() == (isInput ? Transposed::In : Transposed::Out);
  SmallVector<Operation *> taken;
  while (!steps.empty()) {
    Operation *op = (isInput ? steps.front() : steps.back()).permutation;
    if (!op || (isa<ExchangeOp>(op) && !isTransposed))
      break;
    taken.push_back(op);
    isInput ? steps.pop_front() : steps.pop_back();
  }
  if (isTransposed && tag.getRanks() > 1 &&
      llvm::none_of(taken, llvm::IsaPred<ExchangeOp>))
    return apply.emitError("cannot transpose the ")
           << (isInput ? "input" : "output") << ": this formula does not "
           << (isInput ? "begin" : "end")
           << " with an exchange, or the ranks do not divide its columns";
  OperatorType type = typeOf(apply.getFormula());
  int64_t block =
      (isInput ? type.getColumns() : type.getRows()).value() / tag.getRanks();
  Index element =
      Index(Variable{firstLoopId, tag.getRanks()}) * block + positionIn(block);
  for (Operation *op : llvm::reverse(taken))
    element = permute(op, element, /*inverse=*/!isInput);
  return element;
}

/// Makes a message contiguous wherever a local formula can store or load it so.
void RankProgram::packMessages() {
  for (auto [n, step] : llvm::enumerate(steps)) {
    auto exchange = dyn_cast_if_present<ExchangeOp>(step.permutation);
    if (!exchange)
      continue;
    int64_t message = exchange.getMessage(), q = exchange.getGroup();
    auto rewrite = [&](Value &local, const Formula &formula) {
      local = formula.buildLike(builder, exchange);
    };
    if (Value *before = n > 0 ? &steps[n - 1].local : nullptr;
        before && *before && step.send != message) {
      int64_t run = std::exchange(step.send, message);
      rewrite(*before, tensor(L(message / run * q, q), I(run)) * *before);
    }
    if (Value *after = n + 1 < steps.size() ? &steps[n + 1].local : nullptr;
        after && *after && step.receive != message) {
      int64_t run = std::exchange(step.receive, message);
      rewrite(*after,
              *after * tensor(L(message / run * q, message / run), I(run)));
    }
  }
}

MemRefType RankProgram::getResultType(const Step &step) const {
  if (!step.local)
    return getBlockType(typeOf(step.permutation->getResult(0)).getOutput());
  return MemRefType::get(rowsOf(step.local),
                         typeOf(step.local).getOutput().getStorage());
}

/// The steps write to the output and to scratch in turn.
SmallVector<Value> RankProgram::chooseTargets(Value output) {
  SmallVector<Value> arrays = {output}, targets = {output};
  for (size_t n = steps.size() - 1; n-- > 0;) {
    MemRefType type = getResultType(steps[n]);
    Value *free = llvm::find_if(arrays, [&](Value array) {
      return array.getType() == type && array != targets.front() &&
             !(n == 0 && array == output && apply.getInPlace());
    });
    if (free == arrays.end())
      free = &arrays.emplace_back(memref::AllocOp::create(
          builder, type, builder.getI64IntegerAttr(cacheLineBytes)));
    targets.insert(targets.begin(), *free);
  }
  return targets;
}

void RankProgram::buildSteps(Value output, Value input, Value job) {
  SmallVector<Value> targets = chooseTargets(output);
  for (auto [step, target] : llvm::zip_equal(steps, targets)) {
    Value source = std::exchange(input, target);
    if (step.local) {
      ApplyOp::create(builder, TypeRange(), step.local, source, target,
                      apply.getInPlace() && steps.size() == 1);
      continue;
    }
    auto exchange = cast<ExchangeOp>(step.permutation);
    int64_t parts = exchange.getType().getInput().parts();
    Value from = builder.createOrFold<icode::RealsOp>(source);
    icode::ExchangeOp::create(
        builder, job, from, builder.createOrFold<icode::RealsOp>(target),
        exchange.getGroup(), exchange.getStride(),
        parts * exchange.getMessage(), parts * step.send, parts * step.receive);
  }
  for (Value array : SetVector<Value>(llvm::from_range, targets))
    if (array != output)
      memref::DeallocOp::create(builder, array);
}

LogicalResult RankProgram::build() {
  auto loop =
      sigma::LoopOp::create(builder, tag.getRanks(), sigma::Mapping::Rank);
  rank = loop.getVariable();
  builder.setInsertionPointToStart(loop.getBody());
  if (failed(append(apply.getFormula())))
    return failure();
  auto isDeal = [](const Step &step) {
    return isa_and_present<DealOp>(step.permutation);
  };
  if (tag.getColumns() > 1 && llvm::none_of(steps, isDeal))
    return apply.emitError(
        "only a complex MDDFT can be dealt to a grid of ranks as pencils");
  FailureOr<Index> heldInput = takeEnd(/*isInput=*/true),
                   heldOutput = takeEnd(/*isInput=*/false);
  if (failed(heldInput) || failed(heldOutput))
    return failure();
  for (const Step &step : steps)
    if (isDeal(step))
      return emitError(step.permutation->getLoc(),
                       "pencils cannot meet the blocks of another factor");

  OperatorType type = typeOf(apply.getFormula());
  if (type.getColumns().value() % tag.getRanks() != 0)
    return apply.emitError() << tag.getRanks() << " ranks cannot share "
                             << type.getColumns().value() << " elements";
  // An exchange cannot work in place, and something has to write the output.
  if (steps.empty() ||
      (apply.getInPlace() && steps.size() == 1 && !steps.front().local))
    appendLocal(
        I(type.getRows() / tag.getRanks())
            .build({builder, apply.getLoc(), type.getOutput().element}));
  packMessages();

  Block &body = function.front();
  unsigned old = body.getNumArguments();
  Type types[] = {getBlockType(type.getOutput()), getBlockType(type.getInput()),
                  icode::getJobType(builder.getContext())};
  for (Type own : types)
    body.addArgument(own, function.getLoc());
  buildSteps(body.getArgument(old), body.getArgument(old + 1),
             body.getArgument(old + 2));

  bool inPlace = apply.getInPlace();
  body.getTerminator()->setOperands({});
  apply.erase();
  body.eraseArguments(0, old);
  function.removeArgAttrsAttr();
  function.removeResAttrsAttr();
  function.setType(builder.getFunctionType(types, {}));
  if (inPlace)
    function.setArgAttr(1, overwrittenName, builder.getUnitAttr());
  function->setAttr(
      OLDialect::heldName,
      IndicesAttr::get(builder.getContext(), {*heldOutput, *heldInput}));
  eraseUnusedFormulas(function);
  return success();
}

static LogicalResult convert(func::FuncOp function) {
  auto tag = function->getAttrOfType<MpiAttr>(OLDialect::mpiName);
  if (!tag || function.isExternal() || icode::getJob(function))
    return success();
  ApplyOp apply = getSoleApplication(function);
  auto isContiguous = [](Type type) {
    return !isa<MemRefType>(type) ||
           cast<MemRefType>(type).getLayout().isIdentity();
  };
  if (!apply || !typeOf(apply.getFormula()).isUnary() ||
      !llvm::all_of(function.getArgumentTypes(), isContiguous))
    return function.emitError("only a function that applies one formula to one "
                              "contiguous array can be distributed");
  if (!SymbolTable::symbolKnownUseEmpty(function, function->getParentOp()))
    return function.emitError(
        "a distributed function cannot have callers in its module");
  return RankProgram(function, apply, tag).build();
}

namespace {

struct OLToRanksPass : spiral::impl::OLToRanksBase<OLToRanksPass> {
  void runOnOperation() override {
    if (failed(checkFormulas(getOperation())) ||
        llvm::any_of(
            getOperation().getOps<func::FuncOp>(),
            [](func::FuncOp function) { return failed(convert(function)); }))
      signalPassFailure();
  }
};

} // namespace
