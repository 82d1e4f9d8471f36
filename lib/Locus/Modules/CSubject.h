//===- CSubject.h - A region of C at one stage ------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_LOCUS_MODULES_CSUBJECT_H
#define SPIRAL_LIB_LOCUS_MODULES_CSUBJECT_H

#include "Locus/Modules.h"
#include "Loops/Rewrite.h"

namespace spiral::locus {

/// Where a region stands in the user's file.
struct Site {
  std::shared_ptr<const c::File> file;
  std::vector<std::string> flags;
  c::Span span;
  /// Whether it is any number of statements, rather than one.
  bool isBlock;
};

/// Each stage is the user's file with this one region changed, parsed anew. So
/// a step sees just what a compiler would.
class CSubject : public Subject {
public:
  explicit CSubject(std::shared_ptr<const Site> site);

  std::string getText() const override { return code.getText().str(); }
  llvm::Expected<SubjectRef> withText(StringRef text) const override;

  /// Refuses code that still lacks a declaration.
  llvm::Error checkComplete() const;
  loops::Rewrite startStep() const { return {code, baseline, guard}; }
  /// The stage after a step that keeps the meaning.
  llvm::Expected<SubjectRef> finishStep(const loops::Rewrite &rewrite) const;
  /// The stage with `text`, which is the baseline of later steps unless earlier
  /// ones rely on a guard.
  llvm::Expected<SubjectRef> restartWith(StringRef text) const;

  /// What takes the place of the region in the output.
  std::string getFinalText() const;

  std::shared_ptr<const Site> site;
  loops::Code code, baseline;
  loops::Guard guard;

private:
  llvm::Expected<std::shared_ptr<CSubject>> reparse(StringRef text) const;
};

inline const CSubject &asC(const SubjectRef &subject) {
  return static_cast<const CSubject &>(*subject);
}

/// Refuses another language, and unless that may be, code that lacks a
/// declaration.
llvm::Error checkSubject(const SubjectRef &subject, bool mayBeIncomplete);

/// Those of `getLoopOperations`.
std::vector<Operation> getLoopQueries();

/// `STML.Rewrite`, which is one of them too.
Operation getRuleOperation();

} // namespace spiral::locus

#endif // SPIRAL_LIB_LOCUS_MODULES_CSUBJECT_H
