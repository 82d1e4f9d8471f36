//===- Model.h - A datapath as C --------------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_TARGET_C_MODEL_H
#define SPIRAL_TARGET_C_MODEL_H

#include "Conversion/Datapath.h"
#include "Conversion/KernelABI.h"

namespace spiral {

/// The interface of the model, whose words are the narrowest signed integers
/// that hold the datapath's.
KernelInterface getModelInterface(const fixed::Datapath &datapath,
                                  StringRef name, bool inPlace);

/// Prints a kernel that computes every bit as a core does, and its header.
void exportModel(const fixed::Datapath &datapath, const KernelInterface &kernel,
                 raw_ostream &os);
void exportModelHeader(const fixed::Datapath &datapath,
                       const KernelInterface &kernel, raw_ostream &os);

} // namespace spiral

#endif // SPIRAL_TARGET_C_MODEL_H
