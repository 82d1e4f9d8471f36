//===- Analysis.cpp - What terms read and write ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis.h"

#include "llvm/ADT/StringExtras.h"

using namespace spiral;
using namespace spiral::stml;
using c::Access;

//===----------------------------------------------------------------------===//
// Effects
//===----------------------------------------------------------------------===//

/// Any part of what `object` is or points to.
static Access accessAll(const Node &object, bool isWrite) {
  c::Place place = {.isExact = false};
  if (object.type->kind == c::Type::Kind::Pointer || !object.variable)
    place.pointer = &object;
  else
    place.variable = object.variable;
  return {&object, place, !isWrite, isWrite};
}

void Analysis::addStatedEffects(const Term &term, c::Effects &effects) {
  auto access = [&](const Node &object, bool isWrite) {
    // As to its type, it may be anything.
    Term whole = as(object);
    whole.type = &factory.getUnknownType();
    Access all = accessAll(object, isWrite);
    all.node = &factory.add(std::move(whole));
    effects.accesses.push_back(all);
  };
  if (term.is(Kind::Call) && term.isPure)
    for (const Node *argument : term.children)
      if (argument->type->element)
        access(*argument, /*isWrite=*/false);

  bool isStated = false, isClear = true;
  for (StringRef line :
       term.notes ? ArrayRef(term.notes->pragmas) : ArrayRef<std::string>()) {
    SmallVector<StringRef> words = splitPragma(line);
    std::string verb = words.empty() ? "" : words[0].lower();
    bool isWrite = verb == "writes" || verb == "write";
    if (!line.contains_insensitive("stml") ||
        (!isWrite && verb != "reads" && verb != "read"))
      continue;

    for (StringRef name : ArrayRef(words).drop_front().take_until(
             [](StringRef w) { return w == "in"; })) {
      // Which of several it means need not be told.
      name = name.split('[').first;
      isClear &= file.identifiers.contains(name);
      for (const c::Variable &variable : file.variables)
        if (variable.name == name &&
            (variable.escapes ||
             variable.type->kind == c::Type::Kind::Pointer ||
             mentions(&term, &variable)))
          access(factory.makeReference(variable), isWrite);
    }

    isStated = true;
  }
  if (isStated && isClear)
    term.walk([&](const Node &node) {
      if (node.is(Kind::Call))
        llvm::erase(effects.unknowns, &node);
    });
  for (const Node *part : term.children)
    addStatedEffects(as(*part), effects);
}

const c::Effects &Analysis::getEffects(const Term &term) {
  auto [known, isNew] = cache.try_emplace(&term, term);
  if (isNew)
    addStatedEffects(term, known->second);
  return known->second;
}

c::Effects Analysis::getEffects(Terms code) {
  c::Effects all;
  for (const Node *node : code) {
    const c::Effects &own = getEffects(as(*node));
    llvm::append_range(all.accesses, own.accesses);
    llvm::append_range(all.unknowns, own.unknowns);
    llvm::append_range(all.jumps, own.jumps);
  }
  return all;
}

static bool isExposed(const Access &access) {
  const c::Variable *variable = access.place.variable;
  return !variable || variable->escapes || variable->isReference;
}

static bool shareBase(const c::Place &a, const c::Place &b) {
  return a.variable ? a.variable == b.variable
                    : b.pointer && areEqual(as(*a.pointer), as(*b.pointer));
}

bool Analysis::mayOverlap(const Access &a, const Access &b) {
  auto name = [](const c::Place &place) {
    return place.variable ? place.variable : place.pointer->variable;
  };
  if (!isExposed(a) || !isExposed(b))
    return false;
  // A pointer that is said to be apart is not itself what is meant.
  auto isElement = [&](const c::Place &place) {
    return place.pointer || name(place)->type->kind != c::Type::Kind::Pointer;
  };
  return mayAlias(a, b) &&
         !(isElement(a.place) && isElement(b.place) &&
           annotations.areApart(name(a.place), name(b.place)));
}

