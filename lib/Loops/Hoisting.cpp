//===- Hoisting.cpp - Invariant code motion and scalar replacement --------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Dependences.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/Support/FormatVariadic.h"

using namespace spiral;
using namespace spiral::loops;
using c::Access;
using llvm::formatv;

namespace {
/// Moves work from one loop to before and after it.
class Hoister {
public:
  Hoister(Rewrite &rewrite, const Node &loop)
      : rewrite(rewrite), file(rewrite.file), model(rewrite, &loop),
        loop(loop) {}

  void hoistInvariants() { hoist(loop.getBody()); }
  void replaceScalars();
  /// Returns whether anything has moved.
  bool finish(unsigned lead);

private:
  void hoist(const Node &node);
  bool hoistDeclaration(const Node &declaration);
  bool hoistExpression(const Node &expression);
  std::optional<std::string> getEntry();
  std::optional<std::string> evaluateEarly(const Node &expression);
  bool isAlone(ArrayRef<const Access *> group, Dependences &dependences);
  bool isReplaceable(const Node &expression) const;

  Rewrite &rewrite;
  const c::File &file;
  Model model;
  const Node &loop;
  std::string before, after;
  c::Edits edits;
  /// The variables that hold expressions, by their keys.
  llvm::StringMap<std::string> temporaries;
};
} // namespace

/// The condition on which the body runs to its end at least once. It is empty
/// if that is certain.
std::optional<std::string> Hoister::getEntry() {
  const Loop *counted = model.getLoop(loop);
  c::Effects effects(loop.getBody());
  if (!counted || !effects.jumps.empty() || !effects.unknowns.empty() ||
      !model.isInvariant(*counted->start) ||
      llvm::any_of(counted->getBounds(), [](const Node *bound) {
        return !bound->isSpelled && bound->find([](const Node &part) {
          return part.is(Kind::OtherExpression);
        });
      }))
    return std::nullopt;
  model.isExact = true;
  Symbol counter = model.getSymbol(*counted, Side::Source);
  Set entered =
      model.getRange(*counted, Side::Source, /*withStep=*/false)
          .eliminate([&](Symbol symbol) { return symbol == counter; });
  if (model.isExact && (model.getContext() - entered).isEmpty())
    return "";
  return formatv("{0} {1} {2}", parenthesizeComparand(counted->getStart()),
                 counted->step > 0 ? '<' : '>',
                 parenthesizeComparand(counted->getEnd()))
      .str();
}

/// A macro may use the text of an argument again, in another sense.
bool Hoister::isReplaceable(const Node &expression) const {
  return expression.isSpelled && !loop.find([&](const Node &node) {
    if (!node.variable || !expression.span.contains(node.span))
      return false;
    for (const Node *copy = &node; copy != &loop; copy = copy->parent)
      if (copy->span == expression.span && copy->kind == expression.kind &&
          getKey(*copy) == getKey(expression)) {
        const Node *user = copy->parent;
        while (user->is(Kind::Parentheses))
          user = user->parent;
        return user->is(Kind::Prefix, "&");
      }
    return true;
  });
}

/// C for before the loop, which faults only if the loop would.
std::optional<std::string> Hoister::evaluateEarly(const Node &expression) {
  std::string text = file.spell(expression);
  if (!mayTrap(expression))
    return text;
  std::optional<std::string> entry =
      isAlwaysEvaluated(expression, loop.getBody()) ? getEntry() : std::nullopt;
  if (!entry)
    return std::nullopt;
  if (entry->empty())
    return text;
  // An earlier round may have left a condition.
  bool isGuarded = expression.is(Kind::Conditional) &&
                   expression[2].is(Kind::Literal, "0") &&
                   (expression[0].is(Kind::Binary, "&&") ||
                    expression[0].is(Kind::Binary, "<") ||
                    expression[0].is(Kind::Binary, ">")) &&
                   expression[0].isSpelled &&
                   expression[0].span.begin == expression.span.begin;
  return isGuarded ? *entry + " && " + text : *entry + " ? " + text + " : 0";
}

