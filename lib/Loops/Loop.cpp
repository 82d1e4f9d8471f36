//===- Loop.cpp - Counted loops, and what they leave unchanged ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Loop.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/CheckedArithmetic.h"
#include "llvm/Support/FormatVariadic.h"

using namespace spiral;
using namespace spiral::loops;
using llvm::Expected;
using llvm::formatv;

//===----------------------------------------------------------------------===//
// Invariance
//===----------------------------------------------------------------------===//

Scope::Scope(Rewrite &rewrite, ArrayRef<const Node *> roots)
    : rewrite(rewrite), roots(roots), effects(roots) {
  // At a barrier, an atomic or a task, other threads have their effects.
  for (const Node *root : roots)
    for (const c::Directive *line : rewrite.file.getDirectives(root->span))
      if (auto has =
              [&](StringRef w) { return llvm::is_contained(line->words, w); };
          has("omp") && !(has("parallel") && has("for")) && !has("simd"))
        effects.unknowns.push_back(root);
}

bool Scope::contains(const Node *node) const {
  return node && llvm::any_of(roots, [&](const Node *root) {
           return root->contains(*node);
         });
}

static bool areDifferentMembers(const c::Place &a, const c::Place &b) {
  return llvm::any_of(llvm::zip(a.path, b.path), [](auto pair) {
    return std::get<0>(pair).member != std::get<1>(pair).member;
  });
}

bool Scope::isInvariant(const c::Access &read) const {
  const c::Variable *variable = read.place.variable;
  if (variable && contains(variable->declarator))
    return false;
  if (variable && !variable->isReference && variable->type->isConst)
    return true;
  bool isExposed = !variable || variable->escapes || variable->isReference ||
                   read.place.hops > 0;
  if (isExposed && !effects.unknowns.empty() && !rewrite.isForced)
    return false;
  std::string base = read.place.getBaseKey();
  return llvm::all_of(effects.accesses, [&](const c::Access &write) {
    if (!write.isWrite)
      return true;
    if (write.place.getBaseKey() == base)
      return areDifferentMembers(read.place, write.place);
    return rewrite.isForced || !mayAlias(read, write) ||
           rewrite.assumeDisjoint(read, write);
  });
}

bool Scope::isInvariant(const Node &expression,
                        ArrayRef<const c::Variable *> ignored,
                        bool isAddress) const {
  c::Effects own(expression);
  if (isAddress)
    own.accesses.pop_back();
  return own.isPure() && !expression.find([&](const Node &node) {
    return node.variable && contains(node.variable->declarator) &&
           !llvm::is_contained(ignored, node.variable);
  }) && llvm::all_of(own.accesses, [&](const c::Access &read) {
           return llvm::is_contained(ignored, read.place.variable) ||
                  isInvariant(read);
         });
}

//===----------------------------------------------------------------------===//
// Matching
//===----------------------------------------------------------------------===//

static std::optional<int64_t> evaluate(const Node &expression) {
  const Node &node = expression.stripParentheses();
  if (node.value || node.children.empty())
    return node.value;
  std::optional<int64_t> a = evaluate(node[0]), b = evaluate(node.getBody());
  if (!a || !b)
    return std::nullopt;
  if (node.is(Kind::Prefix, "-") && node.type->isSigned)
    return llvm::checkedSub<int64_t>(0, *a);
  if (node.is(Kind::Binary, "+"))
    return llvm::checkedAdd(*a, *b);
  if (node.is(Kind::Binary, "-") && (node.type->isSigned || *a >= *b))
    return llvm::checkedSub(*a, *b);
  if (node.is(Kind::Binary, "*"))
    return llvm::checkedMul(*a, *b);
  if (node.is(Kind::Binary, "/") && *b > 0)
    return *a / *b;
  return std::nullopt;
}

std::optional<int64_t> loops::pinConstant(Rewrite &rewrite,
                                          const Node &expression) {
  std::optional<int64_t> value = evaluate(expression);
  if (!value || expression.find([&](const Node &node) {
        if (!node.value || node.is(Kind::Literal))
          return false;
        if (node.variable && rewrite.code.contains(node.variable->declarator))
          return true;
        return !rewrite.assume(formatv(
            "{0} == {1}", rewrite.file.spellOperand(node), *node.value));
      }))
    return std::nullopt;
  return value;
}

