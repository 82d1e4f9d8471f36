//===- OLVerifiers.cpp - Verifiers of the ol ops --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Dialect/OL/IR/IndexScope.h"
#include "Dialect/OL/IR/Layout.h"
#include "Dialect/OL/IR/OLOps.h"

#include "llvm/ADT/BitVector.h"
#include "llvm/Support/FormatVariadic.h"

#include <numeric>

using namespace spiral;
using namespace spiral::ol;

static OperatorType resultType(Operation *op) {
  return typeOf(op->getResult(0));
}

static LogicalResult verifyExtents(Operation *op, Size columns, Size rows) {
  OperatorType type = resultType(op);
  if (type.getColumns() == columns && type.getRows() == rows)
    return success();
  return op->emitOpError("maps ")
         << columns.value() << " -> " << rows.value()
         << " elements, but its type says " << type.getColumns().value()
         << " -> " << type.getRows().value();
}

/// Checks that the result maps `inputs` vectors of `columns` to one of `rows`.
static LogicalResult verifySizes(Operation *op, Size columns, Size rows,
                                 size_t inputs = 1) {
  OperatorType type = resultType(op);
  if (!type.isUniform() || type.getInputs().size() != inputs)
    return op->emitOpError("needs ")
           << inputs << (inputs == 1 ? " input" : " equal inputs")
           << " and one output of one element type, but has type " << type;
  return verifyExtents(op, columns, rows);
}

static LogicalResult verifySquare(Operation *op, int64_t size,
                                  size_t inputs = 1) {
  if (size < 1)
    return op->emitOpError("size ") << size << " is not positive";
  return verifySizes(op, size, size, inputs);
}

static LogicalResult verifyComplex(Operation *op) {
  Type element = resultType(op).getOutput().element;
  if (isa<ComplexType>(element))
    return success();
  return op->emitOpError("has complex entries, but its element type is ")
         << element;
}

/// Checks that the elements have roots of unity of each of these `orders`.
static LogicalResult verifyRoots(Operation *op, ArrayRef<int64_t> orders) {
  int64_t prime = resultType(op).getModulus();
  if (!prime)
    return verifyComplex(op);
  for (int64_t order : orders)
    if (!resultType(op).hasRoots(order))
      return op->emitError("there is no root of unity of order ")
             << order << " mod " << prime << ", as " << order
             << " does not divide " << prime - 1;
  return success();
}

static LogicalResult verifyResidues(Operation *op, const Constants &entries) {
  Field field = Field::modulo(resultType(op).getModulus());
  for (const Constant &entry : entries) {
    std::optional<ScaledRoot> parts = ScaledRoot::of(entry);
    if (parts && failed(verifyRoots(op, parts->order)))
      return failure();
    if (!parts || !field.hasValue(parts->scale))
      return op->emitError(llvm::formatv(
          "{0} has no value mod {1}: a constant is a root of unity times a "
          "fraction, whose denominator is at most 2^40 and no multiple of {1}",
          entry, field.getPrime()));
  }
  return success();
}

static LogicalResult verifyDivides(Operation *op, StringRef name,
                                   int64_t divisor, int64_t size) {
  if (divisor >= 1 && size % divisor == 0)
    return success();
  return op->emitOpError(name)
         << " " << divisor << " does not divide size " << size;
}

static LogicalResult verifyEntries(Operation *op, const Constants &entries) {
  if (resultType(op).getModulus())
    return verifyResidues(op, entries);
  Type real = resultType(op).getRealType();
  long double largest = real.isF32() ? std::numeric_limits<float>::max()
                                     : std::numeric_limits<double>::max();
  for (auto [position, entry] : llvm::enumerate(entries)) {
    if (!entry.isReal() && failed(verifyComplex(op)))
      return failure();
    if (std::abs(entry.re.value()) > largest ||
        std::abs(entry.im.value()) > largest)
      return op->emitOpError("constant ")
             << position << " is too large for " << real;
  }
  return success();
}

/// Checks that an operand has the element types of the result.
static LogicalResult verifyElements(Operation *op, Value operand) {
  OperatorType type = typeOf(operand), result = resultType(op);
  if (type.getInput().element == result.getInput().element &&
      type.getOutput().element == result.getOutput().element)
    return success();
  return op->emitOpError("has elements of type ")
         << result.getElementType() << ", but an operand of type " << type;
}