//===----------------------------------------------------------------------===//
// Subscripts
//===----------------------------------------------------------------------===//

namespace {
/// constant + Σ coefficient · atom
struct Sum {
  void add(const Term &term, int64_t factor);
  /// Removes the atom that is `variable`, and returns its coefficient.
  int64_t take(const c::Variable *variable) {
    auto *atom = llvm::find_if(
        atoms, [&](auto a) { return a.first->variable == variable; });
    int64_t coefficient = atom == atoms.end() ? 0 : atom->second;
    llvm::erase_if(atoms,
                   [&](auto a) { return a.first->variable == variable; });
    return coefficient;
  }

  SmallVector<std::pair<const Term *, int64_t>, 2> atoms;
  int64_t constant = 0;
};
} // namespace

void Sum::add(const Term &term, int64_t factor) {
  auto isSmall = [&](const Term &part) {
    return part.is(Kind::Literal) && part.value &&
           llvm::isInt<21>(*part.value) && llvm::isInt<21>(factor);
  };
  if (isSmall(term)) {
    constant += factor * *term.value;
  } else if (term.is(Kind::Binary, "+") || term.is(Kind::Binary, "-")) {
    add(term[0], factor);
    add(term[1], term.text == "+" ? factor : -factor);
  } else if (term.is(Kind::Binary, "*") &&
             (isSmall(term[0]) || isSmall(term[1]))) {
    bool n = isSmall(term[0]);
    add(term[n], factor * *term[!n].value);
  } else if (auto *atom = llvm::find_if(
                 atoms, [&](auto a) { return areEqual(*a.first, term); });
             atom != atoms.end()) {
    atom->second += factor;
  } else {
    atoms.emplace_back(&term, factor);
  }
}

/// Compares the accesses of two pieces of code.
class stml::SubscriptTest {
public:
  SubscriptTest(Analysis &analysis, const c::Effects &a, const c::Effects &b,
                ArrayRef<const c::Variable *> counters = {})
      : analysis(analysis), both{&a, &b}, counters(counters) {}

  /// Whether the two may touch one location, and at what `distances`.
  bool mayMeet(const Access &a, const Access &b);

  SmallVector<std::optional<int64_t>, 2> distances;
  /// The limits of counters that count up from 0 or more; null if they differ.
  llvm::DenseMap<const c::Variable *, const Term *> limits;

private:
  bool isFixed(const Term &term);
  SmallVector<Sum, 2> getDimensions(const c::Selector &index,
                                    const Term *&stride);
  bool mayBeEqual(Sum a, Sum b);

  Analysis &analysis;
  const c::Effects *both[2];
  ArrayRef<const c::Variable *> counters;
};

bool SubscriptTest::isFixed(const Term &term) {
  const c::Effects &own = analysis.getEffects(term);
  return own.isPure() &&
         llvm::none_of(
             counters,
             [&](const c::Variable *v) { return mentions(&term, v); }) &&
         llvm::all_of(both, [&](const c::Effects *effects) {
           return llvm::none_of(own.accesses, [&](const Access &read) {
             return (isExposed(read) && !effects->unknowns.empty()) ||
                    llvm::any_of(effects->accesses, [&](const Access &write) {
                      return write.isWrite &&
                             (shareBase(read.place, write.place) ||
                              analysis.mayOverlap(read, write));
                    });
           });
         });
}

