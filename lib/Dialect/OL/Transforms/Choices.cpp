//===- Choices.cpp - The space of one function ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Dialect/OL/Transforms/Choices.h"

#include "Dialect/OL/IR/Traversal.h"
#include "Dialect/OL/Transforms/Expansion.h"
#include "Dialect/OL/Transforms/RuleTrees.h"

#include "mlir/AsmParser/AsmParser.h"

using namespace spiral;
using namespace spiral::ol;
using search::Candidate;
using search::Chooser;

SmallVector<OpOperand *> ol::getApplications(Operation *function) {
  return llvm::filter_to_vector(getRoots(function), [](OpOperand *root) {
    return !isa<TableOp>(root->getOwner());
  });
}

//===----------------------------------------------------------------------===//
// Following choices
//===----------------------------------------------------------------------===//

static StringRef lookup(const Candidate &candidate, const char *name) {
  auto entry = candidate.find(name);
  return entry == candidate.end() ? "" : StringRef(entry->second);
}

static LogicalResult fit(Operation *function, ArrayRef<OpOperand *> roots,
                         const Candidate &candidate, Location loc) {
  int64_t width = 0, threads = 0, cache = 0, shared = 0;
  auto read = [&](const char *name, int64_t most,
                  int64_t &count) -> LogicalResult {
    StringRef text = lookup(candidate, name);
    if (text.empty() ||
        (!text.getAsInteger(10, count) && count >= 1 && count <= most))
      return success();
    return emitError(loc) << name << " is a number from 1 to " << most
                          << ", and not '" << text << "'";
  };
  if (failed(read("threads", SmpAttr::maxThreads, threads)) ||
      failed(read("cache", Size::limit, cache)) ||
      failed(read("shared", Size::limit, shared)))
    return failure();
  StringRef lanes = lookup(candidate, "lanes");
  if (!lanes.empty() && (lanes.getAsInteger(10, width) || !isLaneCount(width)))
    return emitError(loc, "lanes are a power of two from 1 to 64, and not '")
           << lanes << "'";
  // A candidate for the whole function may also lower the bound.
  if (width && roots.size() == getApplications(function).size()) {
    function->removeAttr(OLDialect::lanesName);
    allowLanes(function, width);
  }
  for (OpOperand *root : roots) {
    forgetExpansions(*root, /*keepsTags=*/!shared);
    if (shared)
      tagForGPU(*root, shared);
    if (threads)
      tagWithThreads(*root, threads);
    if (cache)
      tagWithCache(*root, cache);
    if (width)
      tagWithLanes(*root, width);
  }
  return pushDown(function, RuleSet::of(function->getContext()));
}

LogicalResult ol::follow(Operation *function, ArrayRef<OpOperand *> roots,
                         const Candidate &candidate, Location loc) {
  for (StringRef name : llvm::make_first_range(candidate))
    if (!llvm::is_contained(
            {"cache", "lanes", "rule_tree", "settings", "shared", "threads"},
            name))
      return emitError(loc, "unknown choice '") << name << "'";

  MLIRContext *context = function->getContext();
  StringRef text = lookup(candidate, "settings");
  std::string fault;
  Attribute settings;
  FailureOr<ArrayRef<RuleTreeAttr>> trees;
  {
    // The parser would blame a file that does not exist.
    ScopedDiagnosticHandler catcher(context, [&](Diagnostic &diagnostic) {
      fault = fault.empty() ? diagnostic.str() : fault;
    });
    settings = parseAttribute(("#ol.settings<" + text + ">").str(), context);
    trees = parseRuleTrees(lookup(candidate, "rule_tree"), context);
  }
  if (!settings || failed(trees))
    return emitError(loc, "in the ")
           << (settings ? "rule tree: " : "settings: ") << fault;

  if (!text.empty())
    function->setAttr(OLDialect::settingsName, settings);
  if (failed(fit(function, roots, candidate, loc)) ||
      failed(pinRuleTrees(getTransforms(roots), *trees, loc)))
    return failure();
  eraseUnusedFormulas(function);
  return success();
}

//===----------------------------------------------------------------------===//
// Making choices
//===----------------------------------------------------------------------===//

FunctionSpace::FunctionSpace(Operation *function, ArrayRef<int64_t> widths,
                             ChosenBy metric)
    : function(function), widths(widths),
      model(metric, RuleSet::of(function->getContext())) {
  for (OpOperand *root : getApplications(function)) {
    OperatorType type = typeOf(root->get());
    size = std::max({size, type.getRows().value(), type.getColumns().value()});
    isComplex |= type.getInput().parts() + type.getOutput().parts() > 2;
  }
}

