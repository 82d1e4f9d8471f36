//===- Unrolling.cpp - Unrolling, with and without jamming ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Dependences.h"
#include "Pieces.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/Support/FormatVariadic.h"

using namespace spiral;
using namespace spiral::loops;
using c::Access;
using llvm::Error;
using llvm::Expected;
using llvm::formatv;

static Error checkGrowth(const Rewrite &rewrite, const Node &loop,
                         int64_t factor) {
  constexpr int64_t mostBytes = 1 << 21;
  if (factor * (loop.span.end - loop.span.begin) <= mostBytes)
    return checkCopyable(rewrite, loop);
  return refuse(formatv("{0} copies of {1} would exceed {2} bytes", factor,
                        rewrite.quote(loop), mostBytes));
}

/// Pragmas that hold for each part of a loop's range, in any step.
static Expected<unsigned> measureSplittableHints(const Rewrite &rewrite,
                                                 const Node &loop) {
  for (const c::Directive *hint : getHints(rewrite.file, loop))
    for (StringRef word : hint->words)
      if (llvm::is_contained({"collapse", "lastprivate", "firstprivate",
                              "linear", "nowait", "ordered", "safelen", "tile",
                              "inscan"},
                             word))
        return refuse(rewrite.quote(loop) + " has a pragma with '" + word +
                      "'");
  return measureHints(rewrite, loop);
}

/// Replaces `loop` by one with `body` for every `factor` iterations, and one
/// for the rest. They meet at start + ⌊trips / factor⌋ · factor · step.
static Error splitRange(Rewrite &rewrite, const Loop &loop, int64_t factor,
                        StringRef body) {
  Expected<unsigned> lead = measureSplittableHints(rewrite, *loop.node);
  if (!lead)
    return lead.takeError();
  int64_t stride = std::abs(loop.step), width = factor * stride;
  if (!llvm::isInt<31>(width))
    return refuse("the step would be too large for an int");
  StringRef hints = rewrite.file.getText(
      {loop.node->span.begin - *lead, loop.node->span.begin});

  // C rounds towards 0, which leaves both loops empty if the range is.
  std::string start = loop.getStart(), end = loop.getEnd();
  auto asSigned = [&](StringRef text) {
    return !loop.counter->type->isSigned && text != "0"
               ? "(long)" + parenthesize(text)
               : text.str();
  };
  auto [low, high] =
      loop.step > 0 ? std::tie(start, end) : std::tie(end, start);
  std::string length = asSigned(high);
  int64_t first = 0, last = 0;
  bool hasLow = llvm::to_integer(low, first, 10) && first == 0;
  if (!hasLow)
    length =
        parenthesizeComparand(length) + " - " + parenthesize(asSigned(low));
  std::string split =
      formatv("{0} / {1} * {1}", parenthesize(plus(length, stride - 1)), width);
  if (start != "0" || loop.step < 0)
    split = formatv("{0} {1} {2}", parenthesizeComparand(asSigned(start)),
                    loop.step > 0 ? '+' : '-', split);
  if (!loop.counter->type->isSigned)
    split = "(" + loop.counter->type->spelling + ")" + parenthesize(split);

  auto isDecimal = [](StringRef text, int64_t &value) {
    return llvm::to_integer(text, value, 10) && std::to_string(value) == text;
  };
  if (isDecimal(start, first) && isDecimal(end, last))
    split = std::to_string(first + (last - first + loop.step - loop.getSign()) /
                                       width * width);
  std::string text = (hints + loop.getHeader(start, split, factor * loop.step) +
                      " {\n" + body + "}\n")
                         .str();
  if (split != end)
    text += (hints + loop.getHeader(split, end) + loop.getBodyText()).str();
  rewrite.replace(*loop.node, text, /*declares=*/false, *lead);
  return Error::success();
}

