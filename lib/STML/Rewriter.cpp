//===- Rewriter.cpp - Rewriting C by rules --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Steering.h"
#include "Support/Files.h"
#include "Support/Refusal.h"
#include "Support/Spelling.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <set>

using namespace spiral;
using namespace spiral::stml;
using llvm::createStringError;
using llvm::Error;
using llvm::Expected;
using llvm::formatv;

StringRef stml::getStandardRules() {
  return
#include "Standard.inc"
      ;
}

namespace {
/// A search sees this much at once. Neighbouring windows share a statement.
constexpr unsigned windowNodes = 300, windowStatements = 10;
/// The states on detours that a file gets, and the least and most for a window.
constexpr size_t fileEffort = 12000, leastEffort = 12, mostEffort = 1500;
/// Rules whose own metrics always promise a gain end here.
constexpr size_t mostSteps = 200;

/// `RULE`, `RULE@LINE` or `RULE#N`
struct Choice {
  const Rule *rule;
  unsigned line = 0, number = 1;
};

class FileRewriter : public Rewriter {
public:
  FileRewriter(const c::File &file, const Options &options)
      : file(file), options(options), reader(file, warnings) {}
  Error open(std::optional<c::Span> region);

  void optimize() override;
  Error apply(StringRef choice) override;
  void list(llvm::raw_ostream &os) override;
  Error explain(StringRef choice, llvm::raw_ostream &os) override;
  std::string getText() const override;

private:
  using Path = SmallVector<size_t>;

  Error readRules();
  void optimizeBlock(Function &function, const Path &path);
  void optimizeInside(Function &function, const Path &path);
  size_t optimizeWindow(Function &function, const Path &path, size_t begin,
                        size_t end);

  Expected<Choice> parseChoice(StringRef text) const;
  std::vector<Move> findMoves(Function &function, ArrayRef<Rule> rules,
                              std::vector<Miss> *misses = nullptr);
  std::string describeChange(const Term &before, const Move &move);
  void show(const Term &before, const Move &move);
  void showDiff(Terms before, Terms after) const;

