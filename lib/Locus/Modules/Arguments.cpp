//===- Arguments.cpp - Reading the arguments of a step --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Arguments.h"
#include "Loops/Indexing.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace spiral;
using namespace spiral::locus;
using c::Node;
using llvm::formatv;
namespace json = llvm::json;

void Arguments::reject(StringRef name, const Twine &expected) {
  if (fault.empty())
    fault = formatv("'{0}' must be {1}, not {2}", name, expected,
                    has(name) ? *get(name) : nullptr);
}

bool Arguments::getFlag(StringRef name) {
  if (has(name) && !get(name)->getAsBoolean())
    reject(name, "True or False");
  return step.arguments.getBoolean(name).value_or(false);
}

int64_t Arguments::getInteger(StringRef name, int64_t least, int64_t most) {
  std::optional<int64_t> value = step.arguments.getInteger(name);
  if (value && *value >= least && *value <= most)
    return *value;
  reject(name, formatv("an integer from {0} to {1}", least, most));
  return least;
}

static ArrayRef<json::Value> asList(const json::Value &value) {
  const json::Array *list = value.getAsArray();
  return list ? ArrayRef(list->data(), list->size()) : ArrayRef(value);
}

std::vector<int64_t> Arguments::toIntegers(StringRef name,
                                           const json::Value &value,
                                           int64_t least, int64_t most) {
  std::vector<int64_t> integers;
  for (const json::Value &element : asList(value)) {
    std::optional<int64_t> integer = element.getAsInteger();
    if (!integer || *integer < least || *integer > most)
      reject(name, formatv("made of integers from {0} to {1}", least, most));
    integers.push_back(integer.value_or(least));
  }
  return integers;
}

std::vector<int64_t> Arguments::getIntegers(StringRef name, int64_t least,
                                            int64_t most) {
  return toIntegers(name, *get(name), least, most);
}

loops::Matrix Arguments::getMatrix(StringRef name) {
  constexpr int64_t largest = 1 << 20;
  constexpr size_t mostRows = 8;
  loops::Matrix matrix;
  if (!has(name))
    return matrix;
  for (const json::Value &row : asList(*get(name)))
    matrix.push_back(toIntegers(name, row, -largest, largest));
  if (matrix.empty() || matrix.size() > mostRows)
    reject(name, formatv("a matrix of 1 to {0} rows", mostRows));
  return matrix;
}

std::string Arguments::getString(StringRef name) {
  if (has(name) && !get(name)->getAsString())
    reject(name, "a string");
  return step.arguments.getString(name).value_or("").str();
}

SmallVector<std::string> Arguments::getStrings(StringRef name) {
  SmallVector<std::string> strings;
  if (has(name))
    for (const json::Value &element : asList(*get(name))) {
      if (!element.getAsString())
        reject(name, "a string or a list of strings");
      strings.emplace_back(element.getAsString().value_or(""));
    }
  return strings;
}

size_t Arguments::getChoice(StringRef name, ArrayRef<StringRef> words) {
  if (!has(name))
    return 0;
  const auto *word =
      llvm::find(words, StringRef(getString(name)).trim().lower());
  if (word == words.end())
    reject(name, "one of " + llvm::join(words, ", "));
  return (word - words.begin()) % words.size();
}

void Arguments::addLoops(const json::Value &value,
                         SmallVectorImpl<const Node *> &found) {
  StringRef text = value.getAsString().value_or("").trim();
  bool wantsInner = text.equals_insensitive("innermost");
  bool wantsOuter = text.equals_insensitive("outermost");
  if (value.getAsString() && !wantsInner && !wantsOuter) {
    llvm::Expected<const Node *> loop = loops::findLoop(code, text);
    if (loop)
      found.push_back(*loop);
    else if (std::string message = toString(loop.takeError()); fault.empty())
      fault = message;
    return;
  }

  int64_t level = wantsOuter ? 1 : value.getAsInteger().value_or(0);
  unsigned depth = 0;
  for (const loops::IndexedLoop &loop : loops::listLoops(code)) {
    depth = std::max(depth, loop.level);
    if (wantsInner ? loop.isInnermost : loop.level == level)
      found.push_back(loop.node);
  }
  if (depth == 0 && fault.empty())
    fault = "the region has no loops";
  if (!wantsInner && (level < 1 || level > depth))
    reject("loop",
           formatv("an index in quotes, such as \"0.0\", or a level from 1 "
                   "to {0}",
                   depth));
}

SmallVector<const Node *> Arguments::getLoops(StringRef usual) {
  SmallVector<const Node *> found;
  json::Value given = has("loop") ? *get("loop") : json::Value(usual);
  for (const json::Value &element : asList(given))
    addLoops(element, found);
  for (auto [n, loop] : llvm::enumerate(found))
    for (const Node *other : ArrayRef(found).take_front(n))
      if (loop->contains(*other) || other->contains(*loop))
        reject("loop", "a list of loops of which none is within another");
  return found;
}
