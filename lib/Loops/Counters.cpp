//===- Counters.cpp - The last values of loop counters --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Loop.h"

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

/// The loops of `statement` without their work, as far as they set counters
/// that are read later.
static std::optional<std::string>
getSkeleton(Scope &region, const Node &statement,
            SmallVector<const c::Variable *> outer) {
  auto setsLiveCounter = [&](const Node &node) {
    const c::Variable *counter = getOutsideCounter(node);
    return counter && isOnlyCounter(region.rewrite.code, *counter) &&
           !isDeadAfter(*counter, node);
  };
  if (!statement.find(setsLiveCounter))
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
    guard.epilogue = "/* The counters end as they did. */\n" + epilogue;
  return true;
}
