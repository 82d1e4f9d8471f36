//===- Values.cpp - Making, printing and converting data ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Values.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <charconv>
#include <cmath>

using namespace spiral;
using namespace spiral::locus;
using namespace spiral::locus::language;
namespace json = llvm::json;

std::optional<int64_t> Datum::getInteger() const {
  if (const auto *truth = std::get_if<bool>(&data))
    return *truth;
  if (const auto *integer = std::get_if<int64_t>(&data))
    return *integer;
  return std::nullopt;
}

std::optional<double> Datum::getNumber() const {
  if (isFloat())
    return std::get<double>(data);
  return getInteger();
}

Container *Datum::getContainer() const {
  Container *const *container = std::get_if<Container *>(&data);
  return container ? *container : nullptr;
}

Container *Datum::getSequence() const {
  return getDict() ? nullptr : getContainer();
}

Container *Datum::getDict() const {
  Container *container = getContainer();
  return container && container->kind == Container::Dict ? container : nullptr;
}

bool Datum::isTrue() const {
  if (const StringRef *text = getString())
    return !text->empty();
  if (const Container *container = getContainer())
    return !container->items.empty();
  return getNumber().value_or(0) != 0;
}

StringRef Datum::describeType() const {
  static constexpr StringRef types[] = {
      "None",     "a truth value", "an integer", "a float",
      "a string", "a list",        "a tuple",    "a dictionary"};
  return types[data.index() + (getContainer() ? getContainer()->kind : 0)];
}

std::string language::quote(StringRef text) {
  std::string literal = "\"";
  for (char c : text) {
    if (size_t n = StringRef("\"\\\n\r\t").find(c); n != StringRef::npos)
      literal += {'\\', "\"\\nrt"[n]};
    else if (llvm::isASCII(c) && !llvm::isPrint(c))
      literal += "\\x" + llvm::toHex(StringRef(&c, 1));
    else
      literal += c;
  }
  return literal + '"';
}

std::string language::spellFloat(double number) {
  char buffer[32];
  std::string text(buffer, std::to_chars(buffer, std::end(buffer), number).ptr);
  return text.find_first_of(".e") == std::string::npos ? text + ".0" : text;
}

//===----------------------------------------------------------------------===//
// Limits
//===----------------------------------------------------------------------===//

Datum Runtime::fail(const Twine &message, Failure::Kind kind) {
  if (!isStopped)
    failure = {here, message.str(), kind};
  isStopped = true;
  return {};
}

bool Runtime::spend(int64_t amount) {
  work += amount;
  if (!isStopped && work > maxWork)
    fail("the program has not ended after " + Twine(maxWork) + " operations",
         Failure::Exhaustion);
  return !isStopped;
}

bool Runtime::checkLength(double length) {
  if (length > maxLength)
    fail("the result is longer than the limit of " + Twine(maxLength));
  return !isStopped;
}

bool Runtime::read(const Datum &value, int depth) {
  seen = std::min(seen, value.taint);
  if (depth > maxNesting)
    fail("the value contains itself, or is nested more than " +
         Twine(maxNesting) + " deep");
  return spend(1 + (value.getString() ? value.getString()->size() / 8 : 0));
}

Taint Runtime::watch(SMLoc loc, function_ref<void()> action) {
  here = loc;
  seen = untainted;
  if (!isStopped)
    action();
  return seen;
}

Datum Runtime::track(SMLoc loc, function_ref<Datum()> operation) {
  Datum result;
  Taint taint = watch(loc, [&] { result = operation(); });
  return result.with(taint);
}

//===----------------------------------------------------------------------===//
// Construction and access
//===----------------------------------------------------------------------===//

Datum Runtime::makeFloat(double number) {
  return std::isfinite(number) ? Datum{number}
                               : fail("the result is not a finite number");
}

Datum Runtime::makeString(StringRef text) {
  if (!checkLength(text.size()) || !spend(text.size() / 8))
    return {};
  return {text.copy(strings)};
}

Datum Runtime::make(Container::Kind kind, std::vector<Datum> items) {
  checkLength(items.size());
  spend(16 + 4 * items.size());
  containers.push_back({kind, !isInRegion, std::move(items)});
  return {&containers.back()};
}

Datum Runtime::makeProgression(int64_t first, int64_t last, int64_t step) {
  if (step == 0)
    return fail("the step is 0");
  if (!checkLength((double(last) - double(first)) / step))
    return {};
  std::vector<Datum> items;
  for (int64_t n = first; step > 0 ? n <= last : n >= last;) {
    items.push_back({n});
    if (llvm::AddOverflow(n, step, n))
      break;
  }
  return make(Container::List, std::move(items));
}

