//===- Import.cpp - From a specification to a function --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Target/SPL/Import.h"

#include "Blocks.h"
#include "Dialect/OL/IR/Layout.h"
#include "Dialect/OL/IR/Traversal.h"
#include "Formulas.h"
#include "Macros.h"
#include "Numbers.h"

#include "mlir/AsmParser/AsmParser.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/Verifier.h"
#include "llvm/ADT/StringExtras.h"

using namespace spiral;
using namespace spiral::spl;

/// The names and integers of `node`, in order: DFT(8, -1) -> dft_8_m1.
static void appendName(const Node &node, std::string &name) {
  constexpr size_t longest = 48;
  std::string word = node.name.lower();
  if (node.kind == Node::Number && node.number.isReal())
    llvm::raw_string_ostream(word) << node.number;
  if (name.size() + word.size() > longest)
    return;
  if (!word.empty() && !name.empty() && !StringRef(name).ends_with("_m"))
    name += '_';
  for (char c : word)
    name += llvm::isAlnum(c) ? c : '_';
  if (node.kind == Node::Negation)
    name += "_m";
  for (const Node &operand : node.operands)
    appendName(operand, name);
}

/// The memref for `port` that a list of [extent, stride] describes. Its pointer
/// is the lowest address.
static FailureOr<MemRefType> translateLayout(const Node &node, ol::Port port) {
  auto isPair = [](const Node &n) {
    return n.kind == Node::List && n.operands.size() == 2;
  };
  if (node.kind != Node::List || node.operands.empty() ||
      !llvm::all_of(node.operands, isPair))
    return emitError(node.loc,
                     "expected a list of [extent, stride], such as [[4, 2]]");

  SmallVector<int64_t> extents, strides;
  Size offset = 0;
  for (const Node &dimension : node.operands) {
    FailureOr<Size> extent = evaluateSize(dimension.operands[0]);
    if (failed(extent))
      return failure();
    FailureOr<int64_t> stride = evaluateInteger(dimension.operands[1], {});
    if (failed(stride))
      return failure();
    extents.push_back(extent->value());
    strides.push_back(*stride);
    offset =
        offset + Size(std::max<int64_t>(-*stride, 0)) * (extent->value() - 1);
  }
  if (Size total = llvm::product_of(extents, Size()); total != port.size)
    return emitError(node.loc, "these extents describe ")
           << total.value() << " elements, but the formula has "
           << port.size.value();

  auto type = MemRefType::get(extents, port.getStorage(),
                              StridedLayoutAttr::get(port.element.getContext(),
                                                     offset.value(), strides));
  if (!ol::getLayout(type))
    return emitError(node.loc, "these strides reach beyond 2^48 elements");
  return type;
}

llvm::Expected<std::string> spiral::parseTypeFlag(StringRef text) {
  if (text.equals_insensitive("f64") || text.equals_insensitive("f32") ||
      text.equals_insensitive(intervalType))
    return text.lower();
  if (text.consume_front_insensitive("fixed:")) {
    int64_t bits = 0, fraction = 0;
    if (auto [w, f] = text.split('.'); w.trim().getAsInteger(10, bits) ||
                                       f.trim().getAsInteger(10, fraction) ||
                                       !ol::FixedAttr::isFormat(bits, fraction))
      return llvm::createStringError("expected fixed:W.F with W from 2 to 32 "
                                     "bits in all, and F < W of them "
                                     "after the point, as in fixed:16.14");
    return llvm::formatv("#ol.fixed<{0}, {1}>", bits, fraction);
  }
  if (!text.consume_front_insensitive("mod:"))
    return llvm::createStringError(
        "expected f64, f32, interval, mod:P or fixed:W.F");
  int64_t prime = 0;
  if (text.trim().getAsInteger(text.starts_with_insensitive("0x") ? 0 : 10,
                               prime) ||
      !Field::isModulus(prime))
    return llvm::createStringError(
        "the modulus must be an odd prime below 2^62");
  return "!ol.mod<" + std::to_string(prime) + ">";
}

