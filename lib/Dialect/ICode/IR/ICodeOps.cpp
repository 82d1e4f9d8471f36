//===- ICodeOps.cpp - The icode dialect -----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Dialect/ICode/IR/ICodeOps.h"

#include "Dialect/OL/IR/IndexScope.h"
#include "Dialect/OL/IR/Layout.h"
#include "Dialect/OL/IR/Scalar.h"
#include "Dialect/OL/IR/Syntax.h"
#include "Support/Inlining.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/DialectImplementation.h"
#include "mlir/IR/Matchers.h"
#include "mlir/IR/PatternMatch.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace spiral;
using namespace spiral::icode;
// The generated parsers use these.
// NOLINTBEGIN(misc-unused-using-decls)
using ol::parseLoop, ol::parseReal, ol::parseTableKind, ol::printLoop;
using ol::parseSameTypes, ol::printSameTypes;
// NOLINTEND(misc-unused-using-decls)

static void printReal(AsmPrinter &printer, const Real &value) {
  printer.getStream() << value;
}

static void printTableKind(AsmPrinter &printer, Operation *,
                           ol::ConstantsAttr values, IntegerAttr order,
                           IntegerAttr root) {
  ol::printTableKind(printer, values, order, root);
}

/// `[` (base `+`)? offset `]`, or `[` base `]`
static ParseResult parseAddress(OpAsmParser &parser,
                                std::optional<ol::Operand> &base,
                                IntegerAttr &offset) {
  if (parser.parseLSquare())
    return failure();
  ol::Operand operand;
  OptionalParseResult hasBase = parser.parseOptionalOperand(operand);
  if (hasBase.has_value())
    base = operand;
  int64_t value = 0;
  if ((base && *hasBase) || ((!base || succeeded(parser.parseOptionalPlus())) &&
                             parser.parseInteger(value)))
    return failure();
  offset = parser.getBuilder().getI64IntegerAttr(value);
  return parser.parseRSquare();
}

static void printAddress(OpAsmPrinter &printer, Operation *, Value base,
                         IntegerAttr offset) {
  printer << '[';
  if (base)
    printer << base << (offset.getInt() ? " + " : "");
  if (!base || offset.getInt())
    printer << offset.getInt();
  printer << ']';
}

/// The operands of `icode.pack` have the element type of its result.
static ParseResult parseElementTypes(AsmParser &, Type vector,
                                     ArrayRef<ol::Operand> elements,
                                     SmallVectorImpl<Type> &types) {
  types.assign(elements.size(), getElementTypeOrSelf(vector));
  return success();
}
static void printElementTypes(AsmPrinter &, Operation *, Type, ValueRange,
                              TypeRange) {}

#include "Dialect/ICode/IR/ICodeDialect.cpp.inc"

#define GET_ATTRDEF_CLASSES
#include "Dialect/ICode/IR/ICodeAttrs.cpp.inc"

#include "Dialect/ICode/IR/ICodeInterfaces.cpp.inc"

#define GET_OP_CLASSES
#include "Dialect/ICode/IR/ICodeOps.cpp.inc"

void ICodeDialect::initialize() {
  addInterfaces<AlwaysInlinable>();
  addAttributes<RealAttr>();
  addOperations<
#define GET_OP_LIST
#include "Dialect/ICode/IR/ICodeOps.cpp.inc"
      >();
}

// -(-a) -> a
OpFoldResult NegOp::fold(FoldAdaptor) {
  auto inner = getInput().getDefiningOp<NegOp>();
  return inner ? inner.getInput() : Value();
}

//===----------------------------------------------------------------------===//
// Lanes
//===----------------------------------------------------------------------===//

void ShuffleOp::build(OpBuilder &builder, OperationState &state, Value lhs,
                      Value rhs, ArrayRef<int64_t> mask) {
  build(builder, state,
        VectorType::get(std::ssize(mask), getElementTypeOrSelf(lhs)), lhs, rhs,
        mask);
}

