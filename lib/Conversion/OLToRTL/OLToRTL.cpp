//===- OLToRTL.cpp - From a datapath to a core ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Conversion/Core.h"
#include "Conversion/Passes.h"
#include "Dialect/ICode/IR/ICodeOps.h"
#include "Dialect/OL/IR/Traversal.h"
#include "Dialect/Sigma/IR/SigmaOps.h"
#include "Units.h"

namespace spiral {
#define GEN_PASS_DEF_OLTORTL
#include "Conversion/Passes.h.inc"
} // namespace spiral

using namespace spiral;
using namespace spiral::fixed;
using namespace spiral::rtl;

//===----------------------------------------------------------------------===//
// Units
//===----------------------------------------------------------------------===//

Beat Beat::input(Circuit &c, int64_t width, unsigned bits) {
  Beat beat{c.input("x_valid", 1)};
  for (int64_t lane : llvm::seq(width))
    beat.lanes.push_back(c.input("x" + Twine(lane), bits));
  return beat;
}

void Beat::output(Circuit &c) const {
  c.output("y_valid", valid);
  for (auto [lane, wire] : llvm::enumerate(lanes))
    c.output("y" + Twine(lane), wire);
}

Beat Beat::pass(Circuit &c, RTLModuleOp unit, Value enable,
                const Twine &hint) const {
  SmallVector<Value> inputs = {enable, valid};
  llvm::append_range(inputs, lanes);
  ValueRange outputs = c.instance(unit, inputs, hint);
  return {outputs.front(), outputs.drop_front()};
}

RTLModuleOp Units::finish(Circuit &c, StringRef kind, const Twine &purpose,
                          std::optional<int64_t> latency) {
  RTLModuleOp module =
      c.finish(builder, prefix + "_" + kind + Twine(built[kind]++), purpose);
  module.setFeedforward(!latency);
  module.setLatency(latency);
  return module;
}

//===----------------------------------------------------------------------===//
// The top module
//===----------------------------------------------------------------------===//

/// The longest run of stages that one piece of hardware can perform.
static ArrayRef<Stage> findEqualStages(ArrayRef<Stage> stages) {
  ArrayRef<Stage> longest;
  for (; !stages.empty(); stages = stages.drop_front()) {
    int64_t fraction = 0;
    ArrayRef<Stage> run = stages.take_while([&](const Stage &stage) {
      fraction = fraction ? fraction : stage.fraction;
      return stage.kernel == stages[0].kernel &&
             (stage.factors.empty() || stage.fraction == fraction);
    });
    longest = run.size() > longest.size() ? run : longest;
  }
  return longest;
}

/// One stage that performs each of `stages` on a frame in turn. Its permutation
/// has one more frame, for the `last` one.
static Stage fold(ArrayRef<Stage> stages, ArrayRef<int64_t> last) {
  Stage folded{.kernel = stages[0].kernel};
  auto append = [&](ArrayRef<int64_t> sources) {
    int64_t start = std::ssize(folded.sources);
    for (int64_t source : sources)
      folded.sources.push_back(start + source);
  };
  for (const Stage &stage : stages)
    folded.fraction = std::max(folded.fraction, stage.fraction);
  for (const Stage &stage : stages) {
    append(stage.sources);
    llvm::append_range(folded.factors, stage.factors);
    if (folded.fraction)
      folded.factors.resize(folded.sources.size(),
                            {int64_t{1} << folded.fraction, 0});
  }
  append(last);
  return folded;
}

namespace {
class TopBuilder {
public:
  TopBuilder(OpBuilder &builder, Location loc, StringRef name,
             const Datapath &datapath, Core &core)
      : c(loc), units(builder, loc, name, datapath), datapath(datapath),
        core(core), width(datapath.tag.getWidth()),
        bits(datapath.parts * datapath.bits) {}

  void build(ArrayRef<Stage> folded);

  Circuit c;

private:
  void pass(RTLModuleOp unit, const Twine &hint);
  void permute(ArrayRef<int64_t> sources, const Twine &hint);
  void passLoop(ArrayRef<Stage> laps, ArrayRef<int64_t> last, Value loading,
                Value entering);
  void buildOutput(Value ready, Value held, Value holds);

  Units units;
  const Datapath &datapath;
  Core &core;
  int64_t width;
  unsigned bits;
  /// The end of the chain so far, and what stalls the next unit.
  Beat beat;
  Value enable;
};
} // namespace

void TopBuilder::pass(RTLModuleOp unit, const Twine &hint) {
  beat = beat.pass(c, core.line.emplace_back(unit), enable, hint);
}

void TopBuilder::permute(ArrayRef<int64_t> sources, const Twine &hint) {
  bool isWiring = llvm::all_of(llvm::seq(std::ssize(sources)), [&](int64_t i) {
    return sources[i] == i - i % width + sources[i % width] % width;
  });
  if (!isWiring)
    return pass(units.permutation(sources, /*holdsFrames=*/false), hint);
  beat.lanes =
      llvm::map_to_vector(sources.take_front(width),
                          [&](int64_t source) { return beat.lanes[source]; });
}

