//===- Rewrite.cpp - One step on the loops of a region --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Dependences.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace spiral;
using namespace spiral::loops;
using llvm::formatv;

static void collect(const Node &node, c::Span span,
                    SmallVectorImpl<const Node *> &statements) {
  if (node.isStatement() && span.contains(node.span) && node.span.end > 0)
    statements.push_back(&node);
  else if (node.span.contains(span))
    for (const Node *child : node.children)
      collect(*child, span, statements);
}

Code::Code(std::shared_ptr<const c::File> parsed, c::Span span, bool isBlock)
    : file(std::move(parsed)), span(span), isBlock(isBlock) {
  for (const Node *body : file->bodies)
    collect(*body, span, statements);
}

std::string Guard::wrap(StringRef transformed, StringRef baseline) const {
  std::string block = ("{\n" + transformed + "\n" + epilogue + "}").str();
  if (conditions.empty())
    return epilogue.empty() ? transformed.str() : block;
  return formatv("if ({0}) {1} else {{\n{2}\n}", llvm::join(conditions, " && "),
                 block, baseline);
}

void Rewrite::replace(const Node &old, const Twine &statements, bool declares,
                      unsigned lead) {
  bool isBare = !declares && old.parent->is(Kind::Block) &&
                (code.isBlock || code.contains(old.parent));
  edits.replace({old.span.begin - lead, old.span.end},
                isBare ? statements.str() : ("{\n" + statements + "\n}").str());
}

std::string Rewrite::quote(const Node &node) const {
  constexpr size_t longest = 70;
  std::string text = node.isStatement() || node.is(Kind::Declarator) ||
                             node.find([](const Node &part) {
                               return part.is(Kind::OtherExpression);
                             })
                         ? file.getText(node.span).str()
                         : file.spell(node);
  if (node.isLoop() && node.getBody().span.begin > node.span.begin)
    text = file.getText({node.span.begin, file.getLead(node.getBody()).begin});
  SmallVector<StringRef> words;
  llvm::SplitString(text, words);
  text = llvm::join(words, " ");
  return "'" +
         (text.size() > longest ? text.substr(0, longest) + "..." : text) + "'";
}

//===----------------------------------------------------------------------===//
// Conditions
//===----------------------------------------------------------------------===//

/// Whether the baseline can be copied, and put in braces.
bool Rewrite::canWrap() const {
  int open = 0;
  for (const c::Directive *line : baseline.file->getDirectives(baseline.span)) {
    StringRef word = line->words.empty() ? "" : StringRef(line->words[0]);
    if (open == 0 && (word == "endif" || word.starts_with("el")))
      return false;
    open += word.starts_with("if") - (word == "endif");
  }
  Rewrite original(baseline, baseline);
  return open == 0 &&
         llvm::all_of(baseline.statements, [&](const Node *statement) {
           bool declares =
               statement->is(Kind::Declaration) &&
               (statement->children.empty() ||
                llvm::any_of(statement->children, [&](const Node *name) {
                  return llvm::any_of(
                      name->variable->uses,
                      [&](const Node *use) { return !baseline.contains(use); });
                }));
           return !declares &&
                  !llvm::errorToBool(checkCopyable(original, *statement));
         });
}

bool Rewrite::assume(std::string condition) {
  if (guard.empty() && !canWrap())
    return false;
  guard.conditions.insert(std::move(condition));
  return true;
}

static std::string spellBase(const c::File &file, const c::Place &place) {
  return place.variable ? place.variable->name
                        : file.spellOperand(*place.pointer);
}

namespace {
/// The least or greatest of some offsets, as C.
class Extremum {
public:
  explicit Extremum(bool isUpper) : isUpper(isUpper) {}

  /// Offsets that differ by a constant need no comparison at run time.
  void add(Model &model, std::vector<Linear> bounds, Symbol symbol,
           const std::string &stride) {
    int64_t slack =
        bounds.size() == 1 ? std::exchange(bounds[0].constant, 0) : 0;
    std::string key = *model.spellBound(bounds, symbol, isUpper) + " " + stride;
    bounds[0].constant += slack;
    std::string text = *model.spellBound(bounds, symbol, isUpper);
    text = isUpper ? plus(text, 1) : text;
    if (!stride.empty() && text != "0")
      text = "(long)" + parenthesize(text) + " * " + stride;
    auto [known, isNew] = offsets.try_emplace(key, slack, text);
    if (slack > known->second.first)
      known->second = {slack, text};
  }

