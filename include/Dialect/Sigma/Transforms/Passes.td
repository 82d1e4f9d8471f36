//===- Passes.td - Passes on the sigma dialect ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_DIALECT_SIGMA_TRANSFORMS_PASSES_TD
#define SPIRAL_DIALECT_SIGMA_TRANSFORMS_PASSES_TD

include "mlir/Pass/PassBase.td"

def MergeLoops : Pass<"sigma-merge-loops"> {
  let summary = "Merge permutations and diagonals into neighbouring sums";
  let description = [{
    Moves gathers, scatters and diagonals into the innermost sums and composes
    their index functions, until each term is scatter · diagonal · kernel ·
    diagonal · gather.
  }];
  let dependentDialects = ["::spiral::sigma::SigmaDialect"];
}

def SplitTables : Pass<"sigma-split-tables"> {
  let summary = "Factor large tables of roots of unity into small ones";
  let description = [{
    Uses ω^(a·(b + c)) = ω^(a·b) · ω^(a·c) until no table exceeds its limit.
    Each
    split costs one more complex product for each element; but factors that all
    the elements of a kernel share go into a `sigma.kernel` of diagonals, whose
    entries are multiplied first.
  }];
  let options = [
    Option<"vectorEntries", "vector-entries", "int64_t", "2048",
           "The most entries of a table whose entries differ between lanes">,
    Option<"scalarEntries", "scalar-entries", "int64_t", "32768",
           "The most entries of any other table">
  ];
  let dependentDialects = ["::spiral::sigma::SigmaDialect"];
}

def AssignBuffers : Pass<"sigma-assign-buffers"> {
  let summary = "Give intermediate vectors a place and a format in memory";
  let description = [{
    Turns each `ol.apply` on memrefs into `sigma.loop` and `sigma.run`. Where it
    can, a vector is laid out so that the pass that reads it runs in place,
    which usually needs no memory but the output. Scratch buffers of up to 64
    KiB in all are on the stack, and larger ones on the heap. Static strides
    become part of the addresses; an array with dynamic ones is copied unless it
    turns out to be contiguous. A batch becomes `scf.for`, and a large `ol.table`
    an `icode.once`.
  }];
  let options = [
    Option<"pairs", "pairs", "bool", "true",
           "Make a `pair` loop of each pass that needs fewer shuffles so">
  ];
  let dependentDialects = ["::spiral::icode::ICodeDialect",
                           "::mlir::arith::ArithDialect",
                           "::mlir::scf::SCFDialect",
                           "::mlir::memref::MemRefDialect",
                           "::spiral::sigma::SigmaDialect"];
}

def AssignBlocks : Pass<"sigma-assign-blocks"> {
  let summary = "Map sums to the blocks, threads and shared memory of a GPU";
  let description = [{
    Takes the place of `--sigma-assign-buffers`, for whole arrays with static
    strides. Each `buffered` sum that fits the shared memory becomes a `block`
    loop, and so does each pass outside those. A block takes several terms if they
    are short, or if they are neighbouring columns. Each kernel runs in one thread.

    Threads are ordered so that a warp touches neighbouring addresses; where no order
    does that, the block copies its data through shared memory. Each vector there gets
    the order of digits and the padding with the fewest bank conflicts.
  }];
  let options = [
    Option<"sharedBytes", "shared-bytes", "int64_t", "48 << 10",
           "The most shared memory of a block">,
    Option<"threads", "threads", "int64_t", "1024", "The most threads of a block">
  ];
  let dependentDialects = ["::spiral::icode::ICodeDialect", "::mlir::memref::MemRefDialect",
                           "::spiral::sigma::SigmaDialect"];
}

def Stream : Pass<"sigma-stream"> {
  let summary = "Overlap the memory traffic of buffered loops with arithmetic";
  let description = [{
    While a `buffered` loop works on one piece of a large array, its passes
    prefetch the next, each a few lines in each iteration. The last pass streams
    its results past the cache, if it stores whole lines in short rows that the
    loop has not loaded.
  }];
  let options = [
    Option<"prefetchedBytes", "prefetched-bytes", "int64_t", "8 << 20",
           "The least size of an array that is prefetched">,
    Option<"streamedBytes", "streamed-bytes", "int64_t", "32 << 20",
           "The least size of an array that is written by streaming stores">
  ];
  let dependentDialects = ["::spiral::sigma::SigmaDialect"];
}

def SplitLoops : Pass<"sigma-split-loops"> {
  let summary = "Split loops at the digit boundaries of their variables";
  let description = [{
    A loop whose variable is divided in an index becomes a nest with one loop
    for each digit, which leaves addresses linear.
  }];
  let dependentDialects = ["::spiral::sigma::SigmaDialect"];
}

#endif // SPIRAL_DIALECT_SIGMA_TRANSFORMS_PASSES_TD
