//===- OLOps.cpp - Syntax and builders of the ol ops ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Dialect/OL/IR/OLOps.h"

#include "Dialect/OL/IR/IndexScope.h"
#include "Dialect/OL/IR/Syntax.h"
#include "Dialect/OL/IR/Traversal.h"

using namespace spiral;
using namespace spiral::ol;

//===----------------------------------------------------------------------===//
// Directives
//===----------------------------------------------------------------------===//

/// `parseFactors` for a fixed number of operands.
static ParseResult parseFixedFactors(OpAsmParser &parser,
                                     ArrayRef<Operand *> operands,
                                     ArrayRef<Type *> types, Type &result,
                                     NamedAttrList &attributes) {
  SMLoc loc = parser.getCurrentLocation();
  SmallVector<Operand> parsed;
  SmallVector<Type> parsedTypes;
  if (parseFactors(parser, parsed, parsedTypes, result, attributes))
    return failure();
  if (parsed.size() != operands.size())
    return parser.emitError(loc, "expected ")
           << operands.size() << " operands, but found " << parsed.size();
  for (size_t i = 0; i < parsed.size(); ++i)
    std::tie(*operands[i], *types[i]) = std::pair(parsed[i], parsedTypes[i]);
  return success();
}

namespace spiral::ol {
static ParseResult parseFactors(OpAsmParser &parser, Operand &input, Type &type,
                                Type &result, NamedAttrList &attributes) {
  return parseFixedFactors(parser, {&input}, {&type}, result, attributes);
}

static ParseResult parseFactors(OpAsmParser &parser, Operand &lhs, Operand &rhs,
                                Type &lhsType, Type &rhsType, Type &result,
                                NamedAttrList &attributes) {
  return parseFixedFactors(parser, {&lhs, &rhs}, {&lhsType, &rhsType}, result,
                           attributes);
}

static void printFactors(OpAsmPrinter &printer, Operation *op, Value, Value,
                         Type, Type, Type result, DictionaryAttr attributes) {
  printFactors(printer, op, op->getOperands(), op->getOperandTypes(), result,
               attributes);
}
} // namespace spiral::ol

static ParseResult parseFactor(OpAsmParser &parser, ConstantsAttr &factor) {
  Constant value;
  if (parseConstant(parser, value))
    return failure();
  factor = ConstantsAttr::get(parser.getContext(), std::vector{value});
  return success();
}

static void printFactor(OpAsmPrinter &printer, Operation *,
                        ConstantsAttr factor) {
  printer.getStream() << factor.getValues()[0];
}

/// The entries of a diagonal. A list without `at` is indexed by `i`.
static ParseResult parseEntries(OpAsmParser &parser, ConstantsAttr &values,
                                IntegerAttr &order, IntegerAttr &root,
                                std::optional<Operand> &array, Type &arrayType,
                                IndicesAttr &indices,
                                SmallVectorImpl<Operand> &loops) {
  Operand operand;
  OptionalParseResult hasArray = parser.parseOptionalOperand(operand);
  if (hasArray.has_value())
    array = operand;
  if (array ? *hasArray || parser.parseColonType(arrayType)
            : failed(parseTableKind(parser, values, order, root)))
    return failure();
  if (succeeded(parser.parseOptionalKeyword("at")))
    return parseIndexList(parser, indices, loops);
  indices = IndicesAttr::get(parser.getContext(), {positionIn(Size::limit)});
  return success();
}

/// Whether the diagonal's entries are its list, in order.
static bool isPlainList(DiagonalOp op) {
  IndexScope scope;
  return op.getValues() &&
         op.getValuesAttr().getValues().size() == rowsOf(op) &&
         scope.load(op).front() == Index(positionIn(rowsOf(op)));
}

static void printEntries(OpAsmPrinter &printer, DiagonalOp op,
                         ConstantsAttr values, IntegerAttr order,
                         IntegerAttr root, Value array, Type arrayType,
                         IndicesAttr indices, ValueRange loops) {
  printer << ' ';
  if (array)
    printer << array << " : " << arrayType;
  else
    printTableKind(printer, values, order, root);
  if (isPlainList(op))
    return;
  printer << " at ";
  printIndexList(printer, op, indices, loops);
}

