//===- Indexing.cpp - Hierarchical indices --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Loops/Indexing.h"

#include "llvm/ADT/StringExtras.h"

using namespace spiral;
using namespace spiral::loops;
using Level = SmallVector<const Node *>;

/// Macros make statements by `do ... while (0)`.
static bool repeats(const Node &node) {
  return node.isLoop() && !(node.is(Kind::OtherLoop, "do") &&
                            node[0].stripParentheses().value == 0);
}

static Level flattenAll(ArrayRef<const Node *> nodes) {
  Level level;
  for (const Node *node : nodes)
    if (node->isStatement())
      llvm::append_range(level, c::flatten(*node));
  return level;
}

static Level getLevelBelow(const Node &statement) {
  return statement.isLoop() ? c::flatten(statement.getBody())
                            : flattenAll(statement.children);
}

static void list(const Level &statements, const std::string &prefix,
                 unsigned level, std::vector<IndexedLoop> &loops) {
  for (auto [number, statement] : llvm::enumerate(statements)) {
    std::string index = prefix + std::to_string(number);
    size_t position = loops.size();
    if (repeats(*statement))
      loops.push_back({statement, index, level});
    list(getLevelBelow(*statement), index + ".", level + repeats(*statement),
         loops);
    if (repeats(*statement))
      loops[position].isInnermost = loops.size() == position + 1;
  }
}

std::vector<IndexedLoop> loops::listLoops(const Code &code) {
  std::vector<IndexedLoop> loops;
  list(flattenAll(code.statements), "", 1, loops);
  return loops;
}

static llvm::Error invalid(const Code &code, StringRef index, StringRef noun) {
  constexpr size_t mostListed = 12;
  std::vector<IndexedLoop> loops = listLoops(code);
  std::string known;
  for (const IndexedLoop &loop : ArrayRef(loops).take_front(mostListed))
    known += (known.empty() ? "its loops are \"" : ", \"") + loop.index + "\"";
  return llvm::createStringError("the region has no " + noun + " \"" + index +
                                 "\"; " +
                                 (loops.empty() ? "it has no loops" : known) +
                                 (loops.size() > mostListed ? ", ..." : ""));
}

/// The statement that `number` names when a loop is wanted, or null.
static const Node *pick(const Level &level, size_t number) {
  auto holdsLoop = [](const Node *node) { return node->find(repeats); };
  if (number == 0 && llvm::count_if(level, holdsLoop) == 1)
    return *llvm::find_if(level, holdsLoop);
  return number < level.size() ? level[number] : nullptr;
}

static std::optional<Position> descend(const Code &code, StringRef index) {
  Position position = {flattenAll(code.statements), 0};
  bool isFirst = true;
  for (StringRef part : llvm::split(index, '.')) {
    if (!std::exchange(isFirst, false)) {
      const Node *parent = pick(position.siblings, position.number);
      if (!parent)
        return std::nullopt;
      position.siblings = getLevelBelow(*parent);
    }
    if (part.trim().getAsInteger(10, position.number))
      return std::nullopt;
  }
  return position;
}

llvm::Expected<const Node *> loops::findLoop(const Code &code,
                                             StringRef index) {
  std::optional<Position> position = descend(code, index);
  const Node *loop =
      position ? pick(position->siblings, position->number) : nullptr;
  if (!loop || !repeats(*loop))
    return invalid(code, index, "loop");
  return loop;
}

llvm::Expected<Position> loops::findPosition(const Code &code,
                                             StringRef index) {
  std::optional<Position> position = descend(code, index);
  if (!position || position->siblings.empty() ||
      position->number > position->siblings.size())
    return invalid(code, index, "statement");
  return *position;
}

const Node *loops::getOnlyChild(const Node &loop) {
  Level body = getLevelBelow(loop);
  return body.size() == 1 && repeats(*body[0]) ? body[0] : nullptr;
}

bool loops::isPerfectNest(const Code &code) {
  std::vector<IndexedLoop> loops = listLoops(code);
  if (loops.empty() || loops[0].index != "0" ||
      flattenAll(code.statements).size() != 1)
    return false;
  return llvm::all_of(loops, [](const IndexedLoop &loop) {
    return loop.isInnermost || getOnlyChild(*loop.node);
  });
}
