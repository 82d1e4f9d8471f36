//===- Steering.cpp - The search over sequences of rules ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Steering.h"

#include "llvm/ADT/StringExtras.h"

#include <numeric>

using namespace spiral;
using namespace spiral::stml;

double Fitness::of(const Metrics &metrics) const {
  return std::inner_product(metrics.begin(), metrics.end(), weights.begin(),
                            0.0);
}

double Fitness::getDeclared(const Move &move) const {
  double sum = 0;
  for (const auto &[name, delta] : move.rule->deltas) {
    size_t known = llvm::find(metricNames, name) - std::begin(metricNames);
    double weight = known < weights.size()           ? weights[known]
                    : options.weights.contains(name) ? options.weights.at(name)
                    : getWeights(name)
                        ? StringRef(name).equals_insensitive(options.target)
                        : 1;
    sum += weight * delta *
           (known == Size || known == Registers ? 1 : move.frequency);
  }
  return sum;
}

const std::vector<Steering::Option> &Steering::getOptions(const Term &state,
                                                          unsigned since) {
  auto [known, isNew] = options.try_emplace(&state);
  if (!isNew)
    return known->second;
  finder.since = since;
  double present = fitness.of(meter.measure(state));
  llvm::DenseSet<uint64_t> seen = {state.hash};
  for (const Move &move : finder.find(state))
    if (!passed.contains(move.result->hash) &&
        seen.insert(move.result->hash).second)
      known->second.push_back({move, fitness.of(meter.measure(*move.result)) -
                                         present + fitness.getDeclared(move)});
  std::ranges::stable_sort(known->second, {}, &Option::change);
  return known->second;
}

/// A point of the space is a detour: steps that gain nothing, each on code that
/// the earlier ones have changed. It ends in a gain as soon as there is one.
std::vector<Move> Steering::findImprovement(const Term &start) {
  passed.insert(start.hash);
  options.clear();
  double scale = fitness.of(meter.measure(start)),
         margin = 1e-9 * (1 + std::abs(scale));
  unsigned since = finder.shop.factory.getSerial();
  std::vector<Move> found;
  std::map<std::string, double> scores;

  search::Landscape landscape = {.random =
                                     std::mt19937_64(fitness.options.seed)};
  landscape.space = [&](search::Chooser &chooser) {
    std::vector<Move> detour;
    double change = 0;
    std::string name;
    for (const Term *state = &start;; state = detour.back().result) {
      const std::vector<Option> &next =
          getOptions(*state, detour.empty() ? 0 : since);
      if (!next.empty() && change + next[0].change < -margin) {
        detour.push_back(next[0].move);
        change += next[0].change;
        found = found.empty() ? detour : found;
        break;
      }
      search::Decision decision = {name, 1, {0}};
      SmallVector<const Option *> open;
      for (const Option &option : detour.size() < fitness.options.depth
                                      ? ArrayRef(next)
                                      : ArrayRef<Option>())
        if (llvm::none_of(detour, [&](const Move &m) {
              return m.result->hash == option.move.result->hash;
            })) {
          open.push_back(&option);
          decision.regrets.push_back(0.05 +
                                     std::max(change + option.change, 0.0) /
                                         (1 + std::abs(scale)) / 8);
        }
      decision.count += open.size();
      int64_t answer = chooser.decide(std::move(decision));
      if (answer == 0)
        break;
      detour.push_back(open[answer - 1]->move);
      change += open[answer - 1]->change;
      name += std::to_string(answer) + ".";
    }
    scores[name] = change;
    return search::Candidate{{"detour", name}};
  };
  landscape.score = [&](const search::Candidate &candidate) {
    return scores[candidate.at("detour")];
  };
  landscape.isOver = [&] { return !found.empty() || options.size() > effort; };

  landscape.at({});
  if (const search::Strategy *strategy = fitness.options.strategy;
      found.empty())
    (strategy ? strategy->run : search::searchExhaustively)(landscape);
  effort -= std::min(effort, options.size() - 1);
  for (const Move &move : found)
    passed.insert(move.result->hash);
  return found;
}

namespace {
struct Marker {
  const Term &visit(const Term &term);
  std::optional<std::string> getPragma(const Term &loop);

  Workshop &shop;
  const Function &function;
  function_ref<void(const Term &, const Term &)> observe;
};
} // namespace

std::optional<std::string> Marker::getPragma(const Term &loop) {
  SmallVector<const c::Variable *> privates;
  if (!shop.analysis.isIndependent(loop, privates) ||
      !Header::match(loop)->isCanonical)
    return std::nullopt;
  std::string pragma = "#pragma omp parallel for";
  if (!privates.empty())
    pragma +=
        " private(" +
        llvm::join(llvm::map_range(
                       privates, [](const c::Variable *v) { return v->name; }),
                   ", ") +
        ")";

  // What the threads have to themselves is lost after the loop.
  if (!loop[0].is(Kind::Declaration))
    privates.push_back(Header::match(loop)->counter);
  Window window = {function, &loop};
  if (llvm::any_of(privates, [&](const c::Variable *variable) {
        return variable->escapes || window.isLiveOutside(*variable);
      }))
    return std::nullopt;
  return pragma;
}

const Term &Marker::visit(const Term &term) {
  if (term.isOpaque || !term.isStatement())
    return term;
  if (std::optional<std::string> pragma = getPragma(term)) {
    Notes notes = term.notes ? *term.notes : Notes();
    notes.pragmas.push_back(*pragma);
    const Term &marked = shop.factory.withNotes(term, std::move(notes));
    observe(term, marked);
    return marked;
  }
  return shop.factory.withParts(
      term,
      llvm::map_to_vector(term.children, [&](const Node *part) -> const Node * {
        return &visit(as(*part));
      }));
}

const Term &
stml::markParallel(Workshop &shop, const Function &function,
                   function_ref<void(const Term &, const Term &)> observe) {
  return Marker{shop, function, observe}.visit(*function.body);
}
