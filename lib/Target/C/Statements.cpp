//===- Statements.cpp - C for the inside of a function --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Printer.h"
#include "Target/C/Export.h"

using namespace spiral;

namespace {
class StatementPrinter : public CPrinter {
public:
  StatementPrinter(func::FuncOp function, StringRef prefix)
      : CPrinter(function, KernelInterface()) {
    interface.name = prefix;
  }

  FailureOr<CStatements> printBody(ArrayRef<StringRef> arguments,
                                   unsigned depth) {
    for (auto [argument, name] : llvm::zip(kernel.getArguments(), arguments))
      names[argument] = name;
    os.indent(2 * (static_cast<int>(depth) - 1));
    if (failed(printBlock(kernel.front())))
      return failure();
    return CStatements{typedefs + tables, body};
  }

private:
  std::string getType(Type type) override {
    auto vector = dyn_cast<VectorType>(type);
    return vector ? "v" + std::to_string(vector.getNumElements())
                  : CPrinter::getType(type);
  }
};
} // namespace

FailureOr<CStatements> spiral::exportStatements(func::FuncOp function,
                                                StringRef prefix,
                                                ArrayRef<StringRef> arguments,
                                                unsigned depth) {
  return StatementPrinter(function, prefix).printBody(arguments, depth);
}
