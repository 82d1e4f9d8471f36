//===- Rewrite.h - One step on the loops of a region ------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LOOPS_REWRITE_H
#define SPIRAL_LOOPS_REWRITE_H

#include "C/Editing.h"
#include "C/Effects.h"
#include "Support/Refusal.h"

#include <set>

namespace spiral::loops {

using c::Kind;
using c::Node;

/// The macros that new bounds are written with, and their definitions.
inline constexpr std::pair<StringRef, StringRef> boundMacros[] = {
    {"LOCUS_MIN(a, b)", "((a) < (b) ? (a) : (b))"},
    {"LOCUS_MAX(a, b)", "((a) > (b) ? (a) : (b))"},
    {"LOCUS_FLOOR(a, b)", "(((a) < 0 ? (a) - ((b) - 1) : (a)) / (b))"}};

/// Some consecutive statements of a parsed file.
struct Code {
  /// The statements that lie within `span`.
  Code(std::shared_ptr<const c::File> file, c::Span span, bool isBlock);

  StringRef getText() const { return file->getText(span); }
  bool contains(const Node *node) const {
    return node && span.contains(node->span);
  }

  /// Whether `expression` may be evaluated before the code. Members of
  /// structures are taken to be there, unless a test stands before them.
  bool canEvaluateEarly(const Node &expression) const;

  std::shared_ptr<const c::File> file;
  c::Span span;
  /// Whether it may become any number of statements, rather than one.
  bool isBlock;
  SmallVector<const Node *> statements;
};

/// What a transformed region needs in order to stand for its baseline:
///   if (conditions) { prologue; transformed; epilogue } else { baseline }
struct Guard {
  bool empty() const { return conditions.empty() && epilogue.empty(); }
  std::string wrap(StringRef transformed, StringRef baseline) const;

  /// What the analysis could not prove, such as that two arrays do not overlap.
  std::set<std::string> conditions;
  /// These give loop counters the values that later code reads.
  std::string prologue, epilogue;
};

/// Collects the edits of a step, and what the step relies on.
class Rewrite {
public:
  /// `code` descends from `baseline`, by steps that need `guard`.
  Rewrite(const Code &code, const Code &baseline, Guard guard = {})
      : code(code), baseline(baseline), file(*code.file),
        guard(std::move(guard)), names(file) {}

  /// Each of these adds to the guard, or returns false if it cannot.
  bool assume(std::string condition);
  bool assumeDisjoint(const c::Access &a, const c::Access &b);
  /// Lets `statement` leave any value in `variable`.
  bool release(const c::Variable &variable, const Node &statement);

  /// Puts `statements` in place of `old` and of `lead` bytes before it, in
  /// braces unless they can do without.
  void replace(const Node &old, const Twine &statements, bool declares = false,
               unsigned lead = 0);

  std::string getResult() const { return edits.apply(file.text, code.span); }
  /// For messages: the text of `node` in quotes, on one line.
  std::string quote(const Node &node) const;

  const Code &code, &baseline;
  const c::File &file;
  Guard guard;
  c::Edits edits;
  c::NameSupply names;
  /// The user vouches for the step, whatever its dependences.
  bool isForced = false;
  /// Off while the conditions of the guard itself are worked out.
  bool comparesAddresses = true;

private:
  /// The addresses from `begin` to `end`, as C.
  struct Extent {
    std::string begin, end;
    unsigned hops;
  };
  std::optional<Extent> getExtent(const c::Place &place);
  std::optional<Extent> measure(const std::string &base, unsigned hops);
  bool canWrap() const;

  std::map<std::string, std::optional<Extent>> extents;
};

} // namespace spiral::loops

#endif // SPIRAL_LOOPS_REWRITE_H
