//===- Constructs.cpp - Search constructs as decisions --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Evaluator.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

#include <cmath>

using namespace spiral;
using namespace spiral::locus;
using namespace spiral::locus::language;

static constexpr size_t maxDecisions = 10'000;

//===----------------------------------------------------------------------===//
// Decisions
//===----------------------------------------------------------------------===//

/// A name such as `matmul/gemm.locus:16:14/gemm.locus:6:11#2` has the region,
/// the calls that lead to the construct, its place, and which visit this is.
std::string Evaluator::nameDecision(const Node &site) {
  std::string name = current.name.str();
  auto append = [&](const Node *node) {
    name += name.empty() ? "" : "/";
    name += llvm::sys::path::filename(program.sources.getPlace(node->loc));
  };
  llvm::for_each(calls, append);
  append(&site);
  int visit = ++current.visits[name];
  return visit == 1 ? name : name + "#" + std::to_string(visit);
}

Evaluator::Answer Evaluator::decide(const Node &site, int64_t count,
                                    StringRef options,
                                    function_ref<void(Answer)> then) {
  variant.hasChoices = true;
  rt.here = site.loc;
  if (answers.size() == maxDecisions)
    rt.fail("a point can have at most " + Twine(maxDecisions) +
            " choices; is a loop endless?");
  if (!rt.spend(50 + calls.size()))
    return {};
  std::string name = nameDecision(site);
  auto [entry, isNew] =
      answers.try_emplace((name + " " + Twine(count) + " " + options).str());
  Answer &answer = entry->second;
  answer.isNew = isNew;
  auto proceed = [&](int64_t option) {
    answer.option = option;
    if (then)
      then(answer);
  };
  if (!isNew) {
    proceed(answer.option);
    return answer;
  }
  if (!decisionNames.insert(name).second)
    name += "@" + std::to_string(current.instance);
  if (fixed && count > 1 && !fixed->contains(name)) {
    answer.taint = open.size();
    open.push_back({name, count, site.loc, !rt.isInRegion});
  }
  chooser.decide({std::move(name), count}, proceed);
  return answer;
}

void Evaluator::note(const Node &site, StringRef value) {
  std::string &choices = variant.choices;
  choices += choices.empty() ? "" : " ";
  if (site.label.empty()) {
    StringRef line = program.sources.getPlace(site.loc).rsplit(':').first;
    choices += (site.text + "@" + line.rsplit(':').second).str();
  } else {
    choices += site.label;
  }
  choices += ("=" + value).str();
}

Datum Evaluator::chooseAlternative(const Node &node) {
  bool isOptional = node.kind == Node::Optional;
  Datum result;
  decide(node, node.children.size() + isOptional, "", [&](Answer answer) {
    if (answer.isNew)
      note(node, isOptional ? (answer.option ? "no" : "yes")
                            : "#" + std::to_string(answer.option + 1));
    // Plain alternatives differ only in their value and their steps.
    if (!llvm::all_of(node.children, std::mem_fn(&Node::isPlain)))
      dependOn(answer.taint);
    current.taint = std::min(current.taint, answer.taint);
    if (answer.option < std::ssize(node.children))
      result = evaluate(node[answer.option]);
    result = result.with(answer.taint);
  });
  return result;
}

Datum Evaluator::chooseValue(const Node &construct) {
  if (construct.text != "enum" && construct.text != "permutation")
    return chooseNumber(construct);
  std::vector<Datum> items = evaluateChildren(construct);
  rt.here = construct.loc;
  if (items.size() == 1) {
    dependOn(items[0].taint);
    if (items[0].getSequence() || construct.text == "permutation")
      items = rt.getItems(items[0]);
  }
  if (construct.text == "permutation")
    return choosePermutation(construct, std::move(items));
  if (items.empty())
    return rt.fail("enum has no values to choose from", Failure::EmptyRange);
  Answer answer = decide(construct, items.size());
  if (answer.isNew)
    note(construct, rt.spell(items[answer.option]));
  return items[answer.option].with(answer.taint);
}

