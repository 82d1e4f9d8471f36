//===- Workbench.h - Steps on C, and running the result ---------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_UNITTESTS_LOOPS_WORKBENCH_H
#define SPIRAL_UNITTESTS_LOOPS_WORKBENCH_H

#include "Execution/Programs.h"
#include "Locus/Document.h"

#include "gtest/gtest.h"

namespace spiral::testing {

/// A file with one region, which steps are applied to.
class Workbench {
public:
  explicit Workbench(StringRef source, StringRef extension = "c")
      : folder(llvm::cantFail(TemporaryFolder::create())) {
    std::string path = folder / ("input." + extension);
    llvm::cantFail(writeContents(path, source));
    error = toString(locus::openC(path, {}).moveInto(document));
    if (document && !document->regions.empty())
      stage = document->regions.at(0).original;
  }

  /// Takes a step such as `Tiling {"factor": 4}`. Returns the error, if any.
  std::string apply(StringRef call) {
    auto [operation, step] = find(call);
    return toString(operation->transform(stage, step).moveInto(stage));
  }
  llvm::json::Value ask(StringRef call) {
    auto [operation, step] = find(call);
    return llvm::cantFail(operation->query(stage, step));
  }
  std::string getText() const { return stage->getText(); }
  std::string getOutput() const {
    return llvm::cantFail(document->assemble(stage));
  }

  /// Compiles a whole program by `compiler` and its flags, and returns what it
  /// prints, or else why it failed.
  std::string run(StringRef program, StringRef compiler) const {
    llvm::cantFail(writeContents(folder / "program.c", program));
    std::string command =
        ("cd \"$0\" && { " + compiler +
         " program.c -lm && ./a.out || echo failed; } > log 2>&1")
            .str();
    llvm::cantFail(execute({"/bin/sh", "-c", command, folder / "."}));
    return llvm::cantFail(readContents(folder / "log"));
  }

  /// From opening the file.
  std::string error;
  std::unique_ptr<locus::Document> document;

private:
  static std::pair<const locus::Operation *, locus::Step> find(StringRef call) {
    static const std::vector<locus::Operation> table =
        locus::getLoopOperations();
    StringRef name = call.split(' ').first, arguments = call.split(' ').second;
    const locus::Operation &operation = *llvm::find_if(
        table, [&](const locus::Operation &row) { return row.name == name; });
    llvm::json::Value parsed =
        llvm::cantFail(llvm::json::parse(arguments.empty() ? "{}" : arguments));
    return {&operation, {operation.module, name.str(), *parsed.getAsObject()}};
  }

  TemporaryFolder folder;
  locus::SubjectRef stage;
};

} // namespace spiral::testing

#endif // SPIRAL_UNITTESTS_LOOPS_WORKBENCH_H
