//===- Macros.cpp - Parameters, abbreviations and computed lists ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Macros.h"

#include "Algebra/NumberTheory.h"
#include "Numbers.h"

#include "llvm/Support/SaveAndRestore.h"

using namespace spiral;
using namespace spiral::spl;

Macros &Macros::of(MLIRContext *context) {
  Dialect *dialect = context->getOrLoadDialect<ol::OLDialect>();
  if (!dialect->getRegisteredInterface<Macros>())
    dialect->addInterfaces<Macros>();
  return *dialect->getRegisteredInterface<Macros>();
}

bool spl::isMacroName(StringRef name, MLIRContext *context) {
  return name.equals_insensitive("Range") ||
         name.equals_insensitive("Divisors") ||
         Macros::of(context).byName.contains(name.lower());
}

namespace {
class Expander {
public:
  FailureOr<Node> expand(const Node &node, const Bindings &bindings);

private:
  LogicalResult spend(const Node &node, int64_t count);
  FailureOr<Node> expandOperands(const Node &node, const Bindings &bindings);
  FailureOr<Node> expandIf(const Node &node, const Bindings &bindings);
  FailureOr<Node> expandComprehension(const Node &node, Bindings bindings);
  FailureOr<Node> expandCall(const Node &call);
  FailureOr<Node> listIntegers(const Node &call);

  /// The nodes that computed lists and macros may still add.
  static constexpr int64_t maxNodes = 1 << 24, maxDepth = 1024;
  int64_t budget = maxNodes, depth = 0;
};
} // namespace

static bool isKnownNumber(const Node &node) {
  return node.kind != Node::List && isNumber(node, {}) &&
         llvm::all_of(node.operands, isKnownNumber);
}

/// One node for a whole expression, if it has a value yet.
static FailureOr<Node> condense(FailureOr<Node> node) {
  if (failed(node) || node->kind == Node::Number || !isKnownNumber(*node))
    return node;
  FailureOr<Constant> value = evaluateNumber(*node, {});
  if (failed(value))
    return failure();
  return Node{Node::Number, node->loc, "", *value};
}

LogicalResult Expander::spend(const Node &node, int64_t count) {
  if (count > budget)
    return emitError(node.loc, "this expands to more than 2^24 terms");
  budget -= count;
  if (depth > maxDepth)
    return emitError(node.loc, "this expands to more than ")
           << maxDepth << " levels";
  return success();
}

FailureOr<Node> Expander::expandOperands(const Node &node,
                                         const Bindings &bindings) {
  Node result{node.kind, node.loc, node.name, node.number};
  for (const Node &operand : node.operands) {
    FailureOr<Node> expanded = expand(operand, bindings);
    if (failed(expanded))
      return failure();
    result.operands.push_back(std::move(*expanded));
  }
  return result;
}

FailureOr<Node> Expander::expandIf(const Node &node, const Bindings &bindings) {
  FailureOr<Node> condition = condense(expand(node.operands[0], bindings));
  if (failed(condition))
    return failure();
  if (condition->kind != Node::Number)
    return expandOperands(node, bindings);
  return expand(node.operands[condition->number != 0 ? 1 : 2], bindings);
}

FailureOr<Node> Expander::expandComprehension(const Node &node,
                                              Bindings bindings) {
  if (isNumberName(node.name))
    return emitError(node.loc, "'") << node.name << "' cannot be a variable";
  FailureOr<Node> values = expand(node.operands[1], bindings);
  if (failed(values))
    return failure();
  if (values->kind != Node::List)
    return emitError(values->loc, "expected a list, such as Range(8)");

  Node list{Node::List, node.loc};
  Node &variable = bindings[node.name.lower()];
  for (Node &value : values->operands) {
    variable = std::move(value);
    FailureOr<Node> guard = expand(node.operands[2], bindings);
    FailureOr<bool> holds =
        failed(guard) ? FailureOr<bool>() : evaluateCondition(*guard, {});
    if (failed(holds))
      return failure();
    if (!*holds)
      continue;
    FailureOr<Node> entry = condense(expand(node.operands[0], bindings));
    if (failed(entry))
      return failure();
    list.operands.push_back(std::move(*entry));
  }
  return list;
}

/// Range(end), Range(begin, end) and Divisors(n)
FailureOr<Node> Expander::listIntegers(const Node &call) {
  Node list{Node::List, call.loc};
  auto append = [&](int64_t n) {
    list.operands.push_back({Node::Number, call.loc, "", n});
  };
  if (call.name.equals_insensitive("Divisors")) {
    if (failed(checkArguments(call, 1, 1, "Divisors(n)")))
      return failure();
    FailureOr<Size> n = evaluateSize(call.operands[0]);
    if (failed(n))
      return failure();
    llvm::for_each(divisors(n->value()), append);
    return list;
  }
  if (failed(checkArguments(call, 1, 2, "Range(end) or Range(begin, end)")))
    return failure();
  FailureOr<int64_t> end = evaluateInteger(call.operands.back(), {});
  FailureOr<int64_t> begin = failed(end) || call.operands.size() == 1
                                 ? 0
                                 : evaluateInteger(call.operands.front(), {});
  if (failed(end) || failed(begin))
    return failure();
  constexpr int64_t longest = 1 << 20;
  if (*end > *begin && Size(*end) + -*begin > longest)
    return emitError(call.loc, "a range has at most 2^20 numbers");
  for (int64_t n = *begin; n < *end; ++n)
    append(n);
  return failed(spend(call, std::ssize(list.operands))) ? FailureOr<Node>()
                                                        : std::move(list);
}

/// A name or call of a macro, whose operands have been expanded.
FailureOr<Node> Expander::expandCall(const Node &call) {
  auto macro =
      Macros::of(call.loc.getContext()).byName.lookup(call.name.lower());
  if (!macro)
    return listIntegers(call);
  ArrayRef<Node> parameters = macro->head.operands;
  std::string usage =
      macro->head.name.str() + "(" +
      llvm::join(llvm::map_range(parameters, std::mem_fn(&Node::name)), ", ") +
      ")";
  if (failed(checkArguments(call, parameters.size(), parameters.size(), usage)))
    return failure();
  Bindings arguments;
  for (auto [parameter, operand] : llvm::zip_equal(parameters, call.operands)) {
    FailureOr<Node> argument = condense(Node(operand));
    if (failed(argument))
      return failure();
    arguments[parameter.name.lower()] = std::move(*argument);
  }
  return expand(macro->body, arguments);
}

FailureOr<Node> Expander::expand(const Node &node, const Bindings &bindings) {
  llvm::SaveAndRestore deeper(depth, depth + 1);
  if (failed(spend(node, 1)))
    return failure();
  if (node.kind == Node::Comprehension)
    return expandComprehension(node, bindings);
  if (node.kind == Node::Call && node.name.equals_insensitive("If") &&
      node.operands.size() == 3)
    return expandIf(node, bindings);

  if (auto bound = bindings.find(node.name.lower());
      node.kind == Node::Name && bound != bindings.end()) {
    // It has been expanded, but each copy counts.
    FailureOr<Node> copy = expand(bound->second, {});
    if (succeeded(copy) && copy->kind == Node::Number)
      copy->loc = node.loc;
    return copy;
  }
  FailureOr<Node> result = expandOperands(node, bindings);
  if (failed(result) || node.name.empty() ||
      !isMacroName(node.name, node.loc.getContext()))
    return result;
  return expandCall(*result);
}

FailureOr<Node> spl::expandMacros(const Node &node, const Bindings &bindings) {
  return Expander().expand(node, bindings);
}
