//===- Fusion.cpp - Fusion and distribution -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Dependences.h"
#include "Pieces.h"

#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/Sequence.h"

using namespace spiral;
using namespace spiral::loops;
using c::Access;
using llvm::Error;
using llvm::Expected;

static Expected<Loop> matchWhole(Rewrite &rewrite, const Node &node) {
  Expected<Loop> loop = Loop::matchEditable(rewrite, node);
  if (!loop)
    return loop;
  if (Error error = checkNoHints(rewrite, node))
    return error;
  if (Error error = checkNoJumps(rewrite, loop->getBody()))
    return error;
  if (Error error = releaseCounter(rewrite, *loop))
    return error;
  return loop;
}

//===----------------------------------------------------------------------===//
// Fusion
//===----------------------------------------------------------------------===//

static Error checkFusable(Model &model, const Loop &a, const Loop &b) {
  Rewrite &rewrite = model.rewrite;
  ArrayRef<const Node *> siblings = a.node->parent->children;
  auto isEmpty = [](const Node *node) { return node->is(Kind::Empty); };
  const auto *next = std::find_if_not(llvm::find(siblings, a.node) + 1,
                                      siblings.end(), isEmpty);
  if (!a.node->parent->is(Kind::Block) || next == siblings.end() ||
      *next != b.node)
    return refuse("the loops are not neighbours in one block");
  if (a.step != b.step ||
      a.counter->type->canonical != b.counter->type->canonical)
    return refuse("the counters differ in step or type");
  if (std::abs(a.step) != 1 && getKey(*a.start) != getKey(*b.start))
    return refuse("the loops take steps from different starts");
  for (const Loop *loop : {&a, &b})
    for (const Node *bound : loop->getBounds())
      if (!model.isInvariant(*bound))
        return refuse("the loops may change the bound " +
                      rewrite.quote(*bound));
  if (Error error = checkNoDirectives(rewrite.file,
                                      {a.node->span.end, b.node->span.begin}))
    return error;

  Dependences dependences(model);
  dependences.ignoreScratch({&a.getBody(), &b.getBody()});
  Set overtaken = model.getTime(b, Side::Sink) < model.getTime(a, Side::Source);
  return dependences.check(
      [&](const Access &source, const Access &sink) {
        return a.node->contains(*source.node) && b.node->contains(*sink.node)
                   ? overtaken
                   : model.getNothing();
      },
      "it would reverse");
}

Error loops::fuse(Rewrite &rewrite, const Node &first, const Node &second) {
  Loop a, b;
  if (Error error = matchWhole(rewrite, first).moveInto(a))
    return error;
  if (Error error = matchWhole(rewrite, second).moveInto(b))
    return error;
  Model model(rewrite, {&first, &second});
  if (Error error = checkFusable(model, a, b))
    return error;

  // The first counter serves both, unless the second loop has other use for
  // its name.
  Loop fused = a;
  c::Variable fresh = *a.counter;
  if (second.find([&](const Node &node) {
        return node.variable && node.variable != b.counter &&
               node.text == fresh.name;
      })) {
    fresh.name = rewrite.names.get(fresh.name + "_f");
    fused.counter = &fresh;
    fused.declaresCounter = true;
  }
  SmallVector<Strand, 2> strands;
  std::string common;
  for (const Loop *loop : {&a, &b}) {
    c::Edits edits;
    if (loop->counter->name != fresh.name &&
        failed(substitute(rewrite.file, loop->getBody(),
                          {{loop->counter, fresh.name}}, edits)))
      return refuse("a macro or a directive hides a use of '" +
                    loop->counter->name + "'");
    strands.push_back(
        {loop->getStart(), loop->getEnd(), loop->getBodyText(edits)});
    common += getStatements(rewrite.file, loop->getBody(), edits);
  }

  std::string from = a.getLater(strands[0].start, strands[1].start);
  std::string to = a.getEarlier(strands[0].end, strands[1].end);
  if (from != strands[0].start || to != strands[0].end) {
    if (std::abs(a.step) != 1)
      return refuse("loops with different ranges need unit steps");
    for (const Node *node : {&first, &second})
      if (Error error = checkCopyable(rewrite, *node))
        return error;
  }
  rewrite.edits.replace(
      {first.span.begin, second.span.end},
      rewrite.file.getText(rewrite.file.getLead(second)).ltrim().str() +
          jamStrands(fused, strands, from, to, common));
  return Error::success();
}

//===----------------------------------------------------------------------===//
// Distribution
//===----------------------------------------------------------------------===//

namespace {
/// Which statements of a loop's body must not come in a later loop than which.
class Precedence {
public:
  Precedence(Rewrite &rewrite, const Loop &loop, ArrayRef<const Node *> pieces)
      : model(rewrite, loop.node), loop(loop), pieces(pieces),
        reaches(pieces.size(), llvm::BitVector(pieces.size())) {}

  /// The strongly connected components, in an order that keeps all edges.
  std::vector<SmallVector<size_t>> getGroups();

  /// Why some statements must stay together.
  std::string reason;

private:
  void addEdge(size_t from, size_t to, const Twine &why);
  void tieScratch(const c::Variable &variable);
  void tieUnknowns();
  void addDependences();