LogicalResult ShuffleOp::verify() {
  if (getType().getElementType() != getLhs().getType().getElementType() ||
      lanesOf(getType()) != std::ssize(getMask()))
    return emitOpError("picks ")
           << getMask().size() << " lanes of " << getLhs().getType()
           << ", but has type " << getType();
  int64_t available = 2 * lanesOf(getLhs().getType());
  for (int64_t lane : getMask())
    if (lane < 0 || lane >= available)
      return emitOpError("picks lane ") << lane << " of " << available;
  return success();
}

// A shuffle that picks all of one operand, in order, is that operand.
OpFoldResult ShuffleOp::fold(FoldAdaptor) {
  int64_t lanes = lanesOf(getLhs().getType());
  if (llvm::equal(getMask(), llvm::seq(lanes)))
    return getLhs();
  if (llvm::equal(getMask(), llvm::seq(lanes, 2 * lanes)))
    return getRhs();
  return {};
}

LogicalResult FunctionOp::verify() {
  using enum ol::ScalarKind;
  if (llvm::is_contained({Add, Sub, Mul, Neg}, getKind()))
    return emitOpError("cannot be ")
           << stringifyScalarKind(getKind()) << ", which has an op of its own";
  return ol::verifyScalar(*this, getKind());
}

LogicalResult PackOp::verify() {
  int64_t count = getNumOperands();
  if ((count != 1 && count != lanesOf(getType())) ||
      getOperand(0).getType() != getType().getElementType())
    return emitOpError("cannot make ")
           << getType() << " of " << count << " values of type "
           << getOperand(0).getType();
  return success();
}

LogicalResult ExtractOp::verify() {
  int64_t lanes = lanesOf(getVector().getType());
  if (getLane() < 0 || getLane() >= lanes)
    return emitOpError("picks lane ") << getLane() << " of " << lanes;
  return success();
}

OpFoldResult ExtractOp::fold(FoldAdaptor) {
  auto pack = getVector().getDefiningOp<PackOp>();
  return pack ? pack.getOperand(getLane() % pack.getNumOperands()) : Value();
}

//===----------------------------------------------------------------------===//
// Loads and stores
//===----------------------------------------------------------------------===//

template <typename Access>
static LogicalResult verifyAccess(Access op) {
  MemRefType array = op.getArray().getType();
  Type value = op.getValue().getType();
  if (getElementTypeOrSelf(value) != array.getElementType())
    return op.emitOpError("moves ") << value << " to or from " << array;
  if (DenseI64ArrayAttr mask = op.getMaskAttr();
      mask && (!isa<VectorType>(value) || mask.size() != 2 || mask[0] < 0 ||
               mask[0] >= mask[1] || mask[1] > lanesOf(value)))
    return op.emitOpError("needs a mask that is a range of the lanes of ")
           << value;
  DenseI64ArrayAttr thresholds = op.getThresholdsAttr();
  if ((thresholds ? thresholds.size() : 0) !=
      std::ssize(op.getGuards()) * lanesOf(value))
    return op.emitOpError("needs a threshold for each guard and lane");

  if (!array.hasStaticShape())
    return success();
  auto lanes = getActiveLanes(op);
  int64_t offset = op.getOffset() + *lanes.begin(),
          size = array.getNumElements();
  if (!op.getBase() && op.getGuards().empty() &&
      (offset < 0 || offset > size - std::ssize(lanes)))
    return op.emitOpError("accesses ")
           << lanes.size() << " elements from offset " << offset
           << " in an array of " << size;
  return success();
}

