//===- OpSyntax.cpp - Parsing and printing operands and loops -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Dialect/OL/IR/OLOps.h"
#include "Dialect/OL/IR/Syntax.h"

using namespace spiral;
using namespace spiral::ol;

namespace {
/// The sizes after an operand. No ports means that they were left out.
struct Shape {
  SMLoc loc;
  SmallVector<int64_t, 1> inputs, outputs;
};
} // namespace

/// size | `(` size, ... `)`
static ParseResult parseSizes(AsmParser &parser,
                              SmallVectorImpl<int64_t> &sizes) {
  auto parseSize = [&] { return parser.parseInteger(sizes.emplace_back()); };
  if (parser.parseOptionalLParen())
    return parseSize();
  return failure(parser.parseCommaSeparatedList(parseSize) ||
                 parser.parseRParen());
}

static ParseResult parseOptionalShape(AsmParser &parser, Shape &shape) {
  shape.loc = parser.getCurrentLocation();
  if (parser.parseOptionalLess())
    return success();
  if (parseSizes(parser, shape.inputs))
    return failure();
  if (parser.parseOptionalArrow())
    shape.outputs = shape.inputs;
  else if (parseSizes(parser, shape.outputs))
    return failure();
  return parser.parseGreater();
}

ParseResult ol::parseFactors(OpAsmParser &parser,
                             SmallVectorImpl<Operand> &factors,
                             SmallVectorImpl<Type> &types, Type &result,
                             NamedAttrList &attributes) {
  SmallVector<Shape> shapes;
  OperatorType type;
  if (parser.parseCommaSeparatedList([&]() -> ParseResult {
        return failure(parser.parseOperand(factors.emplace_back()) ||
                       parseOptionalShape(parser, shapes.emplace_back()));
      }) ||
      parser.parseOptionalAttrDict(attributes) || parser.parseColonType(type))
    return failure();
  result = type;

  auto toPorts = [&](ArrayRef<int64_t> sizes) {
    return llvm::map_to_vector(
        sizes, [&](int64_t size) { return Port{type.getElementType(), size}; });
  };
  for (const Shape &shape : shapes) {
    SmallVector<Port> inputs = toPorts(shape.inputs);
    SmallVector<Port> outputs = toPorts(shape.outputs);
    types.push_back(inputs.empty() ? type
                                   : parser.getChecked<OperatorType>(
                                         shape.loc, parser.getContext(),
                                         ArrayRef(inputs), ArrayRef(outputs)));
    if (!types.back())
      return failure();
  }
  return success();
}

static void printSizes(AsmPrinter &printer, ArrayRef<Port> ports) {
  printer << (ports.size() > 1 ? "(" : "");
  llvm::interleaveComma(ports, printer,
                        [&](Port port) { printer << port.size.value(); });
  printer << (ports.size() > 1 ? ")" : "");
}

void ol::printFactors(OpAsmPrinter &printer, Operation *op, ValueRange factors,
                      TypeRange, Type result, DictionaryAttr) {
  llvm::interleaveComma(factors, printer, [&](Value factor) {
    printer << factor;
    OperatorType type = typeOf(factor);
    if (type == result)
      return;
    printer << '<';
    printSizes(printer, type.getInputs());
    if (type.getInputs() != type.getOutputs()) {
      printer << " -> ";
      printSizes(printer, type.getOutputs());
    }
    printer << '>';
  });
  printer.printOptionalAttrDict(op->getDiscardableAttrDictionary().getValue());
  printer << " : " << result;
}

ParseResult ol::parseLoop(OpAsmParser &parser, IntegerAttr &count,
                          Region &body) {
  OpAsmParser::Argument variable;
  variable.type = parser.getBuilder().getIndexType();
  return failure(
      parser.parseArgument(variable) || parser.parseLess() ||
      parser.parseAttribute(count, parser.getBuilder().getI64Type()) ||
      parser.parseRegion(body, variable));
}

void ol::printLoop(OpAsmPrinter &printer, Operation *, IntegerAttr count,
                   Region &body) {
  printer << body.getArgument(0) << " < " << count.getInt() << ' ';
  printer.printRegion(body, /*printEntryBlockArgs=*/false);
}

void ol::nameLoopVariable(Region &body, OpAsmSetValueNameFn setName) {
  constexpr StringLiteral names = "jklmnpqrs";
  size_t depth = 0;
  for (Operation *op = body.getParentOp(); (op = op->getParentOp());)
    depth += isa<CountedOpInterface>(op);
  for (Value variable : body.getArguments())
    setName(variable, names.substr(depth % names.size(), 1));
}
