//===- Model.cpp - The integers of a loop nest, as polyhedra --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Model.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace spiral;
using namespace spiral::loops;
using llvm::formatv;

const Loop *Model::getLoop(const Node &node) {
  auto [known, isNew] = loops.try_emplace(&node);
  if (isNew && node.is(Kind::For))
    known->second = ignoreError(Loop::match(rewrite, node));
  return known->second ? &*known->second : nullptr;
}

SmallVector<const Loop *> Model::getLoopsAround(const Node &node) {
  SmallVector<const Loop *> around;
  for (const Node *part = &node; contains(part->parent); part = part->parent)
    if (const Loop *loop = getLoop(*part->parent);
        loop && part == &loop->getBody())
      around.insert(around.begin(), loop);
  return around;
}

Symbol Model::addSymbol(std::string text) {
  meanings.push_back({std::move(text)});
  return meanings.size() - 1;
}

Symbol Model::intern(const std::string &key, const Node &node,
                     bool isInvariant) {
  auto [known, isNew] = symbols.try_emplace(key, meanings.size());
  if (isNew)
    meanings.push_back(
        {(node.type->isSigned ? "" : "(long)") +
             (node.is(Kind::Declarator) ? node.text
                                        : rewrite.file.spellOperand(node)),
         isInvariant ? &node : nullptr});
  return known->second;
}

Symbol Model::getSymbol(const Loop &loop, Side side) {
  const Node &start = (*loop.node)[0].stripParentheses()[0];
  return intern(formatv("{0}{1}", static_cast<const void *>(loop.node),
                        side == Side::Sink ? "'" : ""),
                start.stripParentheses(), /*isInvariant=*/false);
}

//===----------------------------------------------------------------------===//
// Expressions
//===----------------------------------------------------------------------===//

/// The initialiser of a variable that the scope declares and never changes.
const Node *Model::getDefinition(const Node &use) {
  const c::Variable &variable = *use.variable;
  const Node *declarator = variable.declarator;
  if (!contains(declarator) || !declarator->hasInitializer ||
      declarator->contains(use) || !variable.isAutomatic ||
      variable.isReference || variable.isAssigned || variable.escapes ||
      variable.type->bits < 32)
    return nullptr;
  return &declarator->getBody();
}

std::optional<Affine> Model::convertVariable(const Node &use, Side side) {
  for (const Loop *loop : getLoopsAround(use))
    if (loop->counter == use.variable)
      return get(getSymbol(*loop, side));
  const Node *definition = getDefinition(use);
  return definition ? convert(*definition, side) : std::nullopt;
}

std::optional<std::pair<const Node *, const Node *>>
loops::matchExtremum(const Node &node, int64_t sign) {
  if (node.is(Kind::Call) &&
      StringRef(node.text).starts_with(sign > 0 ? "std::min<" : "std::max<") &&
      node.children.size() == 2)
    return std::pair(&node[0], &node[1]);
  if (!node.is(Kind::Conditional))
    return std::nullopt;
  const Node &test = node[0].stripParentheses();
  if (!test.is(Kind::Binary) ||
      !llvm::is_contained({"<", "<=", ">", ">="}, test.text))
    return std::nullopt;
  bool isSwapped = (test.text[0] == '<') != (sign > 0);
  if (getKey(test[isSwapped]) != getKey(node[1]) ||
      getKey(test[!isSwapped]) != getKey(node[2]))
    return std::nullopt;
  return std::pair(&node[1], &node[2]);
}

/// Sums may wrap around and back again, but not under a division or a test.
bool Model::mayWrap(const Node &operand, const c::Type &type) {
  return operand.find([&](const Node &node) {
    const Node *source = node.is(Kind::Cast)        ? &node[0]
                         : node.is(Kind::Reference) ? getDefinition(node)
                                                    : nullptr;
    if (source && (source->type->bits > node.type->bits ||
                   mayWrap(*source, type.isSigned ? *node.type : type)))
      return true;
    return !type.isSigned && (node.text == "-" || (node.is(Kind::Reference) &&
                                                   node.type->isSigned));
  });
}

