//===- Stages.cpp - Applying steps, and remembering results ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Stages.h"

#include "Support/Refusal.h"

using namespace spiral;
using namespace spiral::locus;
using namespace spiral::locus::language;
namespace json = llvm::json;

StageKey History::getKeyAfter(const Step &step) const {
  SmallString<256> text;
  llvm::raw_svector_ostream os(text);
  os << keys.back().first << ' ' << keys.back().second << ' ' << step.module
     << '.' << step.name << ' ' << step.folder;
  for (const auto *argument : json::sortedElements(step.arguments))
    os << '\0' << StringRef(argument->first) << '\0' << argument->second;
  llvm::XXH128_hash_t hash =
      llvm::xxh3_128bits(llvm::arrayRefFromStringRef(text.str()));
  return {hash.high64, hash.low64};
}

Failure Stages::remember(StageKey key, const Variant::Call &call,
                         llvm::Error error) {
  Failure::Kind kind =
      error.isA<Refusal>() ? Failure::RefusedStep : Failure::Mistake;
  return failures.insert(key, {call.loc,
                               call.step.module + "." + call.step.name + ": " +
                                   llvm::toString(std::move(error)),
                               kind});
}

/// Another call may have met the failure first.
std::optional<Failure> Stages::recall(StageKey key, const Variant::Call &call) {
  if (const Failure *known = failures.find(key))
    return Failure{call.loc, known->message, known->kind};
  return std::nullopt;
}

Outcome<SubjectRef> Stages::getSubject(const History &history) {
  SubjectRef subject = program.regions[history.region].original;
  size_t done = history.calls.size();
  for (; done > 0; --done) {
    if (auto failure = recall(history.keys[done], history.calls[done - 1]))
      return *failure;
    if (const SubjectRef *known = subjects.find(history.keys[done])) {
      subject = *known;
      break;
    }
  }
  for (; done < history.calls.size(); ++done) {
    const Variant::Call &call = history.calls[done];
    llvm::Expected<SubjectRef> next =
        program.findOperation(call.step.module, call.step.name)
            ->transform(subject, call.step);
    if (!next)
      return remember(history.keys[done + 1], call, next.takeError());
    subject = subjects.insert(history.keys[done + 1], *next);
  }
  return subject;
}

Outcome<json::Value> Stages::ask(const History &history,
                                 const Variant::Call &query) {
  StageKey key = history.getKeyAfter(query.step);
  if (const json::Value *known = answers.find(key))
    return *known;
  if (auto failure = recall(key, query))
    return *failure;
  Outcome<SubjectRef> subject = getSubject(history);
  if (const auto *failure = std::get_if<Failure>(&subject))
    return *failure;
  llvm::Expected<json::Value> answer =
      program.findOperation(query.step.module, query.step.name)
          ->query(std::get<SubjectRef>(subject), query.step);
  if (!answer)
    return remember(key, query, answer.takeError());
  // The answer may borrow strings from a subject that is forgotten first.
  std::string text = llvm::formatv("{0}", *answer);
  llvm::Expected<json::Value> owned = json::parse(text);
  if (!owned)
    return remember(key, query, owned.takeError());
  return answers.insert(key, std::move(*owned));
}
