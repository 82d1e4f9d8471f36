//===- Builtins.cpp - Predefined functions and methods --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Values.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Process.h"

#include <cmath>
#include <set>

using namespace spiral;
using namespace spiral::locus;
using namespace spiral::locus::language;

using Arguments = ArrayRef<Datum>;

//===----------------------------------------------------------------------===//
// Functions
//===----------------------------------------------------------------------===//

static Datum length(Runtime &rt, Arguments a) {
  if (rt.read(a[0]) && a[0].getDict())
    return {std::ssize(a[0].getDict()->items)};
  return {rt.getLength(a[0])};
}

static Datum toString(Runtime &rt, Arguments a) {
  return rt.makeString(rt.show(a[0]));
}

static Datum toBool(Runtime &rt, Arguments a) {
  return {rt.read(a[0]) && a[0].isTrue()};
}

static Datum toFloat(Runtime &rt, Arguments a) {
  double number = 0;
  if (!a[0].getString())
    number = rt.expectNumber(a[0]);
  else if (rt.expectString(a[0]).trim().getAsDouble(number))
    return rt.fail(rt.spell(a[0]) + " is not a number");
  return rt.makeFloat(number);
}

static Datum toInteger(Runtime &rt, Arguments a) {
  int64_t integer = 0;
  if (a[0].getString()) {
    if (rt.expectString(a[0]).trim().getAsInteger(10, integer))
      return rt.fail(rt.spell(a[0]) + " is not an integer");
    return {integer};
  }
  double number = rt.expectNumber(a[0]);
  if (a[0].isFloat() && std::abs(number) >= 0x1p63)
    return rt.fail(rt.spell(a[0]) + " does not fit into 64 bits");
  return {a[0].isFloat() ? int64_t(number) : rt.expectInteger(a[0])};
}

template <Container::Kind kind>
static Datum toSequence(Runtime &rt, Arguments a) {
  return rt.make(kind, a.empty() ? std::vector<Datum>() : rt.getItems(a[0]));
}

/// Adds the entries of a dictionary, or a list of pairs, to `dict`.
static void addEntries(Runtime &rt, const Datum &dict, const Datum &entries) {
  for (const Datum &item : rt.getItems(entries)) {
    if (entries.getDict())
      rt.setItem(dict, item, rt.getItem(entries, item));
    else if (std::vector<Datum> pair = rt.getItems(item); pair.size() == 2)
      rt.setItem(dict, pair[0], pair[1].with(item.taint));
    else
      rt.fail("expected pairs of a key and a value");
  }
}

static Datum toDict(Runtime &rt, Arguments a) {
  Datum dict = rt.make(Container::Dict);
  if (!a.empty())
    addEntries(rt, dict, a[0]);
  return dict;
}

static Datum absolute(Runtime &rt, Arguments a) {
  return rt.expectNumber(a[0]) < 0 ? rt.applyUnary("-", a[0]) : a[0];
}

template <bool isGreatest>
static Datum extreme(Runtime &rt, Arguments a) {
  std::vector<Datum> items = a.size() == 1 ? rt.getItems(a[0]) : a.vec();
  if (items.empty())
    return rt.fail("the list is empty");
  return *llvm::min_element(items, [&](const Datum &x, const Datum &y) {
    return isGreatest ? rt.isLess(y, x) : rt.isLess(x, y);
  });
}

static Datum sum(Runtime &rt, Arguments a) {
  Datum total{int64_t(0)};
  for (const Datum &item : rt.getItems(a[0]))
    total = rt.applyBinary("+", total, item);
  return total;
}

static Datum seq(Runtime &rt, Arguments a) {
  int64_t first = a.size() > 1 ? rt.expectInteger(a[0]) : 0;
  int64_t end = rt.expectInteger(a[a.size() > 1]);
  int64_t step = a.size() > 2 ? rt.expectInteger(a[2]) : 1;
  if (step > 0 ? end <= first : step < 0 && end >= first)
    return rt.make(Container::List);
  return rt.makeProgression(first, end - (step > 0) + (step < 0), step);
}

static Datum sorted(Runtime &rt, Arguments a) {
  // Unlike std::sort, a tree is safe when a comparison fails half way.
  auto isLess = [&](const Datum &x, const Datum &y) { return rt.isLess(x, y); };
  std::vector<Datum> items = rt.getItems(a[0]);
  std::multiset<Datum, decltype(isLess)> tree(items.begin(), items.end(),
                                              isLess);
  return rt.make(Container::List, {tree.begin(), tree.end()});
}

