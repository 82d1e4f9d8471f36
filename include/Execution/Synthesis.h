//===- Synthesis.h - Measuring a circuit with Yosys -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_EXECUTION_SYNTHESIS_H
#define SPIRAL_EXECUTION_SYNTHESIS_H

#include "Dialect/RTL/Transforms/Resources.h"

#include "llvm/Support/Error.h"

namespace spiral {

/// The path of Yosys, which the environment's YOSYS may name.
llvm::Expected<std::string> findYosys();

/// The cells that `yosys` makes of the module `top` for Xilinx's 7 series.
llvm::Expected<rtl::Area> synthesize(StringRef yosys, StringRef verilog,
                                     StringRef top, unsigned mostSeconds);

} // namespace spiral

#endif // SPIRAL_EXECUTION_SYNTHESIS_H
