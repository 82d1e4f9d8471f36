//===- Reordering.cpp - Units that move words -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Units.h"

#include "Algebra/Banks.h"

#include "llvm/ADT/MapVector.h"

#include <numeric>

using namespace spiral;
using namespace spiral::fixed;
using namespace spiral::rtl;
using llvm::formatv;

//===----------------------------------------------------------------------===//
// Permutations
//===----------------------------------------------------------------------===//

namespace {
/// A switch, whose output l takes input routes[phase·width + l]. Each output
/// has a multiplexer of just the inputs that it ever takes.
class Switch {
public:
  Switch(Circuit &c, StringRef hint, Value phase, ArrayRef<int64_t> routes,
         int64_t width)
      : c(c), hint(hint) {
    for (int64_t lane : llvm::seq(width)) {
      llvm::MapVector<int64_t, int64_t> numbers;
      SmallVector<int64_t> column;
      for (size_t i = lane; i < routes.size(); i += width)
        column.push_back(
            numbers.try_emplace(routes[i], numbers.size()).first->second);
      sources.push_back(llvm::to_vector(numbers.keys()));
      settings.push_back(c.lookup(hint + Twine(lane) + "_source", phase, column,
                                  std::ssize(numbers)));
    }
  }

  /// Has the setting take effect a cycle later.
  void delay(Value enable) {
    for (Value &setting : settings)
      setting = c.reg(setting, enable);
  }
  Value route(int64_t lane, ArrayRef<Value> inputs) const {
    auto choices = llvm::map_to_vector(
        sources[lane], [&](int64_t source) { return inputs[source]; });
    return c.name(hint + Twine(lane), c.select(settings[lane], choices));
  }

private:
  Circuit &c;
  StringRef hint;
  SmallVector<SmallVector<int64_t>> sources;
  SmallVector<Value> settings;
};

/// Where one side of the banks is. It numbers the blocks modulo `turns`.
struct Position {
  Position(Circuit &c, const Twine &side, const BankPlan &plan, int64_t turns,
           Value step)
      : beat(c.count(side + "_beat", plan.blockBeats, step)),
        phase(plan.periodBeats == plan.blockBeats
                  ? beat
                  : c.count(side + "_phase", plan.periodBeats, step)),
        ends(c.declare(1)), block(c.count(side + "_block", turns, ends)) {}

  /// Gives it the `step` that it was declared with.
  void close(Circuit &c, const BankPlan &plan, Value step) const {
    c.define(ends, c.both(step, c.equals(beat, plan.blockBeats - 1)));
  }

  Value beat, phase, ends, block;
};

/// For each bank, the address of each beat of a block.
using Layout = std::vector<SmallVector<APInt>>;
} // namespace

/// A bank needs room for only one block if each word takes the place of the one
/// that leaves in that beat. The layout of a block is then that of the one
/// before, permuted by the `rows` that leave. Returns those until they repeat,
/// or none if they would cost more logic than the memory is worth.
static SmallVector<Layout> planInPlace(const BankPlan &plan,
                                       ArrayRef<SmallVector<int64_t>> rows) {
  constexpr int64_t depthOfBlockRAM = 512, mostLayouts = 24;
  int64_t beats = plan.blockBeats;
  if (2 * beats <= depthOfBlockRAM)
    return {};
  Layout next(rows.size(),
              llvm::map_to_vector(llvm::seq(beats), [&](int64_t beat) {
                return APInt(bitsToNumber(beats), beat);
              }));
  SmallVector<Layout> layouts;
  for (int64_t start = 0;
       layouts.size() < mostLayouts && llvm::all_of(next, isAffine);) {
    const Layout &last = layouts.emplace_back(next);
    for (auto [addresses, before, leaving] : llvm::zip_equal(next, last, rows))
      for (int64_t beat : llvm::seq(beats))
        addresses[beat] = before[leaving[start + beat]];
    start = (start + beats) % plan.periodBeats;
    if (start == 0 && layouts.size() > 1 && next == layouts.front())
      return layouts;
  }
  return {};
}

/// The address of the beat that `side` is at, in the layout of the block that
/// is so many `ahead` of its own.
static Value locate(Circuit &c, const Position &side, ArrayRef<Layout> layouts,
                    int64_t bank, int64_t ahead) {
  return c.select(
      side.block,
      llvm::map_to_vector(llvm::seq(layouts.size()), [&](size_t block) {
        return c.lookup("place", side.beat,
                        layouts[(block + ahead) % layouts.size()][bank]);
      }));
}

