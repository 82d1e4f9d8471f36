//===- Problems.cpp - Functions as keys of wisdom -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Dialect/OL/Transforms/Problems.h"

#include "Dialect/OL/IR/Traversal.h"
#include "Dialect/OL/Transforms/Choices.h"

#include "llvm/Support/xxhash.h"

using namespace spiral;
using namespace spiral::ol;
using search::WisdomEntry;
using search::WisdomKey;

// These texts are stored in users' files, so they do not change.

static std::string digest(StringRef text) {
  return llvm::utohexstr(llvm::xxh3_64bits(text), /*LowerCase=*/true, 16);
}

static std::string printGeneric(Operation *op) {
  std::string text;
  llvm::raw_string_ostream os(text);
  op->print(
      os,
      OpPrintingFlags().useLocalScope().printGenericOpForm().enableDebugInfo(
          false));
  return text;
}

/// The name of a block that specifications spell in a way of their own.
static std::string describeBlock(Operation *op) {
  using llvm::formatv;
  int64_t rows = rowsOf(op->getResult(0)),
          columns = columnsOf(op->getResult(0));
  return TypeSwitch<Operation *, std::string>(op)
      .Case([&](IdentityOp) { return formatv("I({0})", rows); })
      .Case([&](ReverseOp) { return formatv("J({0})", rows); })
      .Case([&](ButterflyOp) { return "F(2)"; })
      .Case([&](StrideOp l) {
        return formatv("L({0}, {1})", rows, l.getStride());
      })
      .Case([&](TwiddleOp t) {
        return formatv("T({0}, {1}, {2})", rows, t.getBlock(), t.getRoot());
      })
      .Case([&](ResizeOp) {
        return formatv("{0}({1}, {2})", rows > columns ? "Pad" : "Truncate",
                       columns, rows);
      })
      .Default(std::string());
}

/// The formula as a specification, as far as it has one.
static std::string describe(Value formula) {
  Operation *op = formula.getDefiningOp();
  if (auto transform = dyn_cast<NonTerminalOpInterface>(op))
    return transform.describe();
  if (auto derived = dyn_cast<DerivedOp>(op))
    return derived.getChosenBy() == ChosenBy::User
               ? "Pin(" + derived.getTree().str() + ", " +
                     describe(derived.getSource()) + ")"
               : describe(derived.getSource());

  SmallVector<std::string> operands;
  for (OpOperand &use : getSubformulas(op))
    operands.push_back(describe(use.get()));
  if (isa<ComposeOp>(op))
    return llvm::join(operands, " * ");

  if (std::string block = describeBlock(op); !block.empty())
    return block;

  SmallVector<std::string> arguments;
  for (NamedAttribute attribute : op->getAttrDictionary()) {
    if (!op->getInherentAttr(attribute.getName()) ||
        attribute.getName() == "operandSegmentSizes")
      continue;
    std::string text;
    llvm::raw_string_ostream os(text);
    attribute.getValue().print(os, /*elideType=*/true);
    arguments.push_back(isa<PinOp>(op)     ? cast<PinOp>(op).getTree().str()
                        : text.size() > 40 ? digest(text)
                                           : text);
  }
  if (isa<MapOp, FoldOp>(op))
    arguments.push_back(digest(printGeneric(op)));
  llvm::append_range(arguments, operands);
  std::string name = llvm::convertToCamelFromSnakeCase(
      op->getName().stripDialect(), /*capitalizeFirst=*/true);
  return name + "(" + llvm::join(arguments, ", ") + ")";
}

static std::string describeTags(const Request &request) {
  SmallVector<std::string> tags;
  if (request.threads > 1)
    tags.push_back(llvm::formatv("smp({0})", request.threads));
  if (request.cacheBytes)
    tags.push_back(llvm::formatv("cache({0})", *request.cacheBytes));
  if (request.lanes)
    tags.push_back(llvm::formatv("vec({0})", *request.lanes));
  return llvm::join(tags, " ");
}

