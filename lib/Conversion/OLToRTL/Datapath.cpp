//===- Datapath.cpp - A formula in fixed point ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Conversion/Datapath.h"

#include "Conversion/KernelABI.h"
#include "Dialect/OL/IR/Traversal.h"
#include "Dialect/OL/Rules/Repetition.h"
#include "Dialect/OL/Rules/Rule.h"

#include <numeric>

using namespace spiral;
using namespace spiral::fixed;
using namespace spiral::ol;

/// Keeps the rounding of logarithms from adding a shift.
constexpr long double slack = 1e-9;

namespace {
/// A stage whose diagonal is not rounded yet.
struct Draft : Stage {
  void scale(int64_t position, WideComplex factor) {
    diagonal.resize(sources.size(), 1);
    diagonal[position] *= factor;
  }
  void scale(WideComplex factor) {
    for (int64_t position : llvm::seq(std::ssize(sources)))
      scale(position, factor);
  }
  bool hasDiagonal() const {
    return llvm::any_of(
        diagonal, [](WideComplex d) { return std::abs(d - 1.0L) > 1e-15L; });
  }
  long double getLargestEntry() const {
    long double largest = diagonal.empty();
    for (WideComplex entry : diagonal)
      largest = std::max(largest, std::abs(entry));
    return largest;
  }
  /// By how many bits the stage can raise the magnitude of an element.
  long double getGrowth() const {
    return std::log2(std::max(kernelGain * getLargestEntry(), 0x1p-64L)) -
           shift;
  }

  std::vector<WideComplex> diagonal;
  long double kernelGain = 1;
  LocationAttr loc;
};

/// Walks the units of a formula in the order in which they act. Permutations
/// and diagonals gather in the stage of the next kernel.
class Planner {
public:
  explicit Planner(Datapath &datapath) : datapath(datapath) { beginStage(); }

  LogicalResult append(Value formula);
  LogicalResult finish();

private:
  void beginStage();
  LogicalResult appendUnit(StreamedOp unit);
  void permute(const Signal &sources);
  LogicalResult round(Draft &draft);
  void boundError();

  Datapath &datapath;
  std::vector<Draft> drafts;
  Draft next;
};
} // namespace

/// `formula` applied to `batch` vectors with these entries.
static Signal
evaluate(Value formula, int64_t batch,
         function_ref<int64_t(int64_t row, int64_t vector)> entry) {
  Signal x(rowsOf(formula), batch);
  for (auto [i, value] : llvm::enumerate(x.data()))
    value = entry(i / batch, i % batch);
  return Evaluation().apply(formula, std::move(x));
}

/// The largest sum of the magnitudes in a row.
static long double getGain(Value kernel) {
  Signal matrix = evaluate(kernel, rowsOf(kernel), std::equal_to());
  long double gain = 0;
  for (int64_t row : llvm::seq(matrix.length()))
    gain = std::max(gain, llvm::sum_of(llvm::map_range(matrix.row(row),
                                                       [](WideComplex entry) {
                                                         return std::abs(entry);
                                                       })));
  return gain;
}

/// Writes c as 2^-e times a rest. Each stage takes a share of the e shifts in
/// proportion to its growth, rounded up. If c undoes the growth of all, none
/// then raises the bound on the magnitudes. The rest joins a diagonal.
static void spreadScale(WideComplex c, MutableArrayRef<Draft> stages) {
  constexpr long double mostShifts = 64;
  long double wanted =
      c == 0.0L ? 0 : std::clamp(-std::log2(std::abs(c)), 0.0L, mostShifts);
  auto e = static_cast<int64_t>(wanted + slack);
  long double total =
      llvm::sum_of(llvm::map_range(stages, std::mem_fn(&Draft::getGrowth)));
  long double share = total > wanted ? wanted / total : 1;

  WideComplex rest = c * std::ldexp(1.0L, e);
  auto lastDiagonal =
      llvm::find_if(llvm::reverse(stages), std::mem_fn(&Draft::hasDiagonal));
  Draft *taker = lastDiagonal == stages.rend() || std::abs(rest) > 1 + slack
                     ? &stages.back()
                     : &*lastDiagonal;

  long double due = 0;
  int64_t done = 0;
  for (Draft &stage : stages) {
    due += share * stage.getGrowth();
    if (&stage == taker) {
      stage.scale(rest);
      due -= wanted - e;
    }
    int64_t sofar =
        &stage == &stages.back()
            ? e
            : std::clamp<long double>(std::ceil(due - slack), done, e);
    stage.shift += sofar - std::exchange(done, sofar);
  }
}

void Planner::beginStage() {
  next = {};
  next.sources.resize(datapath.size);
  std::iota(next.sources.begin(), next.sources.end(), 0);
  next.kernel = Kernel::identity(datapath.parts);
}

