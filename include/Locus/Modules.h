//===- Modules.h - What a Locus program can call ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LOCUS_MODULES_H
#define SPIRAL_LOCUS_MODULES_H

#include "Support/LLVM.h"

#include "llvm/Support/Error.h"
#include "llvm/Support/JSON.h"

#include <functional>
#include <memory>

namespace spiral::locus {

class Subject;
using SubjectRef = std::shared_ptr<const Subject>;

/// The code of a region at one stage of its transformation. It never changes,
/// so the points of a space share their common stages.
class Subject {
public:
  enum class Language : uint8_t { C, MLIR };

  explicit Subject(Language language) : language(language) {}
  virtual ~Subject() = default;

  virtual std::string getText() const = 0;
  /// The region with code that the caller holds to be equivalent. It fails if
  /// that does not parse in its place.
  virtual llvm::Expected<SubjectRef> withText(StringRef text) const = 0;

  const Language language;
};

/// One call, such as `Pips.Tiling(loop="0", factor=[4, 8])`.
struct Step {
  std::string module, name;
  /// By the name of their parameter. Tuples are arrays.
  llvm::json::Object arguments;
  /// Where the file with the call is, which its paths are relative to.
  std::string folder;
};

/// A transformation or a query. Either gives the same result whenever it has
/// the same subject and step. A `Refusal` says that the code does not allow the
/// step, and any other error that the call is wrong. Neither names the call.
struct Operation {
  std::string module, name;
  /// In the order of positional arguments. The first `required` are needed.
  std::vector<std::string> parameters;
  size_t required = 0;
  /// Whether it takes arguments of any other name too.
  bool isOpen = false;
  /// Exactly one of these is set.
  std::function<llvm::Expected<SubjectRef>(const SubjectRef &, const Step &)>
      transform;
  std::function<llvm::Expected<llvm::json::Value>(const SubjectRef &,
                                                  const Step &)>
      query;
};

/// RoseLocus, Pips, Pragma and BuiltIn, which work on the loops of C and C++.
std::vector<Operation> getLoopOperations();

} // namespace spiral::locus

#endif // SPIRAL_LOCUS_MODULES_H