#include "Dialect/OL/IR/OLInterfaces.cpp.inc"

#define GET_OP_CLASSES
#include "Dialect/OL/IR/OLOps.cpp.inc"

//===----------------------------------------------------------------------===//
// Building blocks
//===----------------------------------------------------------------------===//

Index ol::permute(Operation *op, const Index &position, bool inverse) {
  if (auto reverse = dyn_cast<ReverseOp>(op))
    return Index(reverse.getSize() - 1) - position;
  if (auto stride = dyn_cast<StrideOp>(op)) {
    int64_t k = stride.getStride(), m = stride.getSize() / k;
    if (inverse)
      std::swap(k, m);
    return position % m * k + position / m;
  }
  if (auto map = dyn_cast<GoodMapOp>(op)) {
    int64_t k = map.getOuter(), m = map.getInner();
    if (inverse == map.getInverse())
      return (position / m * m + position % m * k) % (k * m);
    return position % k * inverseMod(m, k) % k * m +
           position % m * inverseMod(k, m) % m;
  }
  if (auto map = dyn_cast<RaderMapOp>(op))
    return Index::lookup(IndexTable::powers(map.getGenerator(), map.getPrime(),
                                            inverse != map.getInverse()),
                         position);
  if (auto exchange = dyn_cast<ExchangeOp>(op)) {
    int64_t from = exchange.getSend(), to = exchange.getReceive();
    if (inverse)
      std::swap(from, to);
    int64_t q = exchange.getGroup(), s = exchange.getStride(),
            block = q * exchange.getMessage();
    Index rank = position / block, local = position % block;
    Index inMessage = local / (to * q) * to + local % to;
    Index sender = (rank / (s * q) * q + local / to % q) * s + rank % s;
    return sender * block + (inMessage / from * q + rank / s % q) * from +
           inMessage % from;
  }
  if (auto deal = dyn_cast<DealOp>(op)) {
    int64_t m = deal.getRows(), k = deal.getColumns(), run = deal.getRun();
    if (inverse != deal.getInverse())
      std::swap(k, m);
    Index i = position / run;
    return (i / (m * k) * (m * k) + i % m * k + i / m % k) * run +
           position % run;
  }
  if (auto zigzag = dyn_cast<ZigzagOp>(op)) {
    // Linear on each side. The `mod` only tells the range.
    int64_t n = zigzag.getSize();
    if (inverse == zigzag.getInverse()) {
      Index side = position % 2, k = position / 2;
      return (k + side * (n - 1) - Index::product(side, k) * 2) % n;
    }
    Index side = position / ((n + 1) / 2);
    return (position * 2 + side * (2 * n - 1) -
            Index::product(side, position) * 4) %
           n;
  }
  auto permutation = cast<PermutationOp>(op);
  std::vector<int64_t> table = permutation.getSources();
  if (inverse)
    for (auto [target, source] : llvm::enumerate(permutation.getSources()))
      table[source] = static_cast<int64_t>(target);
  return Index::lookup(std::move(table), position);
}

Index WindowOp::getSource(const Index &position) {
  Index source =
      position / getWidth() * getStep() + position % getWidth() + getStart();
  return getCyclic() ? source % columnsOf(*this) : source;
}

Table TwiddleOp::getTable(const Index &position) {
  return Table::powers(getSize(), getRoot(),
                       {position / getBlock(), position % getBlock()});
}

void DiagonalOp::build(OpBuilder &builder, OperationState &state,
                       OperatorType type, const Table &table,
                       const IndexScope &scope) {
  MLIRContext *context = builder.getContext();
  auto [indices, loops] = scope.pack(context, table.indices);
  build(builder, state, type,
        table.isList() ? ConstantsAttr::get(context, table.values) : nullptr,
        table.order, table.root, arrayOf(table), indices, loops);
}

Table DiagonalOp::getTable(IndexScope &scope) {
  if (Value array = getArray())
    return {.array = array.getAsOpaquePointer(), .indices = scope.load(*this)};
  if (ConstantsAttr values = getValuesAttr())
    return Table::list(values.getValues(), scope.load(*this).front());
  return Table::powers(getOrder(), getRoot(), scope.load(*this));
}

