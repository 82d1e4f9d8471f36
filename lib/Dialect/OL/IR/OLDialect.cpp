//===- OLDialect.cpp - The ol dialect, its type and attributes ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Dialect/OL/IR/OLDialect.h"

#include "Dialect/OL/IR/Definitions.h"
#include "Dialect/OL/IR/FamilyOps.h"
#include "Dialect/OL/IR/Syntax.h"
#include "Support/Inlining.h"

#include "mlir/IR/DialectImplementation.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace spiral;
using namespace spiral::ol;

#include "Dialect/OL/IR/OLAttrInterfaces.cpp.inc"
#include "Dialect/OL/IR/OLDialect.cpp.inc"
#include "Dialect/OL/IR/OLEnums.cpp.inc"

#define GET_TYPEDEF_CLASSES
#include "Dialect/OL/IR/OLTypes.cpp.inc"

#define GET_ATTRDEF_CLASSES
#include "Dialect/OL/IR/OLAttrs.cpp.inc"

void OLDialect::initialize() {
  addInterfaces<AlwaysInlinable, Definitions>();
  addTypes<FamilyType, ModType, OperatorType>();
  addAttributes<
#define GET_ATTRDEF_LIST
#include "Dialect/OL/IR/OLAttrs.cpp.inc"
      >();
  addOperations<
#define GET_OP_LIST
#include "Dialect/OL/IR/OLOps.cpp.inc"
      >();
  addOperations<
#define GET_OP_LIST
#include "Dialect/OL/IR/FamilyOps.cpp.inc"
      >();
}

LogicalResult OLDialect::verifyOperationAttribute(Operation *op,
                                                  NamedAttribute attribute) {
  if (attribute.getName() == metricName) {
    auto metric = dyn_cast<StringAttr>(attribute.getValue());
    if (metric && (metric == "time" || metric == "flops"))
      return success();
    return op->emitError("unknown metric ") << attribute.getValue();
  }
  if (attribute.getName() == lanesName) {
    auto lanes = dyn_cast<IntegerAttr>(attribute.getValue());
    return verifyLanes([&] { return op->emitError(); },
                       lanes ? lanes.getValue().getLimitedValue(INT64_MAX) : 0);
  }
  if (attribute.getName() == settingsName) {
    if (isa<SettingsAttr>(attribute.getValue()))
      return success();
    return op->emitError("expected #ol.settings, but found ")
           << attribute.getValue();
  }
  if (attribute.getName() == mpiName) {
    if (isa<MpiAttr>(attribute.getValue()))
      return success();
    return op->emitError("expected #ol.mpi, but found ")
           << attribute.getValue();
  }
  if (attribute.getName() == fixedName) {
    if (isa<FixedAttr>(attribute.getValue()))
      return success();
    return op->emitError("expected #ol.fixed, but found ")
           << attribute.getValue();
  }
  if (attribute.getName() == intervalName)
    return success();
  if (attribute.getName() == heldName) {
    auto held = dyn_cast<IndicesAttr>(attribute.getValue());
    if (held && held.getIndices().size() == 2)
      return success();
    return op->emitError("expected two indices, but found ")
           << attribute.getValue();
  }
  if (attribute.getName() != versionName)
    return op->emitError("unknown attribute ") << attribute.getName();
  auto stored = dyn_cast<IntegerAttr>(attribute.getValue());
  if (!stored || stored.getValue().isZero() || stored.getValue().ugt(version))
    return op->emitError("this file has version ")
           << attribute.getValue() << ", but this release reads versions up to "
           << version;
  return success();
}

//===----------------------------------------------------------------------===//
// OperatorType
//===----------------------------------------------------------------------===//

static Type realTypeOf(Type element) {
  auto complex = dyn_cast<ComplexType>(element);
  return complex ? complex.getElementType() : element;
}

LogicalResult ModType::verify(function_ref<InFlightDiagnostic()> emitError,
                              int64_t prime) {
  if (!Field::isModulus(prime))
    return emitError() << "modulus " << prime
                       << " is not an odd prime below 2^62";
  return success();
}

Type Port::getStorage() const {
  auto residue = dyn_cast<ModType>(element);
  return residue ? IntegerType::get(element.getContext(),
                                    getWordBits(residue.getPrime()))
                 : element;
}