/// One decision for each place, since their product may not fit into one.
Datum Evaluator::choosePermutation(const Node &construct,
                                   std::vector<Datum> items) {
  variant.hasChoices = true;
  std::string size = std::to_string(items.size());
  Taint taint = untainted;
  bool isNew = false;
  for (auto place = items.begin(); place != items.end() && !rt.isStopped;
       ++place) {
    Answer answer = decide(construct, items.end() - place, size);
    std::rotate(place, place + answer.option, place + answer.option + 1);
    taint = std::min(taint, answer.taint);
    *place = place->with(taint);
    isNew |= answer.isNew;
  }
  Datum order = rt.make(Container::List, std::move(items));
  if (isNew)
    note(construct, rt.spell(order));
  return order;
}

//===----------------------------------------------------------------------===//
// Ranges
//===----------------------------------------------------------------------===//

namespace {

/// The values of a range, in ascending order.
struct Grid {
  int64_t count = 0;
  std::function<Datum(int64_t)> at;
  /// The position at which to split those from one position to another.
  std::function<int64_t(int64_t, int64_t)> split =
      [](int64_t from, int64_t to) { return from + (to - from + 1) / 2; };
};

} // namespace

static constexpr int64_t maxOptions = int64_t(1) << 62;
/// Into how many parts a range of floats without a step is divided.
static constexpr int64_t defaultParts = 32;
/// What rounding may take from a number of steps.
static constexpr double tolerance = 1e-9;

/// The position of the option `rank`, when strategies widen from rank 0: the
/// middle, the middles of the upper and lower halves, and so on.
///   9 values: 4 7 2 8 3 6 1 5 0
static int64_t getPosition(const Grid &grid, int64_t rank) {
  for (int64_t from = 0, to = grid.count - 1;;) {
    int64_t middle = grid.split(from, to);
    if (rank-- == 0)
      return middle;
    // The halves take turns until the shorter one has run out.
    int64_t above = to - middle, below = middle - from;
    int64_t shorter = std::min(above, below);
    bool alternates = rank < 2 * shorter;
    if (alternates ? rank % 2 == 0 : above > below)
      from = middle + 1;
    else
      to = middle - 1;
    rank = alternates ? rank / 2 : rank - shorter;
  }
}

static Grid makeGrid(std::vector<int64_t> values) {
  int64_t count = values.size();
  return {count,
          [values = std::move(values)](int64_t n) { return Datum{values[n]}; }};
}

static Grid getIntegers(Runtime &rt, int64_t least, int64_t most,
                        int64_t step) {
  if (step < 1)
    rt.fail("the step must be positive");
  if (rt.isStopped || least > most)
    return {};
  uint64_t steps = (uint64_t(most) - least) / step;
  if (steps >= maxOptions) {
    rt.fail("the range has more than 2**62 values");
    return {};
  }
  auto at = [=](int64_t n) { return int64_t(least + uint64_t(n) * step); };
  Grid grid{int64_t(steps + 1), [=](int64_t n) { return Datum{at(n)}; }};
  // Sizes matter by their ratio.
  if (least > 0)
    grid.split = [=](int64_t from, int64_t to) {
      double mean = std::sqrt(double(at(from)) * double(at(to)));
      return std::clamp<int64_t>(std::llround((mean - least) / step), from, to);
    };
  return grid;
}

static Grid getPowers(Runtime &rt, int64_t least, int64_t most, int64_t ratio) {
  if (ratio < 2 || !llvm::isPowerOf2_64(ratio))
    rt.fail("the ratio must be a power of two above 1");
  std::vector<int64_t> values;
  for (unsigned log2 = llvm::Log2_64_Ceil(std::max<int64_t>(least, 1));
       !rt.isStopped && log2 < 63 && int64_t(1) << log2 <= most;
       log2 += llvm::Log2_64(ratio))
    values.push_back(int64_t(1) << log2);
  return makeGrid(std::move(values));
}

