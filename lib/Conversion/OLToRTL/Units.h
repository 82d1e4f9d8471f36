//===- Units.h - The modules that cores are made of -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A unit has an enable, and does nothing in a cycle without it. Its beats may
// come with any gaps, and what has entered leaves without further input. It
// never needs to refuse a beat, so one enable stalls a whole chain.
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_CONVERSION_OLTORTL_UNITS_H
#define SPIRAL_LIB_CONVERSION_OLTORTL_UNITS_H

#include "Numbers.h"

#include <map>

namespace spiral::fixed {

/// What passes in one cycle. Each lane has an element, its real part low.
struct Beat {
  /// Ports for one, which follow the enable.
  static Beat input(rtl::Circuit &c, int64_t width, unsigned bits);
  void output(rtl::Circuit &c) const;
  /// What an instance of `unit` makes of it.
  Beat pass(rtl::Circuit &c, rtl::RTLModuleOp unit, Value enable,
            const Twine &hint) const;

  Value valid;
  SmallVector<Value> lanes;
};

/// Builds each distinct module of one core once.
class Units {
public:
  Units(OpBuilder &builder, Location loc, StringRef prefix,
        const Datapath &datapath)
      : builder(builder), loc(loc), prefix(prefix), datapath(datapath),
        width(datapath.tag.getWidth()) {}

  /// With `holdsFrames`, no word of a frame leaves before all have arrived.
  rtl::RTLModuleOp permutation(ArrayRef<int64_t> sources, bool holdsFrames);
  /// All of `stage` after its permutation. Its factors may span several frames,
  /// and `shifts` has one for each of those.
  rtl::RTLModuleOp arithmetic(const Stage &stage, ArrayRef<int64_t> shifts);

private:
  rtl::RTLModuleOp gearbox(int64_t kernelWidth, bool widens, unsigned bits);
  rtl::RTLModuleOp counter(int64_t period);
  rtl::RTLModuleOp multiplier(const std::vector<Factor> &factors,
                              int64_t fraction, Interval product);
  rtl::RTLModuleOp kernel(const Kernel &code, ArrayRef<int64_t> shifts,
                          Interval input);
  Interval multiplyLanes(rtl::Circuit &c, Value enable, const Stage &stage,
                         Beat &beat);
  /// Numbers the modules of each `kind`. Without a latency it is feed-forward.
  rtl::RTLModuleOp finish(rtl::Circuit &c, StringRef kind, const Twine &purpose,
                          std::optional<int64_t> latency = std::nullopt);

  OpBuilder &builder;
  Location loc;
  StringRef prefix;
  const Datapath &datapath;
  int64_t width;

  template <typename... Key>
  using Known = std::map<std::tuple<Key...>, rtl::RTLModuleOp>;
  Known<std::vector<int64_t>, bool> permutations;
  Known<int64_t, bool, unsigned> gearboxes;
  Known<int64_t> counters;
  Known<std::vector<Factor>, int64_t, Interval> multipliers;
  Known<Kernel, std::vector<int64_t>, Interval> kernels;
  Known<std::vector<Factor>, int64_t, Kernel, std::vector<int64_t>> stages;
  llvm::StringMap<int64_t> built;
};

} // namespace spiral::fixed

#endif // SPIRAL_LIB_CONVERSION_OLTORTL_UNITS_H