static LogicalResult verifyIsMatrix(Operation *op, Value operand) {
  if (!typeOf(operand).isMatrix())
    return op->emitOpError("needs an operand with one input and one output "
                           "of one element type, "
                           "but has one of type ")
           << operand.getType();
  return verifyElements(op, operand);
}

/// Checks that the result has the ports of `operand`, with these sizes.
static LogicalResult verifyResized(Operation *op, Value operand, Size columns,
                                   Size rows) {
  OperatorType type = resultType(op);
  if (failed(verifyElements(op, operand)))
    return failure();
  if (type != typeOf(operand).withSizes(type.getColumns(), type.getRows()))
    return op->emitOpError("has type ")
           << type << ", but an operand of type " << operand.getType();
  return verifyExtents(op, columns, rows);
}

/// Checks that the result is `count` copies of `operand`, side by side.
static LogicalResult verifyRepeats(Operation *op, Value operand, Size count) {
  OperatorType type = typeOf(operand);
  if (!type.isRepeatable())
    return op->emitOpError("cannot repeat an operator of type ") << type;
  return verifyResized(op, operand, type.getColumns() * count,
                       type.getRows() * count);
}

static LogicalResult verifyNonTerminal(Operation *op, Value operand) {
  if (operand.getDefiningOp<NonTerminalOpInterface>())
    return success();
  return op->emitOpError("needs a non-terminal, such as ol.dft, for its rule "
                         "tree");
}

static LogicalResult verifyLanes(Operation *op, int64_t lanes) {
  return ol::verifyLanes([&] { return op->emitOpError(); }, lanes);
}

LogicalResult ol::verifyLoop(CountedOpInterface op) {
  if (!Size(op.getCount()).isValid())
    return op.emitOpError("count ")
           << op.getCount() << " is not between 1 and 2^39";
  Block &body = op->getRegion(0).front();
  if (body.getNumArguments() != 1 || !body.getArgument(0).getType().isIndex())
    return op.emitOpError("needs a body with one argument of type index");
  if (op->getNumResults() == 0)
    return success();
  auto yield = body.empty() ? nullptr : dyn_cast<YieldOp>(body.back());
  if (!yield || yield->getNumOperands() != 1 ||
      !isa<OperatorType>(yield->getOperand(0).getType()))
    return op.emitOpError("needs a body that yields an operator");
  return success();
}

//===----------------------------------------------------------------------===//
// Building blocks
//===----------------------------------------------------------------------===//

LogicalResult DFTOp::verify() {
  return failure(failed(verifySquare(*this, getSize())) ||
                 failed(verifyRoots(*this, getSize())));
}

static LogicalResult verifyDimensions(Operation *op, ArrayRef<int64_t> sizes) {
  if (sizes.empty() || sizes.size() > MDDFTOp::maxRank)
    return op->emitOpError("has ")
           << sizes.size() << " dimensions, but needs 1 to "
           << MDDFTOp::maxRank;
  for (int64_t size : sizes)
    if (size < 1)
      return op->emitOpError("size ") << size << " is not positive";
  return success();
}

LogicalResult MDDFTOp::verify() {
  return failure(failed(verifyDimensions(*this, getSizes())) ||
                 failed(verifySquare(
                     *this, llvm::product_of(getSizes(), Size()).value())) ||
                 failed(verifyRoots(*this, getSizes())));
}

LogicalResult SpectralOp::verify() {
  if (getRoot() != 1 && getRoot() != -1)
    return emitOpError("root ") << getRoot() << " is not 1 or -1";
  return failure(failed(verifyDimensions(*this, getSizes())) ||
                 failed(verifySquare(
                     *this, llvm::product_of(getSizes(), Size()).value(), 2)) ||
                 failed(verifyRoots(*this, getSizes())));
}

LogicalResult ConvOp::verify() {
  return verifySquare(*this, getSize(), /*inputs=*/2);
}

LogicalResult FilterOp::verify() {
  if (getLead() < 0 || getLead() >= getLength())
    return emitOpError("lead ")
           << getLead() << " is not the position of one of " << getLength()
           << " taps";
  if (getCyclic() && getLength() > rowsOf(*this))
    return emitOpError("is cyclic, but has more taps than rows");
  return failure(
      failed(verifySizes(*this, getCyclic() ? rowsOf(*this) : columnsOf(*this),
                         rowsOf(*this))) ||
      failed(verifyEntries(*this, getTaps().getValues())));
}

