//===- Inspection.cpp - Showing steps, and taking them by hand ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "FileRewriter.h"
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