/// Reading runs `advance` beats behind writing, and goes on alone once its
/// block is complete. So at most `advance` + 1 beats wait, and no beat is
/// written before the same one of the previous block is read.
static Value decideReading(Circuit &c, const BankPlan &plan, Value enable,
                           Value valid, Value writeBlock, Value readBlock) {
  Value isComplete =
      c.name("complete", c.invert(c.equals(writeBlock, readBlock)));
  if (plan.advance == plan.blockBeats - 1)
    return isComplete;
  unsigned bits = bitsToNumber(plan.advance + 2);
  Value next = c.declare(bits),
        waiting = c.name("waiting", c.reg(next, enable, /*reset=*/true));
  Value reading = c.name(
      "reading", c.either(isComplete, c.equals(waiting, plan.advance + 1)));
  c.define(next, c.add(waiting,
                       c.select(c.concat({valid, reading}),
                                {c.constant(bits, 0), c.constant(bits, -1),
                                 c.constant(bits, 1), c.constant(bits, 0)})));
  return reading;
}

constexpr int64_t bankLatency = 4;

static Beat passBanks(Circuit &c, const BankPlan &plan,
                      ArrayRef<int64_t> sources, Value enable, const Beat &in) {
  int64_t width = std::ssize(in.lanes), words = plan.periodBeats * width;
  std::vector<int64_t> laneOfBank(words), bankOfLane(words);
  std::vector<SmallVector<int64_t>> rows(width);
  for (int64_t i : llvm::seq(words)) {
    laneOfBank[i - i % width + plan.banks[i]] = i % width;
    bankOfLane[i] = plan.banks[sources[i]];
    rows[bankOfLane[i]].push_back(sources[i] / width % plan.blockBeats);
  }
  SmallVector<Layout> layouts = planInPlace(plan, rows);
  int64_t turns = layouts.empty() ? 2 : std::ssize(layouts);

  Value push = c.name("push", c.both(enable, in.valid)), pull = c.declare(1);
  Position write(c, "write", plan, turns, push),
      read(c, "read", plan, turns, pull);
  Value reading =
      decideReading(c, plan, enable, in.valid, write.block, read.block);
  Value step = c.name("pull", c.both(enable, reading));
  c.define(pull, step);
  write.close(c, plan, push);
  read.close(c, plan, step);

  auto delay = [&](Value wire) { return c.reg(wire, enable); };
  Switch toBanks(c, "to_bank", write.phase, laneOfBank, width);
  Switch fromBanks(c, "to_lane", read.phase, bankOfLane, width);
  toBanks.delay(enable);
  fromBanks.delay(enable);
  fromBanks.delay(enable);
  auto arrived = llvm::map_to_vector(in.lanes, delay);
  Value writing = c.name("writing", c.reg(in.valid, enable, /*reset=*/true));
  Value inOrder =
      c.name("write_address", delay(c.concat({write.beat, write.block})));
  Value storing = c.name("storing", c.both(enable, writing));
  auto store = [&](int64_t bank, Value word) {
    if (!layouts.empty()) {
      Value to = c.name("write_address" + Twine(bank),
                        delay(locate(c, write, layouts, bank, 0)));
      Value from = c.name("read_address" + Twine(bank),
                          delay(locate(c, read, layouts, bank, 1)));
      return c.ram(plan.blockBeats, word, to, storing, from, enable);
    }
    Value row = delay(c.lookup("read_row" + Twine(bank), read.phase, rows[bank],
                               plan.blockBeats));
    return c.ram(2 * plan.blockBeats, word, inOrder, writing,
                 c.concat({row, delay(read.block)}), enable);
  };
  auto banks = llvm::map_to_vector(llvm::seq(width), [&](int64_t bank) {
    return c.name("bank" + Twine(bank),
                  store(bank, toBanks.route(bank, arrived)));
  });

  Beat out{reading};
  for (int64_t stage = 1; stage < bankLatency; ++stage)
    out.valid = c.name("leaving" + Twine(stage),
                       c.reg(out.valid, enable, /*reset=*/true));
  for (int64_t lane : llvm::seq(width))
    out.lanes.push_back(delay(fromBanks.route(lane, banks)));
  return out;
}