int64_t Port::elementBytes() const {
  return parts() * realTypeOf(getStorage()).getIntOrFloatBitWidth() / 8;
}

LogicalResult OperatorType::verify(function_ref<InFlightDiagnostic()> emitError,
                                   ArrayRef<Port> inputs,
                                   ArrayRef<Port> outputs) {
  if (inputs.empty() || outputs.empty())
    return emitError() << "an operator needs an input and an output";
  for (Port port : llvm::concat<const Port>(inputs, outputs)) {
    if (!isa<Float32Type, Float64Type, ModType>(realTypeOf(port.element)))
      return emitError()
             << "element type " << port.element
             << " is not f32, f64 or a complex of those, nor !ol.mod";
    if (port.size < 1)
      return emitError() << "size " << port.size.value() << " is not positive";
    if (!port.size.isValid())
      return emitError() << "size " << port.size.value()
                         << " exceeds the limit of 2^39 elements";
  }
  return success();
}

bool OperatorType::isComplex() const {
  return isa<ComplexType>(getElementType());
}

Type OperatorType::getBaseType() const { return realTypeOf(getElementType()); }

Type OperatorType::getRealType() const {
  return realTypeOf(getInput().getStorage());
}

int64_t OperatorType::getModulus() const {
  auto residue = dyn_cast<ModType>(getElementType());
  return residue ? residue.getPrime() : 0;
}

bool OperatorType::hasRoots(int64_t order) const {
  return getModulus() ? (getModulus() - 1) % order == 0 : isComplex();
}

bool OperatorType::isRepeatable() const {
  return llvm::all_equal(getInputs()) && getOutputs().size() == 1 &&
         realTypeOf(getOutput().element) == getBaseType();
}

bool OperatorType::isUniform() const {
  return isRepeatable() && getOutput().element == getElementType();
}

OperatorType OperatorType::repeated(Size count) const {
  auto repeat = [&](ArrayRef<Port> ports) {
    return llvm::map_to_vector<2>(ports, [&](Port port) {
      return Port{port.element, port.size * count};
    });
  };
  return get(getContext(), repeat(getInputs()), repeat(getOutputs()));
}

OperatorType OperatorType::withSizes(Size columns, Size rows) const {
  auto resize = [](ArrayRef<Port> ports, Size size) {
    return llvm::map_to_vector<2>(
        ports, [&](Port port) { return Port{port.element, size}; });
  };
  return get(getContext(), resize(getInputs(), columns),
             resize(getOutputs(), rows));
}

OperatorType OperatorType::withOutputs(ArrayRef<Port> outputs) const {
  return get(getContext(), getInputs(), outputs);
}

ParseResult ol::parsePorts(AsmParser &parser, Type element,
                           SmallVectorImpl<Port> &ports) {
  auto parsePort = [&]() -> ParseResult {
    int64_t size = 0;
    Type own = element;
    if (parser.parseInteger(size) ||
        (succeeded(parser.parseOptionalColon()) && parser.parseType(own)))
      return failure();
    ports.push_back({own, size});
    return success();
  };
  if (parser.parseOptionalLParen())
    return parsePort();
  return failure(parser.parseCommaSeparatedList(parsePort) ||
                 parser.parseRParen());
}

Type OperatorType::parse(AsmParser &parser) {
  SMLoc loc = parser.getCurrentLocation();
  Type element;
  SmallVector<Port> inputs, outputs;
  if (parser.parseLess() || parser.parseType(element) || parser.parseComma() ||
      parsePorts(parser, element, inputs) || parser.parseArrow() ||
      parsePorts(parser, element, outputs) || parser.parseGreater())
    return {};
  return parser.getChecked<OperatorType>(loc, parser.getContext(),
                                         ArrayRef(inputs), ArrayRef(outputs));
}

void ol::printPorts(AsmPrinter &printer, Type element, ArrayRef<Port> ports) {
  printer << (ports.size() > 1 ? "(" : "");
  llvm::interleaveComma(ports, printer, [&](Port port) {
    printer << port.size.value();
    if (port.element != element)
      printer << " : " << port.element;
  });
  printer << (ports.size() > 1 ? ")" : "");
}