// x[(b + 3) + 4] -> x[b + 7]    x[3 + 4] -> x[7]
template <typename Access>
static LogicalResult foldOffset(Access op, PatternRewriter &rewriter) {
  Value base = op.getBase(), remaining;
  if (!base)
    return failure();
  if (auto sum = base.getDefiningOp<arith::AddIOp>())
    std::tie(remaining, base) = std::pair(sum.getLhs(), sum.getRhs());
  APInt constant;
  if (!matchPattern(base, m_ConstantInt(&constant)))
    return failure();
  rewriter.modifyOpInPlace(op, [&] {
    op.setOffset(op.getOffset() + constant.getSExtValue());
    op.getBaseMutable().assign(remaining ? ValueRange(remaining)
                                         : ValueRange());
  });
  return success();
}

LogicalResult LoadOp::verify() { return verifyAccess(*this); }
LogicalResult StoreOp::verify() {
  if (getStream() && (getMask() || !getGuards().empty() ||
                      !isa<VectorType>(getValue().getType())))
    return emitOpError("can stream only a whole vector");
  if (getStream() && !getBase() &&
      getOffset() % lanesOf(getValue().getType()) != 0)
    return emitOpError("can stream only to a multiple of the vector's length");
  return verifyAccess(*this);
}

LogicalResult LoadOp::canonicalize(LoadOp op, PatternRewriter &rewriter) {
  return foldOffset(op, rewriter);
}
LogicalResult StoreOp::canonicalize(StoreOp op, PatternRewriter &rewriter) {
  return foldOffset(op, rewriter);
}

static MemRefType asReals(MemRefType array) {
  int64_t span = *ol::getSpan(array);
  if (auto complex = dyn_cast<ComplexType>(array.getElementType()))
    return MemRefType::get(2 * span, complex.getElementType());
  return MemRefType::get(span, array.getElementType());
}

void RealsOp::build(OpBuilder &builder, OperationState &state, Value source) {
  build(builder, state, asReals(cast<MemRefType>(source.getType())), source);
}

LogicalResult RealsOp::verify() {
  MemRefType source = getViewSource().getType();
  if (!ol::getSpan(source) || asReals(source) != getType())
    return emitOpError("cannot view ") << source << " as " << getType();
  return success();
}

OpFoldResult RealsOp::fold(FoldAdaptor) {
  return getViewSource().getType() == getType() ? getViewSource() : Value();
}

//===----------------------------------------------------------------------===//
// Tables
//===----------------------------------------------------------------------===//

Attribute icode::getContentsKey(Operation *op) {
  return Builder(op->getContext())
      .getArrayAttr({op->getPropertiesAsAttribute(),
                     TypeAttr::get(op->getResult(0).getType())});
}

/// The variables j0, j1, ..., and last `i`.
static SmallVector<Variable> getAxes(ArrayRef<int64_t> extents, int64_t lanes) {
  SmallVector<Variable> axes;
  for (int64_t extent : extents)
    axes.push_back(
        {ol::firstLoopId + static_cast<unsigned>(axes.size()), extent});
  axes.push_back(ol::positionIn(lanes));
  return axes;
}

/// Checks that each of `indices` is a function of `axes` within [0, bound).
static LogicalResult verifyOver(Operation *op, ol::IndicesAttr indices,
                                ArrayRef<Variable> axes, int64_t bound) {
  constexpr int64_t maxEntries = int64_t{1} << 24;
  if (llvm::any_of(axes, [](Variable axis) { return axis.extent < 1; }) ||
      countPoints(axes) > maxEntries)
    return op->emitOpError("needs positive extents with a product of at most ")
           << maxEntries;
  for (const Index &stored : indices.getIndices()) {
    bool isKnown = true;
    Index index = stored.substitute([&](Variable variable) -> Index {
      for (Variable axis : axes)
        if (axis.id == variable.id)
          return axis;
      isKnown = false;
      return 0;
    });
    if (!isKnown)
      return op->emitOpError("has an index with a variable that has no extent");
    if (failed(ol::verifyRange(op, index, bound)))
      return failure();
  }
  return success();
}

