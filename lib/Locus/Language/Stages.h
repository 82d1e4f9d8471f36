//===- Stages.h - Applying steps, and remembering results -------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_LOCUS_LANGUAGE_STAGES_H
#define SPIRAL_LIB_LOCUS_LANGUAGE_STAGES_H

#include "Program.h"

#include "llvm/Support/xxhash.h"

#include <list>

namespace spiral::locus::language {

/// A digest of a region and a sequence of steps.
using StageKey = std::pair<uint64_t, uint64_t>;

/// The steps that a run has recorded for one region.
class History {
public:
  explicit History(size_t region) : region(region), keys{{region, 0}} {}

  /// The key that the history would have after `step`.
  StageKey getKeyAfter(const Step &step) const;
  void append(Variant::Call call) {
    keys.push_back(getKeyAfter(call.step));
    calls.push_back(std::move(call));
  }

  size_t region;
  std::vector<Variant::Call> calls;
  /// Before the first call, and after each.
  std::vector<StageKey> keys;
};

/// Forgets the entry that was used longest ago.
template <typename T>
class RecentResults {
public:
  explicit RecentResults(size_t capacity) : capacity(capacity) {}

  const T *find(StageKey key) {
    auto found = positions.find(key);
    if (found == positions.end())
      return nullptr;
    entries.splice(entries.begin(), entries, found->second);
    return &found->second->second;
  }

  const T &insert(StageKey key, T value) {
    if (entries.size() == capacity) {
      positions.erase(entries.back().first);
      entries.pop_back();
    }
    entries.emplace_front(key, std::move(value));
    positions[key] = entries.begin();
    return entries.front().second;
  }

private:
  size_t capacity;
  std::list<std::pair<StageKey, T>> entries;
  std::map<StageKey, typename decltype(entries)::iterator> positions;
};

template <typename T>
using Outcome = std::variant<T, Failure>;

class Stages {
public:
  explicit Stages(const Program &program) : program(program) {}

  Outcome<SubjectRef> getSubject(const History &history);
  Outcome<llvm::json::Value> ask(const History &history,
                                 const Variant::Call &query);

private:
  Failure remember(StageKey key, const Variant::Call &call, llvm::Error error);
  std::optional<Failure> recall(StageKey key, const Variant::Call &call);

  const Program &program;
  /// A subject may be large, whereas a search meets many small answers.
  RecentResults<SubjectRef> subjects{256};
  RecentResults<llvm::json::Value> answers{100'000};
  RecentResults<Failure> failures{100'000};
};

} // namespace spiral::locus::language

#endif // SPIRAL_LIB_LOCUS_LANGUAGE_STAGES_H
