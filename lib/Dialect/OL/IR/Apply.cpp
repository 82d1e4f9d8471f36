//===- Apply.cpp - The bridge from operators to arrays --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Dialect/OL/IR/OLOps.h"

#include "Dialect/OL/IR/Syntax.h"

#include "mlir/Dialect/Arith/Utils/Utils.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/PatternMatch.h"

using namespace spiral;
using namespace spiral::ol;

static ArrayRef<int64_t> shapeOf(Type array) {
  return cast<ShapedType>(array).getShape();
}

/// `least`, or the number of dimensions up to the last dynamic one.
static int64_t countBatchDimensions(int64_t least, TypeRange inputs,
                                    TypeRange outputs) {
  for (TypeRange arrays : {inputs, outputs})
    for (Type array : arrays)
      for (auto [dimension, extent] : llvm::enumerate(shapeOf(array)))
        if (ShapedType::isDynamic(extent))
          least = std::max<int64_t>(least, dimension + 1);
  return least;
}

/// The extents of the batch, as far as any array has them.
static SmallVector<int64_t> getBatchShape(ApplyOp op) {
  SmallVector<int64_t> shape(op.getBatchRank(), ShapedType::kDynamic);
  for (ValueRange arrays : {ValueRange(op.getInputs()), op.getTargets()})
    for (Type array : arrays.getTypes())
      for (auto [known, extent] : llvm::zip(shape, shapeOf(array)))
        known = ShapedType::isDynamic(known) ? extent : known;
  return shape;
}

static Size countVectorElements(Type array, int64_t batchRank) {
  return llvm::product_of(shapeOf(array).drop_front(batchRank), Size());
}

void ApplyOp::build(OpBuilder &builder, OperationState &state,
                    TypeRange results, Value formula, ValueRange inputs,
                    ValueRange outputs, bool inPlace) {
  build(builder, state, results, formula, inputs, outputs, inPlace,
        /*batch=*/nullptr);
}

ValueRange ApplyOp::getTargets() {
  return getOutputs().empty() ? ValueRange(getResults())
                              : ValueRange(getOutputs());
}

int64_t ApplyOp::getBatchRank() {
  return countBatchDimensions(getBatch().value_or(0), getInputs().getTypes(),
                              getTargets().getTypes());
}

SmallVector<OpFoldResult> ApplyOp::getBatchSizes(OpBuilder &builder) {
  SmallVector<OpFoldResult> sizes;
  Value input = getInputs().front();
  auto measure =
      getOutputs().empty() ? tensor::getMixedSize : memref::getMixedSize;
  for (auto [dimension, extent] : llvm::enumerate(getBatchShape(*this)))
    sizes.push_back(ShapedType::isDynamic(extent)
                        ? measure(builder, getLoc(), input, dimension)
                        : builder.getIndexAttr(extent));
  return sizes;
}

LogicalResult ApplyOp::reifyResultShapes(OpBuilder &builder,
                                         ReifiedRankedShapedTypeDims &shapes) {
  SmallVector<OpFoldResult> batch = getBatchSizes(builder);
  for (Type result : getResultTypes()) {
    SmallVector<OpFoldResult> &shape = shapes.emplace_back();
    for (auto [dimension, extent] : llvm::enumerate(shapeOf(result)))
      shape.push_back(ShapedType::isDynamic(extent)
                          ? OpFoldResult(getValueOrCreateConstantIndexOp(
                                builder, getLoc(), batch[dimension]))
                          : builder.getIndexAttr(extent));
  }
  return success();
}

void ApplyOp::getEffects(
    SmallVectorImpl<MemoryEffects::EffectInstance> &effects) {
  for (OpOperand &input : getInputsMutable())
    if (isa<MemRefType>(input.get().getType()))
      effects.emplace_back(MemoryEffects::Read::get(), &input);
  for (OpOperand &output : getOutputsMutable())
    effects.emplace_back(MemoryEffects::Write::get(), &output);
}

//===----------------------------------------------------------------------===//
// Syntax
//===----------------------------------------------------------------------===//

/// The operator that an application with these `properties` needs for `arrays`.
static OperatorType inferOperator(OpAsmParser &parser, SMLoc loc,
                                  FunctionType arrays,
                                  const ApplyOp::Properties &properties,
                                  Type residue) {
  auto all = llvm::concat<const Type>(arrays.getInputs(), arrays.getResults());
  for (Type array : all)
    if (!isa<RankedTensorType, MemRefType>(array)) {
      parser.emitError(loc, "expected a ranked tensor or memref, but found ")
          << array;
      return nullptr;
    }
  int64_t batchRank =
      countBatchDimensions(properties.batch ? properties.batch.getInt() : 0,
                           arrays.getInputs(), arrays.getResults());
  for (Type array : all)
    if (batchRank < 0 ||
        batchRank >= std::ssize(shapeOf(array)) + (batchRank == 0)) {
      parser.emitError(loc, "expected a vector of static shape after ")
          << batchRank << " batch dimensions, but found " << array;
      return nullptr;
    }

  auto getPorts = [&](ArrayRef<Type> side, bool isSplit) {
    SmallVector<Port> ports;
    for (size_t n = 0; n < side.size(); n += isSplit ? 2 : 1) {
      Type element = residue ? residue : getElementTypeOrSelf(side[n]);
      ports.push_back({isSplit && isa<FloatType>(element)
                           ? ComplexType::get(element)
                           : element,
                       countVectorElements(side[n], batchRank)});
    }
    return ports;
  };
  SmallVector<Port> inputs = getPorts(arrays.getInputs(),
                                      properties.splitIn != nullptr),
                    outputs = getPorts(arrays.getResults(),
                                       properties.splitOut != nullptr);
  return parser.getChecked<OperatorType>(loc, parser.getContext(),
                                         ArrayRef(inputs), ArrayRef(outputs));
}