static bool isUseOf(const Node &node, const c::Variable *variable) {
  return node.stripParentheses().variable == variable;
}

static bool matchStart(const Node &part, Loop &loop) {
  const Node &node = part.stripParentheses();
  loop.declaresCounter = node.is(Kind::Declaration);
  if (loop.declaresCounter && node.children.size() == 1 &&
      node[0].hasInitializer) {
    loop.counter = node[0].variable;
    loop.start = &node[0].getBody();
  } else if (node.is(Kind::Assignment, "=")) {
    loop.counter = node[0].stripParentheses().variable;
    loop.start = &node[1];
  }
  return loop.counter && loop.counter->type->isInteger() &&
         !loop.counter->type->isVolatile && !loop.counter->isReference &&
         loop.start->type->isInteger() && !loop.start->is(Kind::List);
}

static std::optional<int64_t> matchStep(Rewrite &rewrite, const Node &part,
                                        const c::Variable *counter) {
  const Node &node = part.stripParentheses();
  if (node.children.empty() || !isUseOf(node[0], counter))
    return std::nullopt;
  if (node.text == "++" || node.text == "--")
    return node.text == "++" ? 1 : -1;
  if (!node.is(Kind::Assignment))
    return std::nullopt;
  const Node *sum = node.text == "=" ? &node[1].stripParentheses() : &node;
  if (sum != &node && !sum->is(Kind::Binary))
    return std::nullopt;
  bool adds = sum->text == "+" || sum->text == "+=";
  bool isSwapped = adds && isUseOf((*sum)[1], counter);
  if ((!adds && sum->text != "-" && sum->text != "-=") ||
      !isUseOf((*sum)[isSwapped], counter))
    return std::nullopt;
  std::optional<int64_t> step = pinConstant(rewrite, (*sum)[!isSwapped]);
  if (!step || *step == 0 || !llvm::isInt<31>(*step))
    return std::nullopt;
  return adds ? *step : -*step;
}

static bool matchLimits(const Node &part, Loop &loop) {
  const Node &node = part.stripParentheses();
  if (node.is(Kind::Binary, "&&"))
    return matchLimits(node[0], loop) && matchLimits(node[1], loop);
  if (!node.is(Kind::Binary))
    return false;
  if (const Node &sum = node[0].stripParentheses();
      node.text == "<" && loop.step > 0 && sum.is(Kind::Binary, "+") &&
      isUseOf(sum[0], loop.counter) && sum[1].is(Kind::Literal) &&
      sum[1].value) {
    loop.limits.push_back({&node[1], false, *sum[1].value});
    return node[1].type->isInteger() && llvm::isUInt<30>(*sum[1].value);
  }
  bool isSwapped = isUseOf(node[1], loop.counter);
  const Node &bound = node[!isSwapped];
  StringRef wanted = (loop.step > 0) != isSwapped ? "<" : ">";
  bool isInclusive = node.text == (wanted + "=").str();
  loop.limits.push_back({&bound, isInclusive});
  bool isAlone = !part.parent->is(Kind::Binary);
  return isUseOf(node[isSwapped], loop.counter) && bound.type->isInteger() &&
         (node.text == wanted || isInclusive ||
          (node.text == "!=" && std::abs(loop.step) == 1 && isAlone));
}

