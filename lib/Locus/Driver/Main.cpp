//===- Main.cpp - What spiral-locus does ----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Locus/Main.h"

#include "Destination.h"
#include "Project.h"
#include "Search/Console.h"

#include "llvm/Support/WithColor.h"

using namespace spiral;
using namespace spiral::locus;
using llvm::Error;
using llvm::Expected;

/// The only point of the program, or nothing if it has to be searched.
static Expected<std::optional<Variant>> getOnlyPoint(Interpreter &interpreter) {
  std::optional<Expected<Variant>> first;
  search::Point point = search::Chooser::walk(
      [&](search::Chooser &chooser) {
        first.emplace(interpreter.run(chooser));
        return search::Candidate();
      },
      [](const search::Decision &) { return 0; });
  Expected<Variant> &variant = *first;
  if (!point.decisions.empty() ||
      (variant && variant->hasChoices && variant->settings)) {
    llvm::consumeError(variant.takeError());
    return std::nullopt;
  }
  return std::move(variant);
}

static Error transform(Project &project, const CommandLine &line) {
  std::optional<Variant> variant;
  if (Error error = getOnlyPoint(*project.interpreter).moveInto(variant))
    return error;
  Destination destination(line);
  if (!variant || !line.directProgram.empty())
    if (Error error = destination.addSearch())
      return error;
  if (Error error = destination.prepare())
    return error;
  if (!variant)
    if (Error error =
            findWinner(project, line, destination.state).moveInto(variant))
      return error;

  // Standard output holds the code alone, if it holds that.
  (line.output.empty() ? llvm::errs() : llvm::outs()) << variant->printed;
  Expected<std::vector<std::string>> contents = project.realize(*variant);
  if (!contents)
    return contents.takeError();
  if (Error error = destination.write(std::move(*contents), *variant,
                                      *project.interpreter))
    return error;
  if (!destination.directProgram.empty())
    llvm::errs() << toolName << ": saved as the direct program '"
                 << destination.directProgram << "'\n";
  return Error::success();
}

static Error run(ArrayRef<const char *> arguments) {
  Expected<std::optional<CommandLine>> parsed = CommandLine::parse(arguments);
  if (!parsed || !*parsed)
    return parsed.takeError();
  const CommandLine &line = **parsed;
  Expected<Project> project = Project::open(line);
  if (!project)
    return project.takeError();
  for (StringRef warning : project->interpreter->getWarnings())
    llvm::errs() << warning.rtrim() << '\n';
  if (!line.counts)
    return transform(*project, line);

  Expected<llvm::DynamicAPInt> count = project->interpreter->count();
  if (!count)
    return count.takeError();
  std::string text;
  llvm::raw_string_ostream(text) << *count << '\n';
  return print(text);
}

int locus::locusMain(ArrayRef<const char *> arguments) {
  std::string message = llvm::toString(run(arguments));
  // A message with a place says itself that it is an error.
  if (StringRef(message).split('\n').first.contains(": error: "))
    llvm::errs() << StringRef(message).rtrim() << '\n';
  else if (!message.empty())
    llvm::WithColor::error(llvm::errs(), toolName) << message << '\n';
  int signal = search::Console::getSignal();
  return signal ? 128 + signal : !message.empty();
}
