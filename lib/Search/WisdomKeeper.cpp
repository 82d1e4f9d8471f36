//===- WisdomKeeper.cpp - Keeps a search's results in wisdom --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Search/WisdomKeeper.h"

using namespace spiral::search;
using llvm::Error;

/// Scores that have lapsed cannot be told from others, so all go at this many.
constexpr size_t mostScores = 4096;

WisdomKeeper::WisdomKeeper(const Wisdom *wisdom, WisdomKey key, Namer getFitted)
    : path(wisdom ? wisdom->path : ""), key(std::move(key)),
      getFitted(std::move(getFitted)) {
  if (!wisdom)
    return;
  auto entry = std::ranges::find(wisdom->entries, this->key, &WisdomEntry::key);
  if (entry != wisdom->entries.end())
    memory = {entry->choices, entry->tried};
}

Error WisdomKeeper::checkpoint(const Tuner &tuner) {
  if (lastBest == &tuner.getBest() && sinceWriting.seconds() < 1)
    return Error::success();
  return write(tuner, /*isFinal=*/false);
}

Error WisdomKeeper::finish(const Tuner &tuner) {
  return write(tuner,
               /*isFinal=*/!memory.winner ||
                   llvm::any_of(tuner.getTrials(), [&](const Trial &trial) {
                     return trial.candidate == memory.winner;
                   }));
}

Error WisdomKeeper::write(const Tuner &tuner, bool isFinal) {
  if (path.empty())
    return Error::success();
  lastBest = &tuner.getBest();
  sinceWriting = {};
  double score = lastBest->get(key.metric);
  return Wisdom::update(path, [&](Wisdom &wisdom) {
    WisdomEntry *entry = wisdom.find(key);
    // What another tuner has written meanwhile yields only to a better score.
    if (!entry || score < entry->score ||
        (isFinal && entry->choices == memory.winner)) {
      if (!entry)
        entry = &wisdom.entries.emplace_back(WisdomEntry{.key = key});
      memory.winner = entry->choices = lastBest->candidate;
      entry->fitted = getFitted(entry->choices);
      entry->score = score;
    }
    // A user's command may mean something else next time.
    if (key.metric == commandMetric)
      return;
    const auto &scores = tuner.getMemory().scores;
    entry->tried.insert(scores.begin(), scores.end());
    if (entry->tried.size() > mostScores)
      entry->tried.clear();
  });
}
