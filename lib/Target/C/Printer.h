//===- Printer.h - Printing icode as C --------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_TARGET_C_PRINTER_H
#define SPIRAL_LIB_TARGET_C_PRINTER_H

#include "Conversion/KernelABI.h"
#include "Dialect/ICode/IR/ICodeOps.h"

#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Support/IndentedOstream.h"

namespace spiral {

/// Prints one statement for each arithmetic op, load and store. Constants,
/// arrays and index arithmetic appear in place, where they are used. OpenCL C
/// overrides what it spells differently.
class CPrinter {
public:
  explicit CPrinter(func::FuncOp kernel) : kernel(kernel), interface(kernel) {}
  virtual ~CPrinter() = default;
  LogicalResult print(raw_ostream &output);

protected:
  CPrinter(func::FuncOp kernel, KernelInterface interface)
      : kernel(kernel), interface(std::move(interface)) {}

  virtual LogicalResult printOp(Operation *op);
  virtual std::string getExpression(Operation *op);
  virtual std::string getType(Type type);
  virtual StringRef getTableQualifiers() const { return "static const"; }

  LogicalResult printBlock(Block &block);
  /// Declares a variable for `value`, whose name begins with `prefix`.
  LogicalResult define(Value value, const Twine &type, StringRef prefix,
                       const Twine &text);
  std::string getOperand(Value value, bool asVector = true);
  std::string getElement(Value array, Value base, int64_t offset);

  func::FuncOp kernel;
  KernelInterface interface;
  /// Typedefs, tables and the body are collected apart, in one walk.
  std::string typedefs, tables, body;
  llvm::raw_string_ostream bodyStream{body};
  raw_indented_ostream os{bodyStream};
  DenseMap<Value, std::string> names;
  unsigned temporaries = 0;

private:
  LogicalResult printLoop(scf::ForOp loop);
  LogicalResult printLoop(Block &loop, Value begin, Value end, Value step);
  void printCarried(scf::YieldOp next);
  LogicalResult printOnce(icode::OnceOp once);
  LogicalResult printThreads(Operation *op);
  bool printStatement(Operation *op);
  void printStream(icode::StoreOp store);
  void printExchange(icode::ExchangeOp exchange);
  std::string getIndexExpression(Operation *op);
  std::string declareTable(Operation *op);
  std::string getLoad(icode::LoadOp load);
  std::string getResidue(icode::ModularOpInterface op);
  std::string getFunction(icode::FunctionOp op);
  void printRounding(Operation *op);
  void printStore(icode::StoreOp store);
  void printCopy(Value source, Value target);
  template <typename Access>
  std::string getElement(Access op, int64_t lane);
  template <typename Access>
  std::string getCondition(Access op, int64_t lane);
  template <typename Access>
  std::string getAccess(Access op, StringRef qualifier);

  DenseSet<Type> declaredTypes, streamedTypes, modularTypes, selectedTypes;
  DenseMap<Attribute, std::string> tableNames;
  unsigned depth = 0;
};

} // namespace spiral

#endif // SPIRAL_LIB_TARGET_C_PRINTER_H
