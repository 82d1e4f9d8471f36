//===- CheckCalls.cpp - Callees and their arguments -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Checker.h"

#include "llvm/Support/FormatVariadic.h"

using namespace spiral;
using namespace spiral::locus;
using namespace spiral::locus::language;
using llvm::formatv;

static constexpr StringRef constructs[] = {
    "enum",       "permutation", "integer", "float",
    "poweroftwo", "loginteger",  "logfloat"};

const locus::Operation *Checker::resolveOperation(const Node &member) {
  StringRef owner = member[0].text;
  if (const locus::Operation *operation =
          program.findOperation(owner, member.text))
    return operation;
  std::vector<StringRef> owners(modules.begin(), modules.end()), members;
  for (const locus::Operation &operation : program.operations) {
    owners.push_back(operation.module);
    if (owner.equals_insensitive(operation.module))
      members.push_back(operation.name);
  }
  for (StringRef name : llvm::make_first_range(definitions))
    if (name.consume_front(owner) && name.consume_front("."))
      members.push_back(name);
  if (members.empty() && !modules.contains(owner))
    failUnknown(member[0], "unknown module", owners);
  for (const locus::Operation &operation : program.operations)
    if (member.text.equals_insensitive(operation.name))
      fail(member.loc,
           formatv("{0} has no '{1}'; did you mean '{2}.{3}'?", owner,
                   member.text, operation.module, operation.name));
  failUnknown(member, owner + " has no", members);
  return nullptr;
}

static const Builtin *findBuiltin(ArrayRef<Builtin> table, StringRef name) {
  const Builtin *found = std::ranges::find(table, name, &Builtin::name);
  return found == table.end() ? nullptr : found;
}

static std::vector<StringRef> getNames(ArrayRef<Builtin> table) {
  auto names = llvm::map_range(table, [](const Builtin &b) { return b.name; });
  return {names.begin(), names.end()};
}

void Checker::resolveCall(Node &call) {
  const Node &callee = call[0];
  call.children.erase(call.children.begin());
  call.text = callee.text;
  if (callee.kind == Node::Name)
    return resolvePlainCall(call, callee);
  if (callee.kind != Node::Member)
    return fail(call.loc, "only a function can be called; is a ';' missing?");

  if (callee[0].kind == Node::Name && !isVariable(callee[0].text)) {
    call.text = program.sources.save(callee[0].text + "." + callee.text);
    if (auto found = definitions.find(call.text); found != definitions.end())
      bindFunction(call, *found->second);
    else if (const locus::Operation *operation = resolveOperation(callee))
      bindOperation(call, *operation);
    return;
  }
  const Builtin *method = findBuiltin(Builtin::getMethods(), callee.text);
  if (!method)
    return failUnknown(callee, "unknown method",
                       getNames(Builtin::getMethods()));
  call.loc = callee.loc;
  bindBuiltin(call, *method);
  call.children.insert(call.children.begin(), callee.children[0]);
}

void Checker::resolvePlainCall(Node &call, const Node &name) {
  for (StringRef candidate : {qualify(name.text), name.text})
    if (auto found = definitions.find(candidate); found != definitions.end())
      return bindFunction(call, *found->second);
  bool hasRange = call.children.size() == 1 && call[0].kind == Node::Range;
  bool converts =
      name.text == "float" && call.children.size() == 1 && !hasRange;
  if (llvm::is_contained(constructs, name.text) && !converts)
    return bindConstruct(call);

  // dict(a=1) is {"a": 1}.
  auto isKeyword = [](const Node *node) { return node->kind == Node::Keyword; };
  if (name.text == "dict" && llvm::all_of(call.children, isKeyword)) {
    call.kind = Node::Dict;
    return;
  }
  if (const Builtin *builtin = findBuiltin(Builtin::getFunctions(), name.text))
    return bindBuiltin(call, *builtin);

  for (const locus::Operation &operation : program.operations)
    if (name.text.equals_insensitive(operation.name))
      return fail(name.loc,
                  formatv("unknown function '{0}'; did you mean '{1}.{2}'?",
                          name.text, operation.module, operation.name));
  std::vector<StringRef> known = getNames(Builtin::getFunctions());
  llvm::append_range(known, constructs);
  for (const auto &[qualified, definition] : definitions)
    if (definition->isFunction())
      known.push_back(qualified);
  failUnknown(name, "unknown function", known);
}

