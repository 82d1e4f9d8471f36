//===- External.h - Modules that are commands -------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_LOCUS_DRIVER_EXTERNAL_H
#define SPIRAL_LIB_LOCUS_DRIVER_EXTERNAL_H

#include "Locus/Modules.h"
#include "Search/Strategies.h"

namespace spiral::locus {

/// `BuiltIn.External`, which pipes a region through a command.
Operation getExternalOperation();

/// Scores the points that `command` asks for, until it or the search ends.
llvm::Error searchByCommand(const std::string &command, uint64_t seed,
                            search::Landscape &landscape);

} // namespace spiral::locus

#endif // SPIRAL_LIB_LOCUS_DRIVER_EXTERNAL_H