/// The e of `(e < 0 ? e - (divisor - 1) : e)`, by which C divides downwards.
static const Node *matchFloor(Rewrite &rewrite, const Node &node,
                              int64_t divisor) {
  if (!node.is(Kind::Conditional))
    return nullptr;
  const Node &test = node[0].stripParentheses();
  const Node &lowered = node[1].stripParentheses();
  bool matches = test.is(Kind::Binary, "<") && test[1].is(Kind::Literal, "0") &&
                 lowered.is(Kind::Binary, "-") &&
                 pinConstant(rewrite, lowered[1]) == divisor - 1 &&
                 getKey(test[0]) == getKey(node[2]) &&
                 getKey(lowered[0]) == getKey(node[2]);
  return matches ? &node[2] : nullptr;
}

std::optional<Affine> Model::convertDivision(const Node &node, Side side) {
  if (mayWrap(node[0], *node.type) || !convert(node[0], side))
    return std::nullopt;
  int64_t operand = pinConstant(rewrite, node[1]).value_or(-1);
  bool isShift = node.text == ">>" || node.text == "<<";
  if (operand < !isShift || (isShift && operand > 30) ||
      (node.text == "&" && !llvm::isMask_64(operand)))
    return std::nullopt;
  if (const Node *floored =
          matchFloor(rewrite, node[0].stripParentheses(), operand);
      floored && node.text == "/")
    return convert(*floored, side)->divideDown(operand);

  Affine value = *convert(node[0], side);
  if (isShift)
    return node.text == "<<" ? value * (1 << operand)
                             : value.divideDown(1 << operand);
  if (node.text == "&")
    return value - value.divideDown(operand + 1) * (operand + 1);
  Affine quotient = value.divideTowardsZero(operand);
  return node.text == "/" ? quotient : value - quotient * operand;
}

static bool isLiteralOnly(const Node &expression) {
  return !expression.find([](const Node &node) {
    return node.children.empty() && !node.is(Kind::Literal);
  });
}

std::optional<Affine> Model::convertOperator(const Node &node, Side side) {
  if (node.is(Kind::Cast) && node.type->bits >= 32 &&
      (node.type->isSigned || node.type->bits >= node[0].type->bits) &&
      !(node.type->bits > node[0].type->bits &&
        mayWrap(node[0], *node[0].type)))
    return convert(node[0], side);
  if (node.is(Kind::Prefix, "+") || node.is(Kind::Prefix, "-")) {
    std::optional<Affine> a = convert(node[0], side);
    return a ? std::optional(*a * (node.text == "-" ? -1 : 1)) : a;
  }
  if (node.is(Kind::Binary, "+") || node.is(Kind::Binary, "-")) {
    std::optional<Affine> a = convert(node[0], side),
                          b = convert(node[1], side);
    if (!a || !b)
      return std::nullopt;
    return node.text == "+" ? *a + *b : *a - *b;
  }
  if (node.is(Kind::Binary, "*"))
    for (int n : {0, 1})
      if (isLiteralOnly(node[n]))
        if (std::optional<int64_t> factor = pinConstant(rewrite, node[n]))
          if (std::optional<Affine> other = convert(node[!n], side))
            return *other * *factor;
  return std::nullopt;
}

std::optional<Affine> Model::convert(const Node &expression, Side side) {
  const Node &node = expression.stripParentheses();
  if (!node.type->isInteger())
    return std::nullopt;
  if (node.is(Kind::Literal) && node.value)
    return getConstant(*node.value);
  if (std::optional<Affine> linear = node.is(Kind::Reference)
                                         ? convertVariable(node, side)
                                         : convertOperator(node, side))
    return linear;

  auto [known, isNew] = invariance.try_emplace(&node);
  if (isNew)
    known->second = isInvariant(node);
  bool isFixed = known->second;
  auto asSymbol = [&] { return get(intern(getKey(node), node, true)); };
  bool divides = node.is(Kind::Binary) &&
                 llvm::is_contained({"/", "%", ">>", "<<", "&"}, node.text);
  if (isFixed && (prefersSymbols || (divides && !isLiteralOnly(node[1]))))
    return asSymbol();

  if (divides)
    if (std::optional<Affine> quotient = convertDivision(node, side))
      return quotient;
  if (node.is(Kind::Conditional))
    if (std::optional<Set> test = convertCondition(node[0], side))
      if (auto a = convert(node[1], side), b = convert(node[2], side); a && b)
        return select(*test, *a, *b);
  if (isFixed)
    return asSymbol();
  // The last resort for `i * BLOCK` is the present value of the macro.
  if (node.is(Kind::Binary, "*"))
    for (int n : {0, 1})
      if (std::optional<Affine> other = convert(node[!n], side))
        if (std::optional<int64_t> factor = pinConstant(rewrite, node[n]))
          return *other * *factor;
  return std::nullopt;
}