static Grid getLogIntegers(Runtime &rt, int64_t least, int64_t most,
                           std::optional<double> ratio) {
  std::vector<int64_t> values;
  for (int64_t n = 0; least <= most && rt.spend(1); ++n) {
    double exact = least * (ratio ? std::pow(*ratio, n) : std::exp2(n / 4.0));
    if (n > 0 && std::round(exact) > std::min(double(most), 0x1p63 - 1024))
      break;
    int64_t value =
        n ? std::clamp<int64_t>(std::llround(exact), least, most) : least;
    if (values.empty() || values.back() != value)
      values.push_back(value);
  }
  if (!ratio && !values.empty() && values.back() != most)
    values.push_back(most);
  return makeGrid(std::move(values));
}

/// Without the noise of binary fractions, so that 3 * 0.1 is 0.3.
static double tidy(double number) {
  return std::strtod(llvm::formatv("{0:e14}", number).str().c_str(), nullptr);
}

static Grid getFloats(Runtime &rt, double least, double most,
                      std::optional<double> step, bool isLogarithmic) {
  if (step && *step <= 0)
    rt.fail("the step must be positive");
  if (rt.isStopped || least > most)
    return {};
  double span = isLogarithmic ? std::log(most) - std::log(least) : most - least;
  double stride = !step           ? span / defaultParts
                  : isLogarithmic ? std::log(*step)
                                  : *step;
  double steps = span == 0 ? 0 : std::floor(span / stride + tolerance);
  if (!(steps < maxOptions)) {
    rt.fail("the range has more than 2**62 values");
    return {};
  }
  return {int64_t(steps) + 1, [=](int64_t n) {
            double value = isLogarithmic ? least * std::exp(n * stride)
                                         : least + n * stride;
            bool isZero =
                !isLogarithmic && std::abs(value) < stride * tolerance;
            return Datum{std::clamp(isZero ? 0 : tidy(value), least, most)};
          }};
}

/// A bound such as `tile / 3` is rounded into the range.
static int64_t roundBound(Runtime &rt, const Datum &bound, bool roundsUp) {
  if (!bound.isFloat())
    return rt.expectInteger(bound);
  double number = std::clamp(*bound.getNumber(), -0x1p63, 0x1p63 - 1024);
  return roundsUp ? std::ceil(number) : std::floor(number);
}

static Grid getGrid(Runtime &rt, StringRef construct, ArrayRef<Datum> range) {
  double from = rt.expectNumber(range[0]), to = rt.expectNumber(range[1]);
  std::optional<double> step;
  if (range.size() > 2)
    step = rt.expectNumber(range[2]);
  bool isLogarithmic = construct.starts_with("log");
  if (isLogarithmic && from <= 0)
    rt.fail("the range of " + construct + " must begin above 0");
  if (isLogarithmic && step && *step <= 1)
    rt.fail("the ratio must be above 1");
  if (construct.ends_with("float"))
    return getFloats(rt, from, to, step, isLogarithmic);

  int64_t least = roundBound(rt, range[0], /*roundsUp=*/true);
  int64_t most = roundBound(rt, range[1], /*roundsUp=*/false);
  if (isLogarithmic)
    return getLogIntegers(rt, least, most, step);
  if (construct == "poweroftwo")
    return getPowers(rt, least, most, step ? rt.expectInteger(range[2]) : 2);
  return getIntegers(rt, least, most, step ? rt.expectInteger(range[2]) : 1);
}

Datum Evaluator::chooseNumber(const Node &construct) {
  std::vector<Datum> range = evaluateChildren(construct[0]);
  rt.here = construct.loc;
  std::string options;
  for (const Datum &part : range) {
    dependOn(part.taint);
    options += (options.empty() ? "" : "..") + rt.spell(part);
  }
  Grid grid = getGrid(rt, construct.text, range);
  if (rt.isStopped || grid.count == 0)
    return rt.fail(construct.text + "(" + options + ") has no values",
                   Failure::EmptyRange);
  Answer answer = decide(construct, grid.count, options);
  Datum value = grid.at(getPosition(grid, answer.option));
  if (answer.isNew)
    note(construct, rt.spell(value));
  return value.with(answer.taint);
}
