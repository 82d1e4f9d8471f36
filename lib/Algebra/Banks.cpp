//===- Banks.cpp - Permuting a stream through RAM banks -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Algebra/Banks.h"

#include "Algebra/NumberTheory.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/Support/MathExtras.h"

#include <array>
#include <numeric>

using namespace spiral;
using llvm::ArrayRef;

/// The least multiple of `unit` that divides n and `suits` all of 0, ..., n
/// - 1.
static int64_t
findLeast(int64_t n, int64_t unit,
          llvm::function_ref<bool(int64_t size, int64_t i)> suits) {
  return unit * *llvm::find_if(divisors(n / unit), [&](int64_t factor) {
           return llvm::all_of(llvm::seq(n), [&](int64_t i) {
             return suits(unit * factor, i);
           });
         });
}

/// Kőnig's construction. Where an edge has no colour that is free at both ends,
/// two colours change places along a path to make one.
static std::vector<int64_t> colourEdges(ArrayRef<int64_t> sources,
                                        int64_t width) {
  constexpr int64_t none = -1;
  int64_t n = std::ssize(sources);
  std::vector<int64_t> targets(n), colours(n);
  for (auto [target, source] : llvm::enumerate(sources))
    targets[source] = target;
  // For each side, beat and colour, the word that has it.
  std::array<std::vector<int64_t>, 2> words = {std::vector(n, none),
                                               std::vector(n, none)};
  auto at = [&](bool leaving, int64_t word, int64_t colour) -> int64_t & {
    return words[leaving]
                [(leaving ? targets[word] : word) / width * width + colour];
  };
  auto paint = [&](int64_t word, int64_t colour) {
    at(false, word, colour) = at(true, word, colour) = word;
    colours[word] = colour;
  };

  for (int64_t word : llvm::seq(n)) {
    // Near the word's own lane, which keeps regular permutations regular.
    auto findColour = [&](bool arriving, bool leaving) {
      for (int64_t step : llvm::seq(width))
        if (int64_t colour =
                (llvm::isPowerOf2_64(width) ? word ^ step : word + step) %
                width;
            (!arriving || at(false, word, colour) == none) &&
            (!leaving || at(true, word, colour) == none))
          return colour;
      return none;
    };
    int64_t a = findColour(true, true);
    if (a == none) {
      a = findColour(true, false);
      int64_t b = findColour(false, true);
      std::vector<int64_t> path;
      for (int64_t next = at(true, word, a); next != none;
           next = path.size() % 2 ? at(false, next, b) : at(true, next, a))
        path.push_back(next);
      for (int64_t other : path)
        at(false, other, colours[other]) = at(true, other, colours[other]) =
            none;
      for (int64_t other : path)
        paint(other, a + b - colours[other]);
    }
    paint(word, a);
  }
  return colours;
}

BankPlan::BankPlan(ArrayRef<int64_t> sources, int64_t width,
                   int64_t leastBlock) {
  int64_t n = std::ssize(sources);
  int64_t block =
      findLeast(n, std::lcm(width, leastBlock), [&](int64_t size, int64_t i) {
        return sources[i] / size == i / size;
      });
  int64_t period = findLeast(n, block, [&](int64_t size, int64_t i) {
    return sources[i] % size == sources[i % size];
  });
  blockBeats = block / width;
  periodBeats = period / width;
  for (int64_t i : llvm::seq(period))
    advance = std::max(advance, sources[i] / width - i / width);
  banks = colourEdges(sources.take_front(period), width);
}