LogicalResult icode::verifyWords(Operation *op, Type type, int64_t prime) {
  if (failed(ol::ModType::verify([&] { return op->emitOpError(); }, prime)))
    return failure();
  if (!getElementTypeOrSelf(type).isInteger(getWordBits(prime)))
    return op->emitOpError("needs i")
           << getWordBits(prime) << " for residues of " << prime;
  return success();
}

uint64_t icode::invertInWords(int64_t prime) {
  return APInt(getWordBits(prime), prime)
      .multiplicativeInverse()
      .getZExtValue();
}

LogicalResult ConstantOp::verify() {
  auto word = dyn_cast<IntegerType>(getElementTypeOrSelf(getType()));
  Real value = getValue().getValue();
  if (word &&
      (!value.isRational() || value.rationalPart().denominator() != 1 ||
       value.isNegative() ||
       value.value() >= std::ldexp(1.0L, static_cast<int>(word.getWidth()))))
    return emitOpError("is no unsigned integer of ")
           << word.getWidth() << " bits";
  return success();
}

LogicalResult TableOp::verify() {
  if ((getPrime() || getType().getElementType().isInteger()) &&
      failed(verifyWords(*this, getType(), getPrime())))
    return failure();
  SmallVector<Variable> axes = getAxes(getExtents(), getLanes());
  ol::ConstantsAttr list = getValuesAttr();
  if (list ? getIndices().getIndices().size() != 1
           : getOrder() < 1 || getOrder() > Real::maxArgument / 2)
    return emitOpError(
        "needs a list and one index, or an order from 1 to 2^39");
  if (failed(verifyOver(*this, getIndices(), axes,
                        list ? list.getValues().size() : INT64_MAX)))
    return failure();
  int64_t entries = countPoints(axes), size = getType().getNumElements();
  if (size != entries && size != 2 * entries)
    return emitOpError("has ")
           << entries << " entries, but room for " << size << " reals";
  return success();
}

std::vector<long double> TableOp::evaluate(Field &field) {
  Table table = Table::powers(getOrder(), getRoot(), getIndices().getIndices());
  if (getValuesAttr())
    table.values = getValuesAttr().getValues();
  SmallVector<Variable> axes = getAxes(getExtents(), getLanes());
  std::vector<long double> reals(getType().getNumElements());
  int64_t parts = std::ssize(reals) / countPoints(axes), lanes = getLanes();
  int64_t prime = getPrime();
  Field residues = prime ? Field::modulo(prime) : Field();
  int64_t rank = 0;
  forEachPoint(axes, [&](ArrayRef<int64_t> point) {
    WideComplex entry = (prime ? residues : field).valueOf(table, point);
    if (prime && parts == 2 && !std::isnan(entry.real()))
      entry.imag(getShoupQuotient(static_cast<int64_t>(entry.real()), prime));
    int64_t position = rank / lanes * lanes * parts + rank % lanes;
    reals[position] = entry.real();
    if (parts == 2)
      reals[position + lanes] = entry.imag();
    ++rank;
  });
  return reals;
}

LogicalResult OnceOp::verify() {
  Type element = getType().getElementType();
  auto complex = dyn_cast<ComplexType>(element);
  if (getType() != MemRefType::get(getType().getNumElements(), element) ||
      !ol::isRealType(complex ? complex.getElementType() : element) ||
      !llvm::equal(getBody()->getArgumentTypes(),
                   getOperation()->getResultTypes()))
    return emitOpError("needs a flat array of reals or complex numbers, which "
                       "is also the argument of its body");
  return success();
}

LogicalResult LookupOp::verify() {
  if (getIndices().getIndices().size() != 1)
    return emitOpError("needs one index function");
  return verifyOver(*this, getIndices(), getAxes(getExtents(), 1),
                    int64_t{1} << 32);
}

