//===- Tuning.h - The search of spiral-tune ---------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_DRIVER_TUNING_H
#define SPIRAL_LIB_DRIVER_TUNING_H

#include "CommandLine.h"

namespace spiral {

struct Tuned {
  search::Candidate choices;
  std::string summary;
};

/// Searches for the best kernel of `module`, and writes the wisdom, the log and
/// the report. Every failure has had its diagnostic.
FailureOr<Tuned> tune(ModuleOp module, const CommandLine &line,
                      const Backend &backend);

/// The same for a GPU, through a folder of candidates that any machine with a C
/// compiler can time. With `--export` it stops after writing that, and with
/// `--import` it begins by reading it.
FailureOr<Tuned> tuneRemotely(ModuleOp input, const CommandLine &line,
                              const Backend &backend);

/// Explores what `line` leaves open of a core's width, radix and reuse, and
/// fills in the winner's. It writes the log and the report.
LogicalResult tuneCore(ModuleOp input, CommandLine &line, std::string &summary);

} // namespace spiral

#endif // SPIRAL_LIB_DRIVER_TUNING_H
