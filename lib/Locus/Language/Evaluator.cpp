//===- Evaluator.cpp - Expressions and statements -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Evaluator.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace spiral;
using namespace spiral::locus;
using namespace spiral::locus::language;

Datum Evaluator::fail(const Node &node, const Twine &message) {
  rt.here = node.loc;
  return rt.fail(message);
}

void Evaluator::dependOn(Taint taint) {
  if (taint == untainted || rt.isStopped)
    return;
  pivot = open[taint];
  rt.isStopped = true;
}

bool Evaluator::test(const Datum &value) {
  dependOn(value.taint);
  return !rt.isStopped && value.isTrue();
}

Datum Evaluator::evaluate(const Node &node) {
  // Neither the limit on calls nor that on nesting bounds the stack alone.
  constexpr unsigned maxDepth = 2500;
  llvm::SaveAndRestore deeper(depth, depth + 1);
  if (depth > maxDepth)
    return fail(node, "the calls are nested too deeply");
  rt.here = node.loc;
  if (!rt.spend(1))
    return {};
  switch (node.kind) {
  case Node::Literal:
    return node.literal;
  case Node::Name:
    return lookUp(node);
  case Node::Keyword:
    return evaluate(node[0]);
  case Node::FunctionCall:
    return callFunction(node);
  case Node::OperationCall:
    return callOperation(node);
  case Node::BuiltinCall:
    return callBuiltin(node);
  case Node::Construct:
    return chooseValue(node);
  case Node::Either:
  case Node::Optional:
    return chooseAlternative(node);
  default:
    if (node.kind < Node::Assign)
      return evaluateExpression(node);
    execute(node);
    return {};
  }
}

//===----------------------------------------------------------------------===//
// Expressions
//===----------------------------------------------------------------------===//

std::vector<Datum> Evaluator::evaluateChildren(const Node &node) {
  std::vector<Datum> values;
  values.reserve(node.children.size());
  for (const Node *child : node.children)
    values.push_back(evaluate(*child));
  return values;
}

static Datum combine(Runtime &rt, const Node &node, ArrayRef<Datum> parts) {
  switch (node.kind) {
  case Node::List:
    return rt.make(Container::List, parts);
  case Node::Tuple:
    return rt.make(Container::Tuple, parts);
  case Node::Range:
    return rt.makeProgression(
        rt.expectInteger(parts[0]), rt.expectInteger(parts[1]),
        parts.size() > 2 ? rt.expectInteger(parts[2]) : 1);
  case Node::Unary:
    return rt.applyUnary(node.text, parts[0]);
  case Node::Binary:
    return rt.applyBinary(node.text, parts[0], parts[1]);
  case Node::Index:
    return rt.getItem(parts[0], parts[1]);
  case Node::Slice:
    return rt.getSlice(parts[0], parts[1], parts[2]);
  default:
    llvm_unreachable("the checker has resolved all other expressions");
  }
}

Datum Evaluator::evaluateExpression(const Node &node) {
  if (node.kind == Node::Comparison)
    return compare(node);
  if (node.kind == Node::Dict)
    return makeDict(node);
  if (node.kind == Node::Logical) {
    Datum left = evaluate(node[0]);
    bool isOr = node.text == "||" || node.text == "or";
    return test(left) == isOr ? left : evaluate(node[1]);
  }
  std::vector<Datum> parts = evaluateChildren(node);
  return rt.track(node.loc, [&] { return combine(rt, node, parts); });
}

Datum Evaluator::compare(const Node &node) {
  Datum left = evaluate(node[0]), result{true};
  for (const Node *link : llvm::drop_begin(node.children)) {
    if (!test(result))
      break;
    Datum right = evaluate((*link)[0]);
    result = rt.track(link->loc,
                      [&] { return rt.applyBinary(link->text, left, right); });
    left = right;
  }
  return result;
}

Datum Evaluator::makeDict(const Node &node) {
  Datum dict = rt.make(Container::Dict);
  for (const Node *entry : node.children) {
    Datum key = entry->kind == Node::Keyword ? Datum{entry->text}
                                             : evaluate((*entry)[0]);
    Datum item = evaluate(*entry->children.back());
    store(entry->loc, dict, key, item);
  }
  return dict;
}

//===----------------------------------------------------------------------===//
// Variables
//===----------------------------------------------------------------------===//

Datum *Evaluator::findLocal(StringRef name) {
  for (Scope &scope : llvm::reverse(llvm::drop_begin(scopes, base)))
    if (auto found = scope.find(name); found != scope.end())
      return &found->second;
  return nullptr;
}

/// A number if the text is one.
static Datum interpret(Runtime &rt, StringRef text) {
  int64_t integer;
  double number;
  if (!text.getAsInteger(10, integer))
    return {integer};
  if (text.find_first_not_of("0123456789.eE+-") == StringRef::npos &&
      !text.empty() && llvm::to_float(text, number))
    return rt.makeFloat(number);
  return rt.makeString(text);
}

