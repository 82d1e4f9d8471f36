//===- Counters.cpp - The last values of loop counters --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Loop.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Support/FormatVariadic.h"

using namespace spiral;
using namespace spiral::loops;
using llvm::formatv;

/// The counter that the header of `node` sets, if it is declared elsewhere.
static const c::Variable *getOutsideCounter(const Node &node) {
  if (!node.is(Kind::For) ||
      !node[0].stripParentheses().is(Kind::Assignment, "="))
    return nullptr;
  return node[0].stripParentheses()[0].stripParentheses().variable;
}

/// Whether `code` uses `variable` only within loops that it is the counter of.
static bool isOnlyCounter(const Code &code, const c::Variable &variable) {
  return !code.contains(variable.declarator) &&
         llvm::all_of(variable.uses, [&](const Node *use) {
           if (!code.contains(use))
             return true;
           const Node *outer = use;
           while (code.contains(outer) &&
                  getOutsideCounter(*outer) != &variable)
             outer = outer->parent;
           return code.contains(outer);
         });
}

/// The counter that `node` sets, if it may be read after the code.
static const c::Variable *getLiveCounter(const Code &code, const Node &node) {
  const c::Variable *counter = getOutsideCounter(node);
  return counter && isOnlyCounter(code, *counter) &&
                 !isDeadAfter(*counter, node)
             ? counter
             : nullptr;
}

/// Keeps the transformed code from changing the counters, as an inner one keeps
/// its value when an outer loop is empty. A local one may have none to save.
static void protectCounters(Rewrite &rewrite, Guard &guard) {
  llvm::SetVector<const c::Variable *> counters;
  for (const Node *statement : rewrite.baseline.statements)
    statement->walk([&](const Node &node) {
      if (const c::Variable *counter = getLiveCounter(rewrite.baseline, node))
        counters.insert(counter);
    });
  std::string copies;
  for (const c::Variable *counter : counters) {
    if (!counter->escapes) {
      copies += counter->type->declare(counter->name) + ";\n";
      continue;
    }
    std::string saved = rewrite.names.get(counter->name + "_before");
    guard.prologue +=
        formatv("{0} = {1};\n", counter->type->declare(saved), counter->name);
    guard.epilogue += formatv("{0} = {1};\n", counter->name, saved);
  }
  guard.prologue += "{\n" + copies;
  guard.epilogue.insert(0, "}\n/* The counters end as they did. */\n");
}

/// The loops of `statement` without their work, as far as they set counters
/// that are read later.
static std::optional<std::string>
getSkeleton(Scope &region, const Node &statement,
            SmallVector<const c::Variable *> outer) {
  if (!statement.find([&](const Node &node) {
        return getLiveCounter(region.rewrite.code, node);
      }))
    return "";
  if (statement.is(Kind::Block)) {
    std::string text;
    for (const Node *child : statement.children) {
      std::optional<std::string> part = getSkeleton(region, *child, outer);
      if (!part)
        return std::nullopt;
      text += *part;
    }
    return text;
  }

  std::optional<Loop> loop =
      ignoreError(Loop::match(region.rewrite, statement));
  if (!loop || !llvm::all_of(loop->getBounds(), [&](const Node *bound) {
        return region.isInvariant(*bound, outer);
      }))
    return std::nullopt;
  outer.push_back(loop->counter);
  std::optional<std::string> inner =
      getSkeleton(region, loop->getBody(), outer);
  if (!inner)
    return std::nullopt;
  std::string header = loop->getHeader();
  bool isRectangular = !loop->getBody().find([&](const Node &node) {
    return node.is(Kind::For) &&
           llvm::any_of(ArrayRef(node.children).drop_back(),
                        [&](const Node *part) {
                          return part->find([&](const Node &use) {
                            return use.variable == loop->counter;
                          });
                        });
  });
  // Then one iteration does for the inner counters what all do.
  if (isRectangular && !inner->empty())
    return formatv("{0} {{\n{1}break;\n}\n{0} {{}\n", header, *inner).str();
  return formatv("{0} {{\n{1}}\n", header, *inner).str();
}

bool Rewrite::release(const c::Variable &variable, const Node &statement) {
  if (isDeadAfter(variable, statement))
    return true;
  if (!isOnlyCounter(code, variable) ||
      (variable.escapes && !isForced &&
       !c::Effects(code.statements).unknowns.empty()))
    return false;
  if (!guard.epilogue.empty())
    return true;

  Rewrite original(baseline, baseline, guard);
  original.isForced = isForced;
  Scope region(original, baseline.statements);
  std::string epilogue;
  for (const Node *root : region.roots) {
    std::optional<std::string> part = getSkeleton(region, *root, {});
    if (!part)
      return false;
    epilogue += *part;
  }
  if (!region.effects.jumps.empty() || !canWrap())
    return false;
  guard = std::move(original.guard);
  if (!epilogue.empty())
    protectCounters(*this, guard);
  guard.epilogue += epilogue;
  return true;
}