Operation *FunctionSpace::getFitted(const Candidate &candidate) {
  OwningOpRef<Operation *> &copy = copies[llvm::join_items(
      ' ', lookup(candidate, "threads"), lookup(candidate, "cache"),
      lookup(candidate, "shared"), lookup(candidate, "lanes"))];
  if (!copy) {
    copy = function->clone();
    (void)fit(*copy, getApplications(*copy), candidate, function->getLoc());
  }
  return *copy;
}

std::string FunctionSpace::chooseRuleTrees(Operation *fitted,
                                           bool isInterleaved,
                                           Chooser &chooser) {
  SmallVector<OpOperand *> roots = getApplications(fitted);
  CostModel::Plan plan;
  for (OpOperand *root : roots)
    (void)model.plan(*root, plan, isInterleaved, chooser);
  auto trees = llvm::map_to_vector(getTransforms(roots), [&](OpOperand *use) {
    return llvm::TypeSwitch<Operation *, RuleTreeAttr>(
               use->get().getDefiningOp())
        .Case<PinOp, DerivedOp>([](auto user) { return user.getTree(); })
        .Default([&](Operation *) { return plan.lookup(use); })
        .str();
  });
  return llvm::join(trees, ", ");
}

std::string FunctionSpace::chooseSettings(bool isVector, bool isInterleaved,
                                          Chooser &chooser) const {
  SmallVector<std::string> chosen(isInterleaved, "interleaved = true");
  auto offer = [&](StringRef name, ArrayRef<StringRef> values) {
    if (int64_t n = chooser.decide({name.str(), 1 + std::ssize(values)}))
      chosen.push_back((name + " = " + values[n - 1]).str());
  };
  if (!sharedSizes.empty()) {
    offer("block_bytes", {"32768", "8192", "65536"});
    offer("staged", {"true", "false"});
    offer("block_threads", {"256", "128", "64"});
    return llvm::join(chosen, ", ");
  }
  // A setting that cannot matter would only cost compilations.
  bool isCode = size == 0;
  if (isCode || size <= 1024)
    offer("function_ops", {"6400", "400"});
  if (isCode || size > 16) {
    offer("loop_ops", {"1024", "32"});
    offer("unroll", isCode ? ArrayRef<StringRef>{"2", "4", "8", "16"}
                           : ArrayRef<StringRef>{"2"});
  }
  if (isVector && size > 512)
    offer("vector_entries", {"32768", "512", "4096"});
  if (size > 64)
    offer("buffered", {"true"});
  if (isVector && isComplex && !isInterleaved)
    offer("split", {"true"});
  if (isComplex && !isInterleaved &&
      (!isVector || size > maxInterleavedSpan ||
       llvm::is_contained(chosen, "split = true")))
    offer("fused", {"true"});
  if (!cacheSizes.empty()) {
    offer("prefetched_bytes", {"1", "549755813888"});
    offer("streamed_bytes", {"1", "549755813888"});
  }
  offer("scheduled", {"true"});
  return llvm::join(chosen, ", ");
}

void FunctionSpace::chooseVectors(Candidate &candidate, Chooser &chooser) {
  // The forms of a vector: each width, and with complex numbers both formats.
  int64_t formats = isComplex && fixedSettings.empty() && !widths.empty() &&
                            size > maxInterleavedSpan
                        ? 2
                        : 1;
  search::Decision vector{"vector", 0};
  for (int64_t lanes : widths)
    vector.count += lanes == 1 ? 1 : formats;
  vector.count = std::max<int64_t>(vector.count, 1);
  // Half the lanes are seldom better, except where a size has few of them.
  for (int64_t option : llvm::seq(vector.count)) {
    int64_t halvings = option / formats;
    vector.regrets.push_back(halvings * (size <= 512 ? 0.15 : 0.4));
  }

  chooser.decide(vector, [&](int64_t answer) {
    bool isInterleaved = answer % formats == 1;
    std::string &lanes = candidate["lanes"] =
        widths.empty() ? "" : std::to_string(widths[answer / formats]);
    candidate["rule_tree"] =
        !fixedTrees.empty()
            ? fixedTrees
            : chooseRuleTrees(getFitted(candidate), isInterleaved, chooser);
    candidate["settings"] =
        !fixedSettings.empty()
            ? fixedSettings
            : chooseSettings(lanes != "1", isInterleaved, chooser);
  });
}

Candidate FunctionSpace::operator()(Chooser &chooser) {
  Candidate candidate;
  // All else depends on a tag, and is chosen within it.
  auto choose = [&](const char *name, ArrayRef<int64_t> values,
                    function_ref<void()> rest) {
    if (values.empty())
      return rest();
    chooser.decide({name, std::ssize(values)}, [&](int64_t answer) {
      candidate[name] = std::to_string(values[answer]);
      rest();
    });
  };
  choose("threads", threadCounts, [&] {
    choose("cache", cacheSizes, [&] {
      choose("shared", sharedSizes, [&] { chooseVectors(candidate, chooser); });
    });
  });
  return candidate;
}
