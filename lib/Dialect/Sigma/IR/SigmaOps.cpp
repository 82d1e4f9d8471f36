//===- SigmaOps.cpp - The sigma dialect -----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Dialect/Sigma/IR/SigmaOps.h"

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

static void accumulate(Signals &sum, Signals term) {
  if (sum.empty()) {
    sum = std::move(term);
    return;
  }
  for (auto [total, port] : llvm::zip_equal(sum, term))
    for (auto [a, b] : llvm::zip_equal(total.data(), port.data()))
      a += b;
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): the interface says so.
Signals SumOp::evaluate(Signals x, Evaluation &evaluation) {
  Signals sum;
  for (int64_t j = 0; j < getCount(); ++j) {
    evaluation.loops[getVariable()] = j;
    accumulate(sum, evaluation.apply(getYielded(), x));
  }
  return sum;
}

// NOLINTNEXTLINE(performance-unnecessary-value-param)
Signals AddOp::evaluate(Signals x, Evaluation &evaluation) {
  Signals sum;
  for (Value term : getTerms())
    accumulate(sum, evaluation.apply(term, x));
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

/// The index function of `op`, at the current values of its loops.
template <typename Op>
static auto bindIndex(Op op, const Evaluation &evaluation) {
  IndexScope scope;
  Index index = op.getIndex(scope);
  return [index, point = scope.point(evaluation.loops)](int64_t i) mutable {
    point[positionId] = i;
    return index.evaluate(point);
  };
}

std::pair<int64_t, int64_t> GatherOp::getDomain(unsigned) {
  return {rowsOf(*this), 1};
}

LogicalResult GatherOp::verify() {
  OperatorType type = getType();
  if (type != getGatherType(type, type.getColumns(), type.getRows()))
    return emitOpError("needs one output like each input, but has type ")
           << type;
  return verifyIndices(*this, {columnsOf(*this)});
}

Signals GatherOp::evaluate(Signals x, Evaluation &evaluation) {
  auto source = bindIndex(*this, evaluation);
  for (Signal &port : x)
    port = port.gather(rowsOf(*this), source);
  return x;
}

std::pair<int64_t, int64_t> ScatterOp::getDomain(unsigned) {
  return {columnsOf(*this), 1};
}

LogicalResult ScatterOp::verify() {
  if (!getType().isMatrix())
    return emitOpError("needs one input and one output, but has type ")
           << getType();
  return verifyIndices(*this, {rowsOf(*this)});
}

Signals ScatterOp::evaluate(Signals x, Evaluation &evaluation) {
  auto target = bindIndex(*this, evaluation);
  Signal y(rowsOf(*this), x[0].batch());
  for (int64_t i = 0; i < x[0].length(); ++i)
    y.accumulate(target(i), 1, x[0].row(i));
  return {y};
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
  if (failed(verifyMappedLoop(*this, getMapping() == Mapping::Lane)))
    return failure();
  auto statements = llvm::make_filter_range(
      *getBody(), [](Operation &op) { return !isa<OperatorOpInterface>(op); });
  if (getMapping() == Mapping::Lane &&
      !(llvm::hasSingleElement(statements) && isa<RunOp>(*statements.begin())))
    return emitOpError("over lanes needs a body with one sigma.run");
  return success();
}

//===----------------------------------------------------------------------===//
// RunOp
//===----------------------------------------------------------------------===//

// The first index function is the output's, and the inputs' follow.
std::pair<int64_t, int64_t> RunOp::getDomain(unsigned n) {
  return {n == 0 ? rowsOf(getKernel()) : columnsOf(getKernel()),
          typeOf(getKernel()).isComplex() ? 2 : 1};
}

LogicalResult RunOp::verify() {
  OperatorType type = typeOf(getKernel());
  if (!type.isUniform() || type.getInputs().size() != getInputs().size())
    return emitOpError("has ")
           << getInputs().size() << " inputs for a kernel of type " << type;
  SmallVector<int64_t> reals;
  SmallVector<Value> buffers = {getOutput()};
  llvm::append_range(buffers, getInputs());
  for (Value buffer : buffers) {
    auto memref = cast<MemRefType>(buffer.getType());
    Type element = memref.getElementType();
    bool isComplex = element == ComplexType::get(type.getRealType());
    if ((!isComplex && element != type.getRealType()) ||
        !memref.getLayout().isIdentity() || memref.getMemorySpace())
      return emitOpError("needs contiguous buffers of ")
             << type.getRealType() << " or its complex numbers, but has "
             << memref;
    reals.push_back(memref.getNumElements() * (isComplex ? 2 : 1));
  }
  return verifyIndices(*this, reals);
}

ParseResult RunOp::parse(OpAsmParser &parser, OperationState &state) {
  SmallVector<Operand> operands(2), loops;
  SmallVector<Type> types;
  IndexParser indices(parser, loops);
  auto parseAccess = [&](Operand &buffer) -> ParseResult {
    return failure(parser.parseOperand(buffer) || indices.parseList());
  };
  SMLoc loc = parser.getCurrentLocation();
  if (parseAccess(operands[1]) || parser.parseEqual() ||
      parser.parseOperand(operands[0]) ||
      parser.parseCommaSeparatedList(
          AsmParser::Delimiter::Paren,
          [&] { return parseAccess(operands.emplace_back()); }) ||
      parser.parseOptionalAttrDict(state.attributes) ||
      parser.parseColonTypeList(types) ||
      parser.resolveOperands(operands, types, loc, state.operands) ||
      parser.resolveOperands(loops, parser.getBuilder().getIndexType(),
                             state.operands))
    return failure();
  auto &properties = state.getOrAddProperties<Properties>();
  properties.indices = indices.getIndices();
  properties.operandSegmentSizes = {1, 1,
                                    static_cast<int32_t>(operands.size() - 2),
                                    static_cast<int32_t>(loops.size())};
  return success();
}

void RunOp::print(OpAsmPrinter &printer) {
  IndexScope scope;
  SmallVector<Index, 2> indices = scope.load(*this);
  const Index *next = indices.begin();
  auto printAccess = [&](Value buffer) {
    printer << buffer;
    printIndexList(printer, *next++, scope);
  };
  printer << ' ';
  printAccess(getOutput());
  printer << " = " << getKernel() << '(';
  llvm::interleaveComma(getInputs(), printer, printAccess);
  printer << ')';
  printer.printOptionalAttrDict(
      getOperation()->getDiscardableAttrDictionary().getValue());
  printer << " : "
          << TypeRange(getOperands().drop_back(getLoops().size()).getTypes());
}
