//===- Reference.cpp - What a variant must print --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Reference.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Regex.h"

#include <charconv>
#include <cmath>

using namespace spiral;
using namespace spiral::locus;
using llvm::formatv;

namespace {
/// A number, a word or another character. Spaces only separate.
struct Token {
  StringRef text;
  std::optional<double> number;
  /// Whether it is a time or a rate, and so no result.
  bool isTiming = false;
};
using Tokens = SmallVector<Token>;

/// Reads output as one point's settings say.
class Reader {
public:
  explicit Reader(const Settings &settings);

  /// Those that are neither empty nor ignored.
  std::vector<StringRef> getLines(StringRef text) const;
  /// The text of the time that `line` reports, or nothing.
  StringRef findTime(StringRef line) const;
  Tokens getTokens(StringRef line) const;
  bool areClose(const Token &expected, const Token &actual) const;
  /// What must stay of a line that the baseline printed as `first` and as
  /// `second`. The tokens that may change are blank.
  std::optional<Tokens> getStable(StringRef first, StringRef second) const;
  bool matches(StringRef first, StringRef second, StringRef actual) const;

private:
  const Settings &settings;
  bool hasOwnPattern;
  llvm::Regex timePattern;
  std::vector<llvm::Regex> ignored;
};
} // namespace

Reader::Reader(const Settings &settings)
    : settings(settings),
      hasOwnPattern(!settings.timePattern.value_or("").empty()),
      timePattern(
          hasOwnPattern
              ? *settings.timePattern
              : R"([Tt]ime ?\([a-z]+\) *[=:] *([0-9.]+([eE][-+]?[0-9]+)?))"),
      ignored(settings.ignored.begin(), settings.ignored.end()) {}

std::vector<StringRef> Reader::getLines(StringRef text) const {
  std::vector<StringRef> lines;
  for (StringRef line : llvm::split(text, '\n'))
    if (!line.empty() && llvm::none_of(ignored, [&](const llvm::Regex &regex) {
          return regex.match(line);
        }))
      lines.push_back(line);
  return lines;
}

StringRef Reader::findTime(StringRef line) const {
  SmallVector<StringRef> groups;
  // Matching is slow, and a program may print millions of numbers.
  if ((hasOwnPattern || line.contains("ime")) &&
      timePattern.match(line, &groups))
    return groups[1];
  return {};
}

static Token takeToken(StringRef text) {
  double value = 0;
  if (StringRef digits = text.ltrim("-.");
      !digits.empty() && llvm::isDigit(digits.front()))
    if (auto [end, error] = std::from_chars(text.begin(), text.end(), value);
        error == std::errc())
      return {text.take_front(end - text.begin()), value};
  StringRef word = text.take_while(llvm::isAlnum);
  return {word.empty() ? text.take_front() : word};
}

static bool isAmong(const Token &token, ArrayRef<StringRef> words) {
  return llvm::any_of(words, [&](StringRef word) {
    return token.text.equals_insensitive(word);
  });
}

/// Marks numbers as in "time: 0.2" and "3 ms". Two runs of the baseline may
/// well agree on such short ones.
static void markTimings(Tokens &tokens) {
  static constexpr StringRef labels[] = {"time",   "elapsed", "runtime",
                                         "took",   "seconds", "gflops",
                                         "mflops", "gflop"},
                             units[] = {"s",      "sec",    "secs",  "seconds",
                                        "ms",     "msec",   "us",    "ns",
                                        "gflops", "mflops", "gflop", "cycles"};
  bool isLabelled = false;
  for (auto [n, token] : llvm::enumerate(tokens)) {
    if (token.number) {
      // In "3 s = 7", s is a variable.
      bool hasUnit =
          n + 1 < tokens.size() && isAmong(tokens[n + 1], units) &&
          (n + 2 == tokens.size() || !isAmong(tokens[n + 2], {"=", ":", "["}));
      token.isTiming |= std::exchange(isLabelled, false) || hasUnit;
    } else if (isAmong(token, labels)) {
      isLabelled = n == 0 || !tokens[n - 1].isTiming;
    } else if (llvm::isAlpha(token.text.front()) && !isAmong(token, units)) {
      isLabelled = false;
    }
  }
}

Tokens Reader::getTokens(StringRef line) const {
  StringRef time = findTime(line);
  Tokens tokens;
  while (!(line = line.ltrim()).empty()) {
    Token &token = tokens.emplace_back(takeToken(line));
    token.isTiming = !time.empty() && token.text.end() > time.begin() &&
                     token.text.begin() < time.end();
    line = line.drop_front(token.text.size());
  }
  markTimings(tokens);
  return tokens;
}

/// What rounding to the digits of `text` can make of a tiny difference. Few
/// digits may be all that a short number has, and get no allowance.
static double getLastPlace(StringRef text, double value) {
  size_t digits = llvm::count_if(
      text.ltrim("-0.").take_until([](char c) { return llvm::isAlpha(c); }),
      llvm::isDigit);
  if (digits < 6)
    return 0;
  return 1.5 *
         std::pow(10, std::floor(std::log10(std::abs(value))) + 1 - digits);
}

