//===- Program.h - A program whose names are resolved -----------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_LOCUS_LANGUAGE_PROGRAM_H
#define SPIRAL_LIB_LOCUS_LANGUAGE_PROGRAM_H

#include "Locus/Interpreter.h"
#include "Syntax.h"

#include "llvm/ADT/StringSet.h"

namespace spiral::locus::language {

/// A CodeReg, and the positions of the regions with its name.
struct Target {
  const Node *codeReg;
  std::vector<size_t> regions;
};

struct Program {
  /// Parses `path` and what it imports.
  llvm::Error load(StringRef path);
  /// Resolves names, and refuses what no run could get right.
  llvm::Error check();

  /// These ignore letter case.
  bool hasModule(StringRef name) const;
  const Operation *findOperation(StringRef module, StringRef name) const;
  /// The positions of the regions called `name`. They are sorted by file, so
  /// that the order of the command line does not matter.
  std::vector<size_t> findRegions(StringRef name) const;

  std::vector<Operation> operations;
  std::vector<Region> regions;
  Sources sources;
  /// The top level, with the files in place of their imports.
  std::vector<Node *> statements;
  const Node *search = nullptr;
  std::vector<Target> targets;
  /// The variables that come from the environment.
  llvm::StringSet<> externs;
  std::vector<std::string> warnings;
};

/// Acts on the version and the hashes in the comments of `text`, a file of
/// `program`.
llvm::Error readRecords(Program &program, StringRef text);
std::string writeDirectProgram(const Program &program, const Variant &variant,
                               StringRef folder);

} // namespace spiral::locus::language

#endif // SPIRAL_LIB_LOCUS_LANGUAGE_PROGRAM_H
