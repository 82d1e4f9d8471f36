//===- Dependences.cpp - Which accesses must keep their order -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Dependences.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace spiral;
using namespace spiral::loops;
using c::Access;
using llvm::formatv;

void Dependences::ignoreScratch(ArrayRef<const Node *> bodies) {
  for (const Node *body : bodies)
    for (const Loop *loop : model.getLoopsAround(*body))
      ignored.insert(loop->counter);
  llvm::SmallPtrSet<const c::Variable *, 8> seen;
  for (const Access &access : model.effects.accesses) {
    const c::Variable *variable = access.place.variable;
    if (!access.isWrite || !variable || ignored.contains(variable) ||
        !seen.insert(variable).second)
      continue;
    if (llvm::all_of(bodies, [&](const Node *body) {
          return model.contains(variable->declarator)
                     ? variable->isAutomatic
                     : variable->type->isScalar() &&
                           isSetBeforeUse(*variable, *body) &&
                           model.rewrite.release(*variable, *body);
        }))
      ignored.insert(variable);
  }
}

/// The largest node around `access` that runs as often.
static const Node *getBranch(const Access &access) {
  const Node *node = access.node;
  while (node->parent->parent && !node->parent->isLoop() &&
         !node->parent->is(Kind::If) && !node->parent->is(Kind::Conditional))
    node = node->parent;
  return node;
}

const Set &Dependences::getDomain(const Access &access, Side side) {
  const Node *node = getBranch(access);
  auto known = domains.find({node, side});
  if (known == domains.end())
    known = domains.emplace(std::pair(node, side), model.getDomain(*node, side))
                .first;
  return known->second;
}

std::optional<std::vector<Model::Stride>>
loops::getShape(const Model::Polynomial &a, const Model::Polynomial &b) {
  std::set<Model::Stride> all;
  for (const Model::Polynomial *index : {&a, &b})
    for (const Model::Stride &stride : llvm::make_first_range(*index))
      all.insert(stride);
  std::vector<Model::Stride> shape(all.begin(), all.end());
  std::ranges::sort(shape, {}, &Model::Stride::size);
  for (size_t n = 1; n < shape.size(); ++n)
    if (shape[n].size() != n || !std::ranges::includes(shape[n], shape[n - 1]))
      return std::nullopt;
  return shape;
}

static Affine getCoefficient(const Model::Polynomial &index,
                             const Model::Stride &stride) {
  auto term = index.find(stride);
  return term == index.end() ? index.begin()->second * 0 : term->second;
}

bool Dependences::confine(const Access &access, const Model::Polynomial &index,
                          ArrayRef<Model::Stride> shape, Side side) {
  for (size_t n = 0; n + 1 < shape.size(); ++n) {
    std::string added;
    std::ranges::set_difference(shape[n + 1], shape[n], &added);
    Affine coefficient = getCoefficient(index, shape[n]);
    const Set &domain = getDomain(access, side);
    if (!model.ruleOut(domain & ((coefficient < coefficient * 0) |
                                 (model.getFactor(added) <= coefficient)),
                       domain))
      return false;
  }
  return true;
}

/// Where two indices are equal, if that can be told.
std::optional<Set> Dependences::equate(const Access &source, const Access &sink,
                                       size_t position) {
  auto expand = [&](const Access &access, Side side) -> const auto & {
    const c::Selector &index = access.place.path[position];
    auto [known, isNew] = indices.try_emplace({&index, side});
    if (isNew)
      known->second = model.expand(index, side);
    return known->second;
  };
  const auto &a = expand(source, Side::Source), &b = expand(sink, Side::Sink);
  if (!a || !b)
    return std::nullopt;
  auto shape = getShape(*a, *b);
  auto isConfined = [&](const Access &access, const auto &index, Side side) {
    auto [known, isNew] = confined.try_emplace({&index, *shape});
    if (isNew)
      known->second = confine(access, index, *shape, side);
    return known->second;
  };
  if (shape && isConfined(source, *a, Side::Source) &&
      isConfined(sink, *b, Side::Sink)) {
    Set equal = model.getEverything();
    for (const Model::Stride &stride : *shape)
      equal &= getCoefficient(*a, stride).is(getCoefficient(*b, stride));
    return equal;
  }

  // The strides may be macros, with values.
  Affine difference = model.getConstant(0);
  for (auto [access, side] :
       {std::pair(&source, Side::Source), {&sink, Side::Sink}})
    for (auto [node, isNegated] : access->place.path[position].terms) {
      std::optional<Affine> term = model.convert(*node, side);
      if (!term)
        return std::nullopt;
      difference =
          difference + *term * (isNegated == (side == Side::Sink) ? 1 : -1);
    }
  return difference.is(difference * 0);
}

