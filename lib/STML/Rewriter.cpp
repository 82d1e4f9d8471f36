//===- Rewriter.cpp - Rewriting C by rules --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "FileRewriter.h"
#include "Support/Files.h"
#include "Support/Spelling.h"

using namespace spiral;
using namespace spiral::stml;
using llvm::createStringError;
using llvm::Error;
using llvm::Expected;

StringRef stml::getStandardRules() {
  return
#include "Standard.inc"
      ;
}

/// A search sees this much at once. Neighbouring windows share a statement.
constexpr unsigned windowNodes = 300, windowStatements = 10;
/// The states on detours that a file gets, and the least and most for a window.
constexpr size_t fileEffort = 12000, leastEffort = 12, mostEffort = 1500;
/// Rules whose own metrics always promise a gain end here.
constexpr size_t mostSteps = 200;

//===----------------------------------------------------------------------===//
// Reading
//===----------------------------------------------------------------------===//

Error FileRewriter::readRules() {
  if (options.rules.empty())
    options.rules = {"standard"};
  for (const std::string &path : options.rules) {
    auto text = path == "standard" ? llvm::MemoryBuffer::getMemBuffer(
                                         getStandardRules(), "standard.stml")
                                   : readSource(path, /*limitsNesting=*/false);
    if (!text)
      return text.takeError();
    if (Error error = reader.read(std::move(*text)))
      return error;
  }
  return Error::success();
}

Error FileRewriter::open(std::optional<c::Span> region) {
  const Metrics *weights = getWeights(options.target);
  if (!weights)
    return createStringError("unknown target '" + options.target +
                             "': expected cpu, multicore, gpu or fpga");
  if (Error error = readRules())
    return error;
  Expected<Annotations> annotations = Annotations::read(file, warnings);
  if (!annotations)
    return annotations.takeError();

  fitness.emplace(options, *weights);
  SmallVector<StringRef> names(std::begin(metricNames), std::end(metricNames));
  for (const Rule &rule : reader.rules)
    llvm::append_range(names, llvm::make_first_range(rule.deltas));
  for (const auto &[name, weight] : options.weights) {
    size_t number = llvm::find(names, name) - names.begin();
    if (number == names.size())
      return createStringError("unknown metric '" + name + "'" +
                               suggestSpelling(name, names));
    if (number < weights->size())
      fitness->weights[number] = weight;
  }
  shop.emplace(file, std::move(*annotations));
  meter.emplace(shop->analysis,
                llvm::any_of(ArrayRef({Serial, Forks, Cycles}), [&](Metric m) {
                  return fitness->weights[m] != 0;
                }));
  fullMeter.emplace(shop->analysis, true);

  for (const Node *body : file.bodies) {
    StringRef text = file.getText(body->span);
    if (!body->is(Kind::Block) || !body->isSpelled || !text.starts_with("{") ||
        !text.ends_with("}") || (region && !body->span.contains(*region)))
      continue;
    functions.emplace_back(
        file, shop->factory, *body,
        region.value_or(c::Span{body->span.begin + 1, body->span.end - 1}),
        [&](StringRef name) { return shop->annotations.isPure(name); });
    nodes += functions.back().body->size;
  }
  return Error::success();
}

Expected<std::unique_ptr<Rewriter>>
Rewriter::create(const c::File &file, const Options &options,
                 std::optional<c::Span> region) {
  auto rewriter = std::make_unique<FileRewriter>(file, options);
  if (Error error = rewriter->open(region))
    return error;
  return rewriter;
}

std::string FileRewriter::getText() const {
  c::Edits edits;
  for (const Function &function : functions)
    edits.replace(function.original->span,
                  shop->printer.printBody(*function.body));
  return edits.apply(file.text, {0, unsigned(file.text.size())});
}

//===----------------------------------------------------------------------===//
// The search
//===----------------------------------------------------------------------===//

static const Term &follow(const Term &root, ArrayRef<size_t> path) {
  return path.empty() ? root : follow(root[path[0]], path.drop_front());
}

