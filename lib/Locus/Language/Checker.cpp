//===- Checker.cpp - Definitions and variables ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Checker.h"

#include "Support/Spelling.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace spiral;
using namespace spiral::locus;
using namespace spiral::locus::language;
using llvm::formatv;

void Checker::fail(SMLoc loc, const Twine &message) {
  if (!failure)
    failure = {loc, message.str()};
}

void Checker::failUnknown(const Node &node, const Twine &what,
                          ArrayRef<StringRef> known) {
  if (!failure)
    fail(node.loc,
         what + " '" + node.text + "'" +
             (known.empty() ? "" : suggestSpelling(node.text, known)));
}

StringRef Checker::qualify(StringRef name) {
  return module.empty() ? name : program.sources.save(module + "." + name);
}

/// Visits the variables that `node` assigns to.
static void forEachAssigned(const Node &node, function_ref<void(StringRef)> fn,
                            bool isTarget = false) {
  if (isTarget && node.kind == Node::Name)
    fn(node.text);
  for (const Node *child : node.children)
    forEachAssigned(*child, fn,
                    node.kind == Node::Assign || node.kind == Node::ForIn
                        ? child == node.children[0]
                        : isTarget && node.kind != Node::Index);
}

llvm::Error Checker::run() {
  for (Node *statement : program.statements)
    declare(*statement);
  for (Node *statement : program.statements)
    checkDefinition(*statement);
  return failure ? program.sources.toError(*failure) : llvm::Error::success();
}

llvm::Error Program::check() { return Checker(*this).run(); }

//===----------------------------------------------------------------------===//
// Definitions
//===----------------------------------------------------------------------===//

void Checker::define(Node &node) {
  std::string name = node.isFunction()            ? qualify(node.text).str()
                     : node.kind == Node::CodeReg ? "CodeReg " + node.text.str()
                                                  : "the Search block";
  auto [entry, isNew] = definitions.try_emplace(name, &node);
  if (!isNew)
    fail(node.loc, name + " is already defined at " +
                       program.sources.getPlace(entry->second->loc));
}

void Checker::declare(Node &node) {
  if (node.kind > Node::Query && node.kind != Node::Extern && !module.empty())
    return fail(node.loc, "this must be at the top level of a file");
  if (node.kind == Node::Module) {
    llvm::SaveAndRestore inside(module, node.text);
    modules.insert(module);
    for (Node *member : node[0].children)
      declare(*member);
  } else if (node.kind == Node::Extern) {
    if (node[0].kind == Node::Name && !program.hasModule(node[0].text))
      globals.insert(program.externs.insert(node[0].text).first->getKey());
  } else if (node.kind >= Node::Def) {
    define(node);
    if (node.kind == Node::Search)
      program.search = &node;
    if (node.kind == Node::CodeReg)
      declareRegion(node);
  } else {
    forEachAssigned(node,
                    [&](StringRef name) { globals.insert(qualify(name)); });
  }
}

void Checker::declareRegion(const Node &node) {
  std::vector<size_t> regions = program.findRegions(node.text);
  if (!regions.empty())
    return program.targets.push_back({&node, std::move(regions)});
  // A shared file may have recipes for the regions of many applications.
  if (!program.sources.isInMainFile(node.loc))
    return program.warnings.push_back(program.sources.formatWarning(
        node.loc, "there is no region '" + node.text + "'"));
  std::vector<StringRef> known;
  known.reserve(program.regions.size());
  for (const locus::Region &region : program.regions)
    known.push_back(region.name);
  if (known.empty())
    fail(node.loc, formatv("there is no region '{0}'; mark it with '#pragma "
                           "@Locus loop={0}'",
                           node.text));
  failUnknown(node, "there is no region", known);
}

void Checker::checkDefinition(Node &node) {
  if (failure)
    return;
  if (node.kind == Node::Module) {
    llvm::SaveAndRestore inside(module, node.text);
    for (Node *member : node[0].children)
      checkDefinition(*member);
  } else if (node.kind == Node::Extern) {
    const Node &name = node[0].kind == Node::Call ? node[0][0] : node[0];
    if (name.kind == Node::Member && name[0].kind == Node::Name)
      resolveOperation(name);
    else if (node[0].kind != Node::Name)
      fail(name.loc, "expected 'extern NAME;' or 'extern Module.Name;'");
  } else if (node.kind >= Node::Def) {
    llvm::SaveAndRestore inside(context, node.kind);
    for (const Node *parameter : ArrayRef(node.children).drop_back())
      if (!locals.insert(parameter->text).second)
        fail(parameter->loc, "two parameters are called " + parameter->text);
    forEachAssigned(node, [&](StringRef name) { locals.insert(name); });
    for (Node *child : node.children)
      check(*child);
    locals.clear();
  } else {
    check(node);
  }
}

//===----------------------------------------------------------------------===//
// Statements and variables
//===----------------------------------------------------------------------===//

void Checker::check(Node &node) {
  if (failure)
    return;
  if (node.kind >= Node::Def)
    return fail(node.loc, "this must be at the top level of a file; is a '}' "
                          "missing before it?");
  if (node.kind == Node::Name)
    resolveName(node);
  else if (node.kind == Node::Member)
    resolveMember(node);
  else if (node.kind == Node::Call)
    resolveCall(node);
  else if (node.kind == Node::Return && context == Node::Body)
    fail(node.loc, "there is nothing to return from");
  else if ((node.kind == Node::Break || node.kind == Node::Continue) &&
           !isInLoop)
    fail(node.loc, "'" + node.text + "' is outside a loop");

  bool isLoop = node.kind == Node::For || node.kind == Node::ForIn;
  llvm::SaveAndRestore inside(isInLoop, isInLoop || isLoop);
  node.isPlain &= !isLoop && !llvm::is_contained(
                                 {Node::FunctionCall, Node::Construct,
                                  Node::Either, Node::Optional, Node::Assign,
                                  Node::Return, Node::Break, Node::Continue},
                                 node.kind);
  for (Node *child : node.children) {
    check(*child);
    node.isPlain &= child->isPlain;
  }
}

bool Checker::isVariable(StringRef name) {
  return locals.contains(name) || globals.contains(name) ||
         globals.contains(qualify(name));
}

void Checker::resolveName(Node &node) {
  static constexpr StringRef predefined[] = {
      "innermost", "outermost", "instance", "True", "False", "None"};
  StringRef qualified = qualify(node.text);
  node.global = globals.contains(qualified) ? qualified : node.text;
  if (context == Node::Body)
    node.text = node.global;
  if (isVariable(node.text) || llvm::is_contained(predefined, node.text))
    return;
  if (definitions.contains(node.text))
    return fail(node.loc, formatv("expected a call, as in {0}()", node.text));
  std::vector<StringRef> known(locals.begin(), locals.end());
  llvm::append_range(known, globals);
  llvm::append_range(known, predefined);
  failUnknown(node, "unknown variable", known);
}

/// Outside a call, `a.b` is a variable of a Module.
void Checker::resolveMember(Node &node) {
  StringRef name = program.sources.save(node[0].text + "." + node.text);
  if (node[0].kind != Node::Name || !globals.contains(name))
    return fail(node.loc, formatv("expected a call, as in {0}()", node.text));
  node.kind = Node::Name;
  node.text = node.global = name;
  node.children.clear();
}