std::string Dependences::describe(const Access &source, const Access &sink,
                                  const Set &pairs, bool isCertain) {
  StringRef kind = !source.isWrite ? "anti" : sink.isRead ? "flow" : "output";
  std::string text = formatv(
      "{0} {1} dependence from {2} to {3}", isCertain ? "the" : "a possible",
      kind, model.rewrite.quote(*source.node), model.rewrite.quote(*sink.node));
  if (!isCertain)
    return text;
  Linear sample = pairs.getSample();
  SmallVector<std::string> distances, counters;
  for (auto [a, b] : llvm::zip(model.getLoopsAround(*source.node),
                               model.getLoopsAround(*sink.node))) {
    distances.push_back(
        std::to_string(sample[model.getSymbol(*b, Side::Sink)] -
                       sample[model.getSymbol(*a, Side::Source)]));
    counters.push_back(a->counter->name);
    if (a != b)
      break;
  }
  return formatv("{0}, with distance ({1}) in ({2})", text,
                 llvm::join(distances, ", "), llvm::join(counters, ", "));
}

std::pair<Set, std::string> Dependences::getConflicts(const Access &source,
                                                      const Access &sink) {
  const c::Place &a = source.place, &b = sink.place;
  Set pairs = model.getEverything();
  if (a.getBaseKey() != b.getBaseKey()) {
    if (model.rewrite.isForced || !mayAlias(source, sink) ||
        model.rewrite.assumeDisjoint(source, sink))
      return {model.getNothing(), ""};
    return {pairs, ", as the two may overlap"};
  }
  if (a.pointer && !model.isInvariant(*a.pointer))
    return {pairs,
            ", as the pointer " + model.rewrite.quote(*a.pointer) + " varies"};

  std::string doubt =
      a.isExact && b.isExact ? "" : ", as an address is not known exactly";
  for (size_t n = 0; n < std::min(a.path.size(), b.path.size()); ++n) {
    if (a.path[n].member != b.path[n].member)
      return {model.getNothing(), ""};
    if (std::optional<Set> equal = equate(source, sink, n))
      pairs &= *equal;
    else
      doubt = ", as a subscript is not affine";
  }
  return {pairs, doubt};
}

bool Dependences::isExact(const Access &source, const Access &sink) {
  return getConflicts(source, sink).second.empty();
}

std::optional<std::string> Dependences::find(const Access &source,
                                             const Access &sink,
                                             function_ref<Set()> getPairs) {
  if ((!source.isWrite && !sink.isWrite) ||
      ignored.contains(source.place.variable) ||
      ignored.contains(sink.place.variable))
    return std::nullopt;
  auto [pairs, doubt] = getConflicts(source, sink);
  if (pairs.isEmpty())
    return std::nullopt;
  pairs = pairs & getPairs();
  if (pairs.isEmpty())
    return std::nullopt;
  pairs = pairs & getDomain(source, Side::Source) & getDomain(sink, Side::Sink);
  if (pairs.isEmpty() || (doubt.empty() && model.ruleOutByMacros(pairs)))
    return std::nullopt;
  if (!pairs.get())
    doubt = ", as the loops are too complex to tell";
  return describe(source, sink, pairs, doubt.empty()) + doubt;
}

llvm::Error Dependences::check(Reversal reversal, StringRef consequence) {
  return check(llvm::to_vector_of<const Access *>(
                   llvm::make_pointer_range(model.effects.accesses)),
               reversal, consequence);
}

llvm::Error Dependences::check(const Set &reversed, StringRef consequence) {
  // Unrolled code repeats its accesses.
  std::set<std::tuple<const Node *, std::string, bool, bool>> seen;
  SmallVector<const Access *> distinct;
  for (const Access &access : model.effects.accesses)
    if (seen.emplace(getBranch(access), getKey(*access.node), access.isRead,
                     access.isWrite)
            .second)
      distinct.push_back(&access);
  return check(
      distinct, [&](const Access &, const Access &) { return reversed; },
      consequence);
}

llvm::Error Dependences::check(ArrayRef<const Access *> accesses,
                               Reversal reversal, StringRef consequence) {
  constexpr StringRef advice = "; force=True overrides this";
  if (model.rewrite.isForced)
    return llvm::Error::success();
  if (!model.effects.unknowns.empty())
    return refuse("the effects of " +
                  model.rewrite.quote(*model.effects.unknowns[0]) +
                  " are unknown, so it may depend on any iteration" + advice);
  // A flow dependence is the one that users know best.
  for (bool wantsFlow : {true, false})
    for (const Access &source : llvm::make_pointee_range(accesses))
      for (const Access &sink : llvm::make_pointee_range(accesses))
        if ((source.isWrite && sink.isRead) == wantsFlow)
          if (auto found =
                  find(source, sink, [&] { return reversal(source, sink); }))
            return refuse(consequence + " " + *found + advice);
  return llvm::Error::success();
}

bool loops::hasExactDependences(Rewrite &rewrite) {
  Model model(rewrite, rewrite.code.statements);
  if (!model.effects.unknowns.empty() || !model.effects.jumps.empty())
    return false;
  for (const Node *root : model.roots)
    if (root->find([&](const Node &node) {
          const Loop *loop = model.getLoop(node);
          if (loop)
            model.getRange(*loop, Side::Source);
          return node.is(Kind::OtherLoop, "do") ? node[0].value != 0
                                                : node.isLoop() && !loop;
        }))
      return false;
  Dependences dependences(model);
  for (const Access &source : model.effects.accesses)
    for (const Access &sink : model.effects.accesses)
      if (source.isWrite && !dependences.isExact(source, sink))
        return false;
  return model.isExact;
}
