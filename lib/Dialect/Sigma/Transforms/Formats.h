//===- Formats.h - Storage formats of complex vectors ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_DIALECT_SIGMA_TRANSFORMS_FORMATS_H
#define SPIRAL_LIB_DIALECT_SIGMA_TRANSFORMS_FORMATS_H

#include "Footprint.h"

namespace spiral::sigma {

// A format is a function of `i` and `part` that gives addresses in reals.

/// The address of `element` in an ordinary array.
Index interleaved(const Index &element, ol::Port port);

/// Blocks of one vector of each part, for a pass whose `lane` reads consecutive
/// elements in the order `iteration`.
Index blocked(const Index &element, ol::Port port, Variable lane,
              const Index &iteration);

/// If the lanes and parts of an element fill consecutive addresses, returns
/// addresses in the same range that hold one vector of each part.
std::optional<Index> asWholeVectors(const Index &address, Variable lane,
                                    ol::Port port);

/// The same addresses, with the roles of the lane and of the position in the
/// kernel exchanged. A pass that loads from there transposes in registers.
Index transposeTiles(const Index &address, Variable lane, ol::Port port,
                     const Index &iteration);

/// Whether the last of the stages `before` a vector would store each lane of
/// each element by itself in `format`.
bool scattersLanes(const Index &format, ArrayRef<Value> before,
                   ol::IndexScope &scope);

/// Whether each imaginary part directly follows its real part.
bool keepsPartsTogether(const Index &address);

/// Whether the first lanes store far from each other, as in a transposition.
bool separatesLanes(const Index &address, Variable lane);

/// The extents of the digits that `indices` take from `variable`, the lowest
/// first. Of two boundaries that do not divide, the lower counts.
SmallVector<int64_t> findRadices(Variable variable, ArrayRef<Index> indices);

/// Whether `index` has a table or a product.
bool hasLookup(const Index &index);

/// Whether the stages `before` a vector, of which the first is the last to act,
/// would store lane by lane in `format` although they need not in `plain`.
bool breaksStores(Index format, Index plain, ArrayRef<Value> before,
                  ol::IndexScope &scope);

} // namespace spiral::sigma

#endif // SPIRAL_LIB_DIALECT_SIGMA_TRANSFORMS_FORMATS_H