void OperatorType::print(AsmPrinter &printer) const {
  printer << '<' << getElementType() << ", ";
  printPorts(printer, getElementType(), getInputs());
  printer << " -> ";
  printPorts(printer, getElementType(), getOutputs());
  printer << '>';
}

//===----------------------------------------------------------------------===//
// RuleTreeAttr
//===----------------------------------------------------------------------===//

static RuleTreeAttr parseTree(AsmParser &parser, unsigned depth) {
  constexpr unsigned maxDepth = 256;
  SMLoc loc = parser.getCurrentLocation();
  if (depth > maxDepth) {
    parser.emitError(loc, "rule tree is nested more than ")
        << maxDepth << " deep";
    return {};
  }
  StringRef rule;
  SmallVector<int64_t> choice;
  SmallVector<RuleTreeAttr> children;
  if (parser.parseKeyword(&rule) ||
      parser.parseCommaSeparatedList(
          AsmParser::Delimiter::OptionalLessGreater,
          [&] { return parser.parseInteger(choice.emplace_back()); }) ||
      parser.parseCommaSeparatedList(
          AsmParser::Delimiter::OptionalParen, [&]() -> ParseResult {
            return failure(
                !children.emplace_back(parseTree(parser, depth + 1)));
          }))
    return {};
  return RuleTreeAttr::get(parser.getContext(), rule, choice, children);
}

Attribute RuleTreeAttr::parse(AsmParser &parser, Type) {
  if (parser.parseLess())
    return {};
  RuleTreeAttr tree = parseTree(parser, 1);
  return !tree || parser.parseGreater() ? nullptr : tree;
}

std::string RuleTreeAttr::str() const {
  std::string text = getRule().str();
  llvm::raw_string_ostream os(text);
  if (!getChoice().empty()) {
    os << '<';
    llvm::interleaveComma(getChoice(), os);
    os << '>';
  }
  if (!getChildren().empty()) {
    os << '(';
    llvm::interleaveComma(getChildren(), os,
                          [&](RuleTreeAttr child) { os << child.str(); });
    os << ')';
  }
  return text;
}

void RuleTreeAttr::print(AsmPrinter &printer) const {
  printer << '<' << str() << '>';
}

//===----------------------------------------------------------------------===//
// SettingsAttr
//===----------------------------------------------------------------------===//

int64_t ol::lookupLanes(Operation *op) {
  for (; op; op = op->getParentOp())
    if (auto lanes = op->getAttrOfType<IntegerAttr>(OLDialect::lanesName))
      return lanes.getValue().getSExtValue();
  return 1;
}

SettingsAttr SettingsAttr::lookup(Operation *op) {
  for (Operation *scope = op; scope; scope = scope->getParentOp())
    if (auto own = scope->getAttrOfType<SettingsAttr>(OLDialect::settingsName))
      return own;
  op->getContext()->loadDialect<OLDialect>();
  return get(op->getContext(), {}, {}, {}, 1, false, false, false, false, false,
             {}, {});
}

LogicalResult SettingsAttr::verify(
    function_ref<InFlightDiagnostic()> emitError,
    std::optional<int64_t> loopOps, std::optional<int64_t> functionOps,
    std::optional<int64_t> vectorEntries, int64_t unroll, bool interleaved,
    bool split, bool, bool, bool, std::optional<int64_t>,
    std::optional<int64_t>, std::optional<int64_t> blockBytes,
    std::optional<int64_t> blockThreads, std::optional<bool>) {
  if (interleaved && split)
    return emitError() << "interleaved and split exclude each other";
  auto check = [&](StringRef name, int64_t value,
                   int64_t most) -> LogicalResult {
    if (value >= 1 && value <= most)
      return success();
    return emitError() << name << " is " << value << ", but must be from 1 to "
                       << most;
  };
  return success(
      succeeded(check("loop_ops", loopOps.value_or(1), 1 << 16)) &&
      succeeded(check("function_ops", functionOps.value_or(1), 1 << 16)) &&
      succeeded(check("vector_entries", vectorEntries.value_or(1), 1 << 20)) &&
      succeeded(check("block_bytes", blockBytes.value_or(1), 1 << 20)) &&
      succeeded(check("block_threads", blockThreads.value_or(1), 1024)) &&
      succeeded(check("unroll", unroll, 64)));
}
