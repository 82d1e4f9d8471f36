//===- SigmaOps.cpp - The sigma dialect -----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Dialect/Sigma/IR/SigmaOps.h"

#include "Dialect/OL/IR/Traversal.h"

#include "Dialect/OL/IR/Layout.h"

#include "Dialect/OL/IR/Syntax.h"
#include "Support/Inlining.h"

using namespace spiral;
using namespace spiral::ol;
using namespace spiral::sigma;

#include "Dialect/Sigma/IR/SigmaDialect.cpp.inc"
#include "Dialect/Sigma/IR/SigmaEnums.cpp.inc"

#define GET_OP_CLASSES
#include "Dialect/Sigma/IR/SigmaOps.cpp.inc"

void SigmaDialect::initialize() {
  addInterfaces<AlwaysInlinable>();
  addOperations<
#define GET_OP_LIST
#include "Dialect/Sigma/IR/SigmaOps.cpp.inc"
      >();
}

OperatorType sigma::getGatherType(OperatorType consumer, Size from,
                                  Size count) {
  return consumer.withOutputs(consumer.getInputs()).withSizes(from, count);
}

/// The diagonals of `kernel` that depend on a loop around it.
static SmallVector<DiagonalOp> getTwiddles(Value kernel) {
  SmallVector<DiagonalOp> diagonals;
  DenseSet<Value> inner;
  walkFormula(kernel, [&](Operation *op) {
    if (auto sum = dyn_cast<SumOp>(op))
      inner.insert(sum.getVariable());
    else if (auto diagonal = dyn_cast<DiagonalOp>(op))
      diagonals.push_back(diagonal);
  });
  llvm::erase_if(diagonals, [&](DiagonalOp op) {
    return llvm::all_of(op.getLoops(),
                        [&](Value loop) { return inner.contains(loop); });
  });
  return diagonals;
}

int64_t sigma::getTwiddleOrder(Value kernel) {
  int64_t order = 0;
  for (DiagonalOp diagonal : getTwiddles(kernel))
    order = std::max(order, diagonal.getOrder());
  return order;
}

bool sigma::isOnGPU(Operation *op) {
  auto loop = op->getParentOfType<LoopOp>();
  return loop && (loop.getMapping() == Mapping::Block || isOnGPU(loop));
}

bool sigma::canPair(Value kernel) {
  auto needsParts = [](Operation *op) {
    OperatorType type = typeOf(op->getResult(0));
    IndexScope scope;
    return !llvm::all_of(
               llvm::concat<const Port>(type.getInputs(), type.getOutputs()),
               [](Port port) { return port.parts() == 2; }) ||
           TypeSwitch<Operation *, bool>(op)
               .Case<GatherOp, ScatterOp>([&](auto move) {
                 return move.getMove(scope).treatsPartsApart();
               })
               .Case([](FeedOp feed) {
                 return !getTwiddles(feed.getInput()).empty();
               })
               .Case([](DiagonalOp d) {
                 return d.getArray() && !hasPartsApart(d) &&
                        !d.getArray().getDefiningOp<TableOp>();
               })
               .Default(false);
  };
  return !containsOp(kernel, needsParts) &&
         llvm::all_of(getTwiddles(kernel), [](DiagonalOp op) {
           return !op.getValues() && (!op.getArray() || hasPartsApart(op));
         });
}

void sigma::substituteVariable(Value loop,
                               function_ref<Index(IndexScope &)> replacement) {
  IndexScope scope;
  Index value = replacement(scope);
  unsigned id = scope.variable(loop).id;
  for (Operation *user :
       SetVector<Operation *>(llvm::from_range, loop.getUsers())) {
    auto indexed = cast<IndexedOpInterface>(user);
    SmallVector<Index, 2> indices = scope.load(indexed);
    for (Index &index : indices)
      index = index.substitute(id, value);
    scope.store(indexed, indices);
  }
}

/// Checks a loop whose variable is used in index functions only.
static LogicalResult verifyMappedLoop(CountedOpInterface op, bool isOneVector) {
  if (failed(verifyLoop(op)))
    return failure();
  if (!llvm::all_of(op->getRegion(0).getArgument(0).getUsers(),
                    llvm::IsaPred<IndexedOpInterface>))
    return op.emitOpError("has a variable that is used outside an index");
  if (isOneVector && op.getCount() > maxLanes)
    return op.emitOpError("has ")
           << op.getCount() << " lanes, but a vector has at most " << maxLanes;
  return success();
}

