//===- Fusion.h - Join a DFT, a product and the inverse DFT -----*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_DIALECT_OL_TRANSFORMS_FUSION_H
#define SPIRAL_DIALECT_OL_TRANSFORMS_FUSION_H

#include "Support/LLVM.h"

#include "mlir/IR/Value.h"

namespace spiral::ol {

/// Changes the products in `formula` as `--ol-fuse-transforms` does. The ops
/// that fall out of use remain.
void fuseTransforms(Value formula);

} // namespace spiral::ol

#endif // SPIRAL_DIALECT_OL_TRANSFORMS_FUSION_H