Datum Evaluator::lookUp(const Node &name) {
  if (const Datum *local = findLocal(name.text))
    return *local;
  if (auto found = scopes[0].find(name.global); found != scopes[0].end())
    return found->second;
  if (program.externs.contains(name.text)) {
    if (auto text = llvm::sys::Process::GetEnv(name.text))
      return interpret(rt, *text);
    return fail(name, "'" + name.text +
                          "' is extern, but the environment does not set it");
  }
  if (name.text == "innermost" || name.text == "outermost")
    return {name.text};
  if (name.text == "instance" && rt.isInRegion)
    return {current.instance};
  return fail(name, "'" + name.text +
                        "' has no value here: no assignment has run, or only "
                        "one in a block that has ended");
}

void Evaluator::store(SMLoc loc, const Datum &whole, const Datum &index,
                      const Datum &item) {
  dependOn(rt.watch(loc, [&] { rt.setItem(whole, index, item); }));
}

void Evaluator::assign(const Node &target, const Datum &value) {
  if (target.kind == Node::Name) {
    Datum *local = findLocal(target.text);
    (local ? *local : scopes.back()[target.text]) = value;
    return;
  }
  if (target.kind == Node::Index) {
    std::vector<Datum> parts = evaluateChildren(target);
    return store(target.loc, parts[0], parts[1], value);
  }
  rt.here = target.loc;
  std::vector<Datum> items = rt.getItems(value);
  if (items.size() != target.children.size())
    fail(target, llvm::formatv("expected {0} values, but there are {1}",
                               target.children.size(), items.size()));
  for (auto [part, item] : llvm::zip(target.children, items))
    assign(*part, item.with(value.taint));
}

/// `a[i] += b` evaluates `a` and `i` once, as they may hold a choice.
void Evaluator::update(const Node &assignment) {
  const Node &target = assignment[0];
  std::vector<Datum> parts = evaluateChildren(target);
  Datum old = parts.empty() ? lookUp(target) : rt.track(target.loc, [&] {
    return rt.getItem(parts[0], parts[1]);
  });
  Datum operand = evaluate(assignment[1]);
  Datum value = rt.track(assignment.loc, [&] {
    return rt.applyBinary(assignment.text, old, operand);
  });
  if (parts.empty())
    assign(target, value);
  else
    store(target.loc, parts[0], parts[1], value);
}

//===----------------------------------------------------------------------===//
// Statements
//===----------------------------------------------------------------------===//

void Evaluator::execute(const Node &node) {
  switch (node.kind) {
  case Node::Assign:
    return node.text.empty() ? assign(node[0], evaluate(node[1]))
                             : update(node);
  case Node::Body:
    return executeAll(node);
  case Node::Module:
    return executeAll(node[0]);
  case Node::Block:
    scopes.emplace_back();
    executeAll(node);
    return scopes.pop_back();
  case Node::If:
    for (ArrayRef<Node *> rest = node.children; !rest.empty();
         rest = rest.drop_front(2))
      if (rest.size() == 1 || test(evaluate(*rest[0])))
        return executeAll(*rest[rest.size() > 1]);
    return;
  case Node::For:
  case Node::ForIn:
    return executeLoop(node);
  case Node::Return:
    returned = evaluate(node[0]);
    flow = Flow::Return;
    return;
  case Node::Break:
  case Node::Continue:
    flow = node.kind == Node::Break ? Flow::Break : Flow::Continue;
    return;
  case Node::Print:
    return print(node);
  default:
    // A definition does nothing where it stands.
    return;
  }
}

void Evaluator::executeAll(const Node &body) {
  for (const Node *statement : body.children)
    if (flow == Flow::Next && !rt.isStopped)
      evaluate(*statement);
}

bool Evaluator::iterate(const Node &body) {
  evaluate(body);
  if (flow == Flow::Return)
    return false;
  return std::exchange(flow, Flow::Next) != Flow::Break && !rt.isStopped;
}

void Evaluator::executeLoop(const Node &loop) {
  int64_t start = rt.work;
  if (loop.kind == Node::For) {
    evaluate(loop[0]);
    while (test(evaluate(loop[1])) && iterate(loop[3]))
      evaluate(loop[2]);
  } else {
    Datum whole = evaluate(loop[1]);
    dependOn(whole.taint);
    rt.here = loop[1].loc;
    for (const Datum &item : rt.getItems(whole)) {
      assign(loop[0], item);
      if (!iterate(loop[2]))
        break;
    }
  }
  // The culprit is the innermost loop that has done most of the work.
  if (rt.failure && rt.failure->kind == Failure::Exhaustion &&
      rt.work - start > Runtime::maxWork / 2)
    rt.failure = {loop.loc, llvm::formatv("this loop seems endless: it has not "
                                          "ended after {0} operations",
                                          Runtime::maxWork)};
}

void Evaluator::print(const Node &node) {
  llvm::ListSeparator separator(" ");
  for (const Datum &value : evaluateChildren(node)) {
    rt.here = node.loc;
    variant.printed += StringRef(separator).str() + rt.show(value);
  }
  variant.printed += '\n';
}
