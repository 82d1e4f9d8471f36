//===- Syntax.h - Syntax that the dialects share --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_DIALECT_OL_IR_SYNTAX_H
#define SPIRAL_DIALECT_OL_IR_SYNTAX_H

#include "Dialect/OL/IR/OLDialect.h"

#include "mlir/IR/OpImplementation.h"

namespace spiral::ol {

class IndexScope;

using Operand = OpAsmParser::UnresolvedOperand;

//===----------------------------------------------------------------------===//
// Constants
//===----------------------------------------------------------------------===//

ParseResult parseReal(AsmParser &parser, Real &result);
ParseResult parseConstant(AsmParser &parser, Constant &result);

/// `[` constant, ... `]`
ParseResult parseConstantList(AsmParser &parser, Constants &result);
void printConstantList(AsmPrinter &printer, const Constants &values);

//===----------------------------------------------------------------------===//
// Index functions
//===----------------------------------------------------------------------===//

/// Parses the index functions of one op or attribute.
class IndexParser {
public:
  /// Loop variables are spelled j0, j1, ....
  explicit IndexParser(AsmParser &parser) : parser(parser) {}
  /// Loop variables are SSA values, which are appended to `loops`.
  IndexParser(OpAsmParser &parser, SmallVectorImpl<Operand> &loops)
      : parser(parser), opParser(&parser), loops(&loops) {}

  /// `[` index, ... `]`
  ParseResult parseList();
  /// All the functions parsed so far.
  IndicesAttr getIndices() const;

private:
  FailureOr<Index> parseSum();
  FailureOr<Index> parseProduct();
  FailureOr<Index> parsePrimary();
  FailureOr<Index> parseLookup(StringRef kind);
  FailureOr<Index> parseVariable();
  FailureOr<Index> parseBracketed();

  AsmParser &parser;
  OpAsmParser *opParser = nullptr;
  SmallVectorImpl<Operand> *loops = nullptr;
  SmallVector<Index, 2> indices;
  unsigned depth = 0;
};

/// `[` index, ... `]`
/// Gives each of the `operands` the `type`, and is no text.
ParseResult parseSameTypes(OpAsmParser &, ArrayRef<Operand> operands, Type type,
                           SmallVectorImpl<Type> &types);
inline void printSameTypes(OpAsmPrinter &, Operation *, ValueRange, Type,
                           TypeRange) {}

ParseResult parseIndexList(OpAsmParser &parser, IndicesAttr &indices,
                           SmallVectorImpl<Operand> &loops);
void printIndexList(OpAsmPrinter &printer, ArrayRef<Index> indices,
                    const IndexScope &scope);
void printIndexList(OpAsmPrinter &printer, Operation *op, IndicesAttr indices,
                    ValueRange loops);

/// `omega(` order `,` root `)`, or a list of constants. The attributes of the
/// other form are left null.
ParseResult parseTableKind(AsmParser &parser, ConstantsAttr &values,
                           IntegerAttr &order, IntegerAttr &root);
void printTableKind(AsmPrinter &printer, ConstantsAttr values,
                    IntegerAttr order, IntegerAttr root);

//===----------------------------------------------------------------------===//
// Operands and regions
//===----------------------------------------------------------------------===//

/// A size, or a list of them in round brackets. Each may be followed by `:` and
/// an element type other than `element`.
ParseResult parsePorts(AsmParser &parser, Type element,
                       SmallVectorImpl<Port> &ports);
void printPorts(AsmPrinter &printer, Type element, ArrayRef<Port> ports);

/// `%a<columns -> rows>, %b<size>, %c` attr-dict `:` type
ParseResult parseFactors(OpAsmParser &parser, SmallVectorImpl<Operand> &factors,
                         SmallVectorImpl<Type> &types, Type &result,
                         NamedAttrList &attributes);
void printFactors(OpAsmPrinter &printer, Operation *op, ValueRange factors,
                  TypeRange types, Type result, DictionaryAttr attributes);

/// `%j < count` region
ParseResult parseLoop(OpAsmParser &parser, IntegerAttr &count, Region &body);
void printLoop(OpAsmPrinter &printer, Operation *op, IntegerAttr count,
               Region &body);

} // namespace spiral::ol

#endif // SPIRAL_DIALECT_OL_IR_SYNTAX_H
