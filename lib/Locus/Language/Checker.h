//===- Checker.h - Resolving names before any run ---------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_LOCUS_LANGUAGE_CHECKER_H
#define SPIRAL_LIB_LOCUS_LANGUAGE_CHECKER_H

#include "Program.h"

#include <set>

namespace spiral::locus::language {

/// Walks every branch, so that a mistake shows before a long search gets to it.
class Checker {
public:
  explicit Checker(Program &program) : program(program) {}

  llvm::Error run();

private:
  using Names = std::set<StringRef>;

  void fail(SMLoc loc, const Twine &message);
  void failUnknown(const Node &node, const Twine &what,
                   ArrayRef<StringRef> known);
  StringRef qualify(StringRef name);

  void define(Node &node);
  void declare(Node &node);
  void declareRegion(const Node &node);
  void checkDefinition(Node &node);
  void check(Node &node);
  bool isVariable(StringRef name);
  void resolveName(Node &node);
  void resolveMember(Node &node);
  const Operation *resolveOperation(const Node &member);
  void resolveCall(Node &call);
  void resolvePlainCall(Node &call, const Node &name);
  void bindFunction(Node &call, const Node &function);
  void bindOperation(Node &call, const Operation &operation);
  void bindBuiltin(Node &call, const Builtin &builtin);
  void bindConstruct(Node &call);
  void bindArguments(Node &call, ArrayRef<StringRef> parameters,
                     ArrayRef<StringRef> required, bool isOpen);
  void checkCaller(const Node &call, bool transforms);

  Program &program;
  std::optional<Failure> failure;
  /// By their kind and name, or for functions by their qualified name.
  std::map<std::string, const Node *, std::less<>> definitions;
  Names modules, globals, locals;
  /// What the current node lies in. The top level is a Body.
  StringRef module;
  Node::Kind context = Node::Body;
  bool isInLoop = false;
};

} // namespace spiral::locus::language

#endif // SPIRAL_LIB_LOCUS_LANGUAGE_CHECKER_H