  const c::File &file;
  Options options;
  RuleReader reader;
  std::optional<Workshop> shop;
  std::optional<Meter> meter, fullMeter;
  std::optional<Fitness> fitness;
  std::deque<Function> functions;
  size_t nodes = 1, steps = 0;
};
} // namespace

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
    if ((taken += moves.size()) >= mostSteps ||
        state->size > 20 * (first->size + windowNodes)) {
      warnings.push_back(file.getPlace(moves.back().offset) + ": warning: '" +
                         moves.back().rule->name +
                         "' still promises a gain after " +
                         std::to_string(taken) + " steps, and is stopped");
      break;
    }
  }

  state->walk([&](const Node &node) {
    if (node.is(Kind::Declarator))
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

//===----------------------------------------------------------------------===//
// Showing steps
//===----------------------------------------------------------------------===//

std::string FileRewriter::describeChange(const Term &before, const Move &move) {
  Metrics old = fullMeter->measure(before),
          now = fullMeter->measure(*move.result);
  auto format = [](StringRef name, double change) {
    return formatv("{0} {1}", name, llvm::format("%+.6g", change)).str();
  };
  SmallVector<std::string> changes;
  for (auto [name, weight, a, b] :
       llvm::zip(metricNames, fitness->weights, old, now))
    if (weight != 0 && std::abs(b - a) > 1e-9 * a)
      changes.push_back(format(name, b - a));
  for (const auto &[name, delta] : move.rule->deltas)
    changes.push_back(format(name, delta) + " (declared)");
  double change =
      fitness->of(now) - fitness->of(old) + fitness->getDeclared(move);
  changes.push_back(
      format("cost", std::abs(change) > 1e-9 * fitness->of(old) ? change : 0));
  return llvm::join(changes, ", ");
}

void FileRewriter::showDiff(Terms before, Terms after) const {
  while (!before.empty() && !after.empty() && before.front() == after.front())
    before = before.drop_front(), after = after.drop_front();
  while (!before.empty() && !after.empty() && before.back() == after.back())
    before = before.drop_back(), after = after.drop_back();
  std::string texts[] = {shop->printer.printLines(before),
                         shop->printer.printLines(after)};
  SmallVector<StringRef> old, now;
  StringRef(texts[0]).split(old, '\n', -1, false);
  StringRef(texts[1]).split(now, '\n', -1, false);
  constexpr size_t context = 2;
  size_t head = std::ranges::mismatch(old, now).in1 - old.begin(), tail = 0;
  while (tail + head < std::min(old.size(), now.size()) &&
         old.end()[-1 - tail] == now.end()[-1 - tail])
    ++tail;
  auto print = [&](char sign, ArrayRef<StringRef> lines) {
    for (StringRef line : lines)
      *options.trace << sign << ' ' << line << '\n';
  };
  print(' ', ArrayRef(old).take_front(head).take_back(context));
  print('-', ArrayRef(old).drop_front(head).drop_back(tail));
  print('+', ArrayRef(now).drop_front(head).drop_back(tail));
  print(' ', ArrayRef(old).take_back(tail).take_front(context));
}

void FileRewriter::show(const Term &before, const Move &move) {
  if (!options.trace)
    return;
  *options.trace << formatv("step {0}: {1} at {2}: {3}\n", ++steps,
                            move.rule->name, file.getPlace(move.offset),
                            describeChange(before, move));
  showDiff(before.children, move.result->children);
}

//===----------------------------------------------------------------------===//
// By hand
//===----------------------------------------------------------------------===//

Expected<Choice> FileRewriter::parseChoice(StringRef text) const {
  StringRef name =
      text.take_until([](char c) { return c == '@' || c == '#'; }).trim();
  auto normalize = [](StringRef spelling) {
    std::string letters = spelling.lower();
    llvm::erase_if(letters, [](char c) { return c == '_' || c == '-'; });
    return letters;
  };
  auto rule = llvm::find_if(reader.rules,
                            [&](const Rule &r) { return r.name == name; });
  if (rule == reader.rules.end())
    rule = llvm::find_if(reader.rules, [&](const Rule &r) {
      return normalize(r.name) == normalize(name);
    });
  if (rule == reader.rules.end()) {
    auto names = llvm::map_to_vector(
        reader.rules, [](const Rule &r) { return StringRef(r.name); });
    return createStringError(
        "unknown rule '" + name + "'" +
        (names.empty() ? "" : suggestSpelling(name, names)));
  }
  Choice choice = {&*rule};
  StringRef rest = text.drop_until([](char c) { return c == '@' || c == '#'; });
  if ((rest.consume_front("@") && rest.consumeInteger(10, choice.line)) ||
      (rest.consume_front("#") && rest.consumeInteger(10, choice.number)) ||
      !rest.empty() || choice.number == 0)
    return createStringError("expected RULE, RULE@LINE or RULE#N, not '" +
                             text + "'");
  return choice;
}

std::vector<Move> FileRewriter::findMoves(Function &function,
                                          ArrayRef<Rule> rules,
                                          std::vector<Miss> *misses) {
  Window window = {function, function.body->children};
  std::vector<Move> moves =
      MoveFinder{
          .shop = *shop, .window = window, .rules = rules, .misses = misses}
          .find(*function.body);
  std::set<std::pair<const Rule *, uint64_t>> seen;
  std::erase_if(moves, [&](const Move &move) {
    return !seen.emplace(move.rule, move.result->hash).second;
  });
  return moves;
}

Error FileRewriter::apply(StringRef text) {
  Expected<Choice> choice = parseChoice(text);
  if (!choice)
    return choice.takeError();
  for (Function &function : functions)
    for (const Move &move : findMoves(function, *choice->rule))
      if ((choice->line == 0 || file.getLine(move.offset) == choice->line) &&
          --choice->number == 0) {
        show(*std::exchange(function.body, move.result), move);
        return Error::success();
      }
  std::string reasons;
  llvm::raw_string_ostream os(reasons);
  llvm::cantFail(explain(text, os));
  return refuse("'" + text + "' does not apply\n" + StringRef(reasons).rtrim());
}

void FileRewriter::list(llvm::raw_ostream &os) {
  std::map<const Rule *, unsigned> counts;
  for (Function &function : functions)
    for (const Move &move : findMoves(function, reader.rules))
      os << formatv("{0}: {1}#{2}: {3}\n", file.getPlace(move.offset),
                    move.rule->name, ++counts[move.rule],
                    describeChange(*function.body, move));
}

Error FileRewriter::explain(StringRef text, llvm::raw_ostream &os) {
  Expected<Choice> choice = parseChoice(text);
  if (!choice)
    return choice.takeError();
  const Rule &rule = *choice->rule;
  // For each place, the match that came furthest.
  std::map<unsigned, std::pair<size_t, std::string>> verdicts;
  for (Function &function : functions) {
    std::vector<Miss> misses;
    for (const Move &move : findMoves(function, rule, &misses))
      verdicts.try_emplace(move.offset, SIZE_MAX,
                           "can fire: " + describeChange(*function.body, move));
    for (const Miss &miss : misses)
      if (auto &[progress, verdict] = verdicts[miss.offset];
          verdict.empty() || miss.progress > progress)
        progress = miss.progress, verdict = "does not fire: " + miss.reason;
  }
  std::erase_if(verdicts, [&](const auto &entry) {
    return choice->line != 0 && file.getLine(entry.first) != choice->line;
  });
  for (const auto &[offset, verdict] : verdicts)
    os << file.getPlace(offset) << ": " << rule.name << ' ' << verdict.second
       << '\n';
  if (verdicts.empty())
    os << rule.place << ": " << rule.name << " does not fire: "
       << (rule.obstacle.empty() ? "its pattern does not match" : rule.obstacle)
       << '\n';
  return Error::success();
}
