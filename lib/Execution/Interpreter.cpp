//===- Interpreter.cpp - Running icode without rounding -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Execution/Interpreter.h"

#include "Arrays.h"
#include "Dialect/ICode/IR/ICodeOps.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "llvm/ADT/TypeSwitch.h"

#include "llvm/Support/SaveAndRestore.h"

#include <deque>

using namespace spiral;
using namespace spiral::icode;

namespace {
/// The threads of a stage, or the blocks of a grid.
struct Team {
  bool isRace(const long double &real, bool isStore);

  /// The member that runs.
  std::optional<int64_t> member;
  /// Those that have touched a real.
  struct Users {
    static constexpr int64_t none = -1, several = -2;
    int64_t writer = none, reader = none;
  };
  DenseMap<const long double *, Users> users;
};

class Interpreter {
public:
  explicit Interpreter(Field &field) : field(field) {}

  LogicalResult run(Block &block);

  DenseMap<Value, MutableArrayRef<long double>> arrays;

private:
  using Lanes = SmallVector<long double, 8>;

  LogicalResult run(Operation *op);
  LogicalResult runLoop(Block &body, int64_t begin, int64_t end,
                        int64_t step = 1);
  std::optional<Lanes> compute(Operation *op);
  std::optional<int64_t> computeIndex(Operation *op);
  template <typename Access>
  LogicalResult forEachLane(Access op,
                            function_ref<void(int64_t, long double &)> visit);
  void allocate(Value array);

  LogicalResult runGrid(GridOp grid);
  LogicalResult runStage(ParallelOp stage);
  LogicalResult runShare(ShareOp share);

  Field &field;
  Team threads, blocks;
  /// In a buffered stage, the stores that are yet to take effect.
  std::optional<SmallVector<std::function<LogicalResult()>, 0>> waiting;
  DenseMap<Value, Lanes> values;
  DenseMap<Value, int64_t> indices;
  std::deque<std::vector<long double>> memory;
  DenseMap<Operation *, std::vector<uint32_t>> lookups;
};
} // namespace

void Interpreter::allocate(Value array) {
  auto type = cast<MemRefType>(array.getType());
  arrays[array] = memory.emplace_back(
      type.getNumElements() * (isa<ComplexType>(type.getElementType()) ? 2 : 1),
      std::numeric_limits<long double>::quiet_NaN());
}

/// Notes an access, and tells whether the result depends on the order of
/// members.
bool Team::isRace(const long double &real, bool isStore) {
  if (!member)
    return false;
  auto &[writer, reader] = users[&real];
  auto isOther = [&](int64_t user) {
    return user != Users::none && user != *member;
  };
  if (isOther(writer) || (isStore && isOther(reader)))
    return true;
  if (isStore)
    writer = *member;
  else
    reader = isOther(reader) ? Users::several : *member;
  return false;
}

template <typename Access>
LogicalResult
Interpreter::forEachLane(Access op,
                         function_ref<void(int64_t, long double &)> visit) {
  MutableArrayRef<long double> array = arrays.at(op.getArray());
  for (int64_t lane : getActiveLanes(op)) {
    if (llvm::any_of(llvm::enumerate(op.getGuards()), [&](auto guard) {
          return indices.at(guard.value()) <
                 getThresholds(op, guard.index())[lane];
        }))
      continue;
    int64_t address = indices.lookup(op.getBase()) + op.getOffset() + lane;
    if (address < 0 || address >= std::ssize(array))
      return op.emitOpError("touches real ")
             << address << " of an array of " << array.size();
    auto touch = [this, op, address,
                  &real = array[address]]() mutable -> LogicalResult {
      for (Team *team : {&threads, &blocks})
        if (team->isRace(real, isa<StoreOp>(*op)))
          return op.emitOpError("races with another ")
                 << (team == &threads ? "thread" : "block") << " for real "
                 << address;
      return success();
    };
    if (waiting && isa<StoreOp>(*op)) {
      long double value = 0;
      visit(lane, value);
      waiting->emplace_back(
          [=, this, member = threads.member, &real = array[address]]() mutable {
            llvm::SaveAndRestore resume(threads.member, member);
            real = value;
            return touch();
          });
      continue;
    }
    if (failed(touch()))
      return failure();
    visit(lane, array[address]);
  }
  return success();
}

