//===- Nest.cpp - Building loops of scalar statements ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Nest.h"

#include "Dialect/OL/IR/Layout.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace spiral;
using namespace spiral::ol;
using namespace spiral::sigma;

Nest::Nest(Operation *before, Type real)
    : builder(before->getLoc(), before), real(real),
      frame{before->getPrevNode(), before} {}

//===----------------------------------------------------------------------===//
// Loops
//===----------------------------------------------------------------------===//

/// Builds the body of `loop`. A variable with one value is that value.
void Nest::enter(Operation *loop, Body body) {
  OpBuilder::InsertionGuard guard(builder);
  Block &block = loop->getRegion(0).front();
  builder.setInsertionPointToEnd(&block);
  llvm::SaveAndRestore forget(known, {});
  body(cast<CountedOpInterface>(loop).getCount() == 1
           ? Index(0)
           : scope.variable(block.getArgument(0)));
}

void Nest::share(int64_t count, Body body) {
  enter(LoopOp::create(builder, count, Mapping::Share), [&](const Index &j) {
    // A place before which to build, and after which to free.
    Operation *end = LoopOp::create(builder, 1, Mapping::Serial);
    builder.setInsertionPoint(end);
    llvm::SaveAndRestore own(frame, Frame{nullptr, end});
    body(j);
    end->erase();
  });
}

void Nest::loop(int64_t count, int64_t threads, Body body) {
  loop(count, threads, body, nullptr);
}

void Nest::loop(int64_t count, int64_t threads, Body body,
                function_ref<void()> last) {
  if (threads > 1 && !isInThread && count + (last ? 1 : 0) > 1) {
    llvm::SaveAndRestore inside(isInThread, true);
    return enter(LoopOp::create(builder, threads, Mapping::Thread),
                 [&](const Index &) {
                   share(count, body);
                   if (last)
                     share(1, [&](const Index &) { last(); });
                 });
  }
  if (count == 1)
    body(0);
  else if (count > 1)
    enter(LoopOp::create(builder, count, Mapping::Serial), body);
  if (last)
    last();
}

void Nest::compute(int64_t count, int64_t width, Body body) {
  auto op = ComputeOp::create(builder, count, width);
  op.getRegion().emplaceBlock().addArgument(builder.getIndexType(),
                                            builder.getLoc());
  enter(op, body);
}

void Nest::strips(int64_t count, int64_t width, int64_t vectors,
                  int64_t threads, Body body) {
  int64_t strip = width * vectors, whole = count / strip;
  // Less than a vector joins the strip before it, and so needs no mask.
  if (count % strip != 0 && count % strip < width && whole > 0)
    --whole;
  auto from = [&](const Index &start, int64_t length) {
    compute(length, width, [&](const Index &lane) { body(start + lane); });
  };
  auto last = [&] { from(whole * strip, count - whole * strip); };
  loop(
      whole, threads, [&](const Index &j) { from(j * strip, strip); },
      whole * strip < count ? last : function_ref<void()>());
}

Nest::Scalars Nest::reduce(int64_t count, int64_t unroll, Scalars values,
                           Step step) {
  auto run = [&](const Index &start, int64_t steps) {
    for (int64_t n : llvm::seq(steps))
      values = step(start + n, std::move(values));
  };
  auto toValues = [&] {
    return llvm::map_to_vector(values, std::mem_fn(&Scalar::value));
  };
  auto take = [&](ValueRange next) {
    for (auto [scalar, value] : llvm::zip_equal(values, next))
      scalar.value = value;
  };
  int64_t iterations = count / unroll > 1 ? count / unroll : 0;
  if (iterations > 0) {
    SmallVector<Value> starts = toValues();
    auto op = ReduceOp::create(builder, ValueRange(starts).getTypes(),
                               iterations, starts);
    Block &block = op.getRegion().emplaceBlock();
    block.addArgument(builder.getIndexType(), builder.getLoc());
    for (Scalar &scalar : values)
      scalar.value = block.addArgument(real, builder.getLoc());
    enter(op, [&](const Index &k) {
      run(k * unroll, unroll);
      CarryOp::create(builder, toValues());
    });
    take(op.getResults());
    known.clear();
  }
  run(iterations * unroll, count - iterations * unroll);
  return values;
}

//===----------------------------------------------------------------------===//
// Memory
//===----------------------------------------------------------------------===//

static Index getAddress(Value array, const Index &position) {
  auto type = cast<MemRefType>(array.getType());
  if (type.getLayout().isIdentity())
    return position;
  return getLayout(type)->extrapolate([&](Variable) { return position; });
}

template <typename Op, typename... Operands>
Op Nest::access(Value array, const Index &position, ArrayRef<Index> guards,
                Operands... operands) {
  SmallVector<Index> functions = {getAddress(array, position)};
  llvm::append_range(functions, guards);
  auto [indices, loops] = scope.pack(builder.getContext(), functions);
  return Op::create(builder, operands..., array, indices, loops);
}

Scalar Nest::read(Value array, const Index &position, ArrayRef<Index> guards) {
  constexpr size_t remembered = 64;
  for (const auto &[source, place, value] : llvm::reverse(
           ArrayRef(known).take_back(guards.empty() ? remembered : 0)))
    if (source == array && place == position)
      return value;
  Scalar value{&builder, access<ReadOp>(array, position, guards, real)};
  if (guards.empty())
    known.emplace_back(array, position, value);
  return value;
}

void Nest::write(Value array, const Index &position, Scalar x,
                 ArrayRef<Index> guards) {
  access<WriteOp>(array, position, guards, x.value);
  known.clear();
}

void Nest::prefetch(Value array, int64_t count, const Index &position) {
  access<PrefetchOp>(array, position, {}, count);
}

Value Nest::allocate(Port port, bool mayGrow) {
  auto type = MemRefType::get(port.size.value(), port.getStorage());
  if (mayGrow && !frame.free.empty()) {
    Value array = frame.used.emplace_back(frame.free.pop_back_val());
    if (cast<MemRefType>(array.getType()).getNumElements() <
        type.getNumElements())
      array.setType(type);
    return array;
  }
  OpBuilder::InsertionGuard guard(builder);
  if (frame.first)
    builder.setInsertionPointAfter(frame.first);
  else
    builder.setInsertionPointToStart(frame.end->getBlock());
  Value array = memref::AllocOp::create(
      builder, type, builder.getI64IntegerAttr(cacheLineBytes));
  builder.setInsertionPointAfter(frame.end);
  memref::DeallocOp::create(builder, array);
  if (mayGrow)
    frame.used.push_back(array);
  return array;
}

void Nest::releaseAfter(function_ref<void()> work) {
  size_t before = frame.used.size();
  work();
  frame.free.append(frame.used.begin() + before, frame.used.end());
  frame.used.truncate(before);
}