LogicalResult WaveletOp::verify() {
  auto [low, high, lead] = getBank();
  int64_t n = rowsOf(*this), most = llvm::countr_zero<uint64_t>(n);
  if (getLevels() < 1 || getLevels() > most)
    return emitError("cannot take ")
           << getLevels() << " levels of wavelets of " << n
           << " elements: each halves them, and there are from 1 to " << most;
  if (low.empty() || low.size() > FilterBank::maxLength ||
      low.size() != high.size() ||
      !llvm::all_of(llvm::concat<const Constant>(low, high),
                    std::mem_fn(&Constant::isReal)))
    return emitError("wavelets need two real filters of one length, from 1 to ")
           << FilterBank::maxLength;
  if (lead < -Size::limit || lead > Size::limit)
    return emitOpError("lead ") << lead << " exceeds 2^39";
  return failure(failed(verifySquare(*this, n)) ||
                 failed(verifyEntries(*this, low)) ||
                 failed(verifyEntries(*this, high)));
}

/// Checks that the result takes reals to complex numbers, or the reverse.
static LogicalResult verifyConverts(Operation *op, bool fromComplex) {
  OperatorType type = resultType(op);
  if (type.getModulus())
    return op->emitError("residues have no real and imaginary parts");
  if (type.isUnary() && !type.isUniform() && type.isComplex() == fromComplex)
    return success();
  return op->emitOpError(fromComplex ? "maps complex numbers to reals"
                                     : "maps reals to complex numbers")
         << ", but has type " << type;
}

LogicalResult PRDFTOp::verify() {
  return failure(
      failed(verifyDimensions(*this, getSizes())) ||
      failed(verifyConverts(*this, /*fromComplex=*/false)) ||
      failed(verifyExtents(*this, llvm::product_of(getSizes(), Size()),
                           halfSpectrumSize(getSizes()))));
}

LogicalResult IPRDFTOp::verify() {
  return failure(failed(verifyDimensions(*this, getSizes())) ||
                 failed(verifyConverts(*this, /*fromComplex=*/true)) ||
                 failed(verifyExtents(*this, halfSpectrumSize(getSizes()),
                                      llvm::product_of(getSizes(), Size()))));
}

LogicalResult ViewOp::verify() {
  Port input = getType().getInput(), output = getType().getOutput();
  if (failed(verifyConverts(*this, getType().isComplex())))
    return failure();
  if (input.reals() != output.reals())
    return emitOpError("cannot view ")
           << input.reals() << " reals as " << output.reals();
  return success();
}

LogicalResult ResizeOp::verify() {
  return verifySizes(*this, columnsOf(*this), rowsOf(*this));
}

LogicalResult WindowOp::verify() {
  int64_t rows = rowsOf(*this);
  if (failed(verifyDivides(*this, "width", getWidth(), rows)))
    return failure();
  if (getStep() < 0 ||
      Size(getStep()) * (rows / getWidth()) > 2 * Size::limit ||
      getStart() < -2 * Size::limit || getStart() > 2 * Size::limit)
    return emitOpError("steps backwards, or further than 2^40");
  return verifySizes(*this, columnsOf(*this), rows);
}

LogicalResult ZigzagOp::verify() {
  if (getSize() >= Index::maxFactor)
    return emitOpError("has 2^31 - 1 elements or more");
  return verifySquare(*this, getSize());
}

LogicalResult RaderMapOp::verify() {
  int64_t p = getPrime(), g = getGenerator();
  if (p > IndexTable::maxPrime || !isPrime(p))
    return emitOpError("size ") << p << " is not a prime below 2^22";
  if (g < 1 || g >= p || !isGenerator(g, p))
    return emitOpError("has ") << g << ", which is no generator mod " << p;
  return verifySquare(*this, p);
}

LogicalResult GoodMapOp::verify() {
  if (getOuter() < 1 || getInner() < 1 || std::gcd(getOuter(), getInner()) != 1)
    return emitOpError("sizes ") << getOuter() << " and " << getInner()
                                 << " are not positive and coprime";
  if (Size(getOuter()) * getInner() > Index::maxFactor)
    return emitOpError("has 2^31 elements or more");
  return verifySquare(*this, (Size(getOuter()) * getInner()).value());
}

