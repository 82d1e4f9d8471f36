//===- Transforms.h - Transformations of C loops ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LOOPS_TRANSFORMS_H
#define SPIRAL_LOOPS_TRANSFORMS_H

#include "Loops/Rewrite.h"

// Each adds edits to a `Rewrite`, for a loop of its code. A `Refusal` says why
// the step would change what the program does, or does not apply.

namespace spiral::loops {

using Matrix = std::vector<std::vector<int64_t>>;

/// Puts loop `order[n]` of the perfect nest at `root` in place n.
llvm::Error interchange(Rewrite &rewrite, const Node &root,
                        ArrayRef<int64_t> order);

/// Gives the nest at `root` an outer loop over tiles for each factor but 0.
llvm::Error tile(Rewrite &rewrite, const Node &root, ArrayRef<int64_t> factors);

/// Tiles with parallelepipeds, whose edges are the columns of `edges`. The tile
/// of iteration i is t = floor(edges⁻¹ i). The new loops run over `tileOrder` t
/// and then over `localOrder` i, which are unimodular, or empty for the
/// identity.
llvm::Error tileGenerically(Rewrite &rewrite, const Node &root,
                            const Matrix &edges, const Matrix &tileOrder,
                            const Matrix &localOrder);

/// A second loop does the iterations that remain.
llvm::Error unroll(Rewrite &rewrite, const Node &loop, int64_t factor);
/// Unrolls, and fuses the copies of the inner loops.
llvm::Error unrollAndJam(Rewrite &rewrite, const Node &loop, int64_t factor);

/// Fuses neighbours. Iterations that only some have get loops of their own.
llvm::Error fuse(Rewrite &rewrite, const Node &first, const Node &second);
/// Splits into as many loops as the dependences allow.
llvm::Error distribute(Rewrite &rewrite, const Node &loop);

/// Moves invariant declarations and expressions out by one loop. Repeated until
/// it makes no edit, it moves them as far as they go.
void hoistInvariants(Rewrite &rewrite, const Node &statement);
/// Likewise keeps an element in a variable while a loop does not change its
/// subscripts.
void replaceScalars(Rewrite &rewrite, const Node &statement);

struct Reduction {
  std::string op, variable;
};

/// `clauses` are further ones of `omp parallel for`.
llvm::Error parallelize(Rewrite &rewrite, const Node &loop, StringRef clauses,
                        ArrayRef<Reduction> reductions);

enum class Compiler : uint8_t { GCC, Clang, ICC };

/// Tells the compiler that the iterations are independent, and with `insists`
/// that it should vectorise them whatever its estimate of the cost.
llvm::Error markIndependent(Rewrite &rewrite, const Node &loop,
                            Compiler compiler, bool insists);

/// Whether all loops are counted ones, and all accesses are affine.
bool hasExactDependences(Rewrite &rewrite);

/// The pragmas that apply to `loop`.
SmallVector<const c::Directive *> getHints(const c::File &file,
                                           const Node &loop);

/// The length of the text from those to `loop`, unless they must stay where
/// they are.
llvm::Expected<unsigned> measureHints(const Rewrite &rewrite, const Node &loop);

} // namespace spiral::loops

#endif // SPIRAL_LOOPS_TRANSFORMS_H