void Planner::permute(const Signal &sources) {
  auto reorder = [&](auto &values) {
    auto before = values;
    for (auto [i, value] : llvm::enumerate(values)) {
      int64_t within = i % sources.length();
      value = before[i - within + std::llround(sources.data()[within].real())];
    }
  };
  reorder(next.sources);
  reorder(next.diagonal);
}

LogicalResult Planner::appendUnit(StreamedOp unit) {
  if (datapath.tag && datapath.tag != unit.getTag())
    return unit.emitOpError("has another tag than the units before it");
  datapath.tag = unit.getTag();
  Value a = unit.getInput();
  if (isPermutationMatrix(a)) {
    permute(evaluate(a, 1, [](int64_t row, int64_t) { return row; }));
    return success();
  }
  next.loc = unit.getLoc();
  if (isDiagonalMatrix(a)) {
    Signal entries = evaluate(a, 1, [](int64_t, int64_t) { return 1; });
    for (int64_t i : llvm::seq(datapath.size))
      next.scale(i, entries.data()[i % entries.length()]);
    return success();
  }
  if (rowsOf(a) > StreamAttr::maxKernel)
    return reportUnstreamed(a.getDefiningOp());
  FailureOr<Kernel> kernel = Kernel::derive(a, datapath.bits);
  if (failed(kernel))
    return failure();
  next.kernel = std::move(*kernel);
  next.kernelGain = getGain(a);
  drafts.push_back(std::move(next));
  beginStage();
  return success();
}

/// Appends I ⊗ `formula`.
LogicalResult Planner::append(Value formula) {
  if (auto blocks = Repetition::ofBlocks(formula))
    return append(blocks->a);
  return TypeSwitch<Operation *, LogicalResult>(formula.getDefiningOp())
      .Case([&](StreamedOp unit) { return appendUnit(unit); })
      .Case([](IdentityOp) { return success(); })
      .Case([&](DerivedOp derived) { return append(derived.getInput()); })
      .Case([&](ComposeOp product) {
        return success(llvm::all_of(
            llvm::reverse(product.getFactors()),
            [&](Value factor) { return succeeded(append(factor)); }));
      })
      .Case([&](ScaleOp scale) {
        size_t first = drafts.size();
        if (failed(append(scale.getInput())))
          return failure();
        next.loc = scale.getLoc();
        if (first == drafts.size())
          next.scale(scale.getConstant().value());
        else
          spreadScale(scale.getConstant().value(),
                      MutableArrayRef(drafts).drop_front(first));
        return success();
      })
      .Default([](Operation *op) {
        return op->emitOpError(
            "is not streamed; run --stream and --expand-ol first");
      });
}

LogicalResult Planner::round(Draft &draft) {
  long double largest = draft.getLargestEntry();
  if (!(largest <= maxConstant))
    return emitError(draft.loc, "a factor of a fixed-point stage exceeds 2^20");
  draft.fraction =
      draft.hasDiagonal() ? chooseFraction(largest, datapath.bits) : 0;
  auto toInteger = [&](long double x) -> int64_t {
    return std::llround(std::ldexp(x, draft.fraction));
  };
  if (draft.hasDiagonal())
    for (WideComplex entry : draft.diagonal)
      draft.factors.push_back(
          {toInteger(entry.real()), toInteger(entry.imag())});

  // Beyond this every result is zero anyway.
  constexpr int64_t widest = 120;
  draft.shift = std::min(draft.shift, widest + 1);
  long double product = std::ldexp(largest + 1, datapath.bits);
  long double bound =
      std::max({std::ldexp(product, draft.fraction),
                draft.kernel.getBound(std::ldexp(product, guardBits)),
                std::ldexp(1.0L, std::min(draft.shift + guardBits, widest))});
  if (bound > std::ldexp(1.0L, widest))
    return emitError(draft.loc,
                     "the numbers within this kernel would need more than ")
           << widest << " bits";
  datapath.bound = std::max(datapath.bound, bound);
  return success();
}

/// Follows bounds on the modulus of an element and of its error.
void Planner::boundError() {
  long double growth = 0, peak = 0;
  for (const Draft &draft : drafts)
    peak = std::max(peak, growth += draft.getGrowth());
  datapath.amplitude =
      std::min(std::ldexp(1.0L, std::max(datapath.fraction, datapath.bits - 2)),
               (std::ldexp(1.0L, datapath.bits - 1) - 1) / std::exp2(peak));
  constexpr long double guard = 1 << guardBits;
  long double modulus = datapath.amplitude, &error = datapath.error;
  long double diagonal = std::sqrt(static_cast<long double>(datapath.parts));
  for (const Draft &draft : drafts) {
    long double deviation = 0, largest = draft.getLargestEntry();
    for (auto [exact, rounded] : llvm::zip(draft.diagonal, draft.factors))
      deviation = std::max(
          deviation, std::abs(exact - WideComplex(rounded.re, rounded.im) *
                                          std::ldexp(1.0L, -draft.fraction)));
    if (!draft.factors.empty())
      error = largest * error + deviation * (modulus + error) +
              diagonal / 2 / guard;
    modulus *= largest;
    error =
        draft.kernelGain * error +
        diagonal *
            draft.kernel.getError(guard * (modulus + error), datapath.bits) /
            guard;
    error = std::ldexp(error, -draft.shift) + diagonal / 2;
    modulus = std::ldexp(modulus * draft.kernelGain, -draft.shift);
  }
}