static Datum reversed(Runtime &rt, Arguments a) {
  std::vector<Datum> items = rt.getItems(a[0]);
  return rt.make(Container::List, {items.rbegin(), items.rend()});
}

static Datum getEnvironment(Runtime &rt, Arguments a) {
  if (auto text = llvm::sys::Process::GetEnv(rt.expectString(a[0])))
    return rt.makeString(*text);
  return a.size() > 1 ? a[1] : Datum();
}

ArrayRef<Builtin> Builtin::getFunctions() {
  static constexpr Builtin functions[] = {
      {"abs", 1, 1, absolute},
      {"bool", 1, 1, toBool},
      {"dict", 0, 1, toDict},
      {"float", 1, 1, toFloat},
      {"getenv", 1, 2, getEnvironment},
      {"int", 1, 1, toInteger},
      {"len", 1, 1, length},
      {"list", 0, 1, toSequence<Container::List>},
      {"max", 1, SIZE_MAX, extreme<true>},
      {"min", 1, SIZE_MAX, extreme<false>},
      {"range", 1, 3, seq},
      {"reversed", 1, 1, reversed},
      {"seq", 1, 3, seq},
      {"sorted", 1, 1, sorted},
      {"str", 1, 1, toString},
      {"sum", 1, 1, sum},
      {"tuple", 0, 1, toSequence<Container::Tuple>},
  };
  return functions;
}

//===----------------------------------------------------------------------===//
// Methods of containers
//===----------------------------------------------------------------------===//

/// The items of a list that is about to change, or else null.
static std::vector<Datum> *modifyList(Runtime &rt, const Datum &list) {
  if (list.getDict())
    rt.fail("expected a list, but this is a dictionary");
  Container *container = rt.modify(list);
  return container ? &container->items : nullptr;
}

static Datum insertAt(Runtime &rt, const Datum &list, int64_t index,
                      ArrayRef<Datum> added) {
  std::vector<Datum> *items = modifyList(rt, list);
  if (!items || !rt.checkLength(items->size() + added.size()))
    return {};
  int64_t size = items->size();
  index = std::clamp<int64_t>(index < 0 ? index + size : index, 0, size);
  rt.spend(4 * added.size() + (size - index) / 16);
  items->insert(items->begin() + index, added.begin(), added.end());
  return {};
}

static Datum append(Runtime &rt, Arguments a) {
  return insertAt(rt, a[0], INT64_MAX, a[1]);
}

static Datum extend(Runtime &rt, Arguments a) {
  return insertAt(rt, a[0], INT64_MAX, rt.getItems(a[1]));
}

static Datum insert(Runtime &rt, Arguments a) {
  return insertAt(rt, a[0], rt.expectInteger(a[1]), a[2]);
}

static Datum pop(Runtime &rt, Arguments a) {
  Container *container = rt.modify(a[0]);
  if (!container)
    return {};
  if (a.size() > 2 && a[0].getDict() && !rt.findKey(*container, a[1]))
    return a[2];
  Datum index = a.size() > 1 ? a[1] : Datum{int64_t(-1)};
  std::optional<size_t> position = rt.locate(a[0], index);
  if (!position)
    return {};
  Datum item = container->items[*position];
  container->items.erase(container->items.begin() + *position);
  rt.spend((container->items.size() - *position) / 16 + container->keys.size());
  if (a[0].getDict()) {
    container->positions.erase(rt.spell(index));
    container->keys.erase(container->keys.begin() + *position);
    for (auto &entry : container->positions)
      entry.second -= entry.second > *position;
  }
  return item;
}

static Datum indexOf(Runtime &rt, Arguments a) {
  std::vector<Datum> items = rt.getItems(a[0]);
  for (auto [n, item] : llvm::enumerate(items))
    if (rt.equals(item, a[1]))
      return {int64_t(n)};
  return rt.fail("the list does not contain " + rt.spell(a[1]));
}

static Datum removeItem(Runtime &rt, Arguments a) {
  if (modifyList(rt, a[0]))
    pop(rt, {a[0], indexOf(rt, a)});
  return {};
}

static Datum countItem(Runtime &rt, Arguments a) {
  return {int64_t(llvm::count_if(rt.getItems(a[0]), [&](const Datum &item) {
    return rt.equals(item, a[1]);
  }))};
}

template <Datum (*reorder)(Runtime &, Arguments)>
static Datum inPlace(Runtime &rt, Arguments a) {
  if (std::vector<Datum> *items = modifyList(rt, a[0]))
    *items = reorder(rt, a).getContainer()->items;
  return {};
}

static Datum clear(Runtime &rt, Arguments a) {
  if (Container *container = rt.modify(a[0]))
    *container = {container->kind, container->isGlobal};
  return {};
}

