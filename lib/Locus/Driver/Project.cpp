//===- Project.cpp - A program and its sources ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Project.h"

#include "External.h"
#include "Locus/Bridges.h"

#include "llvm/Support/FileSystem.h"

using namespace spiral;
using namespace spiral::locus;
using llvm::createStringError;
using llvm::Error;
using llvm::Expected;

Expected<Project> Project::open(const CommandLine &line) {
  Project project;
  std::vector<Region> regions;
  for (const std::string &input : line.inputs) {
    if (input.ends_with(".locus"))
      return createStringError("'" + input +
                               "' is no source; the one program comes first");
    for (const auto &document : project.documents)
      if (llvm::sys::fs::equivalent(input, document->path))
        return createStringError("'" + input + "' is given twice");
    auto document = StringRef(input).ends_with_insensitive(".mlir")
                        ? openMLIR(input)
                        : openC(input, line.flags);
    if (!document)
      return document.takeError();
    llvm::append_range(regions, (*document)->regions);
    project.documents.push_back(std::move(*document));
  }
  project.regions = regions.size();

  std::vector<locus::Operation> operations = getLoopOperations();
  llvm::append_range(operations, getPassOperations());
  operations.push_back(getGenerateOperation());
  operations.push_back(getExternalOperation());
  if (Error error = Interpreter::create(line.program, std::move(operations),
                                        std::move(regions))
                        .moveInto(project.interpreter))
    return error;
  return project;
}

std::vector<std::string> Project::getOriginals() const {
  std::vector<std::string> contents;
  contents.reserve(documents.size());
  for (const auto &document : documents)
    contents.push_back(document->contents);
  return contents;
}

Expected<std::vector<std::string>> Project::realize(const Variant &variant) {
  Expected<std::vector<SubjectRef>> subjects = interpreter->apply(variant);
  if (!subjects)
    return subjects.takeError();
  std::vector<std::string> contents;
  ArrayRef<SubjectRef> rest = *subjects;
  for (const auto &document : documents) {
    size_t count = document->regions.size();
    if (Error error = document->assemble(rest.take_front(count))
                          .moveInto(contents.emplace_back()))
      return error;
    rest = rest.drop_front(count);
  }
  return contents;
}