Expected<Loop> Loop::match(Rewrite &rewrite, const Node &node) {
  auto reject = [&](const Twine &reason) {
    return refuse(rewrite.quote(node) + " " + reason);
  };
  Loop loop = {.file = &rewrite.file, .node = &node};
  if (!node.is(Kind::For) || !matchStart(node[0], loop))
    return reject("does not start by setting one integer counter");
  loop.step = matchStep(rewrite, node[2], loop.counter).value_or(0);
  if (loop.step == 0)
    return reject("has no constant step");
  if (!matchLimits(node[1], loop) || loop.mentions(loop.counter))
    return reject("does not compare its counter with a limit");

  Scope body(rewrite, loop.getBody());
  bool isExposed = loop.counter->escapes && !rewrite.isForced;
  if (llvm::any_of(body.effects.accesses,
                   [&](const c::Access &access) {
                     return access.isWrite &&
                            access.place.variable == loop.counter;
                   }) ||
      (isExposed && !body.effects.unknowns.empty()) ||
      // A pointer to a local counter has not come about by chance.
      (isExposed && loop.counter->isAutomatic &&
       llvm::any_of(body.effects.accesses, [](const c::Access &access) {
         return !access.place.variable || access.place.variable->isReference;
       })))
    return reject("may change its counter in its body");
  for (const Limit &limit : loop.limits)
    if (!body.isInvariant(*limit.bound))
      return reject("may change its limit " + rewrite.quote(*limit.bound));
  return loop;
}

Expected<Loop> Loop::matchEditable(Rewrite &rewrite, const Node &node) {
  Expected<Loop> loop = match(rewrite, node);
  if (!loop)
    return loop;
  const Node &body = loop->getBody();
  if (!node.isSpelled || body.span.begin <= node.span.begin ||
      body.span.end != node.span.end)
    return refuse(rewrite.quote(node) + " has its body within a macro");
  if (!Scope(rewrite, body).isInvariant(*loop->start))
    return refuse(rewrite.quote(node) + " may change what its start " +
                  rewrite.quote(*loop->start) + " reads");
  if (llvm::Error error =
          checkNoDirectives(rewrite.file, {node.span.begin, body.span.begin}))
    return error;
  return loop;
}

SmallVector<const Node *> Loop::getBounds() const {
  SmallVector<const Node *> bounds = {start};
  for (const Limit &limit : limits)
    bounds.push_back(limit.bound);
  return bounds;
}

bool Loop::mentions(const c::Variable *variable) const {
  return llvm::any_of(getBounds(), [&](const Node *bound) {
    return bound->find(
        [&](const Node &node) { return node.variable == variable; });
  });
}

bool Loop::isPlain() const {
  auto isInt = [](const c::Type *type) {
    return type->isSigned && type->bits == 32;
  };
  return isInt(counter->type) &&
         llvm::all_of(getBounds(),
                      [&](const Node *bound) { return isInt(bound->type); });
}

//===----------------------------------------------------------------------===//
// Text
//===----------------------------------------------------------------------===//

/// Whether one of `operators` stands outside all brackets.
static bool hasAtTop(StringRef text, StringRef operators) {
  int depth = 0;
  for (auto [n, c] : llvm::enumerate(text)) {
    depth += (c == '(' || c == '[') - (c == ')' || c == ']');
    bool isArrow = text.substr(n).starts_with("->") ||
                   (n > 0 && text.substr(n - 1).starts_with("->"));
    if (depth == 0 && !isArrow && operators.contains(c))
      return true;
  }
  return false;
}

std::string loops::parenthesize(StringRef text) {
  return hasAtTop(text, "+-*/%<>=&|^?,") ? ("(" + text + ")").str()
                                         : text.str();
}

std::string loops::parenthesizeComparand(StringRef text) {
  return hasAtTop(text, "<>=&|^?,") ? ("(" + text + ")").str() : text.str();
}

std::string loops::plus(StringRef text, int64_t offset) {
  // A constant at the end takes the offset up.
  StringRef head = text.rtrim("0123456789");
  StringRef digits = text.drop_front(head.size());
  bool isSum = (head.ends_with(" + ") || head.ends_with(" - ")) &&
               !hasAtTop(text, "<>=&|^?,") &&
               !StringRef("*/%+-").contains(head.drop_back(3).back());
  if (int32_t last = 0; (isSum || head.empty()) &&
                        (digits == "0" || !digits.starts_with("0")) &&
                        !digits.getAsInteger(10, last)) {
    offset += head.ends_with("- ") ? -last : last;
    if (head.empty())
      return std::to_string(offset);
    text = head.drop_back(3);
  }
  if (offset == 0)
    return text.str();
  return formatv("{0} {1} {2}", parenthesizeComparand(text),
                 offset < 0 ? '-' : '+', std::abs(offset));
}