std::optional<Set> Model::convertCondition(const Node &condition, Side side) {
  const Node &node = condition.stripParentheses();
  if (node.is(Kind::Prefix, "!")) {
    std::optional<Set> a = convertCondition(node[0], side);
    return a ? std::optional(getEverything() - *a) : a;
  }
  if (node.is(Kind::Binary, "&&") || node.is(Kind::Binary, "||")) {
    auto a = convertCondition(node[0], side),
         b = convertCondition(node[1], side);
    if (!a || !b)
      return std::nullopt;
    return node.text == "&&" ? *a & *b : *a | *b;
  }
  if (!node.is(Kind::Binary) ||
      !llvm::is_contained({"<", "<=", ">", ">=", "==", "!="}, node.text) ||
      mayWrap(node, *node[0].type) || mayWrap(node, *node[1].type))
    return std::nullopt;
  bool isSwapped = node.text[0] == '>';
  auto a = convert(node[isSwapped], side), b = convert(node[!isSwapped], side);
  if (!a || !b)
    return std::nullopt;
  if (node.text == "==" || node.text == "!=")
    return node.text == "==" ? a->is(*b) : (*a < *b) | (*b < *a);
  return node.text.size() == 1 ? *a < *b : *a <= *b;
}

//===----------------------------------------------------------------------===//
// Subscripts with symbolic strides
//===----------------------------------------------------------------------===//

/// Whether `node` is invariant, and has no counter of an outer loop either.
bool Model::isStride(const Node &node) {
  return isInvariant(node) && !node.find([&](const Node &use) {
    for (const Node *outer = roots[0]; outer && use.variable;
         outer = outer->parent)
      if (const Loop *loop = getLoop(*outer);
          loop && loop->counter == use.variable)
        return true;
    return false;
  });
}

static void add(Model::Polynomial &sum, const Model::Polynomial &addend,
                int64_t sign) {
  for (const auto &[stride, coefficient] : addend)
    if (auto [term, isNew] = sum.try_emplace(stride, coefficient * sign);
        !isNew)
      term->second = term->second + coefficient * sign;
}

std::optional<Model::Polynomial> Model::multiply(Polynomial product,
                                                 const Node &factor) {
  const Node &node = factor.stripParentheses();
  if (node.is(Kind::Binary, "*")) {
    std::optional<Polynomial> half = multiply(std::move(product), node[0]);
    return half ? multiply(std::move(*half), node[1]) : half;
  }
  Polynomial result;
  if (node.is(Kind::Literal) && node.value) {
    add(result, product, *node.value);
    return result;
  }
  if (node.is(Kind::Cast) && node.type->bits >= node[0].type->bits)
    return multiply(std::move(product), node[0]);
  std::optional<Affine> value = convert(node, Side::Source);
  if (!value)
    return std::nullopt;
  std::string key = getKey(node);
  factors.try_emplace(key, *value);
  factorTexts.try_emplace(key, rewrite.file.spellOperand(node));
  for (const auto &[stride, coefficient] : product) {
    Stride longer = stride;
    longer.insert(key);
    result.try_emplace(longer, coefficient);
  }
  return result;
}