LogicalResult Planner::finish() {
  if (next.hasDiagonal()) {
    drafts.push_back(std::move(next));
    beginStage();
  }
  datapath.sources = std::move(next.sources);
  for (Draft &draft : drafts)
    if (failed(round(draft)))
      return failure();
  boundError();
  datapath.stages.assign(drafts.begin(), drafts.end());
  return success();
}

LogicalResult fixed::checkStreamable(func::FuncOp function, int64_t width) {
  ApplyOp apply =
      function.isExternal() ? nullptr : getSoleApplication(function);
  if (!apply)
    return function.emitError(
        "only a function that applies one formula to its argument can stream");
  Value formula = apply.getFormula();
  OperatorType type = typeOf(formula);
  int64_t n = columnsOf(formula);
  if (!type.isMatrix() || rowsOf(formula) != n)
    return reportUnstreamed(formula.getDefiningOp());
  auto refuse = [&] { return emitError(formula.getLoc(), "cannot stream "); };
  if (type.getModulus())
    return refuse() << "residues: a core computes in fixed point";
  if (llvm::any_of(apply->getOperands().drop_front(), [](Value array) {
        auto memref = dyn_cast<MemRefType>(array.getType());
        return memref && !memref.getLayout().isIdentity();
      }))
    return refuse() << "arrays with strides: a core's elements come in order";
  if (n > maxFrame)
    return refuse() << n << " elements: a frame has at most " << maxFrame;
  if (n % width != 0) {
    auto widths = llvm::filter_to_vector(
        divisors(n), [](int64_t w) { return w <= StreamAttr::maxWidth; });
    return refuse() << n << " elements at width " << width
                    << ": the width must divide the size, as do " << widths;
  }
  return success();
}

FailureOr<Datapath> Datapath::derive(func::FuncOp function) {
  if (failed(checkFormulas(function)) || failed(checkStreamable(function, 1)))
    return failure();
  Value formula = getSoleApplication(function).getFormula();
  FixedAttr format = FixedAttr::of(function);
  Datapath datapath{rowsOf(formula), typeOf(formula).getInput().parts(),
                    format.getBits(), format.getFraction()};
  Planner planner(datapath);
  if (failed(planner.append(formula)) || failed(planner.finish()))
    return failure();
  if (!datapath.tag)
    return function.emitError(
        "this formula is not streamed; run --stream and --expand-ol first");
  if (failed(checkStreamable(function, datapath.tag.getWidth())))
    return failure();
  return datapath;
}

//===----------------------------------------------------------------------===//
// What it computes
//===----------------------------------------------------------------------===//

static void applyKernel(const Kernel &kernel, SmallVectorImpl<Wide> &values) {
  auto at = [&](int64_t number) {
    return number == Kernel::zero ? 0 : values[number];
  };
  for (const Kernel::Step &step : kernel.steps)
    values.push_back(step.kind == Kernel::Step::Add ? at(step.a) + at(step.b)
                     : step.kind == Kernel::Step::Subtract
                         ? at(step.a) - at(step.b)
                         : roundShift(at(step.a) * step.factor, step.shift));
  values = llvm::map_to_vector(kernel.outputs, at);
}

std::vector<int64_t> Datapath::apply(ArrayRef<int64_t> frame) const {
  Wide limit = Wide{1} << (bits - 1);
  std::vector<int64_t> x = frame, y;
  for (const Stage &stage : stages) {
    SmallVector<Wide> values;
    for (auto [i, source] : llvm::enumerate(stage.sources)) {
      Wide re = x[source * parts], im = parts == 2 ? x[source * 2 + 1] : 0;
      Factor c = stage.factors.empty() ? Factor{1, 0} : stage.factors[i];
      values.push_back(
          roundShift(re * c.re - im * c.im, stage.fraction - guardBits));
      if (parts == 2)
        values.push_back(
            roundShift(re * c.im + im * c.re, stage.fraction - guardBits));
      if (values.size() < stage.kernel.outputs.size())
        continue;
      applyKernel(stage.kernel, values);
      for (Wide value : std::exchange(values, {}))
        y.push_back(std::clamp(roundShift(value, guardBits + stage.shift),
                               -limit, limit - 1));
    }
    x = std::exchange(y, {});
  }
  for (int64_t source : sources)
    llvm::append_range(y, ArrayRef(x).slice(source * parts, parts));
  return y;
}
