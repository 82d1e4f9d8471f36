//===- BaseCases.h - The steps of constant size, in icode -------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_LIBRARY_BASECASES_H
#define SPIRAL_LIB_LIBRARY_BASECASES_H

#include "Variants.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace spiral::library {

/// How a base case wants each entry of its table, as the runtime spells it.
enum class TableForm : uint8_t { NoTable, Parts, Rotations, Positions };

/// The code for one vector of a variant.
struct BaseCase {
  /// The arguments of its function. That of a kernel has only two arrays, and
  /// perhaps scratch.
  enum Argument : uint8_t {
    Out,
    In,
    Table,
    OutStride,
    InStride,
    OutLane,
    InLane
  };

  /// The reals of its table that each vector moves on by, unless that is a
  /// parameter.
  std::optional<int64_t> getTableStep() const {
    if (form != TableForm::NoTable && !variant.in.lane)
      return std::nullopt;
    int64_t each = form == TableForm::Rotations ? 4
                   : form == TableForm::Parts   ? 2
                                                : 1;
    return variant.hasVectorTable ? entries * each * lanes : 0;
  }

  Variant variant;
  OwningOpRef<ModuleOp> module;
  func::FuncOp function;
  int64_t lanes = 1;
  /// The elements that it reads and writes, and the entries of its table.
  int64_t columns, rows, entries = 0;
  TableForm form = TableForm::NoTable;
  /// Whether the lanes take their iterations in the order of `getLaneOrder`.
  bool reordersLanes = false;
  double cycles = 0, flops = 0;
  /// The reals of scratch that a kernel needs.
  int64_t scratch = 0;
};

/// The iteration of each lane, such that parting complex numbers into two
/// vectors of `bits` never crosses a block of 128.
SmallVector<int64_t> getLaneOrder(Type real, int64_t bits);

/// Leaves out the variants with lanes for which a vector has only one.
FailureOr<std::vector<BaseCase>> buildBaseCases(const Closure &closure,
                                                ArrayRef<Variant> variants,
                                                int64_t bits);

} // namespace spiral::library

#endif // SPIRAL_LIB_LIBRARY_BASECASES_H