static Datum copy(Runtime &rt, Arguments a) {
  return a[0].getDict() ? toDict(rt, a) : toSequence<Container::List>(rt, a);
}

/// A method that only dictionaries have.
template <Datum (*method)(Runtime &, const Container &, Arguments)>
static Datum ofDict(Runtime &rt, Arguments a) {
  if (!a[0].getDict())
    return rt.fail("expected a dictionary, but this is " + a[0].describeType());
  rt.read(a[0]);
  return method(rt, *a[0].getDict(), a);
}

static Datum keys(Runtime &rt, const Container &dict, Arguments) {
  return rt.make(Container::List, dict.keys);
}

static Datum values(Runtime &rt, const Container &dict, Arguments) {
  return rt.make(Container::List, dict.items);
}

static Datum entries(Runtime &rt, const Container &dict, Arguments) {
  std::vector<Datum> pairs;
  for (auto [key, item] : llvm::zip_equal(dict.keys, dict.items))
    pairs.push_back(rt.make(Container::Tuple, {key, item}));
  return rt.make(Container::List, std::move(pairs));
}

static Datum lookUp(Runtime &rt, const Container &dict, Arguments a) {
  if (std::optional<size_t> position = rt.findKey(dict, a[1]))
    return dict.items[*position];
  return a.size() > 2 ? a[2] : Datum();
}

static Datum update(Runtime &rt, const Container &, Arguments a) {
  addEntries(rt, a[0], a[1]);
  return {};
}

//===----------------------------------------------------------------------===//
// Methods of strings
//===----------------------------------------------------------------------===//

static Datum join(Runtime &rt, Arguments a) {
  llvm::ListSeparator separator(rt.expectString(a[0]));
  std::string text;
  for (const Datum &item : rt.getItems(a[1]))
    if (rt.checkLength(text.size()))
      text += StringRef(separator).str() + rt.show(item);
  return rt.makeString(text);
}

static Datum split(Runtime &rt, Arguments a) {
  StringRef text = rt.expectString(a[0]);
  SmallVector<StringRef> parts;
  if (a.size() == 1)
    llvm::SplitString(text, parts);
  else if (StringRef separator = rt.expectString(a[1]); separator.empty())
    return rt.fail("cannot look for an empty string");
  else if (rt.findText(text, separator); !rt.isStopped)
    text.split(parts, separator);
  std::vector<Datum> items;
  for (StringRef part : parts)
    items.push_back({part});
  return rt.make(Container::List, std::move(items));
}

static Datum replace(Runtime &rt, Arguments a) {
  return join(rt, {a[2], split(rt, a)});
}

static Datum startsWith(Runtime &rt, Arguments a) {
  return {rt.expectString(a[0]).starts_with(rt.expectString(a[1]))};
}

static Datum endsWith(Runtime &rt, Arguments a) {
  return {rt.expectString(a[0]).ends_with(rt.expectString(a[1]))};
}

static Datum strip(Runtime &rt, Arguments a) {
  return {rt.expectString(a[0]).trim()};
}

template <std::string (StringRef::*convert)() const>
static Datum changeCase(Runtime &rt, Arguments a) {
  return rt.makeString((rt.expectString(a[0]).*convert)());
}

ArrayRef<Builtin> Builtin::getMethods() {
  static constexpr Builtin methods[] = {
      {"append", 1, 1, append, true},
      {"clear", 0, 0, clear, true},
      {"copy", 0, 0, copy},
      {"count", 1, 1, countItem},
      {"endswith", 1, 1, endsWith},
      {"extend", 1, 1, extend, true},
      {"get", 1, 2, ofDict<lookUp>},
      {"index", 1, 1, indexOf},
      {"insert", 2, 2, insert, true},
      {"items", 0, 0, ofDict<entries>},
      {"join", 1, 1, join},
      {"keys", 0, 0, ofDict<keys>},
      {"lower", 0, 0, changeCase<&StringRef::lower>},
      {"pop", 0, 2, pop, true},
      {"remove", 1, 1, removeItem, true},
      {"replace", 2, 2, replace},
      {"reverse", 0, 0, inPlace<reversed>, true},
      {"sort", 0, 0, inPlace<sorted>, true},
      {"split", 0, 1, split},
      {"startswith", 1, 1, startsWith},
      {"strip", 0, 0, strip},
      {"update", 1, 1, ofDict<update>, true},
      {"upper", 0, 0, changeCase<&StringRef::upper>},
      {"values", 0, 0, ofDict<values>},
  };
  return methods;
}