bool Reader::areClose(const Token &expected, const Token &actual) const {
  if (expected.text == actual.text)
    return true;
  if (!expected.number || !actual.number)
    return false;
  double a = *expected.number, b = *actual.number;
  double allowed =
      settings.absoluteTolerance.value_or(settings.tolerance == 0 ? 0 : 1e-12);
  if (settings.tolerance)
    allowed += *settings.tolerance * std::abs(a);
  else if (expected.text.find_first_of(".eE") != StringRef::npos ||
           actual.text.find_first_of(".eE") != StringRef::npos)
    allowed += std::max(1e-9 * std::abs(a), getLastPlace(expected.text, a));
  // Long integers, such as hashes, may differ and yet be one double.
  if (allowed < 1 && std::abs(a) >= 0x1p53)
    return false;
  return std::abs(a - b) <= allowed;
}

std::optional<Tokens> Reader::getStable(StringRef first,
                                        StringRef second) const {
  Tokens tokens = getTokens(first), others = getTokens(second);
  if (tokens.size() != others.size())
    return std::nullopt;
  for (auto [token, other] : llvm::zip_equal(tokens, others)) {
    if (!token.isTiming && areClose(token, other))
      continue;
    // Words that change, such as addresses, may split differently each time.
    if (!token.isTiming && !token.number)
      return std::nullopt;
    token.text = {};
  }
  return tokens;
}

bool Reader::matches(StringRef first, StringRef second,
                     StringRef actual) const {
  if (actual == first)
    return true;
  // In binary data, spaces and digits mean something else.
  if (first.contains('\0'))
    return first != second;
  std::optional<Tokens> stable = getStable(first, second);
  return !stable || llvm::equal(*stable, getTokens(actual),
                                [&](const Token &expected, const Token &token) {
                                  return expected.text.empty() ||
                                         areClose(expected, token);
                                });
}

std::optional<double> locus::findReportedTime(const Transcript &transcript,
                                              const Settings &settings) {
  if (settings.timePattern == "")
    return std::nullopt;
  Reader reader(settings);
  std::optional<double> sum;
  for (StringRef text : llvm::make_second_range(transcript))
    for (StringRef line : llvm::split(text, '\n'))
      if (StringRef time = reader.findTime(line).trim(); !time.empty())
        if (std::optional<double> number = takeToken(time).number)
          sum = sum.value_or(0) + *number;
  return sum;
}

/// `line` in quotes, from shortly before it departs from `other`.
static std::string excerpt(StringRef line, StringRef other) {
  size_t same = std::ranges::mismatch(line, other).in1 - line.begin();
  std::string text = "'";
  llvm::raw_string_ostream os(text);
  llvm::printEscapedString(line.substr(same < 50 ? 0 : same - 20, 70), os);
  return text + "'";
}

static StringRef lookup(const Transcript &transcript, const std::string &name) {
  auto found = transcript.find(name);
  return found == transcript.end() ? StringRef() : found->second;
}

std::optional<std::string>
Reference::findDifference(const Transcript &transcript,
                          const Settings &settings) const {
  Reader reader(settings);
  for (const auto &[name, text] : first) {
    std::vector<StringRef> expected = reader.getLines(text),
                           again = reader.getLines(lookup(second, name)),
                           actual = reader.getLines(lookup(transcript, name));
    // If the number of lines varies, only those before that are compared.
    bool hasSteadyLength = expected.size() == again.size();
    for (auto [a, b, own] : llvm::zip(expected, again, actual)) {
      if (!hasSteadyLength && a != b)
        break;
      if (!reader.matches(a, b, own))
        return formatv("{0} has {1} where the baseline has {2}", name,
                       excerpt(own, a), excerpt(a, own));
    }
    if (hasSteadyLength && actual.size() != expected.size())
      return formatv("{0} has {1} lines where the baseline has {2}", name,
                     actual.size(), expected.size());
  }
  return std::nullopt;
}

bool Reference::checksResults(const Settings &settings) const {
  Reader reader(settings);
  bool hasVerdict = false, varies = false;
  for (const auto &[name, text] : first) {
    std::vector<StringRef> expected = reader.getLines(text),
                           again = reader.getLines(lookup(second, name));
    for (auto [a, b] : llvm::zip(expected, again)) {
      if (expected.size() != again.size() && a != b)
        break;
      Tokens stable = reader.getStable(a, b).value_or(Tokens());
      if (llvm::any_of(stable, [](const Token &token) {
            return token.number && !token.text.empty();
          }))
        return true;
      // A line without numbers may be one such as "PASSED".
      bool isTimed = llvm::any_of(stable, std::mem_fn(&Token::isTiming));
      hasVerdict |= a == b && !isTimed;
      varies |= a != b && !isTimed;
    }
  }
  return hasVerdict && !varies;
}