/// Any loop can test its condition between the copies.
static Error unrollWithTests(Rewrite &rewrite, const Node &loop,
                             int64_t factor) {
  const c::File &file = rewrite.file;
  const Node &body = loop.getBody();
  bool isFor = loop.is(Kind::For);
  if ((!isFor && loop.text == "for") || !loop.isSpelled ||
      body.span.begin <= loop.span.begin || !body.isSpelled ||
      llvm::any_of(ArrayRef(loop.children).drop_back().drop_front(isFor),
                   [](const Node *part) {
                     return !part->isSpelled && !part->is(Kind::Empty);
                   }))
    return refuse(rewrite.quote(loop) + " has no header that can be repeated");
  if (Error error = checkNoHints(rewrite, loop))
    return error;
  if (Error error = checkNoDirectives(file, file.getLead(body)))
    return error;

  std::string between;
  if (isFor && !loop[2].is(Kind::Empty))
    between = file.spell(loop[2]) + ";\n";
  if (const Node &test = loop[isFor]; !test.is(Kind::Empty))
    between += "if (!(" + file.spell(test) + "))\nbreak;\n";
  std::string copy = getStatements(file, body, {}), text = copy;
  if (body.is(Kind::Declaration))
    text = copy = "{\n" + copy + "}\n";
  for (int64_t n = 1; n < factor; ++n)
    text += between + copy;
  rewrite.edits.replace({file.getLead(body).begin, body.span.end},
                        " {\n" + text + "}");
  return Error::success();
}

Error loops::unroll(Rewrite &rewrite, const Node &node, int64_t factor) {
  if (factor == 1)
    return Error::success();
  if (Error error = checkGrowth(rewrite, node, factor))
    return error;
  // What a failed attempt has assumed is not needed.
  Guard before = rewrite.guard;
  std::optional<Loop> loop = ignoreError(Loop::matchEditable(rewrite, node));
  if (!loop || llvm::errorToBool(checkNoJumps(rewrite, loop->getBody())) ||
      (loop->counter->escapes && loop->counter->isAutomatic) ||
      llvm::errorToBool(releaseCounter(rewrite, *loop))) {
    rewrite.guard = before;
    return unrollWithTests(rewrite, node, factor);
  }

  const c::Variable &counter = *loop->counter;
  std::string body = getStatements(rewrite.file, loop->getBody(), {});
  std::string original = body, next = rewrite.names.get(counter.name + "_u");
  for (int64_t n = 1; n < factor; ++n) {
    c::Edits edits;
    std::string value = loop->getShifted(n);
    if (succeeded(substitute(rewrite.file, loop->getBody(), {{&counter, value}},
                             edits)))
      body += getStatements(rewrite.file, loop->getBody(), edits);
    else
      body += formatv("{{\nconst {0} = {1};\nconst {2} = {3};\n{4}}\n",
                      counter.type->declare(next), value,
                      counter.type->declare(counter.name), next, original);
  }
  return splitRange(rewrite, *loop, factor, body);
}

//===----------------------------------------------------------------------===//
// Unroll and jam
//===----------------------------------------------------------------------===//

namespace {
class Jammer {
public:
  Jammer(Rewrite &rewrite, const Loop &outer, int64_t factor)
      : rewrite(rewrite), model(rewrite, outer.node), dependences(model),
        outer(outer), copies(factor) {}

  Expected<std::string> run();

private:
  Error plan(const Node &body, ArrayRef<const c::Variable *> counters);
  Error checkOrder();
  Expected<std::string> renameScratch();
  Expected<std::string> jam(const Node &body);
  Expected<std::string> jam(const Loop &loop);
  std::optional<bool> rises(const Loop &loop, ArrayRef<const Node *> bounds);

  Rewrite &rewrite;
  Model model;
  Dependences dependences;
  const Loop &outer;
  /// The edits that make each copy.
  std::vector<c::Edits> copies;
  /// The inner loops that the copies share, and the statements that they
  /// repeat.
  std::map<const Node *, Loop> shared;
  std::vector<const Node *> leaves;
};
} // namespace

