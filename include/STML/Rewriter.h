//===- Rewriter.h - Rewriting C by rules ------------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_STML_REWRITER_H
#define SPIRAL_STML_REWRITER_H

#include "C/Syntax.h"
#include "Search/Strategies.h"

#include <map>

namespace spiral::stml {

struct Options {
  /// Files of rules, where "standard" is the shipped one. None means that too.
  std::vector<std::string> rules;
  /// cpu, multicore, gpu or fpga
  std::string target = "cpu";
  /// In place of the target's own, by metric.
  std::map<std::string, double> weights;
  /// Null for the exhaustive one.
  const search::Strategy *strategy = nullptr;
  uint64_t seed = 0;
  /// The most steps in a row that need not gain anything.
  unsigned depth = 2;
  /// Where each step is shown, if anywhere.
  llvm::raw_ostream *trace = nullptr;
};

/// The text of the shipped rules.
StringRef getStandardRules();

/// The functions of one file. All errors have their places.
class Rewriter {
public:
  /// With `region`, only the statements within that are rewritten.
  static llvm::Expected<std::unique_ptr<Rewriter>>
  create(const c::File &file, const Options &options,
         std::optional<c::Span> region = {});
  virtual ~Rewriter() = default;

  /// Takes the sequences of steps that make the code fitter for the target.
  virtual void optimize() = 0;
  /// Takes the first step that `choice` allows: `RULE`, `RULE@LINE`, or
  /// `RULE#N` for the N-th in the list.
  virtual llvm::Error apply(StringRef choice) = 0;
  /// Lists the steps that can be taken.
  virtual void list(llvm::raw_ostream &os) = 0;
  /// Says for each place where `RULE` or `RULE@LINE` matches whether it fires,
  /// and else why not.
  virtual llvm::Error explain(StringRef choice, llvm::raw_ostream &os) = 0;

  /// The file as it is now.
  virtual std::string getText() const = 0;

  std::vector<std::string> warnings;
};

} // namespace spiral::stml

#endif // SPIRAL_STML_REWRITER_H