//===----------------------------------------------------------------------===//
// Invariants
//===----------------------------------------------------------------------===//

bool Hoister::hoistDeclaration(const Node &declaration) {
  if (declaration.children.size() != 1 || !declaration.isSpelled ||
      declaration[0].children.size() != 1 ||
      !declaration.parent->is(Kind::Block) || !declaration[0].hasInitializer)
    return false;
  const c::Variable &variable = *declaration[0].variable;
  const Node &value = declaration[0].getBody();
  if (!variable.isAutomatic || variable.isAssigned || variable.escapes ||
      variable.isReference || !variable.type->isScalar() ||
      variable.type->isVolatile || !value.isSpelled || value.is(Kind::List) ||
      loop.find([&](const Node &node) {
        return node.variable && node.variable != &variable &&
               node.text == variable.name;
      }) ||

      !model.isInvariant(value))
    return false;
  std::optional<std::string> early = evaluateEarly(value);
  if (!early)
    return false;
  c::Edits guarded;
  guarded.replace(value.span, *early);
  before += guarded.apply(file.text, declaration.span) + "\n";
  StringRef blanks = file.getText({0, declaration.span.begin});
  bool follows = file.getText(file.getLead(declaration)).trim().empty();
  edits.replace(
      {follows ? unsigned(blanks.rtrim().size()) : declaration.span.begin,
       declaration.span.end},
      "");
  return true;
}

/// Whether it has a load, a call or arithmetic that a compiler may not dare to
/// move. Sums of integers stay, so that subscripts stay affine.
static bool isWorthHoisting(const Node &expression) {
  if (!expression.type->isNumber() || expression.is(Kind::Parentheses) ||
      !expression.find([](const Node &node) { return node.variable; }))
    return false;
  return mayTrap(expression) ||
         (expression.is(Kind::Binary) && !expression.type->isInteger());
}

/// Whether its value is taken, rather than its address.
static bool isValue(const Node &expression, const c::Effects &effects) {
  return !c::isLValue(expression) ||
         (!expression.sharesStorage &&
          llvm::any_of(effects.accesses, [&](const Access &access) {
            return access.node == &expression && !access.isWrite;
          }));
}

bool Hoister::hoistExpression(const Node &expression) {
  if (!isWorthHoisting(expression) || !isReplaceable(expression) ||
      !isValue(expression, model.effects) || !model.isInvariant(expression))
    return false;
  std::string &name = temporaries[getKey(expression)];
  if (name.empty()) {
    std::optional<std::string> early = evaluateEarly(expression);
    if (!early)
      return false;
    name = rewrite.names.get("invariant");
    before +=
        formatv("const {0} = {1};\n", expression.type->declare(name), *early);
  }
  edits.replace(expression.span, name);
  return true;
}

void Hoister::hoist(const Node &node) {
  // What is left in an inner loop cannot leave that. In C++, a call or a
  // reference may bind to an lvalue.
  if (node.isLoop() || node.is(Kind::OtherExpression) ||
      node.is(Kind::OtherStatement) ||
      (node.is(Kind::Call) && !node.isPure && file.isCxx) ||
      (node.is(Kind::Declarator) &&
       (node.variable->isReference || !node.variable->isAutomatic)))
    return;
  if (node.is(Kind::Declaration)
          ? hoistDeclaration(node)
          : !node.isStatement() && !node.is(Kind::Declarator) &&
                hoistExpression(node))
    return;
  for (const Node *child : node.children)
    hoist(*child);
}

//===----------------------------------------------------------------------===//
// Scalars
//===----------------------------------------------------------------------===//

/// Whether no other access in the loop gets in the way of those of `group`.
bool Hoister::isAlone(ArrayRef<const Access *> group,
                      Dependences &dependences) {
  // The variable stands for the element throughout, whatever `if` guards a use.
  const auto *always = llvm::find_if(group, [&](const Access *access) {
    return isAlwaysEvaluated(*access->node, loop.getBody());
  });
  if (always == group.end())
    return false;
  Access whole = **always;
  whole.isWrite =
      llvm::any_of(group, [](const Access *a) { return a->isWrite; });
  return llvm::all_of(model.effects.accesses, [&](const Access &other) {
    return llvm::is_contained(group, &other) ||
           !dependences.find(whole, other,
                             [&] { return model.getEverything(); });
  });
}

