//===- Metrics.cpp - What code is expected to cost ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Metrics.h"

using namespace spiral;
using namespace spiral::stml;

const Metrics *stml::getWeights(StringRef target) {
  // Work that threads share costs a fraction of that which they do not.
  static constexpr std::pair<StringRef, Metrics> targets[] = {
      // operations, accesses, traffic, iterations, branches, serial, forks,
      // cycles, size, registers
      {"cpu", {1, 1, 2, 2, 2, 0, 0, 0, 0.01, 0}},
      {"multicore", {0.125, 0.125, 0.25, 0.25, 0.25, 1, 4, 0, 0.01, 0}},
      {"gpu", {0.02, 0.02, 0.08, 0.01, 0.08, 1, 16, 0, 0.01, 0.002}},
      {"fpga", {0.05, 0.05, 0, 0, 0, 0, 0, 1, 8, 0.002}},
  };
  for (const auto &[name, weights] : targets)
    if (target.equals_insensitive(name))
      return &weights;
  return nullptr;
}

double stml::estimateTrips(const Term &loop) {
  constexpr double usualRange = 100;
  std::optional<Header> header = Header::match(loop);
  if (!header)
    return usualRange;
  std::optional<int64_t> trips = header->countTrips();
  return trips ? std::max<double>(*trips, 1)
               : usualRange / std::abs(header->step);
}

/// Adds `part`, which runs so many times.
static void add(Metrics &sum, const Metrics &part, double times = 1) {
  for (size_t n = 0; n < sum.size(); ++n)
    sum[n] += part[n] * (n < Size ? times : 1);
}

static double getCost(StringRef op) { return op == "/" || op == "%" ? 4 : 1; }

/// The arithmetic of subscripts is left to the compiler.
Metrics Meter::measureAddress(const Term &lvalue) {
  Metrics sum = {};
  lvalue.walk([&](const Node &part) {
    sum[Accesses] += c::isLValue(part) && !part.variable && !part.type->element;
    sum[Operations] += part.is(Kind::Call) ? 10 : 0;
  });
  sum[Serial] = sum[Cycles] = sum[Accesses] + sum[Operations];
  return sum;
}

/// The elements that one iteration brings to the cache. A step across rows
/// brings a whole line.
static double getTraffic(const Term &code, const c::Variable *counter,
                         SmallVectorImpl<const Term *> &seen) {
  if (code.isLoop() || !code.mayMention(counter))
    return 0;
  if (!code.is(Kind::Subscript)) {
    double sum = 0;
    for (const Node *part : code.children)
      sum += getTraffic(as(*part), counter, seen);
    return sum;
  }
  if (!mentions(&code, counter) || llvm::any_of(seen, [&](const Term *other) {
        return areEqual(*other, code);
      }))
    return 0;
  seen.push_back(&code);
  bool isStrided =
      mentions(&code[0], counter) || code[1].find([&](const Node &part) {
        return (part.is(Kind::Binary, "*") || part.is(Kind::Subscript)) &&
               mentions(&part, counter);
      });
  return isStrided ? 8 : 1;
}

Metrics Meter::measureLoop(const Term &loop) {
  std::optional<Header> header = Header::match(loop);
  double trips = estimateTrips(loop);
  Metrics sum = {}, body = measure(loop.getBody());
  if (!header)
    for (const Node *part : Terms(loop.children).drop_back())
      add(sum, measure(as(*part)), trips);
  add(sum, body, trips);
  // Compilers unroll by themselves, so a step covers several iterations.
  for (Metric metric : {Iterations, Serial})
    sum[metric] += trips * (header ? std::abs(header->step) : 1);
  sum[Size] += 2;
  if (!header)
    return sum;
  SmallVector<const Term *> seen;
  sum[Traffic] += trips * getTraffic(loop.getBody(), header->counter, seen);

  SmallVector<const c::Variable *> privates;
  if (!findsParallelism || !analysis.isIndependent(loop, privates))
    return sum;
  if (header->isCanonical)
    sum[Serial] = 0, sum[Forks] = 1;
  // A pipeline starts an iteration in each cycle.
  if (body[Iterations] == 0)
    sum[Cycles] = trips + body[Cycles];
  return sum;
}

Metrics Meter::measure(const Term &term) {
  if (term.children.empty())
    return {};
  if (c::isLValue(term))
    return measureAddress(term);
  if (auto known = cache.find(&term); known != cache.end())
    return known->second;
  Metrics sum = {};
  if (term.isLoop() && term.getBody().is(Kind::Block)) {
    sum = measureLoop(term);
  } else {
    bool branches = term.is(Kind::If) || term.is(Kind::Conditional);
    for (auto [n, part] : llvm::enumerate(term.children))
      add(sum, measure(as(*part)), branches && n > 0 ? 0.5 : 1);
    double cost = term.is(Kind::Call) ? 10 : 0;
    if (term.is(Kind::Binary) || term.is(Kind::Postfix) ||
        (term.is(Kind::Prefix) && term.text != "&"))
      cost = term.mask ? getCost(term.text) : 0;
    // `a += b` costs what `a = a + b` does.
    if (term.is(Kind::Assignment) && term.text != "=") {
      add(sum, measure(term[0]));
      cost = getCost(StringRef(term.text).drop_back());
    }
    cost += term.is(Kind::Assignment);
    for (Metric metric : {Operations, Serial, Cycles, Size})
      sum[metric] += cost;
    sum[Branches] += branches;
    sum[Registers] += term.is(Kind::Declarator);
  }
  return cache[&term] = sum;
}
