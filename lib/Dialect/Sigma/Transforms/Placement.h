//===- Placement.h - Where intermediate vectors live ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_DIALECT_SIGMA_TRANSFORMS_PLACEMENT_H
#define SPIRAL_LIB_DIALECT_SIGMA_TRANSFORMS_PLACEMENT_H

#include "Dialect/Sigma/IR/SigmaOps.h"

#include <deque>

namespace spiral::sigma {

/// Decides where each vector between two passes of a formula lives, working
/// from the last pass to the first.
///
/// The layout of such a vector is free. If the pass that reads it loads element
/// g(i, j) and stores to address s(i, j), then putting element x at s(g⁻¹(x))
/// makes that pass run in place: the permutation between its gather and its
/// scatter has merged backwards into the pass before. Repeating this leaves
/// only the first pass out of place, and needs no memory but the output.
class Placement {
public:
  /// Memory that vectors are placed in.
  struct Buffer {
    /// The array, if it is the output or an input; otherwise this is scratch.
    Value array;
    int64_t reals = 0;
    /// How many loops enclose its vector. Their iterations reuse it.
    size_t depth = 0;
    /// The passes during which it is in use, counted from the last.
    unsigned begin = 0, end = 0;
    /// Whether it holds the input too, and so no vector of another layout.
    bool isShared = false;
    /// How many copies of it there are, one for each thread.
    int64_t copies = 1;
  };

  /// Addresses in a buffer, as a function of `i`, `part` and loop variables.
  struct Place {
    Buffer *buffer = nullptr;
    Index address;
  };

  /// One innermost term: scatter · kernel · gather.
  struct Pass {
    ol::OperatorType type;
    /// The factors of the kernel, of which there may be none.
    SmallVector<Value> kernel;
    Move gather, scatter;
    /// The variables of the enclosing sums, outermost first.
    SmallVector<Variable> loops;
    std::optional<Variable> lane;
    /// Whether the lanes are those of one vector, and not yet cut to vectors.
    bool isOneVector;
    /// If it keeps complex numbers whole, how many of them one vector holds.
    int64_t pairs = 0;
    SmallVector<Place, 1> inputs;
    Place output;

    /// Whether it copies a vector onto itself.
    bool isIdle() const;
  };

  /// A pass, or else a loop around other steps.
  struct Step {
    Pass *pass = nullptr;
    SumOp sum;
    Mapping mapping = Mapping::Serial;
    std::vector<Step> body;
    /// How many threads share the loop.
    int64_t threads = 1;
    /// Whether it and the step before it are independent.
    bool continuesStage = false;
  };

  /// An array, and the position in it of element `i`.
  struct Array {
    /// The address of each part of each element of `port`.
    Index getAddress(ol::Port port) const;

    Value memref;
    Index layout;
  };

  /// `lanes` bounds the vectors of passes that run on pairs.
  Placement(ol::SettingsAttr settings, int64_t lanes)
      : settings(settings), lanes(lanes) {}

  /// Places everything for `formula`, and returns its steps in order. With
  /// `inPlace`, the output begins where the first input does, and
  /// `worksInPlace` holds.
  FailureOr<std::vector<Step>> place(Value formula, ArrayRef<Array> inputs,
                                     const Array &output, bool inPlace);

  /// Whether `formula` can overwrite its input without a copy of it.
  bool worksInPlace(Value formula, const Array &input, const Array &output);

  /// Whether each access of each pass stays in one half of a `sigma.join`.
  bool keepsJoinedArraysApart() const;

  ol::IndexScope scope;
  std::deque<Buffer> buffers;

private:
  /// How one input of a pass comes from one input of a formula around it.
  struct Read {
    /// Whether it is the pass's first input, by the pass's own gather.
    bool isPrimary() const {
      return slot == 0 && gather.index == pass->gather.index;
    }
    void loadFrom(const Place &place) const {
      pass->inputs[slot] = {place.buffer, gather.pullBack(place.address)};
    }

    Pass *pass;
    unsigned slot, port;
    Move gather;
  };

  /// The steps of a formula, and the passes that touch its inputs and output.
  struct Plan {
    std::vector<Step> steps;
    SmallVector<Read, 1> reads;
    SmallVector<Pass *> writers;
  };

  FailureOr<Plan> plan(Value formula, const Place &output);
  FailureOr<Plan> planSum(SumOp sum, const Place &output);
  FailureOr<Plan> planProduct(ArrayRef<Value> factors, const Place &output);
  FailureOr<Plan> planPass(ArrayRef<Value> factors, const Place &output);
  LogicalResult planOperands(ol::CartesianOp op, ArrayRef<Value> stage,
                             const Place &output, unsigned begin,
                             Plan &product);
  Place placeInput(ArrayRef<Read> reads, ArrayRef<Value> stage,
                   const Place &output, ArrayRef<Value> before);
  std::optional<Place> placeOverOutput(const Pass &reader, ol::Port port,
                                       ArrayRef<Value> before);
  Place allocate(const Index &format);
  bool canHoldVectors(const Buffer &buffer) const;
  Place placeInScratch(ArrayRef<Pass *> readers, ol::Port port,
                       ArrayRef<Value> before);
  SmallVector<Place> placeInSharedArray(ArrayRef<Value> factors,
                                        const Place &input,
                                        const Place &output);
  SmallVector<Variable> getDomain(const Pass &pass, ol::Port port) const;
  std::optional<Index> layOutFor(const Pass &reader, const Index &address,
                                 int64_t size);
  LogicalResult checkWrittenOnce(Value formula, ArrayRef<Pass *> writers);

  bool prefersPairs(const Pass &pass, const Place &output) const;

  ol::SettingsAttr settings;
  int64_t lanes;
  /// Whether an application in place has one layout for input and output.
  bool keepsLayout = false;
  std::deque<Pass> passes;
  SmallVector<Variable> loops;
  /// The enclosing sum, if it runs in lanes.
  SumOp laneSum;
  /// The threads that share an enclosing sum.
  int64_t threads = 1;
  /// How many loops enclose the terms of the nearest buffered sum.
  size_t bufferedDepth = 0;
};

} // namespace spiral::sigma

#endif // SPIRAL_LIB_DIALECT_SIGMA_TRANSFORMS_PLACEMENT_H