//===----------------------------------------------------------------------===//
// Sums
//===----------------------------------------------------------------------===//

LogicalResult SumOp::verify() {
  if (getMapping() != Mapping::Serial && getMapping() != Mapping::Lane)
    return emitOpError("cannot be over ")
           << stringifyMapping(getMapping()) << "s; only a sigma.loop can";
  if (failed(SmpAttr::verify([&] { return emitOpError(); }, getThreads(), 1)))
    return failure();
  if (failed(verifyMappedLoop(*this,
                              getMapping() == Mapping::Lane && !getWidth())) ||
      (getWidth() &&
       failed(verifyLanes([&] { return emitOpError(); }, getWidth()))))
    return failure();
  if (getYielded().getType() != getType())
    return emitOpError("has type ")
           << getType() << ", but terms of type " << getYielded().getType();
  return success();
}

static void addTerm(const Field &field, Signals &sum, Signals term) {
  if (sum.empty()) {
    sum = std::move(term);
    return;
  }
  for (auto [total, port] : llvm::zip_equal(sum, term))
    for (auto [a, b] : llvm::zip_equal(total.data(), port.data()))
      a = field.add(a, b);
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): the interface says so.
Signals SumOp::evaluate(Signals x, Evaluation &evaluation) {
  Signals sum;
  for (int64_t j = 0; j < getCount(); ++j) {
    evaluation.loops[getVariable()] = j;
    addTerm(evaluation.field, sum, evaluation.apply(getYielded(), x));
  }
  return sum;
}

// NOLINTNEXTLINE(performance-unnecessary-value-param)
Signals AddOp::evaluate(Signals x, Evaluation &evaluation) {
  Signals sum;
  for (Value term : getTerms())
    addTerm(evaluation.field, sum, evaluation.apply(term, x));
  return sum;
}

OpFoldResult AddOp::fold(FoldAdaptor) {
  return getTerms().size() == 1 ? getTerms().front() : Value();
}

Signals KernelOp::evaluate(Signals x, Evaluation &evaluation) {
  return evaluation.apply(getInput(), std::move(x));
}

//===----------------------------------------------------------------------===//
// Gather and scatter
//===----------------------------------------------------------------------===//

/// The move of `op`, between the vectors of these ports.
static Move loadMove(IndexedOpInterface op, IndexScope &scope, Port longPort,
                     Port shortPort) {
  SmallVector<Index, 2> indices = scope.load(op);
  return {
      indices.front(), llvm::to_vector<0>(llvm::drop_begin(indices)),
      longPort.element != shortPort.element ||
          llvm::any_of(indices, [](const Index &f) { return f.uses(partId); }),
      longPort.parts(), shortPort.parts()};
}

template <typename Op>
static LogicalResult verifyMove(Op op, Port longPort) {
  SmallVector<int64_t> bounds(
      std::max<size_t>(op.getIndices().getIndices().size(), 1), anyIndex);
  if (failed(verifyIndices(op, bounds)))
    return failure();
  IndexScope scope;
  Move move = op.getMove(scope);
  if (!move.guards.empty())
    return success();
  return verifyRange(op, move.index,
                     move.countsReals ? longPort.reals()
                                      : longPort.size.value());
}

/// Applies a gather or a scatter, at the current values of its loops.
template <typename Op>
static Signals evaluateMove(Op op, Signals x, const Evaluation &evaluation) {
  constexpr bool gathers = std::is_same_v<Op, GatherOp>;
  IndexScope scope;
  Move move = op.getMove(scope);
  SmallVector<int64_t> point = scope.point(evaluation.loops);
  Port input = op.getType().getInput(), output = op.getType().getOutput();
  auto unitsIn = [&](Port port) { return move.countsReals ? port.parts() : 1; };

  int64_t parts = unitsIn(gathers ? output : input);
  for (Signal &port : x) {
    Signal from = unitsIn(input) == 2 ? port.asReals() : std::move(port);
    Signal to(output.size.value() * unitsIn(output), from.batch());
    for (int64_t k = 0; k < (gathers ? to : from).length(); ++k) {
      point[positionId] = k / parts;
      point[partId] = k % parts;
      if (!move.holds(point))
        continue;
      int64_t far = move.index.evaluate(point);
      to.accumulate(evaluation.field, gathers ? k : far, 1,
                    from.row(gathers ? far : k));
    }
    port = unitsIn(output) == 2 ? to.asComplex() : std::move(to);
  }
  return x;
}