int64_t Runtime::expectInteger(const Datum &value) {
  if (read(value) && !value.getInteger())
    fail("expected an integer, but this is " + value.describeType());
  return value.getInteger().value_or(0);
}

double Runtime::expectNumber(const Datum &value) {
  if (read(value) && !value.getNumber())
    fail("expected a number, but this is " + value.describeType());
  return value.getNumber().value_or(0);
}

StringRef Runtime::expectString(const Datum &value) {
  if (read(value) && !value.getString())
    fail("expected a string, but this is " + value.describeType());
  return isStopped ? "" : *value.getString();
}

std::vector<Datum> Runtime::getItems(const Datum &value) {
  std::vector<Datum> items;
  if (!read(value))
    return items;
  if (const Container *container = value.getContainer())
    items = value.getDict() ? container->keys : container->items;
  else if (const StringRef *text = value.getString())
    for (size_t n = 0; n < text->size(); ++n)
      items.push_back({text->substr(n, 1)});
  else
    fail("expected a list, but this is " + value.describeType());
  spend(items.size());
  return items;
}

//===----------------------------------------------------------------------===//
// Conversion
//===----------------------------------------------------------------------===//

void Runtime::print(const Datum &value, std::string &text, int depth) {
  if (!read(value, depth) || !checkLength(text.size()))
    return;
  if (const Container *container = value.getContainer()) {
    text += "[({"[container->kind];
    for (size_t n = 0; n < container->items.size() && !isStopped; ++n) {
      text += n ? ", " : "";
      if (container->kind == Container::Dict) {
        print(container->keys[n], text, depth + 1);
        text += ": ";
      }
      print(container->items[n], text, depth + 1);
    }
    if (container->kind == Container::Tuple && container->items.size() == 1)
      text += ',';
    text += "])}"[container->kind];
  } else if (const StringRef *string = value.getString()) {
    text += quote(*string);
  } else if (const auto *truth = std::get_if<bool>(&value.data)) {
    text += *truth ? "True" : "False";
  } else if (value.isFloat()) {
    text += spellFloat(*value.getNumber());
  } else {
    text += value.isNone() ? "None" : std::to_string(*value.getInteger());
  }
}

std::string Runtime::spell(const Datum &value) {
  std::string text;
  print(value, text, 0);
  return text;
}

std::string Runtime::show(const Datum &value) {
  return value.getString() ? expectString(value).str() : spell(value);
}

json::Value Runtime::toJSON(const Datum &value, int depth) {
  auto toText = [&](const Datum &datum) {
    std::string text = show(datum);
    if (json::isUTF8(text))
      return text;
    fail("the string is not valid UTF-8");
    return std::string();
  };
  if (!read(value, depth) || !spend(5) || value.isNone())
    return nullptr;
  if (const Container *dict = value.getDict()) {
    json::Object object;
    for (size_t n = 0; n < dict->items.size() && !isStopped; ++n)
      object[toText(dict->keys[n])] = toJSON(dict->items[n], depth + 1);
    return object;
  }
  if (const Container *sequence = value.getSequence()) {
    json::Array array;
    for (size_t n = 0; n < sequence->items.size() && !isStopped; ++n)
      array.push_back(toJSON(sequence->items[n], depth + 1));
    return array;
  }
  if (value.getString())
    return toText(value);
  if (const auto *truth = std::get_if<bool>(&value.data))
    return *truth;
  if (value.isFloat())
    return *value.getNumber();
  return *value.getInteger();
}

Datum Runtime::fromJSON(const json::Value &value, int depth) {
  if (!read({}, depth))
    return {};
  if (const json::Object *object = value.getAsObject()) {
    Datum dict = make(Container::Dict);
    for (const auto *entry : json::sortedElements(*object))
      setItem(dict, makeString(entry->first),
              fromJSON(entry->second, depth + 1));
    return dict;
  }
  if (const json::Array *array = value.getAsArray()) {
    std::vector<Datum> items;
    for (const json::Value &item : *array)
      items.push_back(fromJSON(item, depth + 1));
    return make(Container::List, std::move(items));
  }
  if (std::optional<StringRef> text = value.getAsString())
    return makeString(*text);
  if (std::optional<bool> truth = value.getAsBoolean())
    return {*truth};
  if (std::optional<int64_t> integer = value.getAsInteger())
    return {*integer};
  return value.getAsNumber() ? makeFloat(*value.getAsNumber()) : Datum();
}