static Beat passSwitch(Circuit &c, const BankPlan &plan,
                       ArrayRef<int64_t> sources, Value enable,
                       const Beat &in) {
  int64_t width = std::ssize(in.lanes);
  auto routes =
      llvm::map_to_vector(sources.take_front(plan.periodBeats * width),
                          [&](int64_t source) { return source % width; });
  Switch lanes(c, "to_lane",
               c.count("phase", plan.periodBeats, c.both(enable, in.valid)),
               routes, width);
  Beat out{c.reg(in.valid, enable, /*reset=*/true)};
  for (int64_t lane : llvm::seq(width))
    out.lanes.push_back(c.reg(lanes.route(lane, in.lanes), enable));
  return out;
}

RTLModuleOp Units::permutation(ArrayRef<int64_t> sources, bool holdsFrames) {
  RTLModuleOp &known = permutations[{sources, holdsFrames}];
  if (known)
    return known;
  BankPlan plan(sources, width, holdsFrames ? datapath.size : 1);
  if (holdsFrames)
    plan.advance = plan.blockBeats - 1;
  Circuit c(loc);
  Value enable = c.input("enable", 1);
  Beat in = Beat::input(c, width, datapath.parts * datapath.bits);
  if (plan.blockBeats == 1) {
    passSwitch(c, plan, sources, enable, in).output(c);
    return known = finish(c, "switch", "Permutes the lanes of each beat.", 1);
  }
  passBanks(c, plan, sources, enable, in).output(c);
  return known = finish(
             c, "permute",
             formatv("Permutes blocks of {0} elements, through RAM banks.",
                     plan.blockBeats * width),
             plan.advance + bankLatency);
}

//===----------------------------------------------------------------------===//
// Changing the width
//===----------------------------------------------------------------------===//

/// The most beats that a word waits for the rest of its wide beat.
static int64_t getWait(int64_t narrow, int64_t wide) {
  int64_t wait = 0;
  for (int64_t beats : llvm::seq_inclusive<int64_t>(1, wide))
    wait = std::max<int64_t>(
        wait,
        llvm::divideCeil(llvm::alignTo(beats * narrow, wide), narrow) - beats);
  return wait;
}

/// A shift register takes each beat, and a beat leaves whenever enough words
/// are there. One that narrows relies on the gaps that its widening twin has
/// left.
RTLModuleOp Units::gearbox(int64_t kernelWidth, bool widens, unsigned bits) {
  RTLModuleOp &known = gearboxes[{kernelWidth, widens, bits}];
  if (known)
    return known;
  int64_t from = widens ? width : kernelWidth,
          to = widens ? kernelWidth : width;
  int64_t unit = std::gcd(from, to), residue = kernelWidth - unit;
  int64_t capacity = width + (widens ? residue : llvm::alignTo(residue, width));

  Circuit c(loc);
  Value enable = c.input("enable", 1);
  Beat in = Beat::input(c, from, bits);
  Value push = c.name("push", c.both(enable, in.valid));
  SmallVector<Value> history;
  for (int64_t age : llvm::seq(capacity))
    history.push_back(c.name(
        "age" + Twine(age),
        c.reg(age < from ? in.lanes[from - 1 - age] : history[age - from],
              push)));

  unsigned levelBits = bitsToNumber(capacity / unit + 1);
  auto inUnits = [&](int64_t words) {
    return c.constant(levelBits, words / unit);
  };
  Value next = c.declare(levelBits),
        level = c.name("level", c.reg(next, enable, /*reset=*/true));
  Beat out{c.name("enough", c.exceeds(level, to / unit - 1))};
  c.define(next, c.add(level, c.select(c.concat({in.valid, out.valid}),
                                       {inUnits(0), inUnits(-to), inUnits(from),
                                        inUnits(from - to)})));
  int64_t positions = (capacity - to) / unit + 1;
  Value surplus = c.extract(c.name("surplus", c.subtract(level, inUnits(to))),
                            0, bitsToNumber(positions));
  for (int64_t lane : llvm::seq(to))
    out.lanes.push_back(c.select(
        surplus, llvm::map_to_vector(llvm::seq(positions), [&](int64_t more) {
          return history[to - 1 - lane + more * unit];
        })));
  if (positions > 1) {
    out.valid = c.reg(out.valid, enable, /*reset=*/true);
    for (Value &lane : out.lanes)
      lane = c.reg(lane, enable);
  }
  out.output(c);
  return known =
             finish(c, widens ? "widen" : "narrow",
                    formatv("Regroups beats of {0} elements into beats of {1}.",
                            from, to),
                    1 + (positions > 1) + (widens ? getWait(from, to) : 0));
}
