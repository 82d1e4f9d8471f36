//===- Liveness.cpp - How far the value of a variable reaches -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "C/Effects.h"

using namespace spiral;
using namespace spiral::c;

/// Whether `node` gives `variable` a value whenever it runs.
static bool overwrites(const Node &node, const Variable &variable) {
  if (node.is(Kind::Declarator))
    return node.variable == &variable;
  if (node.is(Kind::Assignment, "="))
    return node[0].stripParentheses().variable == &variable;
  if (node.is(Kind::If))
    return node.children.size() == 3 && overwrites(node[1], variable) &&
           overwrites(node[2], variable);
  if (node.is(Kind::For))
    return overwrites(node[0], variable);
  bool runsAll = node.is(Kind::Block) || node.is(Kind::Declaration) ||
                 node.is(Kind::Evaluation) || node.is(Kind::Binary, ",");
  return runsAll && llvm::any_of(node.children, [&](const Node *child) {
           return overwrites(*child, variable);
         });
}

static bool isRead(const Node &use) {
  return !(use.parent->is(Kind::Assignment, "=") &&
           use.parent->children[0] == &use);
}

/// The shortest run of sibling nodes that starts by overwriting the variable of
/// `use`, and holds all that runs from there to `use`. What is read there was
/// written in that run. It is empty if there is none.
static ArrayRef<const Node *> findSource(const Node &use) {
  auto isLabel = [](const Node &node) { return node.is(Kind::Label); };
  for (const Node *part = &use; part->parent; part = part->parent) {
    const Node &whole = *part->parent;
    ArrayRef<const Node *> parts = whole.children;
    size_t position = llvm::find(parts, part) - parts.begin();
    ArrayRef<const Node *> run;
    if (whole.is(Kind::For) && position > 0 &&
        overwrites(whole[0], *use.variable))
      run = parts;
    if (whole.is(Kind::Block) || whole.is(Kind::Declaration))
      for (size_t first = 0; first < position; ++first)
        if (overwrites(whole[first], *use.variable))
          run = parts.slice(first, position - first + 1);
    if (run.empty())
      continue;
    // A jump to a label would pass the start by.
    bool canBeEntered = llvm::any_of(run, [&](const Node *node) {
      return node->find(isLabel) &&
             llvm::any_of(Effects(*node).jumps,
                          [&](const Node *jump) { return isLabel(*jump); });
    });
    if (!canBeEntered)
      return run;
  }
  return {};
}

bool c::isSetBeforeUse(const Variable &variable, const Node &statement) {
  return llvm::all_of(variable.uses, [&](const Node *use) {
    if (!isRead(*use) || !statement.contains(*use))
      return true;
    ArrayRef<const Node *> source = findSource(*use);
    return !source.empty() && statement.contains(*source.front());
  });
}

bool c::isDeadAfter(const Variable &variable, const Node &statement) {
  if (!variable.isAutomatic || variable.isReference)
    return false;
  if (variable.declarator && statement.contains(*variable.declarator))
    return !statement.is(Kind::Declaration);
  return !variable.escapes && llvm::all_of(variable.uses, [&](const Node *use) {
    if (!isRead(*use))
      return true;
    ArrayRef<const Node *> source = findSource(*use);
    return !source.empty() && llvm::none_of(source, [&](const Node *node) {
      return node->contains(statement);
    });
  });
}

bool c::isPrivate(const Variable &variable, const Node &statement) {
  if (variable.declarator && statement.contains(*variable.declarator))
    return isDeadAfter(variable, statement);
  return variable.type->isScalar() && isSetBeforeUse(variable, statement) &&
         isDeadAfter(variable, statement);
}
