//===- Reference.cpp - What a variant must print --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Reference.h"

#include "Tokens.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Regex.h"

#include <cmath>

using namespace spiral;
using namespace spiral::locus;
using llvm::formatv;

namespace {
/// What must stay of a line. The tokens that may change are blank.
struct StableParts {
  Tokens head;
  /// If the middle of the line changes its words, the tokens after that.
  std::optional<Tokens> tail;
};

/// Reads output as one point's settings say.
class Reader {
public:
  explicit Reader(const Settings &settings, bool isTiny = false);

  /// Those that are neither empty nor ignored.
  std::vector<StringRef> getLines(StringRef text) const;
  /// The text of the time that `line` reports, or nothing.
  StringRef findTime(StringRef line) const;
  Tokens getTokens(StringRef line) const;
  bool areClose(const Token &expected, const Token &actual) const;
  /// For a line that the runs of the baseline printed as `lines`.
  StableParts getStable(ArrayRef<StringRef> lines) const;
  bool matches(ArrayRef<StringRef> lines, StringRef actual) const;

  /// A difference that is always allowed.
  double least;

private:
  const Settings &settings;
  bool hasOwnPattern;
  llvm::Regex timePattern;
  std::vector<llvm::Regex> ignored;
};
} // namespace

Reader::Reader(const Settings &settings, bool isTiny)
    : least(settings.absoluteTolerance.value_or(
          isTiny || settings.tolerance == 0 ? 0 : 1e-12)),
      settings(settings),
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
  double allowed = least;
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

StableParts Reader::getStable(ArrayRef<StringRef> lines) const {
  Tokens tokens = getTokens(lines.front()), stable = tokens;
  size_t head = tokens.size(), tail = tokens.size();
  bool changesWords = false;
  auto agree = [&](const Token &token, const Token &other) {
    return token.isTiming || areClose(token, other);
  };
  for (StringRef line : lines.drop_front()) {
    Tokens others = getTokens(line);
    // Words that change, such as addresses, may split differently each time.
    changesWords |= tokens.size() != others.size();
    for (auto [token, other, kept] : llvm::zip(tokens, others, stable))
      if (!agree(token, other)) {
        changesWords |= !token.number || !other.number;
        kept.text = {};
      }
    head = std::min<size_t>(head,
                            std::ranges::mismatch(tokens, others, agree).in1 -
                                tokens.begin());
    tail = std::min<size_t>(tail,
                            std::mismatch(tokens.rbegin(), tokens.rend(),
                                          others.rbegin(), others.rend(), agree)
                                    .first -
                                tokens.rbegin());
  }
  for (auto [token, kept] : llvm::zip_equal(tokens, stable))
    if (token.isTiming)
      token.text = kept.text = {};
  if (!changesWords)
    return {stable};
  return {Tokens(ArrayRef(tokens).take_front(head)),
          Tokens(ArrayRef(tokens).drop_front(head).take_back(tail))};
}

bool Reader::matches(ArrayRef<StringRef> lines, StringRef actual) const {
  if (actual == lines.front())
    return true;
  // In binary data, spaces and digits mean something else.
  if (lines.front().contains('\0'))
    return !llvm::all_equal(lines);
  auto fits = [&](const Token &expected, const Token &token) {
    return expected.text.empty() || areClose(expected, token);
  };
  auto [head, tail] = getStable(lines);
  Tokens tokens = getTokens(actual);
  if (!tail)
    return llvm::equal(head, tokens, fits);
  return llvm::equal(head, ArrayRef(tokens).take_front(head.size()), fits) &&
         llvm::equal(*tail, ArrayRef(tokens).take_back(tail->size()), fits);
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

/// Calls `visit` with each line of the stream `name`, as all `runs` printed it,
/// until that returns false. Returns the number of lines, unless it varies.
static std::optional<size_t>
forEachLine(ArrayRef<Transcript> runs, const std::string &name,
            const Reader &reader,
            function_ref<bool(size_t, ArrayRef<StringRef>)> visit) {
  auto texts = llvm::map_to_vector(runs, [&](const Transcript &run) {
    return reader.getLines(lookup(run, name));
  });
  auto [fewest, most] = std::ranges::minmax(llvm::map_to_vector(
      texts, [](ArrayRef<StringRef> lines) { return lines.size(); }));
  for (size_t n = 0; n < fewest; ++n) {
    auto lines = llvm::map_to_vector(
        texts, [&](ArrayRef<StringRef> text) { return text[n]; });
    // If the number of lines varies, only those before that are compared.
    if ((fewest != most && !llvm::all_equal(lines)) || !visit(n, lines))
      break;
  }
  return fewest == most ? std::optional(most) : std::nullopt;
}

std::optional<Difference>
Reference::findDifference(const Transcript &transcript,
                          const Settings &settings) const {
  Reader reader(settings, isTiny);
  for (const std::string &name : llvm::make_first_range(runs.front())) {
    std::vector<StringRef> actual = reader.getLines(lookup(transcript, name));
    std::optional<Difference> difference;
    size_t needed = 0;
    std::optional<size_t> count = forEachLine(
        runs, name, reader, [&](size_t n, ArrayRef<StringRef> lines) {
          needed = n + 1;
          if (n < actual.size() && !reader.matches(lines, actual[n]))
            difference = {formatv("{0} has {1} where the baseline has {2}",
                                  name, excerpt(actual[n], lines[0]),
                                  excerpt(lines[0], actual[n])),
                          formatv("line {0} of {1}", n + 1, name)};
          return !difference;
        });
    if (difference)
      return difference;
    if (count ? actual.size() != *count : actual.size() < needed)
      return Difference{formatv("{0} has {1} lines where the baseline has {2}",
                                name, actual.size(), count.value_or(needed)),
                        "the length of " + name};
  }
  return std::nullopt;
}

bool Reference::findResults(const Settings &settings) {
  for (bool tiny : {false, true}) {
    Reader reader(settings, tiny);
    bool found = false;
    for (const std::string &name : llvm::make_first_range(runs.front()))
      forEachLine(runs, name, reader, [&](size_t, ArrayRef<StringRef> lines) {
        auto [head, tail] = reader.getStable(lines);
        llvm::append_range(head, tail.value_or(Tokens()));
        found |= lines[0].contains('\0') ? llvm::all_equal(lines)
                                         : holdsResult(head, reader.least);
        return !found;
      });
    isTiny = found && tiny;
    if (found)
      return true;
  }
  return false;
}