std::vector<uint32_t> LookupOp::evaluate() {
  Index index = getIndices().getIndices().front();
  std::vector<uint32_t> values;
  forEachPoint(getAxes(getExtents(), 1), [&](ArrayRef<int64_t> point) {
    values.push_back(index.evaluate(point));
  });
  return values;
}

//===----------------------------------------------------------------------===//
// Threads and ranks
//===----------------------------------------------------------------------===//

template <typename Loop>
static LogicalResult verifyLoop(Loop op, int64_t most) {
  if (op.getCount() < 1 || op.getCount() > most)
    return op.emitOpError("count ")
           << op.getCount() << " is not between 1 and " << most;
  if (op.getBody()->getNumArguments() != 1 ||
      !op.getVariable().getType().isIndex())
    return op.emitOpError("needs a body with one argument of type index");
  return success();
}

bool icode::loadsFirst(Block &block) {
  bool hasStored = false;
  return llvm::all_of(block, [&](Operation &op) {
    hasStored |= isa<StoreOp>(op);
    if (auto load = dyn_cast<LoadOp>(op))
      return !hasStored || isTable(load.getArray());
    return isa<StoreOp>(op) || (isPure(&op) && op.getNumRegions() == 0);
  });
}

LogicalResult GridOp::verify() {
  if (failed(verifyLoop(*this, Size::limit)))
    return failure();
  if ((*this)->getParentOfType<GridOp>() ||
      (*this)->getParentOfType<ParallelOp>())
    return emitOpError("cannot stand in another, or in a stage");
  SmallVector<int64_t> threads;
  for (Operation &op : *getBody())
    if (auto stage = dyn_cast<ParallelOp>(op))
      threads.push_back(stage.getCount());
    else if (!isa<memref::AllocaOp>(op) && (!isPure(&op) || op.getNumRegions()))
      return emitOpError(
                 "may hold stages, shared memory and pure ops, but has ")
             << op.getName();
  if (threads.empty() || !llvm::all_equal(threads))
    return emitOpError("needs stages that have one number of threads");
  return success();
}

LogicalResult ParallelOp::verify() {
  if (getBuffered() && !isa<GridOp>((*this)->getParentOp()))
    return emitOpError("can be buffered only in an icode.grid");
  if ((*this)->getParentOfType<ParallelOp>())
    return emitOpError("cannot stand in another");
  return verifyLoop(*this, ol::SmpAttr::maxThreads);
}

LogicalResult ShareOp::verify() { return verifyLoop(*this, Size::limit); }

LogicalResult ExchangeOp::verify() {
  if (std::min({getGroup(), getStride(), getMessage(), getSend(),
                getReceive()}) < 1 ||
      getMessage() % getSend() != 0 || getMessage() % getReceive() != 0)
    return emitOpError("needs positive sizes, and runs that divide a message");
  auto function = (*this)->getParentOfType<FunctionOpInterface>();
  auto tag = function
                 ? function->getAttrOfType<ol::MpiAttr>(ol::OLDialect::mpiName)
                 : nullptr;
  if (!tag || (*this)->getParentOfType<ParallelOp>())
    return emitOpError(
        "must stand in a function with ol.mpi, and outside its threads");
  // A kernel keeps one communicator for its row of the grid, and one for its
  // column.
  int64_t columns = tag.getColumns(), rows = tag.getRanks() / columns;
  using Group = std::pair<int64_t, int64_t>;
  if (!llvm::is_contained(
          {Group(tag.getRanks(), 1), Group(columns, 1), Group(rows, columns)},
          Group(getGroup(), getStride())))
    return emitOpError("needs a group that is all the ranks, or a row or a "
                       "column of their grid");
  for (MemRefType array : {getSource().getType(), getTarget().getType()})
    if (Size(getGroup()) * getMessage() > array.getNumElements() ||
        array.getElementType() != getSource().getType().getElementType())
      return emitOpError("cannot exchange ")
             << getGroup() << " messages of " << getMessage()
             << " reals through " << array;
  return success();
}
