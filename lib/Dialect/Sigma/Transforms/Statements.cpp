//===- Statements.cpp - Helpers for turning formulas into statements ------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Statements.h"

#include "Dialect/ICode/IR/ICodeOps.h"
#include "Dialect/OL/IR/Layout.h"
#include "Dialect/OL/IR/Traversal.h"

using namespace spiral;
using namespace spiral::ol;

Value sigma::cloneFormula(OpBuilder &builder, Value formula,
                          IRMapping &mapping) {
  Operation *op = formula.getDefiningOp();
  if (op->getNumRegions() != 0) {
    Operation *sum = builder.cloneWithoutRegions(*op);
    buildLoopBody(builder, sum, [&](Value variable) {
      mapping.map(op->getRegion(0).getArgument(0), variable);
      return cloneFormula(builder, getYielded(op), mapping);
    });
    return sum->getResult(0);
  }
  for (OpOperand &use : getSubformulas(op))
    mapping.map(use.get(), cloneFormula(builder, use.get(), mapping));
  return builder.clone(*op, mapping)->getResult(0);
}

static void fillOnce(TableOp table) {
  ImplicitLocOpBuilder builder(table.getLoc(), table);
  MLIRContext *context = builder.getContext();
  auto once = icode::OnceOp::create(builder, table.getType());
  Block *body = builder.createBlock(&once.getRegion(), {}, table.getType(),
                                    table.getLoc());

  // One number, repeated.
  Port input = typeOf(table.getFormula()).getInput();
  auto one = icode::TableOp::create(
      builder,
      MemRefType::get(input.parts(), typeOf(table.getFormula()).getRealType()),
      ConstantsAttr::get(context, std::vector<Constant>{1}), 1, 0,
      IndicesAttr::get(context, {Index(0)}), ArrayRef<int64_t>(), 1,
      typeOf(table.getFormula()).getModulus());
  ApplyOp::create(builder, TypeRange(), table.getFormula(), Value(one),
                  body->getArgument(0));
  table.replaceAllUsesWith(Value(once));
  table.erase();
}

void sigma::fillTablesOnce(Operation *scope) {
  scope->walk([](TableOp table) {
    if (table.isFilled())
      fillOnce(table);
  });
}

sigma::Placement::Array sigma::getArray(ApplyOp apply, Value array) {
  // A table that is being filled starts from one number, repeated.
  if (isa<icode::OnceOp>(apply->getParentOp()) &&
      array.getDefiningOp<icode::TableOp>())
    return {array, 0};
  return {array, *getLayout(cast<MemRefType>(array.getType()))};
}

Value sigma::buildCopy(ImplicitLocOpBuilder &builder, Port all, int64_t width,
                       int64_t threads) {
  Port one{all.element, 1};
  auto copy =
      SumOp::create(builder, OperatorType::get(all, all), all.size.value(),
                    width > 1 ? Mapping::Lane : Mapping::Serial,
                    width > 1 ? width : 0, threads);
  buildLoopBody(builder, copy, [&](Value j) {
    IndexScope scope;
    Move move{scope.variable(j)};
    Value s =
        ScatterOp::create(builder, OperatorType::get(one, all), move, scope);
    Value g =
        GatherOp::create(builder, OperatorType::get(all, one), move, scope);
    return ComposeOp::create(builder, ValueRange{s, g});
  });
  return copy;
}
