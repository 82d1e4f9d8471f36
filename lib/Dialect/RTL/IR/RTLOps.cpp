//===- RTLOps.cpp - The rtl dialect ---------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Dialect/RTL/IR/RTLOps.h"

#include "mlir/IR/Builders.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

using namespace spiral;
using namespace spiral::rtl;

static ParseResult
parseSameTypes(OpAsmParser &, ArrayRef<OpAsmParser::UnresolvedOperand> operands,
               Type type, SmallVectorImpl<Type> &types) {
  types.assign(operands.size(), type);
  return success();
}
static void printSameTypes(OpAsmPrinter &, Operation *, ValueRange, Type,
                           TypeRange) {}

#include "Dialect/RTL/IR/RTLDialect.cpp.inc"

#define GET_OP_CLASSES
#include "Dialect/RTL/IR/RTLOps.cpp.inc"

void RTLDialect::initialize() {
  addOperations<
#define GET_OP_LIST
#include "Dialect/RTL/IR/RTLOps.cpp.inc"
      >();
}

bool rtl::isIdentifier(StringRef name) {
  return !name.empty() && !llvm::isDigit(name.front()) &&
         llvm::all_of(name,
                      [](char c) { return llvm::isAlnum(c) || c == '_'; });
}

DenseMap<StringRef, Clocking> Clocking::of(ModuleOp design) {
  DenseMap<StringRef, Clocking> needs;
  for (auto module : design.getOps<RTLModuleOp>()) {
    Clocking own;
    for (Operation &op : *module.getBody()) {
      auto instance = dyn_cast<InstanceOp>(op);
      auto reg = dyn_cast<RegOp>(op);
      Clocking inner =
          instance ? needs.lookup(instance.getCallee()) : Clocking();
      own.hasClock |= inner.hasClock || reg || isa<RamOp>(op);
      own.hasReset |=
          inner.hasReset || (reg && reg.getReset()) || isa<InResetOp>(op);
    }
    needs[module.getName()] = own;
  }
  return needs;
}

//===----------------------------------------------------------------------===//
// Modules
//===----------------------------------------------------------------------===//

ParseResult RTLModuleOp::parse(OpAsmParser &parser, OperationState &state) {
  using Delimiter = OpAsmParser::Delimiter;
  Properties &properties = state.getOrAddProperties<Properties>();
  SmallVector<OpAsmParser::Argument> inputs;
  SmallVector<StringRef> outputs;
  if (parser.parseSymbolName(properties.sym_name) ||
      parser.parseArgumentList(inputs, Delimiter::Paren, /*allowType=*/true) ||
      parser.parseArrow() ||
      parser.parseCommaSeparatedList(
          Delimiter::Paren,
          [&] { return parser.parseKeyword(&outputs.emplace_back()); }) ||
      parser.parseOptionalAttrDictWithKeyword(state.attributes))
    return failure();
  properties.inputNames = parser.getBuilder().getStrArrayAttr(
      llvm::map_to_vector(inputs, [](const auto &input) {
        return input.ssaName.name.drop_front();
      }));
  properties.outputNames = parser.getBuilder().getStrArrayAttr(outputs);
  return parser.parseRegion(*state.addRegion(), inputs);
}

void RTLModuleOp::print(OpAsmPrinter &printer) {
  printer << ' ';
  printer.printSymbolName(getName());
  printer << '(';
  llvm::interleaveComma(getInputs(), printer, [&](BlockArgument input) {
    printer.printRegionArgument(input);
  });
  printer << ") -> (";
  llvm::interleaveComma(getOutputNames().getAsValueRange<StringAttr>(),
                        printer);
  printer << ')';
  printer.printOptionalAttrDictWithKeyword(
      (*this)->getAttrs(), {getSymNameAttrName(), getInputNamesAttrName(),
                            getOutputNamesAttrName()});
  printer << ' ';
  printer.printRegion(getRegion(), /*printEntryBlockArgs=*/false);
}

void RTLModuleOp::getAsmBlockArgumentNames(Region &,
                                           OpAsmSetValueNameFn setName) {
  for (auto [input, name] :
       llvm::zip(getInputs(), getInputNames().getAsValueRange<StringAttr>()))
    setName(input, name);
}