static const Term &graft(Factory &factory, const Term &root,
                         ArrayRef<size_t> path, const Term &part) {
  if (path.empty())
    return part;
  TermVector parts = root.children;
  parts[path[0]] = &graft(factory, root[path[0]], path.drop_front(), part);
  return factory.withParts(root, parts);
}

/// Returns where the window ends afterwards.
size_t FileRewriter::optimizeWindow(Function &function, const Path &path,
                                    size_t begin, size_t end) {
  const Term &block = follow(*function.body, path);
  Window window = {function, Terms(block.children).slice(begin, end - begin)};
  const Term *first = &shop->factory.make(Kind::Block, "", window.statements),
             *state = first;
  Steering steering(
      {.shop = *shop,
       .window = window,
       .rules = reader.rules,
       .largest = windowNodes},
      *meter, *fitness,
      std::clamp(fileEffort * state->size / nodes, leastEffort, mostEffort));
  size_t taken = 0;
  for (std::vector<Move> moves;
       !(moves = steering.findImprovement(*state)).empty();) {
    for (const Move &move : moves)
      show(*std::exchange(state, move.result), move);
    taken += moves.size();
    if (taken >= mostSteps || state->size > 20 * (first->size + windowNodes)) {
      warnings.push_back(file.getPlace(moves.back().offset) + ": warning: '" +
                         moves.back().rule->name +
                         "' still promises a gain after " +
                         std::to_string(taken) + " steps, and is stopped");
      break;
    }
  }

  state->walk([&](const Node &node) {
    if (node.variable || node.is(Kind::Call) || node.is(Kind::Macro))
      function.names.insert(node.text);
  });
  TermVector parts = block.children;
  parts.insert(parts.erase(&parts[begin], &parts[begin] + (end - begin)),
               state->children.begin(), state->children.end());
  function.body = &graft(shop->factory, *function.body, path,
                         shop->factory.withParts(block, parts));
  shop->analysis.forget(), meter->forget(), fullMeter->forget();
  return begin + state->children.size();
}

/// The blocks of a statement that is too large for a window.
void FileRewriter::optimizeInside(Function &function, const Path &path) {
  const Term &statement = follow(*function.body, path);
  if (statement.isOpaque)
    return;
  if (statement.is(Kind::Block))
    return optimizeBlock(function, path);
  for (auto [n, part] : llvm::enumerate(statement.children))
    if (part->is(Kind::Block)) {
      Path inner = path;
      inner.push_back(n);
      optimizeBlock(function, inner);
    }
}

void FileRewriter::optimizeBlock(Function &function, const Path &path) {
  auto getStatements = [&] {
    return Terms(follow(*function.body, path).children);
  };
  for (size_t n = 0; n < getStatements().size(); ++n)
    if (as(*getStatements()[n]).size > windowNodes) {
      Path inner = path;
      inner.push_back(n);
      optimizeInside(function, inner);
    }

  // `done` statements have been in a window, and the last of them is in the
  // next.
  for (size_t done = 0; done < getStatements().size();) {
    Terms statements = getStatements();
    size_t begin = done - (done > 0), end = done + 1;
    for (unsigned size = as(*statements[done]).size;
         end < statements.size() && end - begin < windowStatements &&
         (size += as(*statements[end]).size) <= windowNodes;)
      ++end;
    done = optimizeWindow(function, path, begin, end);
  }
}

void FileRewriter::optimize() {
  for (Function &function : functions) {
    optimizeBlock(function, {});
    if (!StringRef(options.target).equals_insensitive("multicore"))
      continue;
    function.body = &markParallel(
        *shop, function, [&](const Term &before, const Term &after) {
          if (!options.trace)
            return;
          *options.trace << "the iterations of this loop are independent\n";
          showDiff(Terms(static_cast<const Node *>(&before)),
                   Terms(static_cast<const Node *>(&after)));
        });
  }
}