LogicalResult ExchangeOp::verify() {
  int64_t size = rowsOf(*this);
  return failure(
      failed(verifySquare(*this, size)) ||
      failed(verifyDivides(*this, "ranks", getRanks(), size)) ||
      failed(verifyDivides(*this, "stride", getStride(), getRanks())) ||
      failed(verifyDivides(*this, "group", getGroup(),
                           getRanks() / getStride())) ||
      failed(verifyDivides(*this, "group", getGroup(), size / getRanks())) ||
      failed(verifyDivides(*this, "run", getSend(), getMessage())) ||
      failed(verifyDivides(*this, "run", getReceive(), getMessage())));
}

LogicalResult DealOp::verify() {
  int64_t size = rowsOf(*this);
  return failure(
      failed(verifySquare(*this, size)) ||
      failed(verifyDivides(*this, "run", getRun(), size)) ||
      failed(verifyDivides(*this, "columns", getColumns(), size / getRun())) ||
      failed(verifyDivides(*this, "rows", getRows(),
                           size / getRun() / getColumns())));
}

LogicalResult IdentityOp::verify() { return verifySquare(*this, getSize()); }
LogicalResult ReverseOp::verify() { return verifySquare(*this, getSize()); }
LogicalResult ButterflyOp::verify() { return verifySquare(*this, 2); }

LogicalResult PointwiseOp::verify() {
  return verifySquare(*this, getSize(), /*inputs=*/2);
}

LogicalResult StrideOp::verify() {
  return failure(
      failed(verifySquare(*this, getSize())) ||
      failed(verifyDivides(*this, "stride", getStride(), getSize())));
}

LogicalResult PermutationOp::verify() {
  int64_t size = std::ssize(getSources());
  BitVector seen(size);
  for (int64_t source : getSources()) {
    if (source < 0 || source >= size)
      return emitOpError("entry ")
             << source << " is not between 0 and " << size - 1;
    if (seen.test(source))
      return emitOpError("entry ") << source << " occurs twice";
    seen.set(source);
  }
  return verifySquare(*this, size);
}

LogicalResult TwiddleOp::verify() {
  return failure(failed(verifySquare(*this, getSize())) ||
                 failed(verifyDivides(*this, "block", getBlock(), getSize())) ||
                 failed(verifyRoots(*this, getSize())));
}

/// Whether only products lead from `op` to statements with addresses. No pass
/// then chooses its lanes, on which the layout of its entries depends.
static bool isOnlyRun(Operation *op) {
  SetVector<Operation *> users(op->user_begin(), op->user_end());
  for (size_t n = 0; n < users.size(); ++n)
    if (isa<ComposeOp>(users[n]))
      users.insert_range(users[n]->getUsers());
    else if (!isa<IndexedOpInterface>(users[n]) ||
             isa<OperatorOpInterface>(users[n]))
      return false;
  return true;
}

static LogicalResult verifyPartsApart(DiagonalOp op) {
  if (failed(verifyIndices(op, {anyIndex, anyIndex})))
    return failure();
  if (!isOnlyRun(op) || rowsOf(op) > UnrolledOp::maxSize)
    return op.emitOpError("with an array of dynamic size must be a factor of "
                          "the kernel of a sigma.run");
  IndexScope scope;
  SmallVector<Index, 2> parts = scope.load(op);
  for (int64_t i : llvm::seq(rowsOf(op))) {
    Index re = parts[0].substitute(positionId, i),
          im = parts[1].substitute(positionId, i);
    if (std::max(re.upperBound(), im.upperBound()) >= 0 &&
        std::min(re.lowerBound(), im.lowerBound()) < 0)
      return op.emitOpError("has indices for entry ")
             << i << " that are negative only in part";
  }
  return success();
}

