//===- Band.cpp - The outer loops of a perfect nest -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Band.h"
#include "Loops/Indexing.h"

#include "llvm/Support/FormatVariadic.h"

using namespace spiral;
using namespace spiral::loops;
using llvm::Error;
using llvm::Expected;
using llvm::formatv;

/// A counter that moves outwards must not hide a variable of the same name.
Error Band::checkNames() {
  for (const Loop &loop : loops)
    for (const Loop &other : loops)
      for (const Node *part : ArrayRef(other.node->children).drop_back())
        if (part->find([&](const Node &node) {
              return node.variable && node.text == loop.counter->name &&
                     node.variable != loop.counter;
            }))
          return refuse("the nest has two variables called '" +
                        loop.counter->name + "'");
  return Error::success();
}

Error Band::open(size_t depth) {
  Rewrite &rewrite = model.rewrite;
  const Node &root = *model.roots[0];
  SmallVector<const c::Variable *> counters;
  for (const Node *node = &root; loops.size() < depth;
       node = getOnlyChild(*node)) {
    if (!node)
      return refuse(formatv("{0} heads a perfect nest of depth {1}, not {2}",
                            rewrite.quote(root), loops.size(), depth));
    Expected<Loop> loop = Loop::matchEditable(rewrite, *node);
    if (!loop)
      return loop.takeError();
    if (Error error = checkNoHints(rewrite, *node))
      return error;
    if (Error error = releaseCounter(rewrite, *loop))
      return error;
    for (const Node *bound : loop->getBounds())
      if (!model.isInvariant(*bound, counters))
        return refuse("the nest may change the bound " + rewrite.quote(*bound));
    counters.push_back(loop->counter);
    loops.push_back(*loop);
  }

  // A `continue` ends an iteration wherever that runs.
  for (const Node *jump : c::Effects(getBody()).jumps)
    if (jump->text != "continue")
      return refuse("control can pass in or out at " + rewrite.quote(*jump));
  for (c::Span frame : {c::Span{root.span.begin, getBody().span.begin},
                        {getBody().span.end, root.span.end}})
    if (Error error = checkNoDirectives(rewrite.file, frame))
      return error;
  return checkNames();
}

SmallVector<Affine> Band::getTime(Side side) {
  return llvm::map_to_vector(
      loops, [&](const Loop &loop) { return model.getTime(loop, side); });
}

Band::Axis Band::getAxis(size_t level) {
  const Loop &loop = loops[level];
  return {model.getSymbol(loop, Side::Source), loop.getSign(), &loop};
}

Error Band::check(const Set &reversed) {
  Dependences dependences(model);
  dependences.ignoreScratch(&getBody());
  Set pairs = precedes(getTime(Side::Source), getTime(Side::Sink)) & reversed;
  return dependences.check(pairs, "it would reverse");
}

Error Band::check(Schedule schedule) {
  return check(precedes(schedule(Side::Sink), schedule(Side::Source)));
}

Expected<std::string> Band::getHeader(const Axis &axis,
                                      ArrayRef<Linear> constraints,
                                      ArrayRef<Axis> later) {
  bool rises = axis.sign > 0;
  auto first = model.spellBound(constraints, axis.symbol, !rises);
  auto last = model.spellBound(constraints, axis.symbol, rises);
  if (!first || !last)
    return refuse("the bounds of the new loops cannot be worked out");
  if (!axis.loop) {
    bool isWide = !llvm::all_of(loops, std::mem_fn(&Loop::isPlain));
    return formatv("for ({0} {1} = {2}; {1} <= {3}; {1}++)\n",
                   isWide ? "long" : "int", axis.name, *first, *last)
        .str();
  }

  const Loop &loop = *axis.loop;
  const c::Type &type = *loop.counter->type;
  if (type.bits < 32 || (!type.isSigned && !rises))
    return refuse("new bounds might not fit the type of '" +
                  loop.counter->name + "'");
  if (int64_t stride = std::abs(loop.step);
      stride > 1 && *first != loop.getStart()) {
    if (llvm::any_of(later, [&](const Axis &inner) {
          return inner.loop && loop.start->find([&](const Node &node) {
            return node.variable == inner.loop->counter;
          });
        }))
      return refuse(model.rewrite.quote(*loop.node) +
                    " takes steps from a start that would not be known yet");
    // The next value that the counter takes. No bound is before the start.
    std::string start =
        (type.isSigned ? "" : "(long)") + parenthesize(loop.getStart());
    first =
        formatv("{0} + ({1}) / {2} * {2}", start,
                plus(*first + " - " + start, loop.step - axis.sign), stride);
  }
  if (type.isSigned)
    return loop.getHeaderWith(*first, (rises ? "<= " : ">= ") + *last,
                              loop.step) +
           "\n";
  return loop.getHeader(*first, "(" + type.spelling + ")" +
                                    choose(plus(*last, 1), ">", "0")) +
         "\n";
}

