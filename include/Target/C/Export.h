//===- Export.h - Printing a kernel as C ----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_TARGET_C_EXPORT_H
#define SPIRAL_TARGET_C_EXPORT_H

#include "Conversion/KernelABI.h"

namespace spiral {

/// Prints a kernel in icode, with the interface of `KernelInterface`, as one
/// self-contained C file. SIMD code uses the vector extensions of GCC and
/// Clang.
LogicalResult exportC(func::FuncOp kernel, raw_ostream &os);

/// The body of a function in icode, and the tables that must come before it.
struct CStatements {
  std::string tables, statements;
};

/// Prints it `depth` levels deep, with these names for the `arguments`, and
/// with tables whose names begin with `prefix`. The caller declares a type vN
/// for vectors of N lanes.
FailureOr<CStatements> exportStatements(func::FuncOp function, StringRef prefix,
                                        ArrayRef<StringRef> arguments,
                                        unsigned depth);

/// Prints the header that declares a kernel, for C and C++.
void exportHeader(const KernelInterface &kernel, raw_ostream &os);

/// Prints the C that a distributed kernel has around its body.
void exportEntryPoints(const KernelInterface &kernel, raw_ostream &os);

} // namespace spiral

#endif // SPIRAL_TARGET_C_EXPORT_H
