//===- Tiles.h - Linear algebra with structure, as loops --------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_CONVERSION_OLTOSIGMA_TILES_H
#define SPIRAL_LIB_CONVERSION_OLTOSIGMA_TILES_H

#include "Nest.h"

namespace spiral {

/// Builds the statements of `op` on these arrays, in vectors of `lanes`.
void buildTiles(Nest &nest, ol::AlgebraTilesOp op, ArrayRef<Value> inputs,
                Value output, int64_t lanes);

/// Whether the output of `op` may be its first input.
bool worksInPlace(ol::AlgebraTilesOp op);

} // namespace spiral

#endif // SPIRAL_LIB_CONVERSION_OLTOSIGMA_TILES_H
