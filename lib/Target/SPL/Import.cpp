//===- Import.cpp - From a specification to a function --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Target/SPL/Import.h"

#include "Dialect/OL/IR/Traversal.h"
#include "Formulas.h"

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

OwningOpRef<ModuleOp> spiral::importSpecification(const llvm::SourceMgr &source,
                                                  FloatType real) {
  MLIRContext *context = real.getContext();
  context->loadDialect<func::FuncDialect, ol::OLDialect>();
  FailureOr<Node> tree = parse(source, context);
  if (failed(tree))
    return nullptr;
  FailureOr<Operator> op = translateFormula(*tree);
  if (failed(op))
    return nullptr;

  Type element = op->isComplex ? Type(ComplexType::get(real)) : real;
  SmallVector<Type> inputs(op->inputs,
                           RankedTensorType::get(op->columns.value(), element));
  Type output = RankedTensorType::get(op->rows.value(), element);
  std::string name;
  appendName(*tree, name);

  Location loc = tree->loc;
  OwningOpRef<ModuleOp> module = ModuleOp::create(loc);
  auto builder = OpBuilder::atBlockEnd(module->getBody());
  auto function = func::FuncOp::create(builder, loc, name,
                                       builder.getFunctionType(inputs, output));
  builder.setInsertionPointToEnd(function.addEntryBlock());
  Value formula = op->formula.build({builder, loc, element});
  auto apply = ol::ApplyOp::create(builder, loc, output, formula,
                                   function.getArguments(), ValueRange());
  func::ReturnOp::create(builder, loc, apply.getResults());
  ol::eraseUnusedFormulas(function);
  if (failed(verify(*module)))
    return nullptr;
  return module;
}