static LogicalResult verifyPorts(RTLModuleOp module) {
  if (!isa<OutputOp>(module.getBody()->back()) ||
      module.getOutputs().size() != module.getOutputNames().size() ||
      module.getInputs().size() != module.getInputNames().size())
    return module.emitOpError("needs one value for each named port");
  for (Value input : module.getInputs())
    if (!input.getType().isSignlessInteger() || bitsOf(input) == 0)
      return module.emitOpError("cannot have a port of type ")
             << input.getType();
  if (!isIdentifier(module.getName()))
    return module.emitOpError(
        "needs a name of letters, digits and underscores");
  llvm::StringSet<> taken = {clockName, resetName};
  for (ArrayAttr names : {module.getInputNames(), module.getOutputNames()})
    for (StringRef name : names.getAsValueRange<StringAttr>())
      if (!isIdentifier(name) || !taken.insert(name).second)
        return module.emitOpError("cannot name a port '") << name << "'";
  if (module.getFeedforward() &&
      (module.getInputs().empty() || bitsOf(module.getInputs()[0]) != 1))
    return module.emitOpError("needs an enable of one bit as its first input");
  return success();
}

LogicalResult RTLModuleOp::verifyRegions() {
  if (failed(verifyPorts(*this)))
    return failure();
  bool isFeedforward = getFeedforward();
  for (Operation &op : *getBody()) {
    if (op.getDialect() != (*this)->getDialect())
      return op.emitOpError("cannot stand in an rtl.module");
    if (isFeedforward && isa<RegOp, RamOp>(op))
      return op.emitOpError(
          "holds state, which a feed-forward module must leave to an instance");
    if (!isFeedforward && isa<RegOp, RamOp, InstanceOp>(op))
      continue;
    for (Value operand : op.getOperands())
      if (Operation *source = operand.getDefiningOp();
          source && !source->isBeforeInBlock(&op))
        return op.emitOpError("uses a value that is not defined before it");
  }
  return success();
}

LogicalResult InstanceOp::verifySymbolUses(SymbolTableCollection &symbols) {
  auto callee =
      symbols.lookupNearestSymbolFrom<RTLModuleOp>(*this, getCalleeAttr());
  if (!callee || !callee->isBeforeInBlock((*this)->getParentOp()))
    return emitOpError("needs an earlier module ") << getCalleeAttr();
  if (!llvm::equal(getOperandTypes(), callee.getBody()->getArgumentTypes()) ||
      !llvm::equal(getResultTypes(), callee.getOutputs().getTypes()))
    return emitOpError("does not match the ports of ") << getCalleeAttr();
  return success();
}

//===----------------------------------------------------------------------===//
// Widths
//===----------------------------------------------------------------------===//

LogicalResult ExtractOp::verify() {
  if (uint64_t{getLow()} + bitsOf(*this) > bitsOf(getInput()))
    return emitOpError("reaches beyond the ")
           << bitsOf(getInput()) << " bits of its input";
  return success();
}

LogicalResult ConcatOp::verify() {
  uint64_t bits =
      llvm::sum_of(llvm::map_range(getParts(), bitsOf), uint64_t{0});
  if (bits != bitsOf(*this))
    return emitOpError("joins ") << bits << " bits, and not " << bitsOf(*this);
  return success();
}

LogicalResult ExtendOp::verify() {
  if (bitsOf(*this) <= bitsOf(getInput()))
    return emitOpError("must add bits");
  return success();
}

LogicalResult MulOp::verify() {
  if (bitsOf(*this) < std::max(bitsOf(getLhs()), bitsOf(getRhs())))
    return emitOpError("is narrower than a factor");
  return success();
}

static LogicalResult verifyIndex(Operation *op, Value index, int64_t count,
                                 StringRef things) {
  if (count < 2)
    return op->emitOpError("needs at least two ") << things;
  if (bitsOf(index) != bitsToNumber(count))
    return op->emitOpError("numbers its ")
           << count << " " << things << " with " << bitsToNumber(count)
           << " bits, and not " << bitsOf(index);
  return success();
}

LogicalResult SelectOp::verify() {
  if (llvm::any_of(getChoices().getTypes(),
                   [&](Type type) { return type != getType(); }))
    return emitOpError("needs choices of type ") << getType();
  return verifyIndex(*this, getIndex(), std::ssize(getChoices()), "choices");
}

LogicalResult RomOp::verify() {
  if (getEntries().getElementType() != getType())
    return emitOpError("needs entries of type ") << getType();
  return verifyIndex(*this, getAddress(), getEntries().size(), "entries");
}

LogicalResult RamOp::verify() {
  return verifyIndex(*this, getReadAddress(), getDepth(), "words");
}