Move GatherOp::getMove(IndexScope &scope) {
  return loadMove(*this, scope, getType().getInput(), getType().getOutput());
}

std::pair<int64_t, int64_t> GatherOp::getDomain(unsigned) {
  return {rowsOf(*this), getType().getOutput().parts()};
}

LogicalResult GatherOp::verify() {
  OperatorType type = getType();
  if (!type.isUnary() &&
      type != getGatherType(type, type.getColumns(), type.getRows()))
    return emitOpError("needs one output like each input, but has type ")
           << type;
  return verifyMove(*this, type.getInput());
}

Signals GatherOp::evaluate(Signals x, Evaluation &evaluation) {
  return evaluateMove(*this, std::move(x), evaluation);
}

Move ScatterOp::getMove(IndexScope &scope) {
  return loadMove(*this, scope, getType().getOutput(), getType().getInput());
}

std::pair<int64_t, int64_t> ScatterOp::getDomain(unsigned) {
  return {columnsOf(*this), getType().getInput().parts()};
}

LogicalResult ScatterOp::verify() {
  if (!getType().isUnary())
    return emitOpError("needs one input and one output, but has type ")
           << getType();
  return verifyMove(*this, getType().getOutput());
}

Signals ScatterOp::evaluate(Signals x, Evaluation &evaluation) {
  return evaluateMove(*this, std::move(x), evaluation);
}

//===----------------------------------------------------------------------===//
// LoopOp
//===----------------------------------------------------------------------===//

void LoopOp::build(OpBuilder &builder, OperationState &state, int64_t count,
                   Mapping mapping) {
  auto &properties = state.getOrAddProperties<Properties>();
  properties.count = builder.getI64IntegerAttr(count);
  properties.mapping = MappingAttr::get(builder.getContext(), mapping);
  state.addRegion()->emplaceBlock().addArgument(builder.getIndexType(),
                                                state.location);
}

void LoopOp::getAsmBlockArgumentNames(Region &region,
                                      OpAsmSetValueNameFn setName) {
  nameLoopVariable(region, setName);
}

LogicalResult LoopOp::verify() {
  if (failed(verifyMappedLoop(*this, isOverLanes())))
    return failure();
  auto parent = dyn_cast<LoopOp>((*this)->getParentOp());
  if ((getMapping() == Mapping::Share) !=
      (parent && parent.getMapping() == Mapping::Thread))
    return emitOpError(
        "must be a share loop if and only if it is directly in a thread loop");
  if (getMapping() == Mapping::Thread &&
      !llvm::all_of(*getBody(), [](Operation &op) {
        return isa<LoopOp, OperatorOpInterface>(op);
      }))
    return emitOpError("over threads needs a body of share loops");
  if (getMapping() == Mapping::Block && (*this)->getParentOfType<LoopOp>())
    return emitOpError("over blocks cannot stand in another");
  auto statements = llvm::make_filter_range(
      *getBody(), [](Operation &op) { return !isa<OperatorOpInterface>(op); });
  if (isOverLanes() &&
      !(llvm::hasSingleElement(statements) && isa<RunOp>(*statements.begin())))
    return emitOpError("over lanes needs a body with one sigma.run");
  if (getMapping() == Mapping::Pair && 2 * getCount() > maxLanes)
    return emitOpError("has ")
           << getCount() << " pairs, but a vector has at most " << maxLanes
           << " lanes";
  return success();
}

//===----------------------------------------------------------------------===//
// RunOp
//===----------------------------------------------------------------------===//

RunOp::Addresses RunOp::getAddresses(ArrayRef<Index> indices) {
  ArrayRef<Index> loads = indices.drop_front(1 + getStoreGuards());
  return {indices.take_front(), indices.slice(1, getStoreGuards()),
          loads.take_front(getInputs().size()),
          loads.drop_front(getInputs().size())};
}

std::pair<int64_t, int64_t> RunOp::getDomain(unsigned n) {
  OperatorType type = typeOf(getKernel());
  Port port = n <= getStoreGuards() ? type.getOutput() : type.getInput();
  return {port.size.value(), port.parts()};
}