std::optional<Interpreter::Lanes> Interpreter::compute(Operation *op) {
  auto operand = [&](unsigned n, int64_t lane, bool negated = false) {
    long double value = values.at(op->getOperand(n))[lane];
    return negated ? field.negate(value) : value;
  };
  Lanes lanes;
  for (int64_t l = 0; l < lanesOf(op->getResult(0).getType()); ++l) {
    auto lane =
        TypeSwitch<Operation *, std::optional<long double>>(op)
            .Case([&](ConstantOp constant) {
              return field.valueOf(constant.getValue().getValue());
            })
            .Case<AddOp, SubOp>([&](auto) {
              return field.add(operand(0, l), operand(1, l, isa<SubOp>(op)));
            })
            .Case([&](MulOp) {
              return field.multiply(operand(0, l), operand(1, l));
            })
            .Case<ModAddOp, ModSubOp>([&](auto) {
              return field.add(operand(0, l), operand(1, l, isa<ModSubOp>(op)));
            })
            .Case([&](ModScaleOp) {
              return field.multiply(operand(0, l), operand(1, l));
            })
            .Case([&](ModMulOp product) {
              int64_t p = product.getPrime();
              return field.multiply(
                  field.multiply(operand(0, l), operand(1, l)),
                  inverseMod(powerMod(2, getWordBits(p), p), p));
            })
            .Case([&](NegOp) { return operand(0, l, true); })
            .Case([&](FmaOp fma) {
              return field.add(
                  field.multiply(operand(0, l, fma.getNegateProduct()),
                                 operand(1, l)),
                  operand(2, l, fma.getNegateAddend()));
            })
            .Case([&](ShuffleOp shuffle) {
              int64_t width = lanesOf(shuffle.getLhs().getType());
              int64_t picked = shuffle.getMask()[l];
              return operand(picked / width, picked % width);
            })
            .Case([&](PackOp) { return operand(l % op->getNumOperands(), 0); })
            .Case([&](ExtractOp from) { return operand(0, from.getLane()); })
            .Default(std::nullopt);
    if (!lane)
      return std::nullopt;
    lanes.push_back(*lane);
  }
  return lanes;
}

std::optional<int64_t> Interpreter::computeIndex(Operation *op) {
  if (auto lookup = dyn_cast<LookupOp>(op)) {
    std::vector<uint32_t> &entries = lookups[op];
    if (entries.empty())
      entries = lookup.evaluate();
    size_t rank = indices.at(lookup.getRank());
    return rank < entries.size() ? std::optional(entries[rank]) : std::nullopt;
  }
  auto operands =
      llvm::map_to_vector(op->getOperands(), [&](Value index) -> Attribute {
        return Builder(op).getIndexAttr(indices.lookup(index));
      });
  // Folding may change the op, and may return one of its operands.
  OwningOpRef<Operation *> copy = op->clone();
  SmallVector<OpFoldResult> folded;
  if (!isa<arith::ArithDialect>(op->getDialect()) ||
      !llvm::all_of(op->getOperandTypes(), llvm::IsaPred<IndexType>) ||
      failed((*copy)->fold(operands, folded)) || folded.empty())
    return std::nullopt;
  if (auto same = dyn_cast<Value>(folded.front()))
    return indices.at(same);
  return getConstantIntValue(folded.front());
}

LogicalResult Interpreter::runLoop(Block &body, int64_t begin, int64_t end,
                                   int64_t step) {
  for (int64_t j = begin; step > 0 && j < end; j += step) {
    indices[body.getArgument(0)] = j;
    if (failed(run(body)))
      return failure();
  }
  return success();
}

LogicalResult Interpreter::runGrid(GridOp grid) {
  blocks.users.clear();
  return success(llvm::all_of(llvm::seq(grid.getCount()), [&](int64_t b) {
    llvm::SaveAndRestore enter(blocks.member, std::optional(b));
    for (Value shared : grid.getOps<memref::AllocaOp>())
      allocate(shared);
    return succeeded(runLoop(*grid.getBody(), b, b + 1));
  }));
}