/// A frame is loaded into the banks, and then goes from those through the stage
/// and back for each lap. As the banks hold whole frames, two laps never meet.
/// The next frame is loaded while the result leaves.
void TopBuilder::passLoop(ArrayRef<Stage> laps, ArrayRef<int64_t> last,
                          Value loading, Value entering) {
  Stage folded = fold(laps, last);
  Beat entry{c.declare(1)};
  for (int64_t lane = 0; lane < width; ++lane)
    entry.lanes.push_back(c.declare(bits));
  Beat outside = std::exchange(beat, entry);
  pass(units.permutation(folded.sources, /*holdsFrames=*/true), "loop_permute");
  core.loop = {core.line.back(),
               units.arithmetic(folded, llvm::map_to_vector(
                                            laps, std::mem_fn(&Stage::shift)))};

  Value left = c.count("loop_left", (core.laps + 1) * core.beats,
                       c.both(enable, beat.valid));
  Value isDone = c.name("done", c.exceeds(left, core.laps * core.beats - 1));
  Beat back = Beat{c.both(beat.valid, c.invert(isDone)), beat.lanes}.pass(
      c, core.loop.back(), enable, "loop_stage");
  beat.valid = c.name("loop_valid", c.both(beat.valid, isDone));

  Value valid =
      c.name("loop_entry", c.choose(loading, outside.valid, back.valid));
  c.define(entry.valid, valid);
  c.define(entering, c.both(enable, valid));
  for (auto [lane, fresh, again] :
       llvm::zip_equal(entry.lanes, outside.lanes, back.lanes))
    c.define(lane, c.choose(loading, fresh, again));
}

/// A beat that the receiver refuses is held aside, and only then does the chain
/// stall. So no logic leads from one handshake to the other.
void TopBuilder::buildOutput(Value ready, Value held, Value holds) {
  Value data =
      c.name("result", c.concat(llvm::to_vector(llvm::reverse(beat.lanes))));
  Value valid = c.name("offered", c.either(held, beat.valid));
  c.define(holds, c.both(valid, c.invert(ready)));
  Value sent = c.count("sent", core.beats, c.both(valid, ready));
  c.output("m_axis_tdata",
           c.choose(held, c.name("aside", c.reg(data, enable)), data));
  c.output("m_axis_tvalid", c.both(valid, c.invert(c.inReset())));
  c.output("m_axis_tlast", c.equals(sent, core.beats - 1));
}

void TopBuilder::build(ArrayRef<Stage> folded) {
  Value data = c.input("s_axis_tdata", width * bits),
        valid = c.input("s_axis_tvalid", 1);
  Value ready = c.input("m_axis_tready", 1);
  Value holds = c.declare(1),
        held = c.name("held", c.reg(holds, c.constant(1, 1), /*reset=*/true));
  Value running = enable = c.name("running", c.invert(held));
  Value entering = c.declare(1), loading;
  if (!folded.empty()) {
    Value entered =
        c.count("loop_entered", (core.laps + 1) * core.beats, entering);
    loading = c.name("loading", c.invert(c.exceeds(entered, core.beats - 1)));
    enable = c.name("feeding", c.both(running, loading));
  }
  c.output("s_axis_tready", c.both(enable, c.invert(c.inReset())));
  beat.valid = c.name("taken_valid", c.reg(valid, enable, /*reset=*/true));
  data = c.name("taken", c.reg(data, enable));
  for (int64_t lane : llvm::seq(width))
    beat.lanes.push_back(c.extract(data, lane * bits, bits));

  ArrayRef<Stage> stages = datapath.stages;
  for (size_t n = 0; n <= stages.size(); ++n) {
    auto getSources = [&] {
      return ArrayRef(n < stages.size() ? stages[n].sources : datapath.sources);
    };
    if (!folded.empty() && stages.begin() + n == folded.begin()) {
      n += folded.size();
      enable = running;
      passLoop(folded, getSources(), loading, entering);
    } else {
      permute(getSources(), "permute" + Twine(n));
    }
    if (n < stages.size())
      pass(units.arithmetic(stages[n], stages[n].shift), "stage" + Twine(n));
  }
  buildOutput(ready, held, holds);
}

FailureOr<Core> Core::build(OpBuilder &builder, Location loc, StringRef name,
                            const Datapath &datapath) {
  int64_t width = datapath.tag.getWidth();
  ArrayRef<Stage> folded;
  if (datapath.tag.getIterative()) {
    folded = findEqualStages(datapath.stages);
    if (folded.size() < 2)
      return emitError(loc, "nothing can be reused: at radix ")
             << datapath.tag.getRadix()
             << ", no two stages in a row have the same kernel";
  }
  Core core{.laps = std::ssize(folded), .beats = datapath.size / width};
  TopBuilder top(builder, loc, name, datapath, core);
  top.build(folded);
  core.top = top.c.finish(
      builder, name,
      llvm::formatv("Transforms frames of {0} {1} elements, {2} in each beat, "
                    "in natural order.\n"
                    "A number has {3} bits, {4} of them after the point. Lane "
                    "0{5} the low bits.",
                    datapath.size, datapath.parts == 2 ? "complex" : "real",
                    width, datapath.bits, datapath.fraction,
                    datapath.parts == 2 ? " and\nthe real part take"
                                        : "\ntakes"));
  return core;
}

static int64_t addLatencies(ArrayRef<RTLModuleOp> units) {
  int64_t sum = 0;
  for (RTLModuleOp unit : units)
    sum += unit.getLatency().value_or(0);
  return sum;
}

int64_t Core::getLatency() const {
  constexpr int64_t inputRegister = 1;
  return inputRegister + addLatencies(line) + laps * addLatencies(loop);
}

int64_t Core::getCyclesPerFrame() const {
  return beats + laps * addLatencies(loop);
}

namespace {
struct OLToRTLPass : spiral::impl::OLToRTLBase<OLToRTLPass> {
  void runOnOperation() override {
    for (auto function :
         llvm::make_early_inc_range(getOperation().getOps<func::FuncOp>())) {
      if (ol::getRoots(function).empty())
        continue;
      OpBuilder builder(function);
      FailureOr<Datapath> datapath = Datapath::derive(function);
      if (failed(datapath) ||
          failed(Core::build(builder, function.getLoc(), function.getName(),
                             *datapath)))
        return signalPassFailure();
      function.erase();
    }
  }
};
} // namespace
