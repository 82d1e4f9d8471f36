//===- Choices.h - The space of one function --------------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A candidate has three texts: `lanes`, which is empty to leave formulas as
// vectorised as they are; `rule_tree`, for the non-terminals that remain once
// that tag is pushed down; and `settings`, the contents of an `#ol.settings`.
// It may also have `threads` and `cache`, the parameters of those tags, or for
// a GPU `shared`, the bytes of a block's shared memory.
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_DIALECT_OL_TRANSFORMS_CHOICES_H
#define SPIRAL_DIALECT_OL_TRANSFORMS_CHOICES_H

#include "Dialect/OL/Transforms/CostModel.h"

#include "mlir/IR/OwningOpRef.h"

namespace spiral::ol {

/// Gives the formulas of `roots` and their `function` the choices of
/// `candidate`. Faults in those are reported at `loc`.
LogicalResult follow(Operation *function, ArrayRef<OpOperand *> roots,
                     const search::Candidate &candidate, Location loc);

/// The roots of `function`, except those of tables.
SmallVector<OpOperand *> getApplications(Operation *function);

class FunctionSpace {
public:
  /// `widths` are the lanes to choose from, the untuned first. The cost model
  /// must be able to expand `function`.
  FunctionSpace(Operation *function, ArrayRef<int64_t> widths, ChosenBy metric);

  /// Takes those of these that are not empty out of the search.
  void fix(StringRef ruleTrees, StringRef settings) {
    fixedTrees = ruleTrees;
    fixedSettings = settings;
  }

  /// Has the search choose among so many threads and so many bytes of cache,
  /// the untuned first.
  void offer(ArrayRef<int64_t> threads, ArrayRef<int64_t> caches) {
    threadCounts.assign(threads);
    cacheSizes.assign(caches);
  }

  /// Makes this a space for a GPU, whose blocks have so many bytes.
  void offerSharedMemory(ArrayRef<int64_t> bytes) { sharedSizes.assign(bytes); }

  search::Candidate operator()(search::Chooser &chooser);

  /// A copy of the function with the tags of `candidate` pushed down.
  Operation *getFitted(const search::Candidate &candidate);

private:
  std::string chooseRuleTrees(Operation *fitted, bool isInterleaved,
                              search::Chooser &chooser);
  std::string chooseSettings(bool isVector, bool isInterleaved,
                             search::Chooser &chooser) const;

  void chooseVectors(search::Candidate &candidate, search::Chooser &chooser);

  Operation *function;
  SmallVector<int64_t> widths, threadCounts, cacheSizes, sharedSizes;
  std::string fixedTrees, fixedSettings;
  /// The most elements on a port of a formula.
  int64_t size = 0;
  bool isComplex = false;
  /// By the texts of their tags.
  std::map<std::string, OwningOpRef<Operation *>> copies;
  CostModel model;
};

} // namespace spiral::ol

#endif // SPIRAL_DIALECT_OL_TRANSFORMS_CHOICES_H