LogicalResult DiagonalOp::verify() {
  if (failed(verifySquare(*this, rowsOf(*this))))
    return failure();
  if (TypedValue<MemRefType> array = getArray()) {
    if (!getValues() && getType().isComplex() &&
        isDynamicArray(array.getType(), getType().getRealType()))
      return verifyPartsApart(*this);
    int64_t size =
        array.getType().hasStaticShape() ? array.getType().getNumElements() : 0;
    if (getValues() ||
        array.getType() !=
            MemRefType::get(size, getType().getInput().getStorage()))
      return emitOpError("cannot take its entries from ") << array.getType();
    return verifyIndices(*this, {size});
  }
  if (!getValues()) {
    if (getOrder() < 1 || getOrder() > Real::maxArgument / 2)
      return emitOpError("order ")
             << getOrder() << " is not between 1 and 2^39";
    SmallVector<int64_t> unbounded(getIndices().getIndices().size(), INT64_MAX);
    return failure(failed(verifyRoots(*this, getOrder())) ||
                   failed(verifyIndices(*this, unbounded)));
  }
  Constants values = getValuesAttr().getValues();
  SmallVector<Index, 2> written = getIndices().getIndices();
  if (written.size() == 1 && written[0] == Index(positionIn(Size::limit)) &&
      failed(verifySquare(*this, values.size())))
    return failure();
  return failure(failed(verifyIndices(*this, {values.size()})) ||
                 failed(verifyEntries(*this, values)));
}

LogicalResult MatrixOp::verify() {
  int64_t rows = rowsOf(*this), columns = columnsOf(*this);
  Constants entries = getEntries().getValues();
  if (entries.size() != rows * columns)
    return emitOpError("has ") << entries.size() << " entries, but " << rows
                               << " rows of " << columns << " columns";
  if (columns > maxColumns)
    return emitOpError("has ")
           << columns << " columns, but the limit is " << maxColumns;
  return failure(failed(verifySizes(*this, columns, rows)) ||
                 failed(verifyEntries(*this, entries)));
}

//===----------------------------------------------------------------------===//
// Combinators
//===----------------------------------------------------------------------===//

static std::string describePorts(ArrayRef<Port> ports) {
  return llvm::join(
      llvm::map_range(ports,
                      [](Port p) { return llvm::itostr(p.size.value()); }),
      " and ");
}

LogicalResult ComposeOp::verify() {
  OperandRange factors = getFactors();
  if (factors.empty())
    return emitOpError("needs a factor");
  for (auto [n, factor] : llvm::enumerate(factors)) {
    if (n == 0)
      continue;
    ArrayRef<Port> taken = typeOf(factors[n - 1]).getInputs();
    ArrayRef<Port> given = typeOf(factor).getOutputs();
    if (taken.front().element != given.front().element)
      return emitOpError("factor ")
             << n << " takes " << taken.front().element << ", but factor "
             << n + 1 << " gives " << given.front().element;
    if (taken != given)
      return emitOpError("factor ") << n << " takes " << describePorts(taken)
                                    << " elements, but factor " << n + 1
                                    << " gives " << describePorts(given);
  }
  OperatorType product =
      typeOf(factors.back()).withOutputs(typeOf(factors.front()).getOutputs());
  if (product != getType())
    return emitOpError("has type ")
           << getType() << ", but its factors give " << product;
  return success();
}

LogicalResult TensorOp::verify() {
  Value lhs = getLhs(), rhs = getRhs();
  for (auto [identity, other] : {std::pair(lhs, rhs), std::pair(rhs, lhs)})
    if (isIdentity(identity) && !typeOf(other).isRepeatable() &&
        llvm::all_of(llvm::concat<const Port>(typeOf(other).getInputs(),
                                              typeOf(other).getOutputs()),
                     [&](Port port) {
                       return (port.size * rowsOf(identity)).isValid();
                     }) &&
        getType() == typeOf(other).repeated(rowsOf(identity)))
      return success();
  if (isIdentity(lhs))
    return verifyRepeats(*this, rhs, rowsOf(lhs));
  if (isIdentity(rhs))
    return verifyRepeats(*this, lhs, rowsOf(rhs));
  return failure(failed(verifyIsMatrix(*this, lhs)) ||
                 failed(verifyIsMatrix(*this, rhs)) ||
                 failed(verifySizes(*this, columnsOf(lhs) * columnsOf(rhs),
                                    rowsOf(lhs) * rowsOf(rhs))));
}