/// `i * n + j` is two subscripts, where j counts up to n.
SmallVector<Sum, 2> SubscriptTest::getDimensions(const c::Selector &index,
                                                 const Term *&stride) {
  Sum sum;
  for (auto [node, isNegated] : index.terms)
    sum.add(as(*node), isNegated ? -1 : 1);
  stride = nullptr;
  if (sum.atoms.size() != 2 || sum.constant != 0)
    return {sum};
  for (size_t n : {0, 1}) {
    const Term &product = *sum.atoms[n].first, &column = *sum.atoms[!n].first;
    const Term *limit = limits.lookup(column.variable);
    for (size_t side : {0, 1})
      if (limit && product.is(Kind::Binary, "*") &&
          areEqual(product[side], *limit) && sum.atoms[0].second == 1 &&
          sum.atoms[1].second == 1 && isFixed(*limit)) {
        Sum row;
        row.add(product[!side], 1);
        stride = limit;
        return {row, Sum{{{&column, 1}}}};
      }
  }
  return {sum};
}

bool SubscriptTest::mayBeEqual(Sum a, Sum b) {
  std::optional<size_t> varying;
  int64_t slope = 0;
  for (auto [n, counter] : llvm::enumerate(counters)) {
    int64_t own = a.take(counter);
    if (own != b.take(counter) || (own != 0 && varying))
      return true;
    if (own != 0)
      varying = n, slope = own;
  }
  for (auto [atom, coefficient] : b.atoms)
    a.add(*atom, -coefficient);
  if (!llvm::all_of(a.atoms, [&](auto atom) {
        return atom.second == 0 && isFixed(*atom.first);
      }))
    return true;
  int64_t difference = a.constant - b.constant;
  if (!varying || difference % slope != 0)
    return !varying && difference == 0;
  std::optional<int64_t> &distance = distances[*varying];
  return std::exchange(distance, difference / slope)
             .value_or(difference / slope) == difference / slope;
}

bool SubscriptTest::mayMeet(const Access &a, const Access &b) {
  distances.assign(counters.size(), std::nullopt);
  if (!shareBase(a.place, b.place))
    return analysis.mayOverlap(a, b);
  if (a.place.pointer && !isFixed(as(*a.place.pointer)))
    return true;
  for (auto [x, y] : llvm::zip(a.place.path, b.place.path)) {
    if (x.member != y.member)
      return false;
    const Term *first = nullptr, *second = nullptr;
    SmallVector<Sum, 2> left = getDimensions(x, first),
                        right = getDimensions(y, second);
    if (first != second && !(first && second && areEqual(*first, *second)))
      continue;
    for (auto [p, q] : llvm::zip_equal(left, right))
      if (!mayBeEqual(p, q))
        return false;
  }
  return true;
}

//===----------------------------------------------------------------------===//
// Clashes
//===----------------------------------------------------------------------===//

static bool has(const Access &access, Analysis::Mode mode) {
  return (access.isRead && (mode & Analysis::Read)) ||
         (access.isWrite && (mode & Analysis::Write));
}

/// What control flow and unknown effects rule out.
static MaybeClash findUnknown(const c::Effects &a, Analysis::Mode first,
                              const c::Effects &b, Analysis::Mode second) {
  for (auto [own, other, mode] :
       {std::tuple(&a, &b, second), {&b, &a, first}}) {
    if (!own->jumps.empty())
      return Clash{own->jumps[0], nullptr};
    if (own->unknowns.empty())
      continue;
    if (!other->unknowns.empty())
      return Clash{own->unknowns[0], other->unknowns[0]};
    for (const Access &access : other->accesses)
      if (has(access, mode) && isExposed(access) &&
          !(access.place.variable && access.place.variable->type->isConst))
        return Clash{own->unknowns[0], access.node};
  }
  return std::nullopt;
}

MaybeClash Analysis::findClash(const c::Effects &a, Mode first,
                               const c::Effects &b, Mode second) {
  if (MaybeClash clash = findUnknown(a, first, b, second))
    return clash;
  SubscriptTest test(*this, a, b);
  for (const Access &x : a.accesses)
    if (has(x, first))
      for (const Access &y : b.accesses)
        if (has(y, second) && test.mayMeet(x, y))
          return Clash{x.node, y.node};
  return std::nullopt;
}

