//===- Effects.cpp - What code reads and writes ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "C/Effects.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace spiral;
using namespace spiral::c;
using TypeKind = c::Type::Kind;

std::string Place::getBaseKey() const {
  return variable ? llvm::formatv("&{0}", static_cast<const void *>(variable))
                  : getKey(*pointer);
}

namespace {
class Collector {
public:
  Collector(ArrayRef<const Node *> code, Effects &effects)
      : code(code), effects(effects) {}

  void visit(const Node &node);
  Place follow(const Node &pointer);

private:
  bool isInside(const Node *node) const {
    return node && llvm::any_of(code, [&](const Node *root) {
             return root->contains(*node);
           });
  }
  void visitChildren(const Node &node);
  void visitJump(const Node &node);
  void access(const Node &lvalue, bool isRead, bool isWrite);
  Place locate(const Node &lvalue);
  Place followInitializer(const Node &reference);
  Place locateReferent(const Node &reference);

  /// How many of these are around the present node.
  unsigned loops = 0, switches = 0;
  ArrayRef<const Node *> code;
  Effects &effects;
};
} // namespace

bool c::isLValue(const Node &node) {
  return node.is(Kind::Reference) || node.is(Kind::Subscript) ||
         node.is(Kind::Member) || node.is(Kind::Prefix, "*");
}

static void select(Place &place, Selector selector) {
  place.mayOverrun = false;
  if (place.isExact)
    place.path.push_back(std::move(selector));
}

static void advance(Place &place, const Node &offset, bool isNegated) {
  if (offset.is(Kind::Literal, "0"))
    return;
  if (place.mayOverrun &&
      (place.path.size() != 1 || !place.path[0].member.empty())) {
    place.path.clear();
    place.isExact = false;
  }
  if (place.isExact)
    place.path.back().terms.push_back({&offset, isNegated});
}

/// A pointer to the first row may be meant for the whole array.
static Place allowOverrun(Place place) {
  place.mayOverrun |=
      place.path.size() > 1 && place.path.end()[-2].terms.empty();
  return place;
}

Place Collector::followInitializer(const Node &reference) {
  const Variable &variable = *reference.variable;
  const Node *declarator = variable.declarator;
  visit(reference);
  if (!variable.isAutomatic || variable.isAssigned || variable.escapes ||
      !isInside(declarator) || !declarator->hasInitializer ||
      declarator->contains(reference))
    return {.pointer = &reference, .path = {{}}};
  const Node &initializer = declarator->getBody();
  if (!initializer.type->element || !variable.type->element ||
      initializer.type->element->canonical != variable.type->element->canonical)
    return {.pointer = &reference, .path = {{}}};
  // What it reads has been read at the declaration.
  Effects ignored;
  return allowOverrun(Collector(code, ignored).follow(initializer));
}

Place Collector::locateReferent(const Node &reference) {
  const Node &declarator = *reference.variable->declarator;
  Effects ignored;
  if (declarator.hasInitializer && !declarator.contains(reference))
    if (Place place = Collector(code, ignored).locate(declarator.getBody());
        ignored.unknowns.empty())
      return place;
  effects.unknowns.push_back(&reference);
  return {.variable = reference.variable};
}

Place Collector::follow(const Node &pointer) {
  const Node &node = pointer.stripParentheses();
  TypeKind kind = node.type->kind;
  if ((kind == TypeKind::Array || kind == TypeKind::Vector) && isLValue(node)) {
    Place place = locate(node);
    place.hops += kind == TypeKind::Vector;
    select(place, {});
    return place;
  }
  if (node.is(Kind::Binary, "+") || node.is(Kind::Binary, "-")) {
    bool isSwapped = node[0].type->isInteger();
    Place place = allowOverrun(follow(node[isSwapped]));
    visit(node[!isSwapped]);
    advance(place, node[!isSwapped], node.text == "-");
    return place;
  }
  if (node.is(Kind::Prefix, "&")) {
    Place place = locate(node[0]);
    place.mayOverrun = true;
    return place;
  }
  // A null pointer leads nowhere.
  if (node.is(Kind::Conditional) && node[2].is(Kind::Literal, "0")) {
    visit(node[0]);
    return follow(node[1]);
  }
  if (node.is(Kind::Reference) && kind == TypeKind::Pointer)
    return followInitializer(node);
  visit(node);
  return {.pointer = &node, .path = {{}}};
}

