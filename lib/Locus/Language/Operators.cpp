//===- Operators.cpp - Arithmetic, comparison and subscripts --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Values.h"

#include "llvm/Support/CheckedArithmetic.h"
#include "llvm/Support/FormatVariadic.h"

#include <cmath>

using namespace spiral;
using namespace spiral::locus;
using namespace spiral::locus::language;

static bool haveOneKind(const Datum &a, const Datum &b) {
  return a.getContainer() && b.getContainer() &&
         a.getContainer()->kind == b.getContainer()->kind;
}

//===----------------------------------------------------------------------===//
// Comparison
//===----------------------------------------------------------------------===//

bool Runtime::equals(const Datum &a, const Datum &b, int depth) {
  if (!read(a, depth) || !read(b))
    return false;
  if (a.getInteger() && b.getInteger())
    return a.getInteger() == b.getInteger();
  if (a.getNumber() && b.getNumber())
    return a.getNumber() == b.getNumber();
  if (!haveOneKind(a, b))
    return a.data == b.data;
  const Container &x = *a.getContainer(), &y = *b.getContainer();
  if (x.items.size() != y.items.size())
    return false;
  for (size_t n = 0; n < x.items.size(); ++n) {
    std::optional<size_t> m = a.getDict() ? findKey(y, x.keys[n]) : n;
    if (!m || !equals(x.items[n], y.items[*m], depth + 1))
      return false;
  }
  return true;
}

bool Runtime::isLess(const Datum &a, const Datum &b, int depth) {
  if (!read(a, depth) || !read(b))
    return false;
  if (a.getInteger() && b.getInteger())
    return a.getInteger() < b.getInteger();
  if (a.getNumber() && b.getNumber())
    return a.getNumber() < b.getNumber();
  if (a.getString() && b.getString())
    return *a.getString() < *b.getString();
  if (!a.getSequence() || !b.getSequence()) {
    fail("cannot compare " + a.describeType() + " with " + b.describeType());
    return false;
  }
  ArrayRef<Datum> xs = a.getSequence()->items, ys = b.getSequence()->items;
  for (auto [x, y] : llvm::zip(xs, ys))
    if (!equals(x, y, depth + 1))
      return isLess(x, y, depth + 1);
  return xs.size() < ys.size();
}

size_t Runtime::findText(StringRef text, StringRef part) {
  return spend(text.size() / 64 * (part.size() / 64)) ? text.find(part)
                                                      : StringRef::npos;
}

static bool contains(Runtime &rt, const Datum &whole, const Datum &part) {
  if (const StringRef *text = whole.getString())
    return rt.findText(*text, rt.expectString(part)) != StringRef::npos;
  if (const Container *dict = whole.getDict())
    return rt.findKey(*dict, part).has_value();
  return llvm::any_of(rt.getItems(whole),
                      [&](const Datum &item) { return rt.equals(item, part); });
}

//===----------------------------------------------------------------------===//
// Arithmetic
//===----------------------------------------------------------------------===//

static std::optional<int64_t> checkedPower(int64_t base, int64_t exponent) {
  if (exponent == 0)
    return 1;
  std::optional<int64_t> half = checkedPower(base, exponent / 2);
  std::optional<int64_t> square = half ? llvm::checkedMul(*half, *half) : half;
  return square && exponent % 2 ? llvm::checkedMul(*square, base) : square;
}

/// Nothing if the result overflows. Quotients round down.
static std::optional<int64_t> calculate(StringRef op, int64_t a, int64_t b) {
  if (op == "+")
    return llvm::checkedAdd(a, b);
  if (op == "-")
    return llvm::checkedSub(a, b);
  if (op == "*")
    return llvm::checkedMul(a, b);
  if (op == "**")
    return checkedPower(a, b);
  if (b == -1)
    return op == "%" ? 0 : llvm::checkedMul(a, b);
  bool roundsUp = a % b != 0 && (a < 0) != (b < 0);
  return op == "%" ? a % b + (roundsUp ? b : 0) : a / b - roundsUp;
}

static double calculate(StringRef op, double a, double b) {
  if (op == "+" || op == "-")
    return op == "+" ? a + b : a - b;
  if (op == "*" || op == "/")
    return op == "*" ? a * b : a / b;
  if (op == "**")
    return std::pow(a, b);
  return op == "%" ? a - b * std::floor(a / b) : std::floor(a / b);
}

static Datum applyToNumbers(Runtime &rt, StringRef op, const Datum &a,
                            const Datum &b) {
  if ((op[0] == '/' || op == "%") && !b.isTrue())
    return rt.fail("division by zero");
  std::optional<int64_t> x = a.getInteger(), y = b.getInteger();
  if (!x || !y || (op == "**" && *y < 0) ||
      (op == "/" && calculate("%", *x, *y) != 0))
    return rt.makeFloat(calculate(op, *a.getNumber(), *b.getNumber()));
  if (std::optional<int64_t> result = calculate(op, *x, *y))
    return {*result};
  return rt.fail(
      llvm::formatv("{0} {1} {2} does not fit into 64 bits", *x, op, *y));
}