Error Jammer::plan(const Node &body, ArrayRef<const c::Variable *> counters) {
  SmallVector<const Node *> pieces;
  if (Error error = getPieces(rewrite, body).moveInto(pieces))
    return error;
  for (const Node *piece : pieces) {
    if (piece->is(Kind::Block) && piece->find(std::mem_fn(&Node::isLoop))) {
      if (Error error = plan(*piece, counters))
        return error;
      continue;
    }
    if (!piece->is(Kind::For)) {
      leaves.push_back(piece);
      continue;
    }
    Loop loop;
    if (Error error = Loop::matchEditable(rewrite, *piece).moveInto(loop))
      return error;
    for (const Node *bound : loop.getBounds())
      if (!model.isInvariant(*bound, counters))
        return refuse("the copies may differ in the bound " +
                      rewrite.quote(*bound));
    if (Error error = checkNoHints(rewrite, *piece))
      return error;
    if (Error error = checkNoJumps(rewrite, loop.getBody()))
      return error;
    if (Error error = releaseCounter(rewrite, loop))
      return error;
    SmallVector<const c::Variable *> inner(counters);
    inner.push_back(shared.emplace(piece, loop).first->second.counter);
    if (Error error = plan(loop.getBody(), inner))
      return error;
  }
  return Error::success();
}

/// Within a group of copies, the outer counter now decides the order last.
Error Jammer::checkOrder() {
  Affine distance =
      model.getTime(outer, Side::Sink) - model.getTime(outer, Side::Source);
  Set isInGroup =
      (distance * 0 < distance) &
      (distance < model.getConstant(std::ssize(copies) * std::abs(outer.step)));
  auto locate = [&](const Access &access) {
    return llvm::find_if(
        leaves, [&](const Node *leaf) { return leaf->contains(*access.node); });
  };
  return dependences.check(
      [&](const Access &source, const Access &sink) {
        auto from = locate(source), to = locate(sink);
        if (from == leaves.end() || to == leaves.end())
          return model.getNothing();
        SmallVector<Affine> early, late;
        for (const Loop *loop : model.getLoopsAround(**from))
          if (shared.contains(loop->node) && loop->node->contains(**to)) {
            early.push_back(model.getTime(*loop, Side::Source));
            late.push_back(model.getTime(*loop, Side::Sink));
          }
        early.push_back(model.getConstant(from - leaves.begin()));
        late.push_back(model.getConstant(to - leaves.begin()));
        return isInGroup & precedes(late, early);
      },
      "it would reverse");
}

/// Makes the copies, each with its own variables where a value passes from one
/// statement to another. Returns the declarations that this needs.
Expected<std::string> Jammer::renameScratch() {
  llvm::SetVector<const c::Variable *> scratch;
  for (const Node *leaf : leaves) {
    if (leaf->is(Kind::Declaration))
      for (const Node *declarator : leaf->children)
        scratch.insert(declarator->variable);
    for (const c::Variable *variable : dependences.ignored)
      if (!isSetBeforeUse(*variable, *leaf) &&
          !model.contains(variable->declarator))
        scratch.insert(variable);
  }
  for (const Node *leaf : leaves)
    for (const Loop &loop : llvm::make_second_range(shared))
      if (!isSetBeforeUse(*loop.counter, *leaf) &&
          llvm::none_of(model.getLoopsAround(*leaf), [&](const Loop *around) {
            return around->counter == loop.counter;
          }))
        return refuse("the counter '" + loop.counter->name +
                      "' is also used in " + rewrite.quote(*leaf));
  scratch.remove(outer.counter);
  for (const Loop &loop : llvm::make_second_range(shared))
    scratch.remove(loop.counter);

  std::string declarations;
  for (int64_t n = 1; n < std::ssize(copies); ++n) {
    SmallVector<c::Substitution> substitutions = {
        {outer.counter, outer.getShifted(n)}};
    for (const c::Variable *variable : scratch) {
      std::string name = rewrite.names.get(variable->name + "_" + Twine(n));
      substitutions.push_back({variable, name});
      if (!model.contains(variable->declarator))
        declarations += variable->type->declare(name) + ";\n";
    }
    if (failed(substitute(rewrite.file, outer.getBody(), substitutions,
                          copies[n])))
      return refuse("a macro or a directive hides a use of a variable that "
                    "differs between the copies");
  }
  return declarations;
}