Place Collector::locate(const Node &lvalue) {
  const Node &node = lvalue.stripParentheses();
  if (node.is(Kind::Reference) && node.variable->isReference &&
      isInside(node.variable->declarator))
    return locateReferent(node);
  if (node.variable)
    return {.variable = node.variable};
  if (node.is(Kind::Prefix, "*"))
    return follow(node[0]);
  if (node.is(Kind::Subscript)) {
    Place place = follow(node[0]);
    visit(node[1]);
    advance(place, node[1], /*isNegated=*/false);
    return place;
  }
  if (node.is(Kind::Member)) {
    Place place = node.text[0] == '.' ? locate(node[0]) : follow(node[0]);
    place.isExact &= !node.sharesStorage;
    select(place, {.member = StringRef(node.text).ltrim(".->")});
    return place;
  }
  visit(node);
  effects.unknowns.push_back(&node);
  return {.pointer = &node, .isExact = false};
}

void Collector::access(const Node &lvalue, bool isRead, bool isWrite) {
  const Node &node = lvalue.stripParentheses();
  Place place = locate(node);
  if (node.type->isVolatile)
    effects.unknowns.push_back(&node);
  effects.accesses.push_back({&node, std::move(place), isRead, isWrite});
}

void Collector::visitChildren(const Node &node) {
  llvm::SaveAndRestore outerLoops(loops, loops + node.isLoop());
  llvm::SaveAndRestore outerSwitches(switches,
                                     switches + node.is(Kind::Switch));
  for (const Node *child : node.children)
    visit(*child);
}

void Collector::visitJump(const Node &node) {
  bool staysInside = node.is(Kind::Jump, "continue") ? loops > 0
                     : node.is(Kind::Jump, "break")
                         ? loops + switches > 0
                         : node.is(Kind::Label, "") && switches > 0;
  if (!staysInside)
    effects.jumps.push_back(&node);
  visitChildren(node);
}

void Collector::visit(const Node &node) {
  if (isLValue(node)) {
    if (node.type->kind == TypeKind::Array)
      return void(locate(node));
    return access(node, /*isRead=*/true, /*isWrite=*/false);
  }
  switch (node.kind) {
  case Kind::Declarator:
    visitChildren(node);
    if (node.variable->isAutomatic && !node.variable->isReference)
      access(node, /*isRead=*/false, /*isWrite=*/true);
    return;
  case Kind::Assignment:
    visit(node[1]);
    return access(node[0], /*isRead=*/node.text != "=", /*isWrite=*/true);
  case Kind::Prefix:
  case Kind::Postfix:
    if (node.text == "++" || node.text == "--")
      return access(node[0], /*isRead=*/true, /*isWrite=*/true);
    return node.text == "&" ? void(locate(node[0])) : visit(node[0]);
  case Kind::Jump:
  case Kind::Label:
    return visitJump(node);
  case Kind::Call:
  case Kind::OtherExpression:
  case Kind::OtherStatement:
    if (!node.isPure)
      effects.unknowns.push_back(&node);
    return visitChildren(node);
  default:
    return visitChildren(node);
  }
}

Effects::Effects(ArrayRef<const Node *> code) {
  Collector collector(code, *this);
  for (const Node *node : code)
    collector.visit(*node);
}

bool Effects::isPure() const {
  return unknowns.empty() && jumps.empty() &&
         llvm::none_of(accesses, [](const Access &a) { return a.isWrite; });
}

//===----------------------------------------------------------------------===//
// Aliases
//===----------------------------------------------------------------------===//

static bool haveCompatibleTypes(const Node &a, const Node &b) {
  auto coversAll = [](const Node &node) {
    return !node.type->isScalar() || node.type->bits == 8 || node.sharesStorage;
  };
  return coversAll(a) || coversAll(b) ||
         (a.type->kind == b.type->kind && a.type->bits == b.type->bits);
}

static bool isNamedObject(const Place &place) {
  return place.variable && !place.variable->isReference;
}