/// Notes the limit of each variable that `code` uses as a counter alone.
static void
findLimits(const Term &code, SmallVectorImpl<const c::Variable *> &active,
           llvm::DenseMap<const c::Variable *, const Term *> &limits) {
  if (code.is(Kind::Reference) && !llvm::is_contained(active, code.variable))
    limits[code.variable] = nullptr;
  if ((code.is(Kind::Assignment) || code.text == "++" || code.text == "--") &&
      code[0].variable)
    limits[code[0].variable] = nullptr;
  std::optional<Header> header = Header::match(code);
  if (!header || header->step < 0 || header->isInclusive ||
      header->counter->escapes || !header->start->is(Kind::Literal)) {
    for (const Node *part : code.children)
      findLimits(as(*part), active, limits);
    return;
  }
  auto [known, isNew] = limits.try_emplace(header->counter, header->limit);
  if (known->second && !areEqual(*known->second, *header->limit))
    known->second = nullptr;
  active.push_back(header->counter);
  findLimits(code.getBody(), active, limits);
  active.pop_back();
}

MaybeClash
Analysis::findDependence(Terms first, Terms second,
                         ArrayRef<const c::Variable *> counters,
                         function_ref<bool(Distances)> matters,
                         function_ref<bool(const c::Variable &)> isScratch) {
  c::Effects a = getEffects(first), b = getEffects(second);
  if (MaybeClash clash = findUnknown(a, Either, b, Either))
    return clash;
  SubscriptTest test(*this, a, b, counters);
  SmallVector<const c::Variable *> active;
  for (const Node *code : llvm::concat<const Node *const>(first, second))
    findLimits(as(*code), active, test.limits);
  llvm::SmallDenseMap<const c::Variable *, bool> scratch;
  auto isIgnored = [&](const c::Variable *variable) {
    auto [known, isNew] = scratch.try_emplace(variable);
    if (isNew)
      known->second = variable->isAutomatic && !variable->isReference &&
                      isScratch(*variable);
    return known->second;
  };
  for (const Access &x : a.accesses)
    for (const Access &y : b.accesses)
      if ((x.isWrite || y.isWrite) &&
          !(x.place.variable && x.place.variable == y.place.variable &&
            isIgnored(x.place.variable)) &&
          test.mayMeet(x, y) && matters(test.distances))
        return Clash{x.node, y.node};
  return std::nullopt;
}

bool Analysis::isIndependent(const Term &loop,
                             SmallVectorImpl<const c::Variable *> &privates) {
  std::optional<Header> header = Header::match(loop);
  if (!header)
    return false;
  const Term &body = loop.getBody();
  c::Effects effects = getEffects(body);
  bool isStated = loop.hasPragma("iteration_independent");
  if (isStated)
    effects.unknowns.clear();
  llvm::erase_if(effects.jumps,
                 [](const Node *jump) { return jump->text == "continue"; });
  // The start is evaluated once, but by OpenMP perhaps in each thread.
  c::Effects bounds = getEffects({header->start, &loop[1]});
  if (!bounds.isPure() || findClash(effects, Write, bounds, Read) ||
      llvm::any_of(effects.accesses, [](const Access &access) {
        return access.place.variable && access.place.variable->isThreadLocal;
      }))
    return false;

  auto isScratch = [&](const c::Variable &variable) {
    return isScratchIn(&body, variable);
  };
  for (const Access &access : effects.accesses)
    if (const c::Variable *variable = access.place.variable;
        access.isWrite && variable && !declares(&body, *variable) &&
        isScratch(*variable) && !llvm::is_contained(privates, variable))
      privates.push_back(variable);
  // The values of a counter that cannot wrap lie whole steps apart.
  int64_t step = header->counter->type->isSigned ? header->step : 1;
  auto isCarried = [&](Distances distances) {
    return distances[0] != 0 && distances[0].value_or(0) % step == 0;
  };
  return isStated || !findDependence(body.children, body.children,
                                     header->counter, isCarried, isScratch);
}
