//===- Moves.cpp - The steps that rules allow -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Moves.h"
#include "Metrics.h"

#include <set>

using namespace spiral;
using namespace spiral::stml;

Workshop::Workshop(const c::File &file, Annotations stated)
    : file(file), annotations(std::move(stated)),
      analysis(file, factory, annotations), printer(file) {
  for (const Node &node : file.nodes)
    if (node.is(Kind::Call))
      calls.try_emplace(node.text, &node);
}

//===----------------------------------------------------------------------===//
// Around a window
//===----------------------------------------------------------------------===//

static bool hasOutside(const Node &code, Terms window,
                       function_ref<bool(const Node &)> holds,
                       const c::Variable *only) {
  if ((only && !as(code).mayMention(only)) || llvm::is_contained(window, &code))
    return false;
  return holds(code) || llvm::any_of(code.children, [&](const Node *part) {
           return hasOutside(*part, window, holds, only);
         });
}

bool Window::isUsedOutside(const c::Variable &variable) const {
  auto [known, isNew] = used.try_emplace(&variable);
  if (isNew)
    known->second =
        function.pinned.contains(&variable) ||
        hasOutside(
            *function.body, statements,
            [&](const Node &node) { return node.variable == &variable; },
            &variable);
  return known->second;
}

bool Window::isLiveOutside(const c::Variable &variable) const {
  auto [known, isNew] = live.try_emplace(&variable);
  if (isNew)
    known->second =
        function.liveOutside.contains(&variable) ||
        readsOldValue(function.body->children, variable, statements);
  return known->second;
}

bool Window::namesOutside(StringRef name) const {
  auto [known, isNew] = names.try_emplace(name);
  if (isNew)
    known->second = function.outerNames.contains(name) ||
                    hasOutside(
                        *function.body, statements,
                        [&](const Node &node) {
                          return node.variable && node.text == name;
                        },
                        nullptr);
  return known->second;
}

//===----------------------------------------------------------------------===//
// Scopes
//===----------------------------------------------------------------------===//

namespace {
/// Checks that each name still means the variable that it is meant to.
class ScopeChecker {
public:
  ScopeChecker(const Window &window, const Term &before) : window(window) {
    before.walk([&](const Node &node) {
      if (node.is(Kind::Declarator))
        inner.insert(node.variable);
    });
    declare(before, outermost);
  }

  /// A variable that is at fault, or null.
  const c::Variable *check(const Term &after) {
    Scope top;
    declare(after, top);
    for (const c::Variable *variable : outermost)
      if (!llvm::is_contained(top, variable) && window.isUsedOutside(*variable))
        return variable;
    for (const c::Variable *variable : top)
      if (!llvm::is_contained(outermost, variable) &&
          inner.contains(variable) && window.namesOutside(variable->name))
        return variable;
    visible.clear();
    return visit(after, 0);
  }

private:
  using Scope = SmallVector<const c::Variable *>;

  static void declare(const Term &block, Scope &scope) {
    for (const Node *statement : block.children)
      if (statement->is(Kind::Declaration))
        for (const Node *declarator : statement->children)
          scope.push_back(declarator->variable);
  }

  const c::Variable *visit(const Node &node, size_t start) {
    if (node.variable) {
      auto isNamesake = [&](const c::Variable *v) {
        return v->name == node.text;
      };
      auto nearest = llvm::find_if(llvm::reverse(visible), isNamesake);
      if (node.is(Kind::Declarator)
              ? llvm::any_of(ArrayRef(visible).drop_front(start), isNamesake)
          : nearest == visible.rend() ? inner.contains(node.variable)
                                      : *nearest != node.variable)
        return node.variable;
      if (node.is(Kind::Declarator))
        visible.push_back(node.variable);
    }
    bool opens = node.is(Kind::Block) || node.isLoop();
    size_t size = visible.size();
    for (const Node *part : node.children)
      if (const c::Variable *fault =
              as(*part).mask ? visit(*part, opens ? size : start) : nullptr)
        return fault;
    if (opens)
      visible.truncate(size);
    return nullptr;
  }

  const Window &window;
  llvm::DenseSet<const c::Variable *> inner;
  Scope outermost, visible;
};

//===----------------------------------------------------------------------===//
// Sites
//===----------------------------------------------------------------------===//

class Explorer {
public:
  Explorer(MoveFinder &finder, const Term &state)
      : finder(finder), factory(finder.shop.factory), state(state) {
    attempts.reserve(finder.rules.size());
    for (const Rule &rule : finder.rules)
      if (rule.obstacle.empty())
        attempts.emplace_back(finder.shop, finder.window, state, rule);
  }

  void visit(const Term &term, double frequency);
  std::vector<Move> moves;

private:
  void fire(Attempt &attempt, size_t position, double frequency);
  void keepComments(Terms old, TermVector &replacement);
  const Term &rebuild(size_t position, size_t count, Terms replacement);

