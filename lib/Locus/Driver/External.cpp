//===- External.cpp - Modules that are commands ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "External.h"

#include "Search/Race.h"
#include "Shell.h"
#include "Support/Refusal.h"

#include "llvm/Support/FormatVariadic.h"

#include <cmath>

using namespace spiral;
using namespace spiral::locus;
using llvm::createStringError;
using llvm::Error;
using llvm::Expected;
using llvm::formatv;
namespace json = llvm::json;

//===----------------------------------------------------------------------===//
// Transformations
//===----------------------------------------------------------------------===//

/// Shells and interpreters use the small statuses for faults of their own.
constexpr int illegalStatus = 77;

static Expected<SubjectRef> pipeThrough(const SubjectRef &subject,
                                        const Step &step) {
  json::Object arguments = step.arguments;
  Command command{.text = arguments.getString("command").value_or("").str(),
                  .folder = step.folder,
                  .input = subject->getText()};
  if (command.text.empty())
    return createStringError("'command' must be a string that is not empty");
  if (const json::Value *limit = arguments.get("timeout"))
    command.mostSeconds = limit->getAsNumber().value_or(0);
  if (command.mostSeconds <= 0)
    return createStringError("'timeout' must be a positive number of seconds");
  arguments.erase("command");
  arguments.erase("timeout");

  for (const auto &[name, value] : arguments)
    command.environment["LOCUS_" + name.str()] =
        value.getAsString() ? value.getAsString()->str()
                            : formatv("{0}", value).str();
  command.environment["LOCUS_ARGUMENTS"] =
      formatv("{0}", json::Value(std::move(arguments)));
  command.environment["LOCUS_LANGUAGE"] =
      subject->language == Subject::Language::C ? "c" : "mlir";

  Outcome outcome = command.run();
  if (outcome.status == illegalStatus) {
    StringRef reason = StringRef(outcome.errors).take_front(1000).trim();
    return refuse(reason.empty() ? "the command holds it to be illegal"
                                 : reason);
  }
  if (!outcome.succeeded())
    return createStringError("the command " + outcome.describe());
  if (StringRef(outcome.output).trim().empty())
    return createStringError("the command printed no code");
  if (outcome.output == command.input)
    return subject;
  return subject->withText(outcome.output);
}

locus::Operation locus::getExternalOperation() {
  return {.module = "BuiltIn",
          .name = "External",
          .parameters = {"command", "timeout"},
          .required = 1,
          .isOpen = true,
          .transform = pipeThrough};
}

//===----------------------------------------------------------------------===//
// Searches
//===----------------------------------------------------------------------===//

static json::Array toJSON(ArrayRef<search::Decision> decisions) {
  json::Array list;
  for (const search::Decision &decision : decisions)
    list.push_back(json::Object{{"name", decision.name},
                                {"count", decision.count},
                                {"answer", decision.answer}});
  return list;
}

static Expected<search::Answers> parseAnswers(StringRef line) {
  std::map<std::string, int64_t> given;
  // The parser recurses, and an answer has only one level.
  auto value =
      json::parse(line.count('[') + line.count('{') < 1000 ? line : "");
  json::Path::Root root;
  if (!value || !fromJSON(*value, given, root) ||
      llvm::any_of(given, [](const auto &pair) { return pair.second < 0; })) {
    llvm::consumeError(value.takeError());
    return createStringError("the search command wrote '" +
                             line.take_front(200) +
                             "', which is no JSON object of answers from 0 up");
  }
  search::Answers answers;
  answers.insert(given.begin(), given.end());
  return answers;
}

Error locus::searchByCommand(const std::string &command, uint64_t seed,
                             search::Landscape &landscape) {
  constexpr int64_t protocolVersion = 1, mostSeconds = 60;
  Conversation conversation(command);
  json::Value message =
      json::Object{{"version", protocolVersion},
                   {"seed", seed},
                   {"decisions", toJSON(landscape.at({}).decisions)}};
  while (true) {
    search::Stopwatch watch;
    std::optional<std::string> line =
        conversation.ask(formatv("{0}", message), [&] {
          return landscape.isOver() || watch.seconds() > mostSeconds;
        });
    if (landscape.isOver())
      return Error::success();
    if (!line && watch.seconds() > mostSeconds)
      return createStringError(
          formatv("the search command was silent for {0} s", mostSeconds));
    if (!line)
      return conversation.finish()
                 ? Error::success()
                 : createStringError("the search command failed");

    Expected<search::Answers> answers = parseAnswers(*line);
    if (!answers)
      return answers.takeError();
    search::Point point = landscape.at(*answers);
    double score = landscape.score(point.candidate);
    message = json::Object{
        {"decisions", toJSON(point.decisions)},
        {"score", std::isfinite(score) ? json::Value(score) : nullptr}};
  }
}