ParseResult ApplyOp::parse(OpAsmParser &parser, OperationState &state) {
  auto &properties = state.getOrAddProperties<Properties>();
  auto parseFlag = [&](StringRef keyword) {
    return succeeded(parser.parseOptionalKeyword(keyword))
               ? parser.getBuilder().getUnitAttr()
               : nullptr;
  };
  Operand formula;
  SmallVector<Operand> inputs, outputs;
  properties.inPlace = parseFlag("in_place");
  if (parser.parseOperand(formula) ||
      parser.parseOperandList(inputs, AsmParser::Delimiter::Paren) ||
      (parseFlag("into") && parser.parseOperandList(outputs)) ||
      (parseFlag("batch") &&
       parser.parseAttribute(properties.batch,
                             parser.getBuilder().getI64Type())))
    return failure();
  properties.splitIn = parseFlag("split_in");
  properties.splitOut = parseFlag("split_out");
  properties.operandSegmentSizes = {1, static_cast<int32_t>(inputs.size()),
                                    static_cast<int32_t>(outputs.size())};
  Type residue;
  if (int64_t prime = 0; parseFlag("mod")) {
    SMLoc loc = parser.getCurrentLocation();
    if (succeeded(parser.parseInteger(prime)))
      residue = parser.getChecked<ModType>(loc, parser.getContext(), prime);
    if (!residue)
      return failure();
  }
  if (parser.parseOptionalAttrDict(state.attributes) || parser.parseColon())
    return failure();

  SMLoc loc = parser.getCurrentLocation();
  FunctionType arrays;
  if (parser.parseType(arrays))
    return failure();
  OperatorType type = inferOperator(parser, loc, arrays, properties, residue);
  if (!type || parser.resolveOperand(formula, type, state.operands) ||
      parser.resolveOperands(inputs, arrays.getInputs(), loc, state.operands))
    return failure();
  if (!outputs.empty())
    return parser.resolveOperands(outputs, arrays.getResults(), loc,
                                  state.operands);
  state.addTypes(arrays.getResults());
  return success();
}

void ApplyOp::print(OpAsmPrinter &printer) {
  printer << (getInPlace() ? " in_place " : " ") << getFormula() << '('
          << getInputs() << ')';
  if (!getOutputs().empty())
    printer << " into " << getOutputs();
  if (getBatch())
    printer << " batch " << *getBatch();
  printer << (getSplitIn() ? " split_in" : "")
          << (getSplitOut() ? " split_out" : "");
  if (int64_t prime = typeOf(getFormula()).getModulus())
    printer << " mod " << prime;
  printer.printOptionalAttrDict(
      getOperation()->getDiscardableAttrDictionary().getValue());
  printer << " : ";
  printer.printFunctionalType(getInputs().getTypes(), getTargets().getTypes());
}

//===----------------------------------------------------------------------===//
// Verification
//===----------------------------------------------------------------------===//

static LogicalResult verifyBatch(ApplyOp op) {
  int64_t rank = op.getBatchRank();
  if (rank == 0)
    return success();
  auto arrays = llvm::to_vector_of<Type>(op.getInputs().getTypes());
  llvm::append_range(arrays, op.getTargets().getTypes());
  for (Type array : arrays) {
    if (rank < 0 || rank >= std::ssize(shapeOf(array)))
      return op.emitOpError("has no vector of static shape after ")
             << rank << " batch dimensions in " << array;
    if (auto memref = dyn_cast<MemRefType>(array);
        memref && !memref.isStrided())
      return op.emitOpError("needs strides for a batch, but has ") << array;
  }
  SmallVector<int64_t> shape = getBatchShape(op);
  for (Type array : arrays)
    if (failed(verifyCompatibleShape(shape, shapeOf(array).take_front(rank))))
      return op.emitOpError("has a batch in ")
             << array << " that differs from the others";
  if (op.getInPlace() && arrays.front() != arrays.back())
    return op.emitOpError("needs one type of array for a batch in place");
  return success();
}

