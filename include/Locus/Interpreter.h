//===- Interpreter.h - The space of a Locus program -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LOCUS_INTERPRETER_H
#define SPIRAL_LOCUS_INTERPRETER_H

#include "Locus/Document.h"
#include "Search/Space.h"

#include "llvm/ADT/DynamicAPInt.h"
#include "llvm/Support/SMLoc.h"

namespace spiral::locus {

/// What a program does at one point of its space. No step has been applied yet,
/// unless a query needed that.
struct Variant {
  /// A step, and where the program takes it, as in `gemm.locus:4:3`.
  struct Call {
    Step step;
    std::string place;
    llvm::SMLoc loc;
  };

  /// For each region.
  std::vector<std::vector<Call>> calls;
  /// The variables of the Search block, if there is one.
  std::optional<llvm::json::Object> settings;
  /// Whether the run met a search construct.
  bool hasChoices = false;
  /// The values that were chosen, on one line for people.
  std::string choices;
  /// What `print` wrote.
  std::string printed;
};

/// Every error starts with `file:line:column: error: `. It is a `Refusal` if
/// only this point is at fault, as with an illegal step or an empty range.
class Interpreter {
public:
  /// Parses the program and its imports, and checks the names in them.
  static llvm::Expected<std::unique_ptr<Interpreter>>
  create(StringRef path, std::vector<Operation> operations,
         std::vector<Region> regions);
  virtual ~Interpreter() = default;

  /// Located messages, such as that a region differs from its recorded hash.
  virtual ArrayRef<std::string> getWarnings() const = 0;

  virtual llvm::Expected<Variant> run(search::Chooser &chooser) = 0;
  /// The number of points. A run that meets an empty range is none.
  virtual llvm::Expected<llvm::DynamicAPInt> count() = 0;
  /// The regions after the calls of `variant`. Stages are kept for reuse.
  virtual llvm::Expected<std::vector<SubjectRef>>
  apply(const Variant &variant) = 0;
  /// A program without choices that does what `variant` does, for a file in
  /// `folder`. It records the hashes of the regions.
  virtual std::string getDirectProgram(const Variant &variant,
                                       StringRef folder) const = 0;
};

} // namespace spiral::locus

#endif // SPIRAL_LOCUS_INTERPRETER_H
