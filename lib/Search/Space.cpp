//===- Space.cpp - Spaces of decisions ------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Search/Space.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/Support/FormatVariadic.h"

#include <cmath>

using namespace spiral;
using namespace spiral::search;

std::string search::describe(const Candidate &candidate) {
  std::string text;
  for (const auto &[name, value] : candidate)
    if (!value.empty())
      text +=
          llvm::formatv("{0}{1}: {2}", text.empty() ? "" : "; ", name, value);
  return text;
}

double Decision::getRegret(int64_t option) const {
  // A model's ties are no certainty, so rank alone costs a little too.
  double rank = std::log2(1.0 + option);
  return regrets.empty() ? 0.04 * rank : regrets[option] + 0.02 * rank;
}

size_t Point::find(llvm::StringRef name) const {
  return llvm::find_if(decisions,
                       [&](const Decision &d) { return d.name == name; }) -
         decisions.begin();
}

Answers search::getAnswers(llvm::ArrayRef<Decision> decisions, Answers base) {
  for (const Decision &decision : decisions)
    base[decision.name] = decision.answer;
  return base;
}

Point Chooser::walk(const Space &space, Policy policy) {
  Chooser chooser(policy);
  Candidate candidate = space(chooser);
  return {std::move(chooser.decisions), std::move(candidate)};
}

int64_t Chooser::decide(Decision decision,
                        llvm::function_ref<void(int64_t)> then) {
  assert(decision.count >= 1 && "a decision needs an answer");
  bool isNew = decision.count > 1 && !given.contains(decision.name);
  // An answer from another point may be out of a range that has shrunk.
  int64_t answer = decision.answer =
      std::min(isNew ? policy(decision) : given.lookup(decision.name),
               decision.count - 1);
  size_t position = decisions.size();
  if (isNew) {
    given[decision.name] = answer;
    decisions.push_back(std::move(decision));
  }
  if (then)
    then(answer);
  if (isNew)
    decisions[position].descendants = decisions.size() - position - 1;
  return answer;
}

int64_t Chooser::integer(std::string name, int64_t least, int64_t most,
                         int64_t untuned) {
  untuned = std::clamp(untuned, least, most);
  int64_t rank = decide({std::move(name), most - least + 1});
  // 0, +1, -1, +2, ..., and then the rest of the longer side.
  int64_t below = untuned - least, above = most - untuned;
  if (rank > 2 * std::min(below, above))
    return above > below ? least + rank : most - rank;
  return rank % 2 ? untuned + (rank + 1) / 2 : untuned - rank / 2;
}

std::vector<int64_t> Chooser::permutation(const std::string &name,
                                          int64_t size) {
  auto unused = llvm::to_vector(llvm::seq(size));
  std::vector<int64_t> order;
  for (int64_t place : llvm::seq(size)) {
    auto *next = &unused[decide(
        {name + "[" + std::to_string(place) + "]", size - place})];
    order.push_back(*next);
    unused.erase(next);
  }
  return order;
}