  MoveFinder &finder;
  Factory &factory;
  const Term &state;
  std::vector<Attempt> attempts;
  std::optional<ScopeChecker> scopes;
  /// The terms from the state down, each with the number of the next.
  SmallVector<std::pair<const Term *, size_t>> path;
};
} // namespace

static void collectComments(Terms code, std::set<c::Span> &comments) {
  for (const Node *node : code) {
    const Term &term = as(*node);
    if (!term.hasComments)
      continue;
    if (term.notes)
      for (c::Span comment : llvm::concat<const c::Span>(
               term.notes->before, term.notes->after, term.notes->within))
        comments.insert(comment);
    collectComments(term.children, comments);
  }
}

/// Those of statements that are gone go before the new ones.
void Explorer::keepComments(Terms old, TermVector &replacement) {
  std::set<c::Span> before, after;
  collectComments(old, before);
  collectComments(replacement, after);
  std::erase_if(before,
                [&](c::Span comment) { return after.contains(comment); });
  const Notes *lead = as(*old[0]).notes;
  bool followsBlank = lead && lead->followsBlankLine;
  if (before.empty() &&
      (!followsBlank || replacement.empty() || as(*replacement[0]).notes))
    return;
  if (replacement.empty())
    replacement.push_back(&factory.make(Kind::Empty, "", {}));
  const Term &first = as(*replacement[0]);
  Notes notes = first.notes ? *first.notes : Notes();
  notes.before.insert(notes.before.begin(), before.begin(), before.end());
  notes.followsBlankLine = followsBlank;
  replacement[0] = &factory.withNotes(first, std::move(notes));
}

const Term &Explorer::rebuild(size_t position, size_t count,
                              Terms replacement) {
  TermVector parts = path.back().first->children;
  parts.insert(parts.erase(&parts[position], &parts[position] + count),
               replacement.begin(), replacement.end());
  const Term *result = &factory.withParts(*path.back().first, parts);
  for (auto [outer, number] : llvm::reverse(ArrayRef(path).drop_back())) {
    parts = outer->children;
    parts[number] = result;
    result = &factory.withParts(*outer, parts);
  }
  return *result;
}

void Explorer::fire(Attempt &attempt, size_t position, double frequency) {
  Terms site = attempt.site;
  if (llvm::none_of(site, [&](const Node *term) {
        return as(*term).serial >= finder.since;
      }))
    return;
  std::string reason;
  attempt.reason = finder.misses ? &reason : nullptr;
  attempt.progress = 0;
  size_t known = moves.size();
  unsigned offset = factory.here = as(*site[0]).place;
  attempt.checkConditions([&] {
    for (TermVector &replacement : attempt.generate()) {
      if (site[0]->isStatement())
        keepComments(site, replacement);
      else if (replacement.size() == 1 && !replacement[0]->isStatement())
        replacement[0] = &factory.convert(as(*replacement[0]), *site[0]->type);
      else
        continue;
      if (areEqual(site, replacement) &&
          as(*site[0]).notes == as(*replacement[0]).notes) {
        reason = "it would change nothing";
        continue;
      }
      const Term &result = rebuild(position, site.size(), replacement);
      if (!scopes)
        scopes.emplace(finder.window, state);
      if (const c::Variable *fault = scopes->check(result))
        reason = "'" + fault->name +
                 "' would be out of scope, hidden or declared twice";
      else
        moves.push_back({&attempt.rule, &result, offset, frequency});
    }
  });
  if (finder.misses && moves.size() == known)
    finder.misses->push_back({offset, reason, attempt.progress});
}

void Explorer::visit(const Term &term, double frequency) {
  path.emplace_back(&term, 0);
  for (auto [position, node] : llvm::enumerate(term.children)) {
    const Term &part = as(*node);
    // A header stays as it is, so that its loop can be analysed.
    if (term.is(Kind::For) && !part.is(Kind::Block))
      continue;
    path.back().second = position;
    bool isNew = part.serial >= finder.since;
    for (Attempt &attempt : attempts) {
      const Rule &rule = attempt.rule;
      auto next = [&] { fire(attempt, position, frequency); };
      if (!rule.pattern.is(Kind::Block)) {
        bool mayMatch =
            rule.pattern.role != Form::Role::Code
                ? part.children.size() == 2 || rule.pattern.isHole()
                : part.kind == rule.pattern.kind || part.is(Kind::Macro);
        if (isNew && mayMatch && !part.isStatement() &&
            !part.is(Kind::Declarator))
          attempt.match(part, next);
      } else if (term.is(Kind::Block) && (position == 0 || !rule.isAtStart)) {
        attempt.match(Terms(term.children).drop_front(position), next);
      }
    }
    if (isNew && !part.isOpaque &&
        (path.size() > 1 || part.size <= finder.largest))
      visit(part, frequency * (term.isLoop() && part.is(Kind::Block)
                                   ? estimateTrips(term)
                                   : 1));
  }
  path.pop_back();
}

std::vector<Move> MoveFinder::find(const Term &state) {
  Explorer explorer(*this, state);
  explorer.visit(state, 1);
  return std::move(explorer.moves);
}