std::optional<Model::Polynomial> Model::expand(const Node &expression,
                                               Side side) {
  const Node &node = expression.stripParentheses();
  if (node.is(Kind::Reference) && getDefinition(node))
    return expand(*getDefinition(node), side);
  if (node.is(Kind::Cast) && node.type->bits > 32 && node[0].type->isSigned)
    return expand(node[0], side);
  if (node.is(Kind::Binary, "+") || node.is(Kind::Binary, "-"))
    return expand({.terms = {{&node[0], false}, {&node[1], node.text == "-"}}},
                  side);
  if (node.is(Kind::Binary, "*") && node.type->isInteger())
    for (int n : {1, 0})
      if (isStride(node[n]) && !isStride(node[!n]))
        if (std::optional<Polynomial> other = expand(node[!n], side))
          return multiply(std::move(*other), node[n]);
  std::optional<Affine> value = convert(node, side);
  return value ? std::optional(Polynomial{{{}, *value}}) : std::nullopt;
}

std::optional<Model::Polynomial> Model::expand(const c::Selector &index,
                                               Side side) {
  Polynomial sum = {{{}, getConstant(0)}};
  for (auto [node, isNegated] : index.terms) {
    std::optional<Polynomial> term = expand(*node, side);
    if (!term)
      return std::nullopt;
    add(sum, *term, isNegated ? -1 : 1);
  }
  return sum;
}

std::string Model::spell(const Stride &stride) const {
  return llvm::join(
      llvm::map_range(
          stride, [&](const std::string &key) { return factorTexts.at(key); }),
      " * ");
}

//===----------------------------------------------------------------------===//
// Iterations
//===----------------------------------------------------------------------===//

/// Where `bound` lies beyond `counter`, in the direction of `sign`.
Set Model::getBeyond(const Affine &counter, const Node &bound, int64_t sign,
                     bool isInclusive, Side side) {
  if (auto both = matchExtremum(bound.stripParentheses(), sign))
    return getBeyond(counter, *both->first, sign, isInclusive, side) &
           getBeyond(counter, *both->second, sign, isInclusive, side);
  std::optional<Affine> value = convert(bound, side);
  isExact &= value.has_value();
  if (!value)
    return getEverything();
  return isInclusive ? counter * sign <= *value * sign
                     : counter * sign < *value * sign;
}

Set Model::getRange(const Loop &loop, Side side, bool withStep) {
  const Node &use = (*loop.node)[2].stripParentheses()[0];
  std::optional<Affine> counter =
      contains(loop.node) ? get(getSymbol(loop, side)) : convert(use, side);
  Set range = getEverything();
  if (!counter)
    return range;
  // What the start of an outer loop has read may have changed since.
  if (contains(loop.node) ||
      Scope(rewrite, *loop.node).isInvariant(*loop.start))
    range = getBeyond(*counter, *loop.start, -loop.getSign(), true, side);
  for (const Loop::Limit &limit : loop.limits)
    range &= getBeyond(*counter + getConstant(limit.margin), *limit.bound,
                       loop.getSign(), limit.isInclusive, side);
  if (withStep && std::abs(loop.step) > 1)
    if (std::optional<Affine> start = convert(*loop.start, side))
      range &= (*counter - *start).isMultipleOf(std::abs(loop.step));
  return range;
}

Set Model::getDomain(const Node &node, Side side) {
  Set domain = getContext();
  for (const Loop *loop : getLoopsAround(node))
    domain &= getRange(*loop, side);
  for (const Node *part = &node; contains(part->parent); part = part->parent) {
    const Node &whole = *part->parent;
    if ((whole.is(Kind::If) || whole.is(Kind::Conditional)) &&
        part != &whole[0])
      if (std::optional<Set> test = convertCondition(whole[0], side))
        domain = part == &whole[1] ? domain & *test : domain - *test;
  }
  return domain;
}

Set Model::getContext() {
  if (context)
    return *context;
  bool wasExact = isExact;
  context = getEverything();
  for (const Node *outer = roots[0]->parent; rewrite.code.contains(outer);
       outer = outer->parent)
    if (const Loop *loop = getLoop(*outer))
      *context &= getRange(*loop, Side::Source, /*withStep=*/false);
  isExact = wasExact;
  return *context;
}