/// All of `needed` that the outer loops do not imply, and the simplest of
/// `useful`, which only save empty iterations.
static std::vector<Linear> chooseBounds(Model &model, const Set &outer,
                                        Symbol symbol,
                                        std::vector<Linear> needed,
                                        std::vector<Linear> useful) {
  constexpr int mostUseful = 4;
  std::ranges::stable_sort(useful, {}, [&](const Linear &bound) {
    return std::pair(std::abs(bound[symbol]), bound.terms.size());
  });
  std::vector<Linear> bounds = std::move(needed);
  int counts[2] = {};
  for (const Linear &bound : useful)
    if (counts[bound[symbol] > 0]++ < mostUseful)
      bounds.push_back(bound);

  for (size_t n = bounds.size(); n-- > 0;) {
    std::vector<Linear> rest = bounds;
    rest.erase(rest.begin() + n);
    bool hasRival = llvm::any_of(rest, [&](const Linear &other) {
      return (other[symbol] > 0) == (bounds[n][symbol] > 0);
    });
    if (hasRival &&
        ((outer & model.get(rest)) - model.get(ArrayRef(bounds[n]))).isEmpty())
      bounds = std::move(rest);
  }
  return bounds;
}

/// Fourier-Motzkin: the bounds of a loop are the constraints on its axis that
/// remain when the later axes are projected out. So each axis has one loop.
Expected<std::string> Band::scan(ArrayRef<Axis> axes, const Set &definitions) {

  model.prefersSymbols = model.isExact = true;
  Set domain = definitions;
  for (const Loop &loop : loops)
    domain &= model.getRange(loop, Side::Source, /*withStep=*/false);
  auto isAxis = [](ArrayRef<Axis> among, Symbol symbol) {
    return llvm::any_of(among,
                        [&](const Axis &a) { return a.symbol == symbol; });
  };
  domain = domain.eliminate([&](Symbol symbol) {
    return !isAxis(axes, symbol) && llvm::any_of(loops, [&](const Loop &loop) {
      return model.getSymbol(loop, Side::Source) == symbol;
    });
  });
  std::optional<std::vector<Linear>> own = domain.getHull();
  if (!model.isExact || !own)
    return refuse(
        "the bounds of the nest depend on each other, and are not affine");

  std::string headers;
  Set scanned = model.getEverything();
  for (auto [level, axis] : llvm::enumerate(axes)) {
    ArrayRef<Axis> later = axes.drop_front(level + 1);
    auto isLater = [&](Symbol symbol) { return isAxis(later, symbol); };
    auto isOffLevel = [&](const Linear &constraint) {
      return constraint[axis.symbol] == 0 ||
             llvm::any_of(llvm::make_first_range(constraint.terms), isLater);
    };
    std::vector<Linear> needed = *own,
                        useful =
                            domain.eliminate(isLater).getHull().value_or(*own);
    llvm::erase_if(needed, isOffLevel);
    llvm::erase_if(useful, isOffLevel);
    std::vector<Linear> bounds =
        chooseBounds(model, scanned, axis.symbol, needed, useful);
    scanned &= model.get(bounds);
    Expected<std::string> header = getHeader(axis, bounds, later);
    if (!header)
      return header;
    headers += *header;
  }
  if (!scanned.equals(domain))
    return refuse("the iterations of the nest are no convex polyhedron");
  return headers;
}

void Band::close(StringRef headers, StringRef body) {
  const c::File &file = model.rewrite.file;
  const Node &root = *model.roots[0];
  c::Span kept = {file.getLead(getBody()).begin, getBody().span.end};
  std::string comments;
  for (c::Span comment : file.comments)
    if (root.span.contains(comment) && !kept.contains(comment))
      comments += file.getText(comment).str() + "\n";
  model.rewrite.edits.replace(root.span,
                              (comments + headers.rtrim() + body).str());
}