void Checker::checkCaller(const Node &call, bool transforms) {
  if (context == Node::CodeReg || context == Node::OptSeq ||
      (context == Node::Query && !transforms))
    return;
  fail(call.loc,
       call.text + (transforms ? " changes a region, so only a CodeReg or an "
                                 "OptSeq can call it"
                               : " reads a region, so only a CodeReg, an "
                                 "OptSeq or a Query can call it"));
}

void Checker::bindFunction(Node &call, const Node &function) {
  call.kind = Node::FunctionCall;
  call.function = &function;
  if (function.kind != Node::Def)
    checkCaller(call, function.kind == Node::OptSeq);
  std::vector<StringRef> parameters, required;
  for (const Node *parameter : ArrayRef(function.children).drop_back()) {
    parameters.push_back(parameter->text);
    if (parameter->children.empty())
      required.push_back(parameter->text);
  }
  bindArguments(call, parameters, required, /*isOpen=*/false);
}

void Checker::bindOperation(Node &call, const locus::Operation &operation) {
  call.kind = Node::OperationCall;
  call.operation = &operation;
  call.isPlain = !operation.query;
  checkCaller(call, !operation.query);
  std::vector<StringRef> parameters(operation.parameters.begin(),
                                    operation.parameters.end());
  bindArguments(call, parameters,
                ArrayRef(parameters).take_front(operation.required),
                operation.isOpen);
}

void Checker::bindArguments(Node &call, ArrayRef<StringRef> parameters,
                            ArrayRef<StringRef> required, bool isOpen) {
  Names given;
  bool hasKeyword = false;
  for (const Node *argument : call.children) {
    bool isKeyword = argument->kind == Node::Keyword;
    if (!isKeyword && hasKeyword)
      return fail(argument->loc, "this argument needs a name, since the one "
                                 "before it has one");
    if (!isKeyword && given.size() == parameters.size())
      return fail(argument->loc,
                  formatv("too many arguments for {0}({1})", call.text,
                          llvm::join(parameters, ", ")));
    hasKeyword = isKeyword;
    StringRef name = isKeyword ? argument->text : parameters[given.size()];
    if (!isOpen && !llvm::is_contained(parameters, name))
      return failUnknown(*argument, call.text + " has no parameter",
                         parameters);
    if (!given.insert(name).second)
      return fail(argument->loc, "'" + name + "' is given twice");
    call.parameters.push_back(name);
  }
  for (StringRef name : required)
    if (!given.contains(name))
      fail(call.loc, call.text + " needs the argument '" + name + "'");
}

void Checker::bindBuiltin(Node &call, const Builtin &builtin) {
  call.kind = Node::BuiltinCall;
  call.builtin = &builtin;
  call.isPlain = !builtin.modifies;
  for (const Node *argument : call.children)
    if (argument->kind == Node::Keyword)
      fail(argument->loc, call.text + " takes no named arguments");
  size_t count = call.children.size();
  if (count < builtin.least || count > builtin.most)
    fail(call.loc, formatv("too {0} arguments for {1}",
                           count < builtin.least ? "few" : "many", call.text));
}

void Checker::bindConstruct(Node &call) {
  call.kind = Node::Construct;
  if (call.text == "enum" || call.text == "permutation") {
    if (call.children.empty() || call.children.back()->kind == Node::Keyword)
      fail(call.loc, formatv("expected values, as in {0}(0, 1, 2)", call.text));
  } else if (call.children.size() != 1 || call[0].kind != Node::Range) {
    fail(call.loc, formatv("expected a range, as in {0}(2..32)", call.text));
  }
}
