//===- Explanation.h - A kernel as its reader sees it -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_DRIVER_EXPLANATION_H
#define SPIRAL_LIB_DRIVER_EXPLANATION_H

#include "Driver/Compilation.h"

namespace spiral {

/// The operations that Gflop/s count: the customary ones for named transforms,
/// and otherwise those of the code.
double countOperations(Compilation &compilation);

/// HTML with the rule trees of `expanded`, an equation for each step, and the
/// formulas that result.
std::string explain(func::FuncOp expanded);

} // namespace spiral

#endif // SPIRAL_LIB_DRIVER_EXPLANATION_H
