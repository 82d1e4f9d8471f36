//===- Calls.cpp - Regions, functions and operations ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Evaluator.h"

#include "llvm/Support/SaveAndRestore.h"

using namespace spiral;
using namespace spiral::locus;
using namespace spiral::locus::language;
namespace json = llvm::json;

static constexpr size_t maxCalls = 250;
// Steps and new queries take far longer than anything else in an endless loop.
static constexpr size_t maxSteps = 1000, maxQueries = 200;

void Evaluator::run(ArrayRef<Target> targets) {
  variant.calls.resize(program.regions.size());
  for (const Node *statement : program.statements)
    evaluate(*statement);
  if (program.search)
    runSearchBlock();
  rt.isInRegion = true;
  for (const Target &target : targets)
    for (auto [instance, region] : llvm::enumerate(target.regions)) {
      current = {target.codeReg->text, int64_t(instance), History(region)};
      Scope scope;
      enter(*target.codeReg, scope);
      variant.calls[region] = std::move(current.history.calls);
    }
}

void Evaluator::runSearchBlock() {
  Scope scope;
  enter(*program.search, scope);
  rt.here = program.search->loc;
  variant.settings.emplace();
  for (const auto &[name, value] : scope)
    if (!value.isNone())
      (*variant.settings)[name.str()] = rt.toJSON(value);
}

Datum Evaluator::enter(const Node &definition, Scope &scope) {
  llvm::SaveAndRestore frame(base, scopes.size());
  scopes.push_back(std::move(scope));
  for (const Node *parameter : ArrayRef(definition.children).drop_back())
    if (!scopes.back().contains(parameter->text)) {
      Datum value = evaluate(*parameter);
      scopes.back()[parameter->text] = value;
    }
  executeAll(*definition.children.back());
  scope = std::move(scopes.back());
  scopes.pop_back();
  return std::exchange(flow, Flow::Next) == Flow::Return ? returned : Datum();
}

Datum Evaluator::callFunction(const Node &call) {
  Scope scope;
  for (auto [name, argument] : llvm::zip_equal(call.parameters, call.children))
    scope[name] = evaluate(*argument);
  if (calls.size() == maxCalls)
    return fail(call, "this recursion seems endless: calls are nested " +
                          Twine(maxCalls) + " deep");
  calls.push_back(&call);
  Datum result = enter(*call.function, scope);
  calls.pop_back();
  return result;
}

Datum Evaluator::callBuiltin(const Node &call) {
  std::vector<Datum> arguments = evaluateChildren(call);
  Datum result;
  Taint read =
      rt.watch(call.loc, [&] { result = call.builtin->call(rt, arguments); });
  // Other references to the container would not show the taint.
  if (call.builtin->modifies)
    dependOn(read);
  return result.with(read);
}

Datum Evaluator::callOperation(const Node &node) {
  const Operation &operation = *node.operation;
  std::vector<Datum> arguments = evaluateChildren(node);
  Variant::Call call{{operation.module,
                      operation.name,
                      {},
                      program.sources.getFolder(node.loc).str()},
                     program.sources.getPlace(node.loc).str(),
                     node.loc};
  Taint taint = rt.watch(node.loc, [&] {
    for (auto [name, value] : llvm::zip_equal(node.parameters, arguments))
      if (rt.read(value) && !value.isNone())
        call.step.arguments[name.str()] = rt.toJSON(value);
  });
  for (StringRef name :
       ArrayRef(operation.parameters).take_front(operation.required))
    if (!call.step.arguments.get(name))
      return fail(node, node.text + " needs the argument '" + name +
                            "', which is None");
  if (!rt.spend(50))
    return {};
  if (operation.query) {
    dependOn(std::min(taint, current.taint));
    return rt.isStopped ? Datum() : ask(node, call);
  }
  if (current.history.calls.size() == maxSteps)
    return fail(node, "a region can take at most " + Twine(maxSteps) +
                          " steps; is a loop endless?");
  current.taint = std::min(current.taint, taint);
  current.history.append(std::move(call));
  return {};
}

Datum Evaluator::ask(const Node &node, const Variant::Call &query) {
  current.queries.insert(current.history.getKeyAfter(query.step));
  if (current.queries.size() > maxQueries)
    return fail(node, "a region can answer at most " + Twine(maxQueries) +
                          " different queries; is a loop endless?");
  Outcome<json::Value> answer = stages.ask(current.history, query);
  if (const auto *failure = std::get_if<Failure>(&answer)) {
    rt.here = failure->loc;
    return rt.fail(failure->message, failure->kind);
  }
  return rt.fromJSON(std::get<json::Value>(answer));
}
