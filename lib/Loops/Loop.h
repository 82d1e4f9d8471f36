//===- Loop.h - Counted loops, and what they leave unchanged ----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_LOOPS_LOOP_H
#define SPIRAL_LIB_LOOPS_LOOP_H

#include "Loops/Transforms.h"

namespace spiral::loops {

/// Some statements, with their effects.
class Scope {
public:
  Scope(Rewrite &rewrite, ArrayRef<const Node *> roots);
  Scope(Rewrite &rewrite, const Node &root) : Scope(rewrite, &root) {}

  bool contains(const Node *node) const;
  /// Whether `expression` has one value throughout, or with `isAddress` one
  /// address, but for `ignored`.
  bool isInvariant(const Node &expression,
                   ArrayRef<const c::Variable *> ignored = {},
                   bool isAddress = false) const;
  bool isInvariant(const c::Access &read) const;

  Rewrite &rewrite;
  SmallVector<const Node *> roots;
  c::Effects effects;
};

/// `for (counter = start; counter < limit; counter += step)` in any spelling,
/// whose body changes neither the counter nor a limit.
struct Loop {
  struct Limit {
    const Node *bound;
    bool isInclusive;
    /// As in `i + 1 < n`.
    int64_t margin = 0;
  };

  /// A refusal says why `node` is no such loop.
  static llvm::Expected<Loop> match(Rewrite &rewrite, const Node &node);
  /// Also needs the loop to be text that can be taken apart, and its start to
  /// be invariant.
  static llvm::Expected<Loop> matchEditable(Rewrite &rewrite, const Node &node);

  const Node &getBody() const { return node->getBody(); }
  /// The start and the limits.
  SmallVector<const Node *> getBounds() const;
  bool mentions(const c::Variable *variable) const;
  int64_t getSign() const { return step < 0 ? -1 : 1; }
  /// Whether the counter and its bounds are all of type `int`.
  bool isPlain() const;
  /// C for the value of the counter so many iterations on.
  std::string getShifted(int64_t iterations) const;

  /// These give C, with `edits` where there are any. The values are signed if
  /// the counter is, so they compare with each other as with it.
  std::string getStart(const c::Edits *edits = nullptr) const;
  /// The first value beyond the range, for a unit step.
  std::string getEnd(const c::Edits *edits = nullptr) const;
  std::string getHeader() const;
  /// For another range, and perhaps with another step.
  std::string getHeader(StringRef from, StringRef to, int64_t stride = 0) const;
  std::string getHeaderWith(StringRef from, StringRef condition,
                            int64_t stride) const;
  /// Of two values of the counter, the one that it takes first, or last.
  std::string getEarlier(StringRef a, StringRef b) const;
  std::string getLater(StringRef a, StringRef b) const;
  /// The body, with the comments and pragmas before it.
  std::string getBodyText(const c::Edits &edits = {}) const;

  const c::File *file;
  const Node *node;
  const c::Variable *counter;
  bool declaresCounter;
  const Node *start;
  SmallVector<Limit, 1> limits;
  int64_t step;
};

/// Refuses a loop with a pragma, which might not hold for a changed one.
llvm::Error checkNoHints(const Rewrite &rewrite, const Node &loop);
/// Refuses directives within `span`, other than pragmas.
llvm::Error checkNoDirectives(const c::File &file, c::Span span);
/// Refuses code that can be left or entered half way.
llvm::Error checkNoJumps(const Rewrite &rewrite, const Node &body);
/// Refuses labels and static variables.
llvm::Error checkCopyable(const Rewrite &rewrite, const Node &code);
/// Refuses a loop whose counter's last value is needed and cannot be restored.
llvm::Error releaseCounter(Rewrite &rewrite, const Loop &loop);

/// The value of a constant expression. The guard pins the macros in it.
std::optional<int64_t> pinConstant(Rewrite &rewrite, const Node &expression);

/// The operands of a minimum, or with `sign` -1 of a maximum.
std::optional<std::pair<const Node *, const Node *>>
matchExtremum(const Node &node, int64_t sign);

/// C for `text`, safe as an operand of a product or of a comparison.
std::string parenthesize(StringRef text);
std::string parenthesizeComparand(StringRef text);
/// C for `text` + `offset`.
std::string plus(StringRef text, int64_t offset);
/// C for the lesser of two, or with ">" the greater.
std::string choose(StringRef a, StringRef comparison, StringRef b);

/// The value, or nothing after an error.
template <typename T>
std::optional<T> ignoreError(llvm::Expected<T> result) {
  return llvm::expectedToOptional(std::move(result));
}

} // namespace spiral::loops

#endif // SPIRAL_LIB_LOOPS_LOOP_H
