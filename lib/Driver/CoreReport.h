//===- CoreReport.h - The designs of a core, compared -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_DRIVER_COREREPORT_H
#define SPIRAL_LIB_DRIVER_COREREPORT_H

#include "Dialect/RTL/Transforms/Resources.h"

#include "llvm/Support/JSON.h"

namespace spiral {

/// One point of a core's space.
struct Design {
  double getThroughput() const {
    return static_cast<double>(size) / static_cast<double>(cyclesPerFrame);
  }
  /// The flags that choose it.
  std::string getFlags() const;

  int64_t size, width, radix;
  bool iterative;
  int64_t latency, cyclesPerFrame;
  rtl::Resources resources;
  /// From Yosys if it `isMeasured`, and else the estimate.
  rtl::Area area;
  bool isMeasured = false;
};

struct CoreReport {
  /// The designs that no other beats in both slices and throughput, the
  /// smallest first.
  std::vector<const Design *> getParetoFront() const;
  /// The one with the most throughput for each slice.
  const Design &getBest() const;

  std::string getSummary() const;
  llvm::json::Object getLog() const;
  /// A page that refers to no other file.
  std::string getPage() const;

  std::string problem, type;
  std::vector<Design> designs;
};

} // namespace spiral

#endif // SPIRAL_LIB_DRIVER_COREREPORT_H