/// The pointer variable that `place` is reached through, if it never changes.
static const Variable *getFixedPointer(const Place &place) {
  const Variable *variable = place.pointer ? place.pointer->variable : nullptr;
  return variable && variable->isAutomatic && !variable->isAssigned &&
                 !variable->escapes && place.hops == 0
             ? variable
             : nullptr;
}

/// Whether `restrict` speaks of both accesses. One in a block says nothing of
/// other blocks, or of other runs of its own.
static bool isRestricted(const Variable *pointer, const Node &a,
                         const Node &b) {
  if (!pointer || !pointer->type->isRestrict || !pointer->declarator)
    return pointer && pointer->type->isRestrict;
  const Node *block = pointer->declarator->parent->parent;
  for (const Node *outer = block; outer; outer = outer->parent)
    if (outer->isLoop())
      return false;
  return block && block->contains(a) && block->contains(b);
}

/// Whether it is certain that the pointer or reference of `indirect` does not
/// lead to `other`.
static bool cannotReach(const Place &indirect, const Place &other,
                        const Node &a, const Node &b) {
  const Variable *pointer = getFixedPointer(indirect);
  if (isNamedObject(other) && other.hops == 0) {
    const Variable &object = *other.variable;
    // A parameter is older than the function's own variables.
    if (!object.escapes || indirect.hops > 0 ||
        (pointer && pointer->isParameter && object.isAutomatic))
      return true;
  }
  if (!isRestricted(pointer, a, b))
    return false;
  // A pointer that is derived from a restricted one may be used beside it.
  const Variable *second = getFixedPointer(other);
  return isNamedObject(other) || (second && second->isParameter) ||
         isRestricted(second, a, b);
}

Place c::getOrigin(Place place) {
  while (const Variable *pointer = getFixedPointer(place)) {
    const Node *declarator = pointer->declarator;
    if (!declarator || !declarator->hasInitializer ||
        declarator->find([&](const Node &node) {
          return node.is(Kind::Reference) && node.variable == pointer;
        }))
      break;
    Effects ignored;
    place = Collector({}, ignored).follow(declarator->getBody());
  }
  return {.variable = place.variable,
          .pointer = place.pointer,
          .isExact = false,
          .hops = place.hops};
}

bool c::mayAlias(const Access &a, const Access &b) {
  auto areApart = [&](const Place &x, const Place &y) {
    if (isNamedObject(x) && isNamedObject(y))
      return x.variable != y.variable;
    return x.getBaseKey() != y.getBaseKey() &&
           ((!isNamedObject(x) && cannotReach(x, y, *a.node, *b.node)) ||
            (!isNamedObject(y) && cannotReach(y, x, *a.node, *b.node)));
  };
  return haveCompatibleTypes(*a.node, *b.node) && !areApart(a.place, b.place) &&
         !areApart(getOrigin(a.place), getOrigin(b.place));
}

bool c::mayTrap(const Node &expression) {
  auto isIndirect = [](const Access &access) {
    return access.place.pointer || access.node->find([](const Node &node) {
      return node.is(Kind::Subscript) || node.is(Kind::Prefix, "*");
    });
  };
  return llvm::any_of(Effects(expression).accesses, isIndirect) ||
         expression.find([](const Node &node) {
           bool divides =
               node.is(Kind::Binary, "/") || node.is(Kind::Binary, "%");
           return (node.is(Kind::Call) && !node.isTotal) ||
                  (divides && node.type->isInteger() &&
                   node[1].stripParentheses().value.value_or(0) <= 0);
         });
}

bool c::isAlwaysEvaluated(const Node &node, const Node &statement) {
  for (const Node *part = &node; part != &statement; part = part->parent) {
    const Node &whole = *part->parent;
    bool isFirst = part == whole.children[0];
    bool branches = whole.is(Kind::If) || whole.is(Kind::Switch) ||
                    whole.is(Kind::Conditional) || whole.is(Kind::For) ||
                    whole.is(Kind::Binary, "&&") ||
                    whole.is(Kind::Binary, "||");
    if ((branches && !isFirst) || whole.is(Kind::OtherLoop) ||
        whole.is(Kind::OtherStatement) || whole.is(Kind::OtherExpression))
      return false;
  }
  return true;
}