  std::string addTo(const std::string &base) const {
    std::string text;
    for (const auto &[slack, offset] : llvm::make_second_range(offsets))
      text = text.empty() ? offset : choose(text, isUpper ? ">" : "<", offset);
    return text == "0" ? base : base + " + " + parenthesize(text);
  }

  bool isUpper;
  std::map<std::string, std::pair<int64_t, std::string>> offsets;
};
} // namespace

/// What the baseline touches through `base`, in whole rows.
std::optional<Rewrite::Extent> Rewrite::measure(const std::string &base,
                                                unsigned hops) {
  // Each further offset doubles the text.
  constexpr size_t mostOffsets = 6;
  Rewrite original(baseline, baseline);
  original.comparesAddresses = false;
  Model model(original, baseline.statements);
  Dependences dependences(model);
  Symbol row = model.addSymbol("");
  Extremum begin(/*isUpper=*/false), end(/*isUpper=*/true);
  for (const c::Access &access : model.effects.accesses) {
    const c::Place &place = access.place;
    if (place.variable && place.variable->type->kind != c::Type::Kind::Array)
      continue;
    if (spellBase(*baseline.file, place) != base) {
      if (spellBase(*baseline.file, getOrigin(place)) == base &&
          place.pointer && !model.isInvariant(*place.pointer))
        return std::nullopt;
      continue;
    }
    if (place.path.empty() ||
        (place.pointer && !model.isInvariant(*place.pointer)))
      return std::nullopt;
    auto index = model.expand(place.path[0], Side::Source);
    auto shape = index ? getShape(*index, *index) : std::nullopt;
    if (!shape || !dependences.confine(access, *index, *shape, Side::Source))
      return std::nullopt;
    Set rows = model.getDomain(*access.node, Side::Source) &
               model.get(row).is(index->at(shape->back()));
    if (rows.isEmpty())
      continue;
    auto hull = rows.eliminate([&](Symbol symbol) {
                      return symbol != row && !model.isKnownAtEntry(symbol);
                    })
                    .getHull();
    for (Extremum *side : {&begin, &end}) {
      std::vector<Linear> bounds;
      for (const Linear &constraint : hull.value_or(std::vector<Linear>()))
        if (side->isUpper ? constraint[row] < 0 : constraint[row] > 0)
          bounds.push_back(constraint);
      if (bounds.empty() || side->offsets.size() == mostOffsets)
        return std::nullopt;
      side->add(model, std::move(bounds), row, model.spell(shape->back()));
    }
  }
  if (end.offsets.empty() ||
      !llvm::all_of(original.guard.conditions,
                    [&](const std::string &text) { return assume(text); }))
    return std::nullopt;
  return Extent{begin.addTo(base), end.addTo(base), hops};
}

std::optional<Rewrite::Extent> Rewrite::getExtent(const c::Place &place) {
  const c::Variable *variable = place.variable;
  if (variable ? code.contains(variable->declarator)
               : place.pointer->find([&](const Node &node) {
                   return node.is(Kind::Subscript) ||
                          (node.variable &&
                           code.contains(node.variable->declarator));
                 }) != nullptr) {
    c::Place origin = getOrigin(place);
    return origin.getBaseKey() == place.getBaseKey() ? std::nullopt
                                                     : getExtent(origin);
  }

  std::string base = spellBase(file, place);
  if (variable && variable->type->kind == c::Type::Kind::Vector &&
      place.hops == 1)
    return Extent{base + ".data()", formatv("{0}.data() + {0}.size()", base),
                  0};
  if (variable &&
      (variable->type->kind != c::Type::Kind::Array || variable->type->count))
    return Extent{"&" + base, "&" + base + " + 1", place.hops};
  auto [known, isNew] = extents.try_emplace(base);
  if (isNew)
    known->second = measure(base, 0);
  if (known->second)
    known->second->hops = place.hops;
  return known->second;
}

bool Rewrite::assumeDisjoint(const c::Access &a, const c::Access &b) {
  if (!comparesAddresses)
    return false;
  std::optional<Extent> first = getExtent(a.place), second = getExtent(b.place);
  // Vectors own their elements, so those of distinct ones are distinct.
  if (!first || !second || first->hops != second->hops ||
      first->begin == second->begin)
    return false;
  if (second->begin < first->begin)
    std::swap(first, second);
  auto isBelow = [](const Extent &low, const Extent &high) {
    return "(const void *)" + parenthesize(low.end) + " <= (const void *)" +
           parenthesize(high.begin);
  };
  return assume("(" + isBelow(*first, *second) + " || " +
                isBelow(*second, *first) + ")");
}

//===----------------------------------------------------------------------===//
// The last values of counters
//===----------------------------------------------------------------------===//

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