static LogicalResult verifyArrays(ApplyOp op, StringRef role, ValueRange arrays,
                                  ArrayRef<Port> ports, bool isSplit) {
  if (isSplit &&
      (ports.size() != 1 || ports.front().parts() != 2 || arrays.size() != 2))
    return op.emitOpError("needs one complex ")
           << role << " and two arrays to split it into";
  if (!isSplit && arrays.size() != ports.size())
    return op.emitOpError("has ") << arrays.size() << " " << role
                                  << "s, but its operator has " << ports.size();
  for (auto [n, array] : llvm::enumerate(arrays.getTypes())) {
    Port port = ports[isSplit ? 0 : n];
    if (countVectorElements(array, op.getBatchRank()) != port.size ||
        getElementTypeOrSelf(array) !=
            (isSplit ? typeOf(op.getFormula()).getRealType()
                     : port.getStorage()))
      return op.emitOpError("has an ")
             << role << " of type " << array << " for a port of "
             << port.size.value() << " elements of type " << port.element;
  }
  return success();
}

LogicalResult ApplyOp::verify() {
  bool onMemRefs = !getOutputs().empty();
  if ((onMemRefs && getNumResults() != 0) ||
      llvm::any_of(getInputs().getTypes(), [&](Type type) {
        return isa<MemRefType>(type) != onMemRefs;
      }))
    return emitOpError("works either on tensors alone, or on memrefs 'into' "
                       "memrefs");
  for (Value output : getOutputs())
    if (llvm::count(getOperands().drop_front(getInPlace() ? 2 : 1), output) > 1)
      return emitOpError("writes a memref that is also another operand");
  if (getInPlace() && (getSplitIn() || getSplitOut()))
    return emitOpError("cannot work in place on split arrays");
  if (getInputs().empty() || getTargets().empty())
    return emitOpError("needs an input and an output");

  OperatorType type = typeOf(getFormula());
  return failure(failed(verifyBatch(*this)) ||
                 failed(verifyArrays(*this, "input", getInputs(),
                                     type.getInputs(), getSplitIn())) ||
                 failed(verifyArrays(*this, "output", getTargets(),
                                     type.getOutputs(), getSplitOut())));
}

//===----------------------------------------------------------------------===//
// Canonicalization
//===----------------------------------------------------------------------===//

// A on each of b vectors -> I(b) ⊗ A, which may run across them in SIMD lanes.
static LogicalResult foldStaticBatch(ApplyOp op, PatternRewriter &rewriter) {
  OperatorType type = typeOf(op.getFormula());
  if (!op.getBatch() || !type.isRepeatable() ||
      countBatchDimensions(0, op.getInputs().getTypes(),
                           op.getTargets().getTypes()) != 0)
    return failure();
  Size count = llvm::product_of(getBatchShape(op), Size());
  Size columns = type.getColumns() * count, rows = type.getRows() * count;
  // Sums are past the rules that would make use of it.
  Operation *root = op.getFormula().getDefiningOp();
  if (!columns.isValid() || !rows.isValid() || !root ||
      !isa<OLDialect>(root->getDialect()))
    return failure();

  Port each{type.getElementType(), count};
  Value repeated = rewriter.createOrFold<TensorOp>(
      op.getLoc(),
      IdentityOp::create(rewriter, op.getLoc(), OperatorType::get(each, each),
                         count.value()),
      op.getFormula());
  rewriter.modifyOpInPlace(op, [&] {
    op.getFormulaMutable().set(repeated);
    op.removeBatchAttr();
  });
  return success();
}

// A(B(x)) -> (A·B)(x), so that the loops of A and B can merge.
static LogicalResult joinApplications(ApplyOp op, PatternRewriter &rewriter) {
  auto inner = op.getInputs().front().getDefiningOp<ApplyOp>();
  if (!inner || !llvm::equal(inner.getResults(), op.getInputs()) ||
      !llvm::all_of(inner.getResults(), std::mem_fn(&Value::hasOneUse)) ||
      inner->getBlock() != op->getBlock() ||
      inner.getSplitOut() != op.getSplitIn() ||
      inner.getBatchRank() != op.getBatchRank() ||
      !typeOf(inner.getFormula()).isRepeatable() ||
      !typeOf(op.getFormula()).isRepeatable() || op.getInPlace())
    return failure();
  int64_t batchRank = op.getBatchRank();
  Value product = ComposeOp::create(
      rewriter, op.getLoc(), ValueRange{op.getFormula(), inner.getFormula()});
  rewriter.modifyOpInPlace(op, [&] {
    op.getFormulaMutable().set(product);
    op.getInputsMutable().assign(inner.getInputs());
    op.setSplitIn(inner.getSplitIn());
    if (op.getBatchRank() != batchRank)
      op.setBatch(batchRank);
  });
  return success();
}

LogicalResult ApplyOp::canonicalize(ApplyOp op, PatternRewriter &rewriter) {
  return success(succeeded(foldStaticBatch(op, rewriter)) ||
                 succeeded(joinApplications(op, rewriter)));
}
