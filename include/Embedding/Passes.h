//===- Passes.h - Passes for other compilers ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_EMBEDDING_PASSES_H
#define SPIRAL_EMBEDDING_PASSES_H

#include "Conversion/Passes.h"
#include "Pipelines/Pipelines.h"

namespace spiral {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "Embedding/Passes.h.inc"

} // namespace spiral

#endif // SPIRAL_EMBEDDING_PASSES_H