LogicalResult DirectSumOp::verify() {
  Size columns = 0, rows = 0;
  for (Value block : getBlocks()) {
    if (!typeOf(block).isRepeatable() ||
        typeOf(block).getInputs().size() != getType().getInputs().size())
      return emitOpError("needs operands with one output and as many inputs as "
                         "itself, but "
                         "has one of type ")
             << block.getType();
    if (failed(verifyElements(*this, block)))
      return failure();
    columns = columns + columnsOf(block);
    rows = rows + rowsOf(block);
  }
  if (getBlocks().empty())
    return emitOpError("needs a block");
  return verifyResized(*this, getBlocks().front(), columns, rows);
}

LogicalResult CartesianOp::verify() {
  OperatorType a = typeOf(getLhs()), b = typeOf(getRhs());
  if (a.getBaseType() != b.getBaseType())
    return emitOpError("needs operands of one precision, but has ")
           << a << " and " << b;
  if (getType() != getCartesianType(a, b))
    return emitOpError("has type ")
           << getType() << ", but operands of " << a << " and " << b;
  return success();
}

LogicalResult FeedOp::verify() {
  OperatorType type = typeOf(getInput());
  Port port = type.getInput();
  if (type == OperatorType::get(port, port) &&
      getType() == type.withOutputs({port, port}))
    return success();
  return emitOpError("has type ")
         << getType() << ", but an operand of type " << type;
}

LogicalResult IndexedSumOp::verify() {
  return failure(failed(verifyLoop(*this)) ||
                 failed(verifyRepeats(*this, getYielded(), getCount())));
}

LogicalResult ScaleOp::verify() {
  Constants factors = getFactor().getValues();
  if (factors.size() != 1)
    return emitOpError("needs one factor, but has ") << factors.size();
  return failure((getType().getOutputs().size() != 1 &&
                  failed(verifyRepeats(*this, getInput(), 1))) ||
                 failed(verifyEntries(*this, factors)));
}

LogicalResult TransposeOp::verify() {

  return failure(
      failed(verifyIsMatrix(*this, getInput())) ||
      failed(verifySizes(*this, rowsOf(getInput()), columnsOf(getInput()))));
}

//===----------------------------------------------------------------------===//
// Derivations and hardware
//===----------------------------------------------------------------------===//

LogicalResult PinOp::verify() { return verifyNonTerminal(*this, getInput()); }

LogicalResult DerivedOp::verify() {
  return verifyNonTerminal(*this, getSource());
}

LogicalResult TaggedOp::verify() {
  auto depths = llvm::map_to_vector(getTags().getAsRange<TagAttr>(),
                                    [](TagAttr tag) { return tag.getDepth(); });
  if (depths.empty() ||
      llvm::adjacent_find(depths, std::greater_equal()) != depths.end())
    return emitOpError("needs tags of different kinds, outermost first, but "
                       "has ")
           << getTags();
  return success();
}

LogicalResult UnrolledOp::verify() {
  int64_t size = std::max(rowsOf(*this), columnsOf(*this));
  if (size > maxSize)
    return emitOpError("size ") << size << " exceeds the limit of " << maxSize
                                << " for straight-line code";
  return success();
}

LogicalResult VectorTensorOp::verify() {
  return failure(failed(::verifyLanes(*this, getLanes())) ||
                 failed(verifyRepeats(*this, getInput(), getCount())));
}

LogicalResult IsolatedOp::verify() {
  return verifyRepeats(*this, getInput(), 1);
}

LogicalResult BufferedOp::verify() {
  if (!Size(getWidth()).isValid())
    return emitOpError("width ") << getWidth() << " is not between 1 and 2^39";
  return verifyRepeats(*this, getInput(), 1);
}

LogicalResult ParallelOp::verify() {
  return SmpAttr::verify([&] { return emitOpError(); }, getThreads(),
                         getLine());
}

LogicalResult TableOp::verify() {
  OperatorType type = typeOf(getFormula());
  if (!type.isUnary() ||
      getType() != MemRefType::get(type.getRows().value(),
                                   type.getOutput().getStorage()))
    return emitOpError("cannot make ") << getType() << " with " << type;
  if ((*this)->getParentOfType<CountedOpInterface>())
    return emitOpError("cannot stand in a sum or loop");
  return success();
}

LogicalResult SimdOp::verify() { return ::verifyLanes(*this, getLanes()); }

LogicalResult StreamedOp::verify() {
  if (!getType().isMatrix() || rowsOf(*this) != columnsOf(*this))
    return emitOpError("needs a square matrix, and not ") << getType();
  return success();
}
