//===- Flow.cpp - Loop headers, and the flow of values in terms -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis.h"

using namespace spiral;
using namespace spiral::stml;

int64_t Header::getStep(const Term &increment, const c::Variable *counter) {
  if (!counter || increment.children.empty() ||
      increment[0].variable != counter || !counter->type->isInteger() ||
      counter->type->bits < 32 || counter->type->isVolatile)
    return 0;
  if (increment.text == "++" || increment.text == "--")
    return increment.text == "++" ? 1 : -1;
  if ((increment.text != "+=" && increment.text != "-=") ||
      !increment[1].is(Kind::Literal) ||
      !llvm::isUInt<20>(increment[1].value.value_or(-1)))
    return 0;
  return increment.text == "+=" ? *increment[1].value : -*increment[1].value;
}

/// OpenMP converts the limit to the type of the counter, which C may not.
static bool comparesAlike(const Header &header) {
  const c::Type &counter = *header.counter->type, &limit = *header.limit->type;
  if (StringRef(counter.canonical).starts_with("enum"))
    return false;
  if (counter.isSigned && !limit.isSigned && limit.bits >= 32)
    return header.step > 0 && header.start->is(Kind::Literal);
  return limit.bits <= counter.bits;
}

std::optional<Header> Header::match(const Term &loop) {
  if (!loop.is(Kind::For) || loop.isOpaque || !loop[1].is(Kind::Binary))
    return std::nullopt;
  const Term &first = loop[0], &test = loop[1];
  Header header = {.limit = &test[1], .isInclusive = test.text.size() == 2};
  if (first.is(Kind::Assignment, "="))
    header.counter = first[0].variable, header.start = &first[1];
  else if (first.is(Kind::Declaration) && first.children.size() == 1 &&
           first[0].hasInitializer)
    header.counter = first[0].variable, header.start = &first[0].getBody();
  header.step = getStep(loop[2], header.counter);
  bool hasMargin = test[0].is(Kind::Binary, "+") &&
                   test[0][1].is(Kind::Literal) && header.step > 0;
  header.isCanonical = !hasMargin && !test.isOpaque && !first.isOpaque &&
                       !loop[2].isOpaque &&
                       test[0].span.begin == test.span.begin;
  if (header.step == 0 ||
      (hasMargin ? test[0][0] : test[0]).variable != header.counter ||
      !header.limit->type->isInteger() ||
      mentions({header.start, header.limit}, header.counter) ||
      StringRef(test.text).take_while([](char c) { return c != '='; }) !=
          (header.step > 0 ? "<" : ">"))
    return std::nullopt;
  header.isCanonical &= comparesAlike(header);
  return header;
}

static std::optional<int64_t> evaluate(const Term &term) {
  if (term.value || !term.is(Kind::Binary))
    return llvm::isInt<32>(term.value.value_or(0)) ? term.value : std::nullopt;
  std::optional<int64_t> a = evaluate(term[0]), b = evaluate(term[1]);
  if (!a || !b || !llvm::is_contained({"+", "-", "*"}, term.text))
    return std::nullopt;
  int64_t value = term.text == "+"   ? *a + *b
                  : term.text == "-" ? *a - *b
                                     : *a * *b;
  return llvm::isUInt<31>(value) ? std::optional(value) : std::nullopt;
}

std::optional<int64_t> Header::countTrips() const {
  std::optional<int64_t> from = evaluate(*start), to = evaluate(*limit);
  if (!from || !to)
    return std::nullopt;
  int64_t length = (step > 0 ? *to - *from : *from - *to) + isInclusive;
  return std::max<int64_t>(length + std::abs(step) - 1, 0) / std::abs(step);
}

bool stml::overwrites(Terms code, const c::Variable &variable) {
  return llvm::any_of(code, [&](const Node *node) {
    if (!as(*node).mayMention(&variable))
      return false;
    if (node->is(Kind::Declarator) || node->is(Kind::Assignment, "="))
      return (node->variable ? node->variable : (*node)[0].variable) ==
             &variable;
    Terms parts = node->children;
    // A declaration hides the variable from nothing but its own scope.
    if (node->is(Kind::For))
      return overwrites(parts.take_front(), variable);
    if (node->is(Kind::If))
      return parts.size() == 3 && overwrites(parts[1], variable) &&
             overwrites(parts[2], variable);
    return (node->is(Kind::Block) || node->is(Kind::Declaration) ||
            node->is(Kind::Evaluation)) &&
           overwrites(parts, variable);
  });
}

bool stml::declares(Terms code, const c::Variable &variable) {
  return llvm::any_of(code, [&](const Node *node) {
    return as(*node).mayMention(&variable) &&
           (node->is(Kind::Declarator) ? node->variable == &variable
                                       : declares(node->children, variable));
  });
}

static bool holdsAny(const Node &whole, Terms wanted) {
  return !wanted.empty() && whole.isStatement() &&
         (llvm::is_contained(wanted, &whole) ||
          llvm::any_of(whole.children, [&](const Node *part) {
            return holdsAny(*part, wanted);
          }));
}

static bool readsOld(const Node &node, const c::Variable &variable,
                     Terms sources, bool isSet) {
  if (!as(node).mayMention(&variable) || llvm::is_contained(sources, &node))
    return false;
  if (node.is(Kind::Reference))
    return node.variable == &variable && !isSet;
  Terms parts = node.children;
  if (node.is(Kind::Assignment, "=") && node[0].variable)
    parts = parts.drop_front();
  bool isSequence = node.is(Kind::Block) || node.is(Kind::Declaration);
  bool repeatsSource = node.isLoop() && holdsAny(node, sources);
  isSet &= !repeatsSource;
  for (const Node *part : parts) {
    // A jump may come to a label from anywhere.
    if (isSet && as(*part).isOpaque &&
        part->find([](const Node &n) { return n.is(Kind::Label); }))
      isSet = false;
    if (readsOld(*part, variable, sources, isSet))
      return true;
    if (holdsAny(*part, sources))
      isSet = false;
    else if (isSequence ||
             (node.is(Kind::For) && part == parts[0] && !repeatsSource))
      isSet |= overwrites(part, variable);
  }
  return false;
}

bool stml::readsOldValue(Terms code, const c::Variable &variable,
                         Terms sources) {
  Term block;
  block.kind = Kind::Block;
  block.mask = Term::getBit(&variable);
  block.children.assign(code.begin(), code.end());
  return readsOld(block, variable, sources, /*isSet=*/false);
}

bool stml::isScratchIn(Terms code, const c::Variable &variable) {
  return variable.isAutomatic && !variable.isReference &&
         (declares(code, variable) ||
          (variable.type->isScalar() && !variable.escapes &&
           !readsOldValue(code, variable)));
}

bool stml::isAlwaysEvaluated(const Term &expression, const Term &code) {
  if (areEqual(expression, code))
    return true;
  Terms parts = code.children;
  std::optional<Header> header = Header::match(code);
  if (header && header->isCanonical && header->countTrips() > 0)
    parts = parts.take_back();
  else if (code.is(Kind::If) || code.is(Kind::Conditional) ||
           code.is(Kind::For) || code.is(Kind::Binary, "&&") ||
           code.is(Kind::Binary, "||"))
    parts = parts.take_front();
  else if (code.isOpaque || code.isLoop())
    return false;
  for (const Node *part : parts) {
    if (isAlwaysEvaluated(expression, as(*part)))
      return true;
    if (c::Effects effects(*part);
        !effects.jumps.empty() || !effects.unknowns.empty())
      break;
  }
  return false;
}
