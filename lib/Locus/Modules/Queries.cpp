//===- Queries.cpp - What a program can ask about C -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "CSubject.h"
#include "Loops/Indexing.h"
#include "Loops/Transforms.h"

#include "llvm/ADT/SetVector.h"

using namespace spiral;
using namespace spiral::locus;
using c::Node;
using llvm::Error;
using llvm::Expected;
using loops::Rewrite;
namespace json = llvm::json;

template <bool (*Holds)(const loops::IndexedLoop &)>
static json::Value listIndices(const CSubject &stage) {
  json::Array indices;
  for (const loops::IndexedLoop &loop : loops::listLoops(stage.code))
    if (Holds(loop))
      indices.push_back(loop.index);
  return indices;
}

static json::Value getDepth(const CSubject &stage) {
  unsigned depth = 0;
  for (const loops::IndexedLoop &loop : loops::listLoops(stage.code))
    depth = std::max(depth, loop.level);
  return depth;
}

static json::Value describe(const c::Variable &variable,
                            const c::Effects &effects) {
  const c::Type *element = variable.type;
  std::optional<int64_t> count = 1;
  for (; element->element; element = element->element)
    count = count && element->count ? std::optional(*count * *element->count)
                                    : std::nullopt;
  bool isArray = element != variable.type, isRead = false, isWritten = false;
  for (const c::Access &access : effects.accesses) {
    c::Place origin = access.place.pointer && !access.place.pointer->variable
                          ? getOrigin(access.place)
                          : access.place;
    bool isOwn = origin.pointer
                     ? origin.pointer->variable == &variable
                     : origin.variable == &variable &&
                           variable.type->kind != c::Type::Kind::Pointer;
    isRead |= isOwn && access.isRead;
    isWritten |= isOwn && access.isWrite;
  }
  return json::Object{{"name", variable.name},
                      {"type", variable.type->spelling},
                      {"element", element->canonical},
                      {"count", isArray ? count : std::nullopt},
                      {"isArray", isArray},
                      {"isRead", isRead},
                      {"isWritten", isWritten}};
}

static json::Value listVariables(const CSubject &stage) {
  llvm::SetVector<const c::Variable *> variables;
  for (const Node *statement : stage.code.statements)
    statement->walk([&](const Node &node) {
      if (node.variable && !stage.code.contains(node.variable->declarator))
        variables.insert(node.variable);
    });
  c::Effects effects(stage.code.statements);
  json::Array list;
  for (const c::Variable *variable : variables)
    list.push_back(describe(*variable, effects));
  return list;
}

std::vector<locus::Operation> locus::getLoopQueries() {
  std::vector<Operation> table;
  auto ask = [&](const char *name, json::Value (*query)(const CSubject &)) {
    auto run = [=](const SubjectRef &subject,
                   const Step &) -> Expected<json::Value> {
      if (Error error = checkSubject(subject, /*mayBeIncomplete=*/false))
        return error;
      return query(asC(subject));
    };
    for (const char *module : {"BuiltIn", "Query", "RoseLocus"})
      table.push_back({.module = module, .name = name, .query = run});
  };

  using loops::IndexedLoop;
  ask("ListLoops", listIndices<+[](const IndexedLoop &) { return true; }>);
  ask("ListInnerLoops",
      listIndices<+[](const IndexedLoop &l) { return l.isInnermost; }>);
  ask("ListOuterLoops",
      listIndices<+[](const IndexedLoop &l) { return l.level == 1; }>);
  ask("LoopNestDepth", getDepth);
  ask("LoopNestInfo", getDepth);
  ask("Variables", listVariables);
  ask("IsPerfectLoopNest", [](const CSubject &stage) -> json::Value {
    return loops::isPerfectNest(stage.code);
  });
  ask("IsDepAvailable", [](const CSubject &stage) -> json::Value {
    Rewrite rewrite = stage.startStep();
    return loops::hasExactDependences(rewrite);
  });
  return table;
}
