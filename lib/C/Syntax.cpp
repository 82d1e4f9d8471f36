//===- Syntax.cpp - The tree of a C or C++ file ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "C/Syntax.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace spiral;
using namespace spiral::c;

std::string c::Type::declare(StringRef name) const {
  StringRef before = StringRef(spelling).take_front(namePosition);
  bool touches = before.ends_with("*") || before.ends_with(" ");
  return (before + (touches ? "" : " ") + name + spelling.substr(namePosition))
      .str();
}

const Node &Node::stripParentheses() const {
  return is(Kind::Parentheses) ? children[0]->stripParentheses() : *this;
}

bool Node::contains(const Node &node) const {
  const Node *ancestor = &node;
  while (ancestor && ancestor != this)
    ancestor = ancestor->parent;
  return ancestor;
}

void Node::walk(function_ref<void(const Node &)> visit) const {
  visit(*this);
  for (const Node *child : children)
    child->walk(visit);
}

const Node *Node::find(function_ref<bool(const Node &)> holds) const {
  if (holds(*this))
    return this;
  for (const Node *child : children)
    if (const Node *found = child->find(holds))
      return found;
  return nullptr;
}

unsigned File::getLine(unsigned offset) const {
  return 1 + getText({0, offset}).count('\n');
}

std::string File::getPlace(unsigned offset) const {
  size_t column = offset - getText({0, offset}).rfind('\n');
  return llvm::formatv("{0}:{1}:{2}", path, getLine(offset), column);
}

std::string File::spell(const Node &node) const {
  if (node.isSpelled)
    return getText(node.span).str();
  auto parts = llvm::map_to_vector(
      node.children, [&](const Node *child) { return spell(*child); });
  switch (node.kind) {
  case Kind::Parentheses:
    return "(" + parts[0] + ")";
  case Kind::Prefix:
    return node.text + spellOperand(node[0]);
  case Kind::Postfix:
  case Kind::Member:
    return parts[0] + node.text;
  case Kind::Binary:
  case Kind::Assignment:
    return parts[0] + " " + node.text + " " + parts[1];
  case Kind::Conditional:
    return parts[0] + " ? " + parts[1] + " : " + parts[2];
  case Kind::Subscript:
    return spellOperand(node[0]) + "[" + parts[1] + "]";
  case Kind::Cast:
    return "(" + node.type->spelling + ")" + spellOperand(node[0]);
  case Kind::Call:
    return node.text + "(" + llvm::join(parts, ", ") + ")";
  default:
    return node.text;
  }
}

std::string File::spellOperand(const Node &node) const {
  // With its parentheses, it may be all of a macro.
  if (!node.isSpelled && node.parent && node.parent->is(Kind::Parentheses))
    return spellOperand(*node.parent);
  return node.isPrimary ? spell(node) : "(" + spell(node) + ")";
}

Span File::getLead(const Node &node) const {
  auto next =
      std::ranges::lower_bound(tokens, node.span.begin, {}, &Span::begin);
  return {next == tokens.begin() ? 0 : std::prev(next)->end, node.span.begin};
}

SmallVector<const Directive *> File::getDirectives(Span span) const {
  SmallVector<const Directive *> within;
  for (const Directive &directive : directives)
    if (span.contains(directive.span))
      within.push_back(&directive);
  return within;
}

SmallVector<Span> File::findName(StringRef name, Span span) const {
  SmallVector<Span> found;
  StringRef previous;
  for (auto token =
           std::ranges::lower_bound(tokens, span.begin, {}, &Span::begin);
       token != tokens.end() && token->end <= span.end;
       previous = getText(*token++))
    if (getText(*token) == name && previous != "." && previous != "->")
      found.push_back(*token);
  return found;
}

std::string c::getKey(const Node &expression) {
  const Node &node = expression.stripParentheses();
  if (node.variable)
    return llvm::formatv("{0}@{1}", node.text,
                         static_cast<const void *>(node.variable));
  if (node.is(Kind::OtherExpression))
    return llvm::formatv("?{0}", static_cast<const void *>(&node));
  if (node.children.empty())
    return node.text;
  std::string key = "(" + std::to_string(static_cast<int>(node.kind)) +
                    (node.is(Kind::Cast) ? node.type->canonical : node.text);
  for (const Node *child : node.children)
    key += " " + getKey(*child);
  return key + ")";
}

SmallVector<const Node *> c::findStatements(const Node &code, Span span) {
  SmallVector<const Node *> statements;
  if (code.isStatement() && span.contains(code.span) && code.span.end > 0)
    statements.push_back(&code);
  else if (!code.isStatement() || code.span.contains(span))
    for (const Node *child : code.children)
      llvm::append_range(statements, findStatements(*child, span));
  return statements;
}

SmallVector<const Node *> c::flatten(const Node &statement) {
  SmallVector<const Node *> statements;
  if (statement.is(Kind::Block))
    for (const Node *child : statement.children)
      llvm::append_range(statements, flatten(*child));
  else if (!statement.is(Kind::Empty))
    statements.push_back(&statement);
  return statements;
}
