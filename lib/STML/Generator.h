//===- Generator.h - From the right side of a rule to terms -----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_STML_GENERATOR_H
#define SPIRAL_LIB_STML_GENERATOR_H

#include "Attempt.h"

namespace spiral::stml {

class Inliner;

class Generator {
public:
  using Result = std::optional<TermVector>;

  explicit Generator(Attempt &attempt)
      : attempt(attempt), factory(attempt.shop.factory) {}

  Result build(const Form &form);
  Result buildStatements(ArrayRef<Form> forms);

  /// The alternative to take in each `gen_list` that is met, and their numbers.
  SmallVector<size_t> choices, counts;

private:
  std::nullopt_t fail(const Form &form, const Twine &why) {
    return attempt.explain([&] { return (form.spelling + " " + why).str(); });
  }
  static Result one(const Term *term) {
    return term ? Result({term}) : std::nullopt;
  }
  const Term *buildOne(const Form &form);
  const Term *buildCode(const Form &form, Terms parts);
  const Term *buildCall(const Form &form, StringRef name, Terms arguments);
  const Term *buildName(const Form &form);
  const Term *buildStart(const Form &form);
  const Term &makeDeclaration(const c::Variable &variable, const c::Type &type,
                              Terms sizes, const Term *value);
  const Term &makeBlock(TermVector statements, bool hasBraces);
  Result buildPrimitive(const Form &form);
  Result buildDeclaration(const Form &form);
  Result buildFresh(TermVector code);
  Result annotate(const Form &form, TermVector statements);
  /// A fresh one, which is in the sets that `like` is in.
  const c::Variable &makeVariable(StringRef hint, const c::Type &type,
                                  const Term *like);

  // Layout.cpp
  Result changeAccess(const Form &form);
  Result changeArray(const Form &form);
  Result declareMembers(const Form &form);

  // Inlining.cpp
  Result buildInlined(const Form &form);
  friend class Inliner;

  Attempt &attempt;
  Factory &factory;
  llvm::StringSet<> given;
  /// What `decl_from_struct` has declared for each member of an array.
  std::map<std::pair<const c::Variable *, std::string>, const c::Variable *>
      memberArrays;
};

} // namespace spiral::stml

#endif // SPIRAL_LIB_STML_GENERATOR_H