static WisdomKey getKey(OpOperand &root, const Request &request) {
  WisdomKey key{describe(root.get()),
                llvm::formatv("{0}", typeOf(root.get()).getBaseType()),
                describeTags(request), request.cpu, request.metric};
  constexpr size_t longest = 200;
  if (key.problem.size() > longest)
    key.problem =
        key.problem.substr(0, longest - 40) + "... " + digest(key.problem);
  for (auto [n, type] : llvm::enumerate(root.getOwner()->getOperandTypes()))
    if (auto array = dyn_cast<MemRefType>(type);
        array && !array.getLayout().isIdentity())
      key.problem += llvm::formatv(", array {0} {1}", n, type);
  if (isAppliedInPlace(root))
    key.tags += key.tags.empty() ? "in-place" : " in-place";
  return key;
}

WisdomKey ol::getWisdomKey(Operation *function, const Request &request) {
  if (SmallVector<OpOperand *> roots = getApplications(function);
      roots.size() == 1)
    return getKey(*roots.front(), request);

  OwningOpRef<Operation *> copy = function->clone();
  SymbolTable::setSymbolName(*copy, "f");
  (*copy)->removeAttr(OLDialect::settingsName);
  (*copy)->removeAttr(OLDialect::lanesName);
  std::string text = printGeneric(*copy);
  return {"function " + digest(text),
          StringRef(text).contains("f64") ? "f64" : "f32",
          describeTags(request), request.cpu, request.metric};
}

/// An entry also serves those who ask for just the lanes that it chose, by a
/// flag or by a tag that is already in the formula.
static bool serves(const WisdomEntry &entry, const WisdomKey &key) {
  if (entry.key.type != key.type || entry.key.cpu != key.cpu ||
      (!key.metric.empty() && entry.key.metric != key.metric))
    return false;
  StringRef placement =
      StringRef(entry.key.tags).ends_with("in-place") ? " in-place" : "";
  if (entry.key.problem != key.problem)
    return entry.fitted == digest(key.problem) && key.tags == placement.ltrim();
  auto lanes = entry.choices.find("lanes");
  if (entry.key.tags == key.tags || lanes == entry.choices.end())
    return entry.key.tags == key.tags;
  StringRef outer = StringRef(entry.key.tags)
                        .take_until([](char c) { return c == 'v' || c == 'i'; })
                        .trim();
  return key.tags == (outer + (outer.empty() ? "vec(" : " vec(") +
                      lanes->second + ")" + placement)
                         .str();
}

static const WisdomEntry *findEntry(const search::Wisdom &wisdom,
                                    const WisdomKey &key) {
  auto rank = [&](const WisdomEntry &entry) {
    return std::pair(entry.key.metric == "time", entry.key.tags == key.tags);
  };
  const WisdomEntry *best = nullptr;
  for (const WisdomEntry &entry : wisdom.entries)
    if (serves(entry, key) && (!best || rank(entry) > rank(*best)))
      best = &entry;
  return best;
}

std::string ol::getFittedName(Operation *fitted) {
  return digest(getWisdomKey(fitted, {}).problem);
}

FailureOr<Replay> ol::replayWisdom(Operation *function,
                                   const search::Wisdom &wisdom,
                                   const Request &request) {
  Replay served;
  auto serve = [&](ArrayRef<OpOperand *> roots, const WisdomKey &key) {
    const WisdomEntry *entry = findEntry(wisdom, key);
    if (!entry)
      return success();
    served.roots.insert_range(roots);
    served.metric = entry->key.metric;
    search::Candidate choices = entry->choices;
    if (entry->key.problem != key.problem)
      for (const char *tag : {"threads", "cache", "shared", "lanes"})
        choices.erase(tag);
    return follow(function, roots, choices,
                  FileLineColLoc::get(function->getContext(), wisdom.path,
                                      entry->line, 1));
  };

  SmallVector<OpOperand *> roots = getApplications(function);
  if (failed(serve(roots, getWisdomKey(function, request))))
    return failure();
  if (served.metric.empty() && roots.size() > 1)
    for (OpOperand *root : roots)
      if (failed(serve(root, getKey(*root, request))))
        return failure();
  return served;
}