std::string loops::choose(StringRef a, StringRef comparison, StringRef b) {
  if (a == b)
    return a.str();
  return formatv("LOCUS_{0}({1}, {2})", comparison == "<" ? "MIN" : "MAX", a,
                 b);
}

/// A macro may hide operators from the functions above.
static std::string spellBound(const c::File &file, const Node &bound,
                              const c::Edits *edits) {
  std::string text = edits && bound.isSpelled
                         ? edits->apply(file.text, bound.span)
                         : file.spell(bound);
  bool hides = bound.find([&](const Node &node) {
    bool isOpen = !node.parent->is(Kind::Parentheses) && !node.isPrimary;
    return isOpen && (node.is(Kind::Macro) ||
                      (!node.isSpelled && node.parent->isSpelled) ||
                      (&node == &bound && !hasAtTop(text, "+-*/%<>=&|^?,")));
  });
  return hides && !bound.isPrimary ? "(" + text + ")" : text;
}

std::string Loop::getStart(const c::Edits *edits) const {
  std::string text = spellBound(*file, *start, edits);
  const c::Type &from = *start->type, &to = *counter->type;
  bool fits = (from.isSigned == to.isSigned && from.bits <= to.bits) ||
              (start->is(Kind::Literal) && from.canonical == "int");
  return fits ? text : "(" + to.spelling + ")" + parenthesize(text);
}

std::string Loop::getShifted(int64_t iterations) const {
  std::string sum = plus(counter->name, iterations * step);
  return counter->type->bits < 32
             ? "(" + counter->type->spelling + ")(" + sum + ")"
             : sum;
}

std::string Loop::getEnd(const c::Edits *edits) const {
  std::string end;
  for (const Limit &limit : limits) {
    std::string own = spellBound(*file, *limit.bound, edits);
    const c::Type &type = *limit.bound->type;
    bool isSigned = counter->type->isSigned;
    if (isSigned && !type.isSigned && type.bits >= 32)
      own = "(long)" + parenthesize(own);
    if (!isSigned && limit.margin > 0)
      own = choose(own, ">", std::to_string(limit.margin));
    own = plus(own, limit.isInclusive ? getSign() : -limit.margin);
    // An unsigned counter may be compared as a signed number.
    if (!isSigned && type.isSigned && !limit.bound->is(Kind::Literal) &&
        std::max(type.bits, 32U) > counter->type->bits)
      own = choose(own, ">", "0");
    end = end.empty() ? own : getEarlier(end, own);
  }
  return end;
}

std::string Loop::getEarlier(StringRef a, StringRef b) const {
  return choose(a, step > 0 ? "<" : ">", b);
}

std::string Loop::getLater(StringRef a, StringRef b) const {
  return choose(a, step > 0 ? ">" : "<", b);
}

std::string Loop::getHeaderWith(StringRef from, StringRef condition,
                                int64_t stride) const {
  const std::string &name = counter->name;
  std::string increment =
      std::abs(stride) == 1
          ? (stride > 0 ? "++" : "--")
          : formatv(" {0}= {1}", stride > 0 ? '+' : '-', std::abs(stride))
                .str();
  return formatv("for ({0} = {1}; {2} {3}; {2}{4})",
                 declaresCounter ? counter->type->declare(name) : name, from,
                 name, condition, increment);
}

std::string Loop::getHeader(StringRef from, StringRef to,
                            int64_t stride) const {
  return getHeaderWith(from,
                       (step > 0 ? "< " : "> ") + parenthesizeComparand(to),
                       stride ? stride : step);
}

std::string Loop::getHeader() const {
  if (limits.size() > 1 || !limits[0].isInclusive)
    return getHeader(getStart(), getEnd());
  return getHeaderWith(
      getStart(),
      (step > 0 ? "<= " : ">= ") +
          parenthesizeComparand(spellBound(*file, *limits[0].bound, nullptr)),
      step);
}

std::string Loop::getBodyText(const c::Edits &edits) const {
  return edits.apply(file->text,
                     {file->getLead(getBody()).begin, getBody().span.end}) +
         "\n";
}
