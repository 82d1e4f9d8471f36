//===- Rule.h - Rules, as they are read -------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_STML_RULE_H
#define SPIRAL_LIB_STML_RULE_H

#include "C/Syntax.h"

#include "llvm/Support/SourceMgr.h"

namespace spiral::stml {

/// A piece of a rule: C, with holes and primitives in it.
struct Form {
  enum class Role : uint8_t {
    /// C of the given `kind`. A Reference is a name of the program.
    Code,
    /// A metavariable: cexpr or cstmt, cstmts, or cop.
    One,
    Many,
    Operator,
    /// An operator as an argument, as in `bin_op(+, ...)`.
    Symbol,
    /// `text(parts...)`, or `text: { parts... }`.
    Primitive,
  };

  bool is(c::Kind k) const { return role == Role::Code && kind == k; }
  bool isPrimitive(StringRef name) const {
    return role == Role::Primitive && text == name;
  }
  bool isHole() const { return role >= Role::One && role <= Role::Operator; }
  const Form &operator[](size_t n) const { return parts[n]; }
  void walk(function_ref<void(const Form &)> visit) const {
    visit(*this);
    for (const Form &part : parts)
      part.walk(visit);
  }

  Role role = Role::Code;
  c::Kind kind = c::Kind::Empty;
  std::string text;
  std::vector<Form> parts;
  /// Those before a statement.
  std::vector<std::string> pragmas;
  /// The number of a metavariable, or of a predicate.
  unsigned slot = 0;
  /// As it is written.
  StringRef spelling;
};

struct Rule {
  std::string name;
  /// Where it is, as in `my.stml:4:1`.
  std::string place;
  /// Blocks, or both expressions.
  Form pattern, generate;
  std::vector<Form> conditions;
  /// What each application adds to some metrics.
  std::vector<std::pair<std::string, double>> deltas;
  /// The names of the metavariables.
  std::vector<std::string> slots;
  /// Whether the pattern must reach to the start, or the end, of its block.
  bool isAtStart = false, isAtEnd = false;
  /// Why it never fires, if it does not.
  std::string obstacle;
};

/// Reads files of rules. Errors and warnings have their places.
class RuleReader {
public:
  /// `program` tells its functions from misspelt primitives.
  RuleReader(const c::File &program, std::vector<std::string> &warnings)
      : program(program), warnings(warnings) {}

  llvm::Error read(std::unique_ptr<llvm::MemoryBuffer> text);

  std::vector<Rule> rules;

private:
  /// Resolves the names of a rule that has been parsed.
  llvm::Error check(Rule &rule, const llvm::StringSet<> &externs);
  std::string describe(StringRef at, llvm::SourceMgr::DiagKind kind,
                       const Twine &message) const;
  friend class RuleParser;
  friend class RuleChecker;

  const c::File &program;
  std::vector<std::string> &warnings;
  llvm::SourceMgr sources;
};

/// A condition's name and the numbers of arguments that it takes.
struct Signature {
  StringRef name;
  unsigned least, most;
};
std::vector<Signature> getPredicateSignatures();

} // namespace spiral::stml

#endif // SPIRAL_LIB_STML_RULE_H