SmallVector<StringRef> spiral::getBlockUsages() {
  return llvm::map_to_vector(
      llvm::concat<const BlockForm>(getBlockForms(), getFunctionForms()),
      [](const BlockForm &form) { return form.usage; });
}

OwningOpRef<ModuleOp> spiral::importSpecification(const llvm::SourceMgr &source,
                                                  Type real) {
  MLIRContext *context = real.getContext();
  context->loadDialect<func::FuncDialect, ol::OLDialect>();
  FailureOr<Node> text = parse(source, context);
  FailureOr<Node> tree = failed(text) ? text : expandMacros(*text);
  if (failed(tree))
    return nullptr;
  bool isStrided =
      tree->kind == Node::Call && tree->name.equals_insensitive("Strided");
  if (isStrided &&
      failed(checkArguments(
          *tree, 3, 3,
          "Strided(A, [[extent, stride], ...], [[extent, stride], ...])")))
    return nullptr;
  FailureOr<Operator> op =
      translateFormula(isStrided ? tree->operands[0] : *tree);
  if (failed(op))
    return nullptr;

  // The formula comes first, as it has the types of the arguments.
  Location loc = tree->loc;
  Block body;
  OpBuilder builder(context);
  builder.setInsertionPointToEnd(&body);
  Value formula = op->formula.build({builder, loc, real});
  auto getArray = [&](ol::Port port, size_t layout) -> Type {
    if (isStrided)
      return translateLayout(tree->operands[layout], port).value_or(nullptr);
    return RankedTensorType::get(port.size.value(), port.getStorage());
  };
  SmallVector<Type> arguments, results;
  for (ol::Port port : ol::typeOf(formula).getInputs())
    if (!arguments.emplace_back(getArray(port, 1)))
      return nullptr;
  // A memref is written, and a tensor returned.
  for (ol::Port port : ol::typeOf(formula).getOutputs())
    if (!(isStrided ? arguments : results).emplace_back(getArray(port, 2)))
      return nullptr;
  std::string name;
  appendName(*text, name);

  OwningOpRef<ModuleOp> module = ModuleOp::create(loc);
  builder.setInsertionPointToEnd(module->getBody());
  auto function = func::FuncOp::create(
      builder, loc, name, builder.getFunctionType(arguments, results));
  builder.setInsertionPointToEnd(function.addEntryBlock());
  builder.getBlock()->getOperations().splice(builder.getInsertionPoint(),
                                             body.getOperations());
  ValueRange arrays = function.getArguments();
  auto apply = ol::ApplyOp::create(builder, loc, results, formula,
                                   arrays.take_front(op->inputs),
                                   arrays.drop_front(op->inputs));
  func::ReturnOp::create(builder, loc, apply.getResults());
  ol::eraseUnusedFormulas(function);
  if (failed(verify(*module)))
    return nullptr;
  return module;
}

void spiral::setFixedType(ModuleOp module, StringRef spelling) {
  Attribute format = parseAttribute(spelling, module.getContext());
  for (auto function : module.getOps<func::FuncOp>())
    function->setAttr(ol::OLDialect::fixedName, format);
}

OwningOpRef<ModuleOp> spiral::importSpecification(const llvm::SourceMgr &source,
                                                  StringRef spelling,
                                                  MLIRContext *context) {
  OwningOpRef<ModuleOp> module =
      importSpecification(source, getFormulaType(spelling, context));
  if (module)
    setNumbers(*module, spelling);
  return module;
}

Type spiral::getFormulaType(StringRef spelling, MLIRContext *context) {
  return parseType(isFixedType(spelling) || spelling == intervalType ? "f64"
                                                                     : spelling,
                   context);
}

void spiral::setNumbers(ModuleOp module, StringRef spelling) {
  for (auto function : module.getOps<func::FuncOp>()) {
    function->removeAttr(ol::OLDialect::fixedName);
    function->removeAttr(ol::OLDialect::intervalName);
    if (spelling == intervalType)
      function->setAttr(ol::OLDialect::intervalName,
                        UnitAttr::get(module.getContext()));
  }
  if (isFixedType(spelling))
    setFixedType(module, spelling);
}