void Hoister::replaceScalars() {
  llvm::MapVector<std::string, SmallVector<const Access *>,
                  std::map<std::string, unsigned>>
      groups;
  for (const Access &access : model.effects.accesses)
    if (const Node &node = *access.node;
        !node.variable && node.type->isNumber() && !node.sharesStorage &&
        loop.getBody().contains(node) && isReplaceable(node))
      groups[getKey(node)].push_back(&access);

  for (ArrayRef<const Access *> group : llvm::make_second_range(groups)) {
    const Node &element = *group[0]->node;
    Dependences dependences(model);
    if (!model.isInvariant(element, {}, /*isAddress=*/true))
      continue;
    std::optional<std::string> entry = getEntry();
    if (!entry || !isAlone(group, dependences))
      continue;
    const c::Place &place = group[0]->place;
    const c::Variable *array =
        place.variable ? place.variable : place.pointer->variable;
    std::string name =
        rewrite.names.get((array ? array->name : "element") + "_r");
    std::string text = file.spell(element);
    before += formatv("{0} = {1};\n", element.type->declare(name),
                      entry->empty() ? text : *entry + " ? " + text + " : 0");
    if (llvm::any_of(group,
                     [](const Access *access) { return access->isWrite; }))
      after +=
          formatv("{0}{1} = {2};\n",
                  entry->empty() ? "" : "if (" + *entry + ")\n", text, name);
    for (const Access *access : group)
      edits.replace(access->node->span, name);
  }
}

bool Hoister::finish(unsigned lead) {
  if (edits.empty())
    return false;
  rewrite.replace(
      loop,
      before + edits.apply(file.text, {loop.span.begin - lead, loop.span.end}) +
          "\n" + after,
      /*declares=*/true, lead);
  return true;
}

/// Has `move` work on the innermost loops that it finds something in.
static bool moveOutwards(Rewrite &rewrite, const Node &node, bool passesHints,
                         void (Hoister::*move)()) {
  bool hasMoved = false;
  for (const Node *child : node.children)
    if (child->isStatement())
      hasMoved |= moveOutwards(rewrite, *child, passesHints, move);
  if (hasMoved || !node.isLoop() || !node.isSpelled ||
      node.getBody().span.begin <= node.span.begin)
    return hasMoved;

  // Code that an `#if` hides might change what seems invariant.
  std::optional<unsigned> lead = ignoreError(measureHints(rewrite, node));
  bool hasThreads = node.find([&](const Node &part) {
    return part.isStatement() && !getHints(rewrite.file, part).empty();
  });
  // A pragma with `default` lists its variables.
  if (!lead || (hasThreads && !passesHints) ||
      node.find([](const Node &part) { return part.declaresType; }) ||
      llvm::any_of(
          rewrite.file.getDirectives({node.span.begin - *lead, node.span.end}),
          [](const c::Directive *line) {
            return llvm::is_contained(line->words, "default");
          }) ||
      llvm::errorToBool(checkNoDirectives(rewrite.file, node.span)) ||
      llvm::any_of(c::Effects(node).jumps,
                   [](const Node *jump) { return jump->is(Kind::Label); }))
    return false;
  Guard guard = rewrite.guard;
  Hoister hoister(rewrite, node);
  (hoister.*move)();
  if (hoister.finish(*lead))
    return true;
  rewrite.guard = guard;
  return false;
}

void loops::hoistInvariants(Rewrite &rewrite, const Node &statement) {
  moveOutwards(rewrite, statement, /*passesHints=*/true,
               &Hoister::hoistInvariants);
}

void loops::replaceScalars(Rewrite &rewrite, const Node &statement) {
  moveOutwards(rewrite, statement, /*passesHints=*/false,
               &Hoister::replaceScalars);
}
