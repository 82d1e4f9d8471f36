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
  SmallVector<Port, 1> inputs, outputs;
};
} // namespace

static ParseResult parseOptionalShape(AsmParser &parser, Shape &shape) {
  shape.loc = parser.getCurrentLocation();
  if (parser.parseOptionalLess())
    return success();
  if (parsePorts(parser, nullptr, shape.inputs))
    return failure();
  if (parser.parseOptionalArrow())
    shape.outputs = shape.inputs;
  else if (parsePorts(parser, nullptr, shape.outputs))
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

  for (Shape &shape : shapes) {
    auto &[loc, inputs, outputs] = shape;
    for (Port &port : llvm::concat<Port>(inputs, outputs))
      if (!port.element)
        port.element = type.getElementType();
    types.push_back(inputs.empty() ? type
                                   : parser.getChecked<OperatorType>(
                                         loc, parser.getContext(),
                                         ArrayRef(inputs), ArrayRef(outputs)));
    if (!types.back())
      return failure();
  }
  return success();
}

void ol::printFactors(OpAsmPrinter &printer, Operation *op, ValueRange factors,
                      TypeRange, Type result, DictionaryAttr) {
  llvm::interleaveComma(factors, printer, [&](Value factor) {
    printer << factor;
    OperatorType type = typeOf(factor);
    if (type == result)
      return;
    printer << '<';
    Type element = cast<OperatorType>(result).getElementType();
    printPorts(printer, element, type.getInputs());
    if (type.getInputs() != type.getOutputs()) {
      printer << " -> ";
      printPorts(printer, element, type.getOutputs());
    }
    printer << '>';
  });
  printer.printOptionalAttrDict(op->getDiscardableAttrDictionary().getValue());
  printer << " : " << result;
}

ParseResult ol::parseSameTypes(OpAsmParser &, ArrayRef<Operand> operands,
                               Type type, SmallVectorImpl<Type> &types) {
  types.assign(operands.size(), type);
  return success();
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
