//===- Tokens.cpp - The words and numbers of a program's output -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Tokens.h"

#include "llvm/ADT/StringExtras.h"

#include <charconv>
#include <cmath>

using namespace spiral;
using namespace spiral::locus;

Token locus::takeToken(StringRef text) {
  double value = 0;
  if (StringRef digits = text.ltrim("-.");
      !digits.empty() && llvm::isDigit(digits.front()))
    if (auto [end, error] = std::from_chars(text.begin(), text.end(), value);
        error == std::errc())
      return {text.take_front(end - text.begin()), value};
  StringRef word = text.take_while(llvm::isAlnum);
  return {word.empty() ? text.take_front() : word};
}

/// Whether there is a token `n` and it is one of `words`, which spaces
/// separate.
static bool isAmong(const Tokens &tokens, size_t n, StringRef words) {
  return n < tokens.size() && !tokens[n].number &&
         llvm::any_of(
             llvm::split(words, ' '),
             [&](StringRef word) {
               return tokens[n].text.equals_insensitive(word);
             });
}

static bool isUnit(const Tokens &tokens, size_t n) {
  // The sign for micro has two bytes, and so is two tokens.
  bool isMicro = isAmong(tokens, n, "\xC2 \xCE") && isAmong(tokens, n + 2, "s");
  bool isRate =
      isAmong(tokens, n + 1, "/ per") && isAmong(tokens, n + 2, "s sec second");
  return isMicro || isRate ||
         isAmong(tokens, n,
                 "s sec secs second seconds ms msec msecs millis milliseconds "
                 "us usec usecs microseconds ns nsec nanoseconds ticks cycles "
                 "mflops gflop gflops tflops mlups");
}

static bool isLabel(const Tokens &tokens, size_t n) {
  return tokens[n].text.ends_with("Time") ||
         isAmong(tokens, n,
                 "time elapsed runtime walltime cputime took duration seconds "
                 "throughput speedup mflops gflop gflops tflops mlups");
}

/// Whether the line is one that `time` prints, as a program or in a shell.
static bool isFromTime(const Tokens &tokens) {
  if (isAmong(tokens, 0, "real user sys"))
    return tokens.size() == 5 && tokens[2].text.starts_with('m') &&
           isAmong(tokens, 4, "s");
  return llvm::any_of(tokens, [](const Token &token) {
    return token.text == "maxresident" || token.text == "pagefaults";
  });
}

void locus::markTimings(Tokens &tokens) {
  if (isFromTime(tokens))
    for (Token &token : tokens)
      token.isTiming = true;
  // After "time for", the time is the number that follows a colon.
  bool isLabelled = false, awaitsColon = false;
  for (auto [n, token] : llvm::enumerate(tokens)) {
    if (token.number) {
      // In "3 s = 7", s is a variable.
      bool hasUnit = isUnit(tokens, n + 1) && !isAmong(tokens, n + 2, "= : [");
      token.isTiming |= std::exchange(isLabelled, false) || hasUnit;
      awaitsColon &= !token.isTiming;
    } else if (isLabel(tokens, n)) {
      isLabelled = n == 0 || !tokens[n - 1].isTiming || !isUnit(tokens, n);
      awaitsColon =
          isLabelled && n <= 2 &&
          isAmong(tokens, n + 1, "for to in of per with taken spent used");
    } else if (isAmong(tokens, n, ": , ;")) {
      isLabelled |= std::exchange(awaitsColon, false) && token.text == ":";
    } else if (llvm::isAlpha(token.text.front()) && !isUnit(tokens, n) &&
               !isAmong(tokens, n, "in is was taken spent used")) {
      isLabelled = false;
    }
  }
}

/// Whether the number `n` describes the problem, as in "N = 64" or "4 threads".
static bool isSize(const Tokens &tokens, size_t n) {
  constexpr StringRef names = "n m k ni nj nk nx ny nz size threads iterations "
                              "iters steps tsteps repeats runs";
  size_t name = n - 1 - isAmong(tokens, n - 1, "= :");
  return llvm::all_of(tokens[n].text, llvm::isDigit) &&
         (isAmong(tokens, name, names) || isAmong(tokens, n + 1, names) ||
          isAmong(tokens, n - 1, "x") ||
          (n + 1 < tokens.size() && tokens[n].text != "0" &&
           tokens[n + 1].text.starts_with('x')));
}

bool locus::holdsResult(const Tokens &tokens, double least) {
  auto mentions = [&](StringRef stems) {
    return llvm::any_of(llvm::split(stems, ' '), [&](StringRef stem) {
      return llvm::any_of(tokens, [&](const Token &token) {
        return token.text.contains_insensitive(stem);
      });
    });
  };
  for (auto [n, token] : llvm::enumerate(tokens)) {
    if (token.text.empty())
      continue;
    double size = std::abs(token.number.value_or(0));
    bool isHash =
        token.text.size() >= 6 && llvm::all_of(token.text, llvm::isHexDigit);
    if (token.number ? !isSize(tokens, n) && (size == 0 || size > least ||
                                              mentions("err diff resid dev"))
                     : isHash || isAmong(tokens, n, "ok yes true right"))
      return true;
  }
  return mentions("pass correct success verif valid match equal");
}
