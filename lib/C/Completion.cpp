//===- Completion.cpp - What follows the import of Clang's tree -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Importer.h"

using namespace spiral;
using namespace spiral::c;

static bool lacksSemicolon(const Node &node) {
  if (node.is(Kind::Evaluation) || node.is(Kind::Jump) ||
      node.is(Kind::OtherLoop, "do"))
    return true;
  if (node.isLoop() || node.is(Kind::If) || node.is(Kind::Switch) ||
      node.is(Kind::Label))
    return lacksSemicolon(node.getBody());
  return node.is(Kind::OtherStatement);
}

static bool changes(const Node &whole, const Node &part) {
  return (whole.is(Kind::Assignment) && whole.children[0] == &part) ||
         whole.text == "++" || whole.text == "--";
}

/// The largest lvalue around `use` that is the variable, or a part of it.
static const Node *getWholeLValue(const Node &use) {
  const Node *part = &use;
  for (const Node *whole; (whole = part->parent); part = whole) {
    bool isFirst = whole->children[0] == part;
    bool isInside = part->type->kind != c::Type::Kind::Pointer;
    if (!whole->is(Kind::Parentheses) &&
        !(whole->is(Kind::Subscript) && isFirst && isInside) &&
        !(whole->is(Kind::Member) && isInside))
      break;
  }
  return part;
}

void c::complete(File &file, const llvm::DenseSet<const Node *> &loaded) {
  for (Node &node : file.nodes) {
    if (!lacksSemicolon(node) || file.getText(node.span).ends_with(";"))
      continue;
    auto next =
        std::ranges::lower_bound(file.tokens, node.span.end, {}, &Span::begin);
    if (next != file.tokens.end() && file.getText(*next) == ";")
      node.span.end = next->end;
  }

  for (Variable &variable : file.variables)
    for (const Node *use : variable.uses) {
      const Node *lvalue = getWholeLValue(*use);
      bool isChanged = lvalue->parent && changes(*lvalue->parent, *lvalue);
      variable.isAssigned |= isChanged;
      // In C++, `c ? a : b` is an lvalue.
      bool isLoaded = loaded.contains(use);
      for (const Node *node = lvalue; node && !isLoaded; node = node->parent) {
        isLoaded = loaded.contains(node);
        if (node->parent && !node->parent->is(Kind::Conditional) &&
            !node->parent->is(Kind::Parentheses))
          break;
      }
      variable.escapes |= !isLoaded && !isChanged && variable.name != "this";
    }
}