std::pair<int64_t, int64_t> DiagonalOp::getDomain(unsigned) {
  return {rowsOf(*this), 1};
}

const Constant &MatrixOp::at(int64_t row, int64_t column) {
  return getEntries().getValues().entries()[row * columnsOf(*this) + column];
}

//===----------------------------------------------------------------------===//
// Combinators
//===----------------------------------------------------------------------===//

void ComposeOp::build(OpBuilder &builder, OperationState &state,
                      ValueRange factors) {
  build(
      builder, state,
      typeOf(factors.back()).withOutputs(typeOf(factors.front()).getOutputs()),
      factors);
}

void TensorOp::build(OpBuilder &builder, OperationState &state, Value lhs,
                     Value rhs) {
  OperatorType a = typeOf(lhs), b = typeOf(rhs);
  if (!a.isRepeatable() || !b.isRepeatable())
    return build(builder, state,
                 a.isRepeatable() ? b.repeated(a.getRows())
                                  : a.repeated(b.getRows()),
                 lhs, rhs);
  build(builder, state,
        (isIdentity(rhs) || !a.isMatrix() ? a : b)
            .withSizes(a.getColumns() * b.getColumns(),
                       a.getRows() * b.getRows()),
        lhs, rhs);
}

void CartesianOp::build(OpBuilder &builder, OperationState &state, Value lhs,
                        Value rhs) {
  build(builder, state, getCartesianType(typeOf(lhs), typeOf(rhs)), lhs, rhs);
}

OperatorType ol::getCartesianType(OperatorType a, OperatorType b) {
  auto join = [](ArrayRef<Port> first, ArrayRef<Port> second) {
    return llvm::to_vector_of<Port>(llvm::concat<const Port>(first, second));
  };
  return OperatorType::get(a.getContext(), join(a.getInputs(), b.getInputs()),
                           join(a.getOutputs(), b.getOutputs()));
}

OperatorType ol::getOperatorType(Type element, ArrayRef<Size> inputs,
                                 ArrayRef<Size> outputs) {
  auto toPorts = [&](ArrayRef<Size> sizes) {
    return llvm::map_to_vector(sizes,
                               [&](Size size) { return Port{element, size}; });
  };
  return OperatorType::get(element.getContext(), toPorts(inputs),
                           toPorts(outputs));
}

void FeedOp::build(OpBuilder &builder, OperationState &state, Value input) {
  Port port = typeOf(input).getOutput();
  build(builder, state, typeOf(input).withOutputs({port, port}), input);
}

void DirectSumOp::build(OpBuilder &builder, OperationState &state,
                        ValueRange blocks) {
  Size columns = 0, rows = 0;
  for (Value block : blocks) {
    columns = columns + columnsOf(block);
    rows = rows + rowsOf(block);
  }
  build(builder, state, typeOf(blocks.front()).withSizes(columns, rows),
        blocks);
}

//===----------------------------------------------------------------------===//
// TableOp
//===----------------------------------------------------------------------===//

void TableOp::build(OpBuilder &builder, OperationState &state, Value formula) {
  build(builder, state,
        MemRefType::get(rowsOf(formula),
                        typeOf(formula).getOutput().getStorage()),
        formula);
}

bool TableOp::isFilled() {
  // Computed beforehand, its entries would have no bounds.
  if (auto function = (*this)->getParentOfType<FunctionOpInterface>();
      function && function->hasAttr(OLDialect::intervalName))
    return true;
  constexpr int64_t maxConstantEntries = 1 << 14;
  return getLazy() || containsOp(getFormula(), [](Operation *op) {
           auto diagonal = dyn_cast<DiagonalOp>(op);
           if (Value array = diagonal ? diagonal.getArray() : nullptr)
             if (auto source = array.getDefiningOp<TableOp>();
                 !source || source.isFilled())
               return true;
           return rowsOf(op->getResult(0)) > maxConstantEntries ||
                  !isa<OLDialect>(op->getDialect());
         });
}
