//===- Compute.cpp - Scalar statements on vectors -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Compute.h"

#include "Dialect/ICode/IR/ICodeOps.h"
#include "Memory.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace spiral;
using namespace spiral::ol;
using namespace spiral::sigma;

namespace {
/// Each real becomes one value for each vector of lanes. Where the width does
/// not divide, the last vector overlaps the one before, which needs no mask.
class ComputeEmitter {
public:
  ComputeEmitter(ComputeOp op, DenseMap<Value, Value> &loops,
                 function_ref<Value(Value)> getReals);

  void emit(Block &block);

private:
  using Values = SmallVector<Value>;
  SmallVector<Index, 2> getIndices(Operation *access, int64_t start);
  Type getType(Value real) const {
    return icode::withLanes(real.getType(), llvm::PowerOf2Ceil(lane.extent));
  }
  Value getConstant(Value real, const Real &x);
  bool isStrided(Operation *op);
  void emitRead(ReadOp read, Memory &vectors, Memory &scalars);
  void emitStrided(ArrayRef<ReadOp> reads, Memory &vectors);
  void emitScalar(ScalarOp op);
  void emitReduce(ReduceOp op);

  ImplicitLocOpBuilder builder;
  DenseMap<Value, Value> &loops;
  function_ref<Value(Value)> getReals;
  IndexScope scope;
  /// The lanes of one vector, and where each vector begins.
  Variable lane;
  SmallVector<int64_t> starts;
  DenseMap<Value, Values> values;
};
} // namespace

ComputeEmitter::ComputeEmitter(ComputeOp op, DenseMap<Value, Value> &loops,
                               function_ref<Value(Value)> getReals)
    : builder(op.getLoc(), op), loops(loops), getReals(getReals),
      lane{scope.variable(op.getBody()->getArgument(0)).id,
           std::min(op.getCount(), op.getWidth())} {
  for (int64_t start = 0; start < op.getCount(); start += lane.extent)
    starts.push_back(std::min(start, op.getCount() - lane.extent));
}

/// The address and the guards in one vector, without those that always hold.
SmallVector<Index, 2> ComputeEmitter::getIndices(Operation *access,
                                                 int64_t start) {
  SmallVector<Index, 2> indices;
  for (const Index &whole : scope.load(cast<IndexedOpInterface>(access))) {
    Index own =
        whole.substitute(lane.id, (lane.extent > 1 ? Index(lane) : 0) + start);
    if (indices.empty() || own.lowerBound() < 0)
      indices.push_back(own);
  }
  return indices;
}

Value ComputeEmitter::getConstant(Value real, const Real &x) {
  return icode::ConstantOp::create(
      builder, getType(real), icode::RealAttr::get(builder.getContext(), x));
}

bool ComputeEmitter::isStrided(Operation *op) {
  SmallVector<Index, 2> indices =
      isa<ReadOp>(op) ? getIndices(op, 0) : SmallVector<Index, 2>();
  return indices.size() == 1 &&
         cast<ReadOp>(op).getIndices().getIndices().size() == 1 &&
         indices[0].uses(lane.id) && (indices[0] - lane).uses(lane.id);
}

void ComputeEmitter::emitRead(ReadOp read, Memory &vectors, Memory &scalars) {
  Values &loaded = values[read];
  for (int64_t start : starts) {
    SmallVector<Index, 2> indices = getIndices(read, start);
    bool isUniform =
        llvm::none_of(indices, [&](const Index &f) { return f.uses(lane.id); });
    if (isUniform && !loaded.empty() && indices == getIndices(read, 0)) {
      loaded.push_back(loaded.front());
      continue;
    }
    Value value = (isUniform ? scalars : vectors)
                      .load(getReals(read.getArray()), {read.getType(), 1},
                            indices[0], ArrayRef(indices).drop_front())[0];
    loaded.push_back(
        !value ? getConstant(read, 0)
        : value.getType() == getType(read)
            ? value
            : icode::PackOp::create(builder, getType(read), value));
  }
}