  Model model;
  const Loop &loop;
  ArrayRef<const Node *> pieces;
  std::vector<llvm::BitVector> reaches;
};
} // namespace

void Precedence::addEdge(size_t from, size_t to, const Twine &why) {
  if (to < from && reason.empty())
    reason = why.str();
  reaches[from].set(to);
}

/// A value that passes between statements in a variable would be overwritten.
void Precedence::tieScratch(const c::Variable &variable) {
  SmallVector<size_t> users;
  bool passes = false;
  for (auto [n, piece] : llvm::enumerate(pieces))
    if (piece->find(
            [&](const Node &node) { return node.variable == &variable; }) ||
        (model.contains(variable.declarator) &&
         variable.declarator->span.begin < piece->span.begin &&
         !piece->find([&](const Node &node) {
           return node.variable && node.text == variable.name;
         }) &&
         !model.rewrite.file.findName(variable.name, piece->span).empty())) {
      users.push_back(n);
      passes |= loop.getBody().contains(
                    variable.declarator ? *variable.declarator : *loop.node) ||
                !isSetBeforeUse(variable, *piece);
    }
  if (passes)
    for (size_t a : users)
      for (size_t b : users)
        addEdge(a, b, "the variable '" + variable.name + "'");
}

void Precedence::tieUnknowns() {
  for (auto [n, piece] : llvm::enumerate(pieces))
    if (c::Effects effects(*piece); !effects.unknowns.empty())
      for (size_t other : llvm::seq(pieces.size()))
        for (auto [a, b] : {std::pair(size_t{n}, other), {other, n}})
          addEdge(a, b,
                  "the unknown effects of " +
                      model.rewrite.quote(*effects.unknowns[0]));
}

void Precedence::addDependences() {
  Dependences dependences(model);
  dependences.ignoreScratch(&loop.getBody());
  // Declarations that no access shows, as of references, tie their uses too.
  for (auto [n, piece] : llvm::enumerate(pieces)) {
    if (!piece->is(Kind::Declaration))
      continue;
    for (const Node *declarator : piece->children)
      tieScratch(*declarator->variable);
    for (size_t later = n + 1; piece->declaresType && later < pieces.size();
         ++later) {
      addEdge(n, later, "");
      addEdge(later, n, "the declaration " + model.rewrite.quote(*piece));
    }
  }
  for (const c::Variable *variable : dependences.ignored)
    if (variable != loop.counter)
      tieScratch(*variable);
  if (!model.rewrite.isForced)
    tieUnknowns();

  auto locate = [&](const Access &access) -> size_t {
    return llvm::find_if(pieces,
                         [&](const Node *piece) {
                           return piece->contains(*access.node);
                         }) -
           pieces.begin();
  };
  Affine before = model.getTime(loop, Side::Source),
         after = model.getTime(loop, Side::Sink);
  for (const Access &source : model.effects.accesses)
    for (const Access &sink : model.effects.accesses) {
      size_t from = locate(source), to = locate(sink);
      if (from == to || std::max(from, to) == pieces.size() ||
          reaches[from][to] || (model.rewrite.isForced && to < from))
        continue;
      if (auto found = dependences.find(source, sink, [&] {
            return from < to ? before <= after : before < after;
          }))
        addEdge(from, to, *found);
    }
}

std::vector<SmallVector<size_t>> Precedence::getGroups() {
  addDependences();
  auto all = llvm::seq(pieces.size());
  for (size_t via : all) {
    reaches[via].set(via);
    for (size_t from : all)
      if (reaches[from][via])
        reaches[from] |= reaches[via];
  }

  std::vector<SmallVector<size_t>> groups;
  for (auto left = llvm::to_vector(all); !left.empty();) {
    size_t next = *llvm::find_if(left, [&](size_t n) {
      return llvm::all_of(left, [&](size_t other) {
        return !reaches[other][n] || reaches[n][other];
      });
    });
    auto isTied = [&](size_t other) { return reaches[other][next]; };
    groups.push_back(llvm::filter_to_vector(left, isTied));
    llvm::erase_if(left, isTied);
  }
  return groups;
}

Error loops::distribute(Rewrite &rewrite, const Node &node) {
  if (c::flatten(node.getBody()).size() < 2)
    return Error::success();
  Loop loop;
  SmallVector<const Node *> pieces;
  if (Error error = matchWhole(rewrite, node).moveInto(loop))
    return error;
  if (Error error = getPieces(rewrite, loop.getBody()).moveInto(pieces))
    return error;
  Precedence precedence(rewrite, loop, pieces);
  std::vector<SmallVector<size_t>> groups = precedence.getGroups();
  if (groups.size() < 2)
    return refuse("the statements of " + rewrite.quote(node) +
                  " are held together by " + precedence.reason);

  std::string text;
  for (ArrayRef<size_t> group : groups) {
    text += loop.getHeader() + " {\n";
    for (size_t n : group)
      text += getPiece(rewrite.file, *pieces[n]);
    text += "}\n";
  }
  rewrite.replace(node, text);
  return Error::success();
}
