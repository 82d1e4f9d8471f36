//===- Shapes.cpp - The arrays of a kernel, as callers see them -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Shapes.h"

#include "Dialect/OL/IR/Traversal.h"

#include "llvm/ADT/TypeSwitch.h"

using namespace spiral;
using namespace spiral::ol;

using Dimensions = SmallVector<int64_t>;

/// Those of an input, or without a `port` of the output. None if the formula
/// works element by element, and so leaves them to its neighbours.
static Dimensions getDimensions(Value formula, std::optional<unsigned> port) {
  auto flat = [&](Value part) {
    ArrayRef<Port> inputs = typeOf(part).getInputs();
    return Dimensions{
        port ? inputs[std::min<size_t>(*port, inputs.size() - 1)].size.value()
             : rowsOf(part)};
  };
  auto halvedIf = [](bool isHalved, ArrayRef<int64_t> sizes) {
    Dimensions dimensions(sizes);
    dimensions.back() = isHalved ? sizes.back() / 2 + 1 : sizes.back();
    return dimensions;
  };
  return llvm::TypeSwitch<Operation *, Dimensions>(formula.getDefiningOp())
      .Case<IdentityOp, DiagonalOp, TwiddleOp, PointwiseOp, MapOp>(
          [](auto) { return Dimensions(); })
      .Case([](MDDFTOp op) { return Dimensions(op.getSizes()); })
      .Case([&](PRDFTOp op) { return halvedIf(!port, op.getSizes()); })
      .Case([&](IPRDFTOp op) {
        return halvedIf(port.has_value(), op.getSizes());
      })
      .Case([&](MMMOp op) {
        return !port       ? Dimensions{op.getRows(), op.getColumns()}
               : port == 0 ? Dimensions{op.getRows(), op.getDepth()}
                           : Dimensions{op.getDepth(), op.getColumns()};
      })
      .Case([&](ScaleOp op) { return getDimensions(op.getInput(), port); })
      .Case([&](TransposeOp op) {
        return getDimensions(op.getInput(),
                             port ? std::nullopt : std::optional(0U));
      })
      .Case([&](CartesianOp op) {
        unsigned first = typeOf(op.getLhs()).getInputs().size();
        return port >= first ? getDimensions(op.getRhs(), *port - first)
                             : getDimensions(op.getLhs(), port);
      })
      .Case([&](TensorOp op) {
        Dimensions all;
        for (Value factor : op.getOperands()) {
          Dimensions own = getDimensions(factor, port);
          llvm::append_range(all, own.empty() ? flat(factor) : own);
        }
        return all;
      })
      .Case([&](ComposeOp op) {
        SmallVector<Value> factors = op.getFactors();
        for (Value factor :
             llvm::reverse_conditionally(factors, port.has_value()))
          if (Dimensions own = getDimensions(factor, port); !own.empty())
            return own;
        return Dimensions();
      })
      .Default([&](Operation *) { return flat(formula); });
}

SmallVector<Dimensions> spiral::findShapes(ModuleOp module) {
  auto functions = module.getOps<func::FuncOp>();
  if (!llvm::hasSingleElement(functions) || (*functions.begin()).isExternal())
    return {};
  ApplyOp apply = getSoleApplication(*functions.begin());
  if (!apply || apply.getNumResults() != 1)
    return {};
  SmallVector<Dimensions> shapes = {
      getDimensions(apply.getFormula(), std::nullopt)};
  for (unsigned port : llvm::seq<unsigned>(apply.getInputs().size()))
    shapes.push_back(getDimensions(apply.getFormula(), port));
  return shapes;
}

llvm::json::Array spiral::describeArrays(const KernelInterface &kernel,
                                         ArrayRef<Dimensions> shapes) {
  llvm::json::Array arrays;
  for (auto [n, array] : llvm::enumerate(kernel.arrays)) {
    Dimensions shape = {array.layout.upperBound() + 1};
    if (kernel.hasIntervals)
      shape = {shape.front() / 2};
    Size known = n < shapes.size() && !shapes[n].empty()
                     ? llvm::product_of(shapes[n], Size())
                     : 0;
    bool hasParts = kernel.hasIntervals && known * 2 == shape.front();
    if (known == shape.front() || hasParts)
      shape = shapes[n];
    shape.append(hasParts + kernel.hasIntervals, 2);
    // No array library has complex integers.
    bool isFixed = array.real.isSignedInteger(),
         isComplex = array.isComplex && !isFixed;
    if (isFixed && array.isComplex)
      shape.push_back(2);
    StringRef kind = isComplex                ? "complex"
                     : isFixed                ? "int"
                     : array.real.isInteger() ? "uint"
                                              : "float";
    arrays.push_back(llvm::json::Object{
        {"name", array.name},
        {"type",
         (kind + Twine(array.realBytes() * (isComplex ? 16 : 8))).str()},
        {"shape", llvm::json::Array(shape)}});
  }
  return arrays;
}
