//===- Export.h - Printing hardware -----------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_TARGET_HARDWARE_EXPORT_H
#define SPIRAL_TARGET_HARDWARE_EXPORT_H

#include "Conversion/Core.h"

namespace spiral {

/// Prints the rtl modules of `design` as Verilog-2005, which is SystemVerilog
/// too. It fails if a module or port is named like a keyword.
LogicalResult exportVerilog(ModuleOp design, raw_ostream &os);

/// Prints them in CIRCT's dialects hw, comb and seq.
LogicalResult exportCIRCT(ModuleOp design, raw_ostream &os);

/// Prints a module NAME_tb that runs `core` on the `frames`, at full speed and
/// with random stalls, and checks each beat and the timing.
void exportTestbench(fixed::Core core, const fixed::Datapath &datapath,
                     ArrayRef<std::vector<int64_t>> frames, raw_ostream &os);

/// Reports a module or port of `design` that Verilog cannot call by its name.
LogicalResult checkVerilogNames(ModuleOp design);

} // namespace spiral

#endif // SPIRAL_TARGET_HARDWARE_EXPORT_H