/// Whether `bounds` move the way of `loop` from each copy to the next, or the
/// other way. Nothing if they do neither throughout.
std::optional<bool> Jammer::rises(const Loop &loop,
                                  ArrayRef<const Node *> bounds) {
  Set isNext = model.getEverything();
  for (const Loop *around : model.getLoopsAround(*loop.node))
    isNext &=
        model.getTime(*around, Side::Sink)
            .is(model.getTime(*around, Side::Source) +
                model.getConstant(
                    around->node == outer.node ? std::abs(outer.step) : 0));
  for (int64_t sign : {1, -1})
    if (llvm::all_of(bounds, [&](const Node *bound) {
          auto now = model.convert(*bound, Side::Source),
               next = model.convert(*bound, Side::Sink);
          return now && next && bound->isSpelled &&
                 (isNext &
                  ((*next - *now) * (sign * loop.getSign()) < *now * 0))
                     .isEmpty();
        }))
      return sign > 0;
  return std::nullopt;
}

Expected<std::string> Jammer::jam(const Loop &loop) {
  Expected<std::string> common = jam(loop.getBody());
  if (!common)
    return common;
  if (!loop.mentions(outer.counter))
    return loop.getHeader() + " {\n" + *common + "}\n";

  SmallVector<Strand> strands;
  for (const c::Edits &copy : copies)
    strands.push_back(
        {loop.getStart(&copy), loop.getEnd(&copy), loop.getBodyText(copy)});
  SmallVector<const Node *> bounds = loop.getBounds();
  std::optional<bool> startRises = rises(loop, bounds[0]),
                      endRises = rises(loop, ArrayRef(bounds).drop_front());
  if (!startRises || !endRises || std::abs(loop.step) != 1)
    return refuse("the copies of " + rewrite.quote(*loop.node) +
                  " have no common range that can be worked out");
  return jamStrands(
      loop, strands, (*startRises ? strands.back() : strands.front()).start,
      (*endRises ? strands.front() : strands.back()).end, *common);
}

Expected<std::string> Jammer::jam(const Node &body) {
  std::string text;
  for (const Node *piece : llvm::cantFail(getPieces(rewrite, body))) {
    if (llvm::is_contained(leaves, piece)) {
      for (const c::Edits &copy : copies)
        text += getPiece(rewrite.file, *piece, copy);
      continue;
    }
    bool isBlock = piece->is(Kind::Block);
    Expected<std::string> inner = isBlock ? jam(*piece) : jam(shared.at(piece));
    if (!inner)
      return inner;
    text += isBlock ? "{\n" + *inner + "}\n" : *inner;
  }
  return text;
}

Expected<std::string> Jammer::run() {
  if (Error error = plan(outer.getBody(), {outer.counter}))
    return error;
  dependences.ignoreScratch(&outer.getBody());
  if (Error error = checkOrder())
    return error;
  Expected<std::string> declarations = renameScratch();
  if (!declarations)
    return declarations;
  Expected<std::string> body = jam(outer.getBody());
  if (!body)
    return body;
  return *declarations + *body;
}

Error loops::unrollAndJam(Rewrite &rewrite, const Node &node, int64_t factor) {
  if (factor == 1)
    return Error::success();
  if (Error error = checkGrowth(rewrite, node, factor))
    return error;
  Loop loop;
  if (Error error = Loop::matchEditable(rewrite, node).moveInto(loop))
    return error;
  if (Error error = checkNoJumps(rewrite, loop.getBody()))
    return error;
  if (Error error = releaseCounter(rewrite, loop))
    return error;
  Expected<std::string> body = Jammer(rewrite, loop, factor).run();
  return body ? splitRange(rewrite, loop, factor, *body) : body.takeError();
}