LogicalResult Interpreter::runStage(ParallelOp stage) {
  threads.users.clear();
  if (stage.getBuffered())
    waiting.emplace();
  bool hasRun = llvm::all_of(llvm::seq(stage.getCount()), [&](int64_t t) {
    llvm::SaveAndRestore enter(threads.member, std::optional(t));
    return succeeded(runLoop(*stage.getBody(), t, t + 1));
  });
  threads.users.clear();
  auto stores = std::exchange(waiting, std::nullopt);
  return success(hasRun && (!stores || llvm::all_of(*stores, [](auto &store) {
                   return succeeded(store());
                 })));
}

LogicalResult Interpreter::runShare(ShareOp share) {
  int64_t p = share.getParentOp().getCount(), count = share.getCount();
  if (blocks.member)
    return runLoop(*share.getBody(), *threads.member, count, p);
  int64_t begin = count * *threads.member + share.getRounding(p);
  return runLoop(*share.getBody(), begin / p, (begin + count) / p);
}

LogicalResult Interpreter::run(Operation *op) {
  Value result = op->getNumResults() == 1 ? op->getResult(0) : Value();
  if (auto loop = dyn_cast<scf::ForOp>(op);
      loop && loop.getInitArgs().empty() && loop.getStep().getType().isIndex())
    return runLoop(*loop.getBody(), indices.at(loop.getLowerBound()),
                   indices.at(loop.getUpperBound()),
                   indices.at(loop.getStep()));
  if (auto grid = dyn_cast<GridOp>(op))
    return runGrid(grid);
  if (auto stage = dyn_cast<ParallelOp>(op))
    return runStage(stage);
  if (auto share = dyn_cast<ShareOp>(op))
    return runShare(share);
  if (auto store = dyn_cast<StoreOp>(op))
    return forEachLane(store, [&](int64_t lane, long double &real) {
      real = values.at(store.getValue())[lane];
    });
  if (auto load = dyn_cast<LoadOp>(op)) {
    Lanes &lanes = values[result] = Lanes(lanesOf(load.getType()));
    return forEachLane(
        load, [&](int64_t lane, long double &real) { lanes[lane] = real; });
  }
  if (isa<scf::YieldOp, func::ReturnOp, PrefetchOp, FenceOp>(op) ||
      arrays.contains(result))
    return success();

  if (auto once = dyn_cast<OnceOp>(op)) {
    allocate(result);
    arrays[once.getBody()->getArgument(0)] = memory.back();
    return run(*once.getBody());
  }
  if (auto table = dyn_cast<TableOp>(op))
    arrays[result] = memory.emplace_back(table.evaluate(field));
  else if (auto view = dyn_cast<RealsOp>(op))
    arrays[result] = arrays.lookup(view.getViewSource());
  else if (auto scratch = dyn_cast<memref::ViewOp>(op);
           scratch && scratch.getSizes().empty())
    allocate(result);
  else if (auto index = result && result.getType().isIndex() ? computeIndex(op)
                                                             : std::nullopt)
    indices[result] = *index;
  else if (auto lanes = result ? compute(op) : std::nullopt)
    values[result] = std::move(*lanes);
  else
    return op->emitOpError("cannot be computed exactly");
  return success();
}

LogicalResult Interpreter::run(Block &block) {
  return success(
      llvm::all_of(block, [&](Operation &op) { return succeeded(run(&op)); }));
}

FailureOr<ol::Signal> spiral::interpret(func::FuncOp kernel,
                                        ArrayRef<ol::Signal> inputs,
                                        Field &field) {
  LogicalResult result = success();
  ol::Signal output = callOnArrays<long double>(
      KernelInterface(kernel), inputs, [&](auto arrays) {
        Interpreter interpreter(field);
        for (auto [argument, array] : llvm::zip(kernel.getArguments(), arrays))
          interpreter.arrays[argument] = array;
        result = interpreter.run(kernel.front());
      });
  if (failed(result))
    return failure();
  return output;
}
