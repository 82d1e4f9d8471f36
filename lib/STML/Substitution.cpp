//===- Substitution.cpp - Replacing one expression by another -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Attempt.h"

using namespace spiral;
using namespace spiral::stml;

namespace {
struct Replacer {
  /// Null if some use cannot be replaced.
  const Term *replace(const Term &term, bool isTarget);
  const Term *reject(const Term &term, StringRef why) {
    attempt.explain([&] { return attempt.quote(term) + " " + why.str(); });
    return nullptr;
  }

  Attempt &attempt;
  const Term &from, &to;
  /// `to` as a value of the type of `from`.
  const Term &value;
};
} // namespace

const Term *Replacer::replace(const Term &term, bool isTarget) {
  if ((term.mask & from.mask) != from.mask)
    return &term;
  if (term.is(Kind::Declarator) && term.variable == from.variable) {
    if (!to.variable || &value != &to)
      return reject(from, "is declared there");
    Term renamed = term;
    renamed.variable = to.variable;
    renamed.text = to.text;
    renamed.isSpelled = false;
    if (term.hasInitializer)
      renamed.children.back() = replace(term.getBody(), /*isTarget=*/false);
    if (llvm::is_contained(renamed.children, nullptr))
      return nullptr;
    return &attempt.shop.factory.add(std::move(renamed));
  }
  if (areEqual(term, from)) {
    if (isTarget && (&value != &to || !c::isLValue(to)))
      return reject(from, "is changed there, or its address is taken");
    return &value;
  }

  bool isKnown = !term.is(Kind::OtherExpression) &&
                 !term.is(Kind::List, "designated") &&
                 !(term.isStatement() && term.isOpaque);
  TermVector parts;
  for (auto [n, child] : llvm::enumerate(term.children)) {
    bool changes =
        n == 0 && (term.is(Kind::Assignment) || term.is(Kind::Postfix) ||
                   term.is(Kind::Prefix, "++") || term.is(Kind::Prefix, "--") ||
                   term.is(Kind::Prefix, "&") ||
                   (term.is(Kind::Member) && term.text[0] == '.' && isTarget));
    // In C++, a parameter may be a reference.
    changes |= term.is(Kind::Call) && !term.isPure && attempt.shop.file.isCxx;
    parts.push_back(replace(as(*child), changes));
    if (!parts.back())
      return nullptr;
  }
  const Term &result = attempt.shop.factory.withParts(term, parts);
  // A macro is expanded to get at its parts, unless it quotes them.
  bool isQuoted = term.isOpaque &&
                  llvm::any_of(attempt.shop.file.quotations, [&](c::Span use) {
                    return term.span.contains(use);
                  });
  if (&result != &term && (!isKnown || isQuoted))
    return reject(term, "hides a use");
  return &result;
}

std::optional<TermVector> stml::substitute(Attempt &attempt, Terms code,
                                           const Term &from, const Term &to) {
  if (from.sharesStorage ||
      (from.variable &&
       attempt.window.function.isHiddenIn(code, *from.variable)))
    return attempt.explain([&] {
      return attempt.quote(from) + " is a bit-field, or has uses out of sight";
    });

  // The same location may go by another name.
  Analysis &analysis = attempt.shop.analysis;
  c::Effects location = analysis.getEffects(from);
  if (c::isLValue(from) && !location.accesses.empty() &&
      location.accesses.back().node == &from) {
    location.accesses = {location.accesses.back()};
    c::Effects others = analysis.getEffects(code);
    others.jumps.clear();
    llvm::erase_if(others.accesses, [&](const c::Access &access) {
      // A member of a variable is renamed along with it.
      return areEqual(as(*access.node), from) ||
             (from.variable && to.variable &&
              access.place.variable == from.variable) ||
             access.node->is(Kind::Declarator);
    });
    if (MaybeClash clash = analysis.findClash(location, Analysis::Either,
                                              others, Analysis::Either))
      return attempt.explain([&] {
        const Node *other =
            clash->first == &from ? clash->second : clash->first;
        return attempt.quote(*other) + " may also use " + attempt.quote(from);
      });
  }

  Replacer replacer = {attempt, from, to,
                       attempt.shop.factory.convert(to, *from.type)};
  TermVector result;
  for (const Node *term : code)
    if (!result.emplace_back(replacer.replace(as(*term), /*isTarget=*/false)))
      return std::nullopt;
  return result;
}