LogicalResult RunOp::verify() {
  OperatorType type = typeOf(getKernel());
  if (!type.isRepeatable() || type.getInputs().size() != getInputs().size())
    return emitOpError("has ")
           << getInputs().size() << " inputs for a kernel of type " << type;
  SmallVector<int64_t> reals;
  SmallVector<Value> buffers = {getOutput()};
  llvm::append_range(buffers, getInputs());
  for (Value buffer : buffers) {
    auto memref = cast<MemRefType>(buffer.getType());
    Type element = memref.getElementType();
    if (isDynamicArray(memref, type.getRealType())) {
      reals.push_back(symbolicIndex);
      continue;
    }
    bool isComplex =
        !type.getModulus() && element == ComplexType::get(type.getRealType());
    if ((!isComplex && element != type.getRealType()) || !getSpan(memref))
      return emitOpError("needs buffers with static strides of ")
             << type.getRealType() << " or its complex numbers, but has "
             << memref;
    reals.push_back(*getSpan(memref) * (isComplex ? 2 : 1));
  }

  int64_t guards = std::ssize(getIndices().getIndices()) - std::ssize(reals);
  if (guards >= 0 && (getStoreGuards() < 0 || getStoreGuards() > guards))
    return emitOpError("has no indices for its guards");
  for (auto [n, bound] : llvm::enumerate(reals))
    if (bound != symbolicIndex &&
        (n == 0 ? getStoreGuards() > 0 : guards > getStoreGuards()))
      bound = anyIndex;
  reals.append(std::max<int64_t>(guards, 0), anyIndex);
  if (guards > 0)
    std::rotate(reals.begin() + 1, reals.end() - getStoreGuards(), reals.end());
  return verifyIndices(*this, reals);
}

ParseResult RunOp::parse(OpAsmParser &parser, OperationState &state) {
  SmallVector<Operand> operands(2), loops;
  SmallVector<Type> types;
  IndexParser indices(parser, loops);
  auto parseAccess = [&](Operand &buffer) -> ParseResult {
    return failure(parser.parseOperand(buffer) || indices.parseList());
  };
  auto parseGuards = [&]() -> ParseResult {
    return parser.parseOptionalKeyword("if") ? success() : indices.parseList();
  };
  if (succeeded(parser.parseOptionalKeyword("stream")))
    state.getOrAddProperties<Properties>().stream =
        parser.getBuilder().getUnitAttr();
  SMLoc loc = parser.getCurrentLocation();
  if (parseAccess(operands[1]) || parseGuards())
    return failure();
  int64_t storeGuards = std::ssize(indices.getIndices().getIndices()) - 1;
  if (parser.parseEqual() || parser.parseOperand(operands[0]) ||
      parser.parseCommaSeparatedList(
          AsmParser::Delimiter::Paren,
          [&] { return parseAccess(operands.emplace_back()); }) ||
      parseGuards() || parser.parseOptionalAttrDict(state.attributes) ||
      parser.parseColonTypeList(types) ||
      parser.resolveOperands(operands, types, loc, state.operands) ||
      parser.resolveOperands(loops, parser.getBuilder().getIndexType(),
                             state.operands))
    return failure();
  auto &properties = state.getOrAddProperties<Properties>();
  properties.indices = indices.getIndices();
  properties.storeGuards = parser.getBuilder().getI64IntegerAttr(storeGuards);
  properties.operandSegmentSizes = {1, 1,
                                    static_cast<int32_t>(operands.size() - 2),
                                    static_cast<int32_t>(loops.size())};
  return success();
}

void RunOp::print(OpAsmPrinter &printer) {
  IndexScope scope;
  SmallVector<Index, 2> indices = scope.load(*this);
  Addresses addresses = getAddresses(indices);
  auto printAccess = [&](Value buffer, const Index &address) {
    printer << buffer;
    printIndexList(printer, address, scope);
  };
  auto printGuards = [&](ArrayRef<Index> guards) {
    if (!guards.empty())
      printIndexList(printer << " if ", guards, scope);
  };

  printer << (getStream() ? " stream " : " ");
  printAccess(getOutput(), addresses.output.front());
  printGuards(addresses.storeGuards);
  printer << " = " << getKernel() << '(';
  llvm::interleaveComma(llvm::zip_equal(getInputs(), addresses.inputs), printer,
                        [&](auto input) { std::apply(printAccess, input); });
  printer << ')';
  printGuards(addresses.loadGuards);
  printer.printOptionalAttrDict(
      getOperation()->getDiscardableAttrDictionary().getValue());
  printer << " : "
          << TypeRange(getOperands().drop_back(getLoops().size()).getTypes());
}

