//===- Interpreter.cpp - The space of a Locus program ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Locus/Interpreter.h"

#include "Counting.h"
#include "Evaluator.h"

using namespace spiral;
using namespace spiral::locus;
using namespace spiral::locus::language;
using llvm::Expected;

namespace {

class TreeInterpreter final : public Interpreter {
public:
  ArrayRef<std::string> getWarnings() const override {
    return program.warnings;
  }
  Expected<Variant> run(search::Chooser &chooser) override;
  Expected<llvm::DynamicAPInt> count() override {
    return countPoints(program, stages);
  }
  Expected<std::vector<SubjectRef>> apply(const Variant &variant) override;
  std::string getDirectProgram(const Variant &variant,
                               StringRef folder) const override {
    return writeDirectProgram(program, variant, folder);
  }

  Program program;
  Stages stages{program};
};

} // namespace

Expected<std::unique_ptr<Interpreter>>
Interpreter::create(StringRef path, std::vector<Operation> operations,
                    std::vector<Region> regions) {
  auto interpreter = std::make_unique<TreeInterpreter>();
  Program &program = interpreter->program;
  program.operations = std::move(operations);
  program.regions = std::move(regions);
  if (llvm::Error error = program.load(path))
    return error;
  if (llvm::Error error = program.check())
    return error;
  return interpreter;
}

Expected<Variant> TreeInterpreter::run(search::Chooser &chooser) {
  Evaluator evaluator(program, stages, chooser);
  evaluator.run(program.targets);
  if (evaluator.rt.failure)
    return program.sources.toError(*evaluator.rt.failure);
  return std::move(evaluator.variant);
}

Expected<std::vector<SubjectRef>>
TreeInterpreter::apply(const Variant &variant) {
  std::vector<SubjectRef> subjects;
  for (size_t region = 0; region < program.regions.size(); ++region) {
    History history(region);
    if (region < variant.calls.size())
      for (const Variant::Call &call : variant.calls[region])
        history.append(call);
    Outcome<SubjectRef> subject = stages.getSubject(history);
    if (const auto *failure = std::get_if<Failure>(&subject))
      return program.sources.toError(*failure);
    subjects.push_back(std::get<SubjectRef>(subject));
  }
  return subjects;
}