/// Together, so that neighbouring columns are transposed in registers.
void ComputeEmitter::emitStrided(ArrayRef<ReadOp> reads, Memory &vectors) {
  for (int64_t start : starts) {
    auto addresses = llvm::map_to_vector(
        reads, [&](ReadOp read) { return getIndices(read, start)[0]; });
    Values loaded =
        vectors.load(getReals(ReadOp(reads[0]).getArray()), addresses);
    for (auto [read, value] : llvm::zip_equal(reads, loaded))
      values[read->getResult(0)].push_back(value);
  }
}

void ComputeEmitter::emitScalar(ScalarOp op) {
  Values results;
  for (size_t n : llvm::seq(starts.size())) {
    Values x = llvm::map_to_vector(
        op.getInputs(), [&](Value input) { return values[input][n]; });
    ScalarKind kind = op.getKind();
    results.push_back(
        kind == ScalarKind::Add   ? icode::AddOp::create(builder, x[0], x[1])
        : kind == ScalarKind::Sub ? icode::SubOp::create(builder, x[0], x[1])
        : kind == ScalarKind::Mul ? icode::MulOp::create(builder, x[0], x[1])
        : kind == ScalarKind::Neg
            ? icode::NegOp::create(builder, x[0])
            : Value(icode::FunctionOp::create(builder, getType(op), kind, x)));
  }
  values[op] = std::move(results);
}

void ComputeEmitter::emitReduce(ReduceOp op) {
  auto flatten = [&](ValueRange reals) {
    Values all;
    for (Value real : reals)
      all.append(values[real]);
    return all;
  };
  auto spread = [&](ValueRange reals, ValueRange all) {
    for (auto [n, real] : llvm::enumerate(reals))
      values[real] = all.slice(n * starts.size(), starts.size());
  };
  auto bounds = llvm::map_to_vector(
      ArrayRef<int64_t>{0, op.getCount(), 1}, [&](int64_t n) -> Value {
        return arith::ConstantIndexOp::create(builder, n);
      });
  auto loop = scf::ForOp::create(builder, bounds[0], bounds[1], bounds[2],
                                 flatten(op.getStarts()));
  Block &body = *op.getBody();
  OpBuilder::InsertionGuard guard(builder);
  builder.setInsertionPointToStart(loop.getBody());
  loops[body.getArgument(0)] = loop.getInductionVar();
  spread(body.getArguments().drop_front(), loop.getRegionIterArgs());
  emit(body);
  scf::YieldOp::create(builder, flatten(body.back().getOperands()));
  spread(op.getResults(), loop.getResults());
}

void ComputeEmitter::emit(Block &block) {
  Memory vectors(builder, scope, loops, lane),
      scalars(builder, scope, loops, {~0U, 1});
  for (auto op = block.begin(); op != block.end(); ++op) {
    if (isStrided(&*op)) {
      SmallVector<ReadOp> reads = {cast<ReadOp>(*op)};
      for (Operation *next; (next = op->getNextNode()) && isStrided(next) &&
                            next->getOperand(0) == op->getOperand(0);
           ++op)
        reads.push_back(cast<ReadOp>(next));
      emitStrided(reads, vectors);
      continue;
    }
    TypeSwitch<Operation *>(&*op)
        .Case([&](ReadOp read) { emitRead(read, vectors, scalars); })
        .Case([&](NumberOp number) {
          values[number] =
              Values(starts.size(), getConstant(number, number.getReal()));
        })
        .Case([&](ScalarOp scalar) { emitScalar(scalar); })
        .Case([&](ReduceOp reduce) { emitReduce(reduce); })
        .Case([&](WriteOp write) {
          for (auto [start, value] :
               llvm::zip_equal(starts, values[write.getValue()])) {
            SmallVector<Index, 2> indices = getIndices(write, start);
            vectors.store(getReals(write.getArray()),
                          {write.getValue().getType(), 1}, indices[0],
                          ArrayRef(indices).drop_front(), value);
          }
        });
  }
}

void spiral::emitCompute(ComputeOp op, DenseMap<Value, Value> &loops,
                         function_ref<Value(Value)> getReals) {
  ComputeEmitter(op, loops, getReals).emit(*op.getBody());
  op.erase();
}