static Datum repeat(Runtime &rt, const Datum &whole, int64_t times) {
  const StringRef *text = whole.getString();
  const Container *sequence = whole.getSequence();
  size_t length = text ? text->size() : sequence->items.size();
  if (!rt.checkLength(double(length) * times))
    return {};
  std::string characters;
  std::vector<Datum> items;
  for (int64_t n = 0; n < times && length; ++n)
    if (text)
      characters += *text;
    else
      llvm::append_range(items, sequence->items);
  return text ? rt.makeString(characters)
              : rt.make(sequence->kind, std::move(items));
}

Datum Runtime::applyUnary(StringRef op, const Datum &a) {
  read(a);
  if (op == "not")
    return {!a.isTrue()};
  expectNumber(a);
  return applyBinary(op, {int64_t(0)}, a);
}

Datum Runtime::applyBinary(StringRef op, const Datum &a, const Datum &b) {
  if (op == "==" || op == "!=")
    return {equals(a, b) == (op == "==")};
  if (op == "<" || op == ">=")
    return {isLess(a, b) == (op == "<")};
  if (op == ">" || op == "<=")
    return {isLess(b, a) == (op == ">")};
  if (!read(a) || !read(b))
    return {};
  if (op == "in" || op == "not in")
    return {contains(*this, b, a) == (op == "in")};
  if (a.getNumber() && b.getNumber())
    return applyToNumbers(*this, op, a, b);
  if (op == "+" && a.getString() && b.getString())
    return makeString((*a.getString() + *b.getString()).str());
  if (op == "+" && a.getSequence() && haveOneKind(a, b)) {
    std::vector<Datum> items = a.getSequence()->items;
    llvm::append_range(items, b.getSequence()->items);
    return make(a.getSequence()->kind, std::move(items));
  }
  for (auto [whole, times] : {std::pair(a, b), std::pair(b, a)})
    if (op == "*" && (whole.getString() || whole.getSequence()) &&
        times.getInteger())
      return repeat(*this, whole, *times.getInteger());
  bool wantsText = op == "+" && (a.getString() || b.getString());
  return fail("cannot apply '" + op + "' to " + a.describeType() + " and " +
              b.describeType() + (wantsText ? "; convert with str()" : ""));
}

//===----------------------------------------------------------------------===//
// Subscripts
//===----------------------------------------------------------------------===//

std::optional<size_t> Runtime::findKey(const Container &dict,
                                       const Datum &key) {
  auto found = dict.positions.find(spell(key));
  if (found == dict.positions.end())
    return std::nullopt;
  return found->second;
}

int64_t Runtime::getLength(const Datum &whole) {
  if (const Container *sequence = whole.getSequence())
    return sequence->items.size();
  if (const StringRef *text = whole.getString())
    return text->size();
  fail("expected a list, but this is " + whole.describeType());
  return 0;
}

std::optional<size_t> Runtime::locate(const Datum &whole, const Datum &index) {
  seen = std::min(seen, whole.taint);
  if (const Container *dict = whole.getDict()) {
    std::optional<size_t> position = findKey(*dict, index);
    if (!position)
      fail("the dictionary has no key " + spell(index));
    return position;
  }
  int64_t length = getLength(whole), n = expectInteger(index);
  if (n < -length || n >= length)
    fail(llvm::formatv("index {0} is outside {1} of length {2}", n,
                       whole.describeType(), length));
  if (isStopped)
    return std::nullopt;
  return n < 0 ? n + length : n;
}

Datum Runtime::getItem(const Datum &whole, const Datum &index) {
  std::optional<size_t> position = locate(whole, index);
  if (!position)
    return {};
  if (const StringRef *text = whole.getString())
    return {text->substr(*position, 1)};
  return whole.getContainer()->items[*position];
}

Datum Runtime::getSlice(const Datum &whole, const Datum &begin,
                        const Datum &end) {
  int64_t length = getLength(whole);
  auto resolve = [&](const Datum &bound, int64_t otherwise) {
    int64_t n = bound.isNone() ? otherwise : expectInteger(bound);
    return std::clamp<int64_t>(n < 0 ? n + length : n, 0, length);
  };
  int64_t from = resolve(begin, 0), to = std::max(from, resolve(end, length));
  if (!read(whole) || !read(begin) || !read(end))
    return {};
  if (const StringRef *text = whole.getString())
    return {text->slice(from, to)};
  const Container &sequence = *whole.getSequence();
  return make(sequence.kind, ArrayRef(sequence.items).slice(from, to - from));
}

Container *Runtime::modify(const Datum &whole) {
  Container *container = whole.getContainer();
  if (!container || container->kind == Container::Tuple)
    fail(whole.describeType() + " cannot be changed");
  if (!read(whole))
    return nullptr;
  hasChangedGlobal |= isInRegion && container->isGlobal;
  return container;
}

void Runtime::setItem(const Datum &whole, const Datum &index,
                      const Datum &item) {
  Container *container = modify(whole);
  if (!container)
    return;
  if (whole.getDict() && !findKey(*container, index)) {
    if (index.getContainer() && index.getContainer()->kind != Container::Tuple)
      fail(index.describeType() + " cannot be a key");
    container->positions[spell(index)] = container->keys.size();
    container->keys.push_back(index);
    container->items.push_back(item);
    spend(16);
  } else if (std::optional<size_t> position = locate(whole, index)) {
    container->items[*position] = item;
  }
}