//===----------------------------------------------------------------------===//
// PrefetchOp
//===----------------------------------------------------------------------===//

std::pair<int64_t, int64_t> PrefetchOp::getDomain(unsigned) {
  return {getCount(), 1};
}

LogicalResult ComputeOp::verify() {
  if (failed(verifyMappedLoop(*this, /*isOneVector=*/false)) ||
      failed(verifyLanes([&] { return emitOpError(); }, getWidth())))
    return failure();
  if (getCount() > UnrolledOp::maxSize)
    return emitOpError("has more than ") << UnrolledOp::maxSize << " lanes";
  WalkResult result = getBody()->walk([&](Operation *op) -> WalkResult {
    if (!isa<ReadOp, WriteOp, ReduceOp, CarryOp, ScalarOp, NumberOp>(op))
      return op->emitOpError("cannot stand in a sigma.compute");
    for (Value operand : op->getOperands())
      if (isa<FloatType>(operand.getType()) &&
          !getRegion().isAncestor(operand.getParentRegion()))
        return op->emitOpError("uses a real from outside its sigma.compute");
    return WalkResult::advance();
  });
  return failure(result.wasInterrupted());
}

LogicalResult ReduceOp::verifyRegions() {
  Block &body = *getBody();
  if (!Size(getCount()).isValid() || body.getNumArguments() == 0 ||
      !body.getArgument(0).getType().isIndex() ||
      !llvm::equal(llvm::drop_begin(body.getArgumentTypes()),
                   getResultTypes()) ||
      !isa<CarryOp>(body.back()) ||
      !llvm::equal(body.back().getOperandTypes(), getResultTypes()))
    return emitOpError("needs a positive count, and a body that takes an index "
                       "and the results, and carries those");
  return success();
}

template <typename Op>
static LogicalResult verifyElement(Op op) {
  std::optional<int64_t> span = getSpan(op.getArray().getType());
  if (!span)
    return op.emitOpError("needs an array with static strides, but has ")
           << op.getArray().getType();
  SmallVector<int64_t> bounds(
      std::max<size_t>(op.getIndices().getIndices().size(), 1), anyIndex);
  if (bounds.size() == 1)
    bounds = {*span};
  return verifyIndices(op, bounds);
}

LogicalResult ReadOp::verify() { return verifyElement(*this); }
LogicalResult WriteOp::verify() { return verifyElement(*this); }

LogicalResult PrefetchOp::verify() {
  if (getCount() < 1 || getCount() > UnrolledOp::maxSize)
    return emitOpError("count ")
           << getCount() << " is not between 1 and " << UnrolledOp::maxSize;
  if (!getSpan(getArray().getType()))
    return emitOpError("needs an array with static strides, but has ")
           << getArray().getType();
  return verifyIndices(*this, {anyIndex});
}

//===----------------------------------------------------------------------===//
// JoinOp
//===----------------------------------------------------------------------===//

static MemRefType getJoinedType(Value second) {
  auto type = cast<MemRefType>(second.getType());
  return MemRefType::get(JoinOp::distance + *getSpan(type),
                         type.getElementType());
}

void JoinOp::build(OpBuilder &builder, OperationState &state, Value first,
                   Value second) {
  build(builder, state, getJoinedType(second), first, second);
}

bool JoinOp::isDecided(const Index &address) {
  Index moving = address.select([](const Digit &digit) {
    return llvm::any_of(Index(digit).variables(),
                        [](Variable v) { return v.id >= firstLoopId; });
  });
  return moving.upperBound() - moving.lowerBound() < distance / 4;
}

LogicalResult JoinOp::verify() {
  for (MemRefType part : {getFirst().getType(), getSecond().getType()})
    if (getSpan(part).value_or(distance) >= distance / 4 ||
        !isRealType(part.getElementType()) ||
        part.getElementType() != getType().getElementType())
      return emitOpError("needs arrays of its own reals, with static strides "
                         "that reach less than 2^42, but has ")
             << part;
  if (getType() != getJoinedType(getSecond()))
    return emitOpError("must have type ") << getJoinedType(getSecond());
  if (!llvm::all_of(getResult().getUsers(), llvm::IsaPred<RunOp, PrefetchOp>))
    return emitOpError("may be used by sigma.run and sigma.prefetch only");
  return success();
}
