//===- Progress.cpp - What a search tells its user ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Progress.h"

#include "llvm/Support/Format.h"
#include "llvm/Support/FormatVariadic.h"

using namespace spiral;
using namespace spiral::locus;
using llvm::errs;
using llvm::formatv;

/// How many failures and refusals are shown.
constexpr size_t mostShown = 5;

raw_ostream &Progress::say() {
  console.clear();
  sinceUpdate = {};
  return errs() << toolName << ": ";
}

std::string Progress::format(double time) const {
  std::string text;
  llvm::raw_string_ostream(text) << llvm::format("%.4g", time);
  return usesWallClock ? text + " s" : text;
}

void Progress::showBaseline(double time) {
  baseline = time;
  best = std::min(best, time);
  say() << "baseline: " << format(time)
        << (usesWallClock ? " by the wall clock\n" : " by its own report\n");
}

void Progress::showError(StringRef message, bool isRefusal) {
  ++(isRefusal ? refused : mistaken);
  auto [place, reason] = message.split(": error: ");
  bool isNew = places.insert((place + (isRefusal ? "" : "!")).str()).second;
  if (line.isVerbose || (isNew && (!isRefusal || places.size() <= mostShown))) {
    console.clear();
    if (isRefusal && !reason.empty())
      errs() << place << ": note: refused: " << reason << '\n';
    else
      errs() << message << '\n';
  }
  update();
}

void Progress::showTrial(const Variant &variant, const Result &result) {
  ++built;
  slow += result.kind == Result::Kind::Slow;
  failed += result.kind == Result::Kind::Failed;
  std::string name = formatv("variant {0} [{1}]", built, variant.choices);
  if (result.kind == Result::Kind::Timed) {
    if (line.isVerbose || result.time < best)
      say() << name << ": " << format(result.time)
            << (result.time < best ? ", the best so far\n" : "\n");
    best = std::min(best, result.time);
  } else if (line.isVerbose ||
             (result.kind == Result::Kind::Slow ? slow == 1
                                                : failed <= mostShown)) {
    say() << "skipped " << name << ": " << result.failure << '\n';
  }
  if (line.isVerbose)
    errs() << variant.printed;
  update();
}

std::string Progress::getTotals() const {
  std::string text = formatv("{0} variant{1} built in {2:f0} s", built,
                             built == 1 ? "" : "s", line.clock.seconds());
  for (auto [count, what] : {std::pair(failed, "failed"),
                             {slow, "cut short"},
                             {refused, "refused"},
                             {mistaken, "in error"}})
    if (count)
      text += formatv(", {0} {1}", count, what);
  return text;
}

void Progress::update() {
  bool isTerminal = errs().is_displayed();
  if (sinceUpdate.seconds() < (isTerminal ? 0.1 : 10))
    return;
  std::string text = getTotals();
  if (std::isfinite(best))
    text += "; best " + format(best);
  // Without wrapping, or the next line would not replace this one.
  say() << (isTerminal ? "\033[?7l" + text + "\033[?7h" : text + "\n");
}

void Progress::showTotals() { say() << getTotals() << '\n'; }
