//===- Passes.td - Passes on the ol dialect -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_DIALECT_OL_TRANSFORMS_PASSES_TD
#define SPIRAL_DIALECT_OL_TRANSFORMS_PASSES_TD

include "mlir/Pass/PassBase.td"

defvar CheckRules = Option<"checkRules", "check-rules", "bool", "false",
    "Check each rewrite, and name the first rule that changes the meaning">;

def ExpandOL : Pass<"expand-ol"> {
  let summary = "Replace non-terminals by fully expanded formulas";
  let description = [{
    Applies breakdown rules until no non-terminal remains, and tag rules until
    no tag does. A non-terminal under `ol.pin` follows its rule tree; for the
    others a cost model chooses. Each expansion is wrapped in `ol.derived`.

    With `wisdom`, the input is canonicalised, and each problem that
    `spiral-tune` has solved gets the lanes, rule trees and settings found.
  }];
  let options = [
    Option<"metric", "metric", "::spiral::ol::ChosenBy",
           "::spiral::ol::ChosenBy::Time", "What the cost model minimises",
           [{::llvm::cl::values(
             clEnumValN(::spiral::ol::ChosenBy::Time, "time", "Running time"),
             clEnumValN(::spiral::ol::ChosenBy::Flops, "flops",
                        "Real additions and multiplications"))}]>,
    Option<"wisdomPath", "wisdom", "std::string", "\"\"",
           "A file of tuned choices">,
    Option<"cpu", "cpu", "std::string", "\"\"",
           "The processor whose wisdom counts; by default this machine's">,
    CheckRules
  ];
  let dependentDialects = ["::spiral::ol::OLDialect"];
}

def FuseTransforms : Pass<"ol-fuse-transforms"> {
  let summary = "Join a DFT, a pointwise product and the inverse DFT";
  let description = [{
    Replaces F*·D·F by `ol.spectral`, where F is a DFT of any rank, alone or in
    a batch, and D is made of diagonals or is a second input. It leaves pinned,
    tagged and distributed transforms alone, and those that have a prime factor
    beyond 31 or do not fit the cache, as their own rules serve them better.
  }];
  let dependentDialects = ["::spiral::ol::OLDialect"];
}

def Vectorize : Pass<"vectorize"> {
  let summary = "Fit formulas to SIMD vectors";
  let description = [{
    Tags each formula with `#ol.vec<width>` and applies the tag rules.
    `--vectorize=8` is short for `--vectorize=width=8`. Expansions that the cost
    model chose are chosen again with the tag in view, so the order of this pass
    and `--expand-ol` does not matter. A user's rule tree is kept.
  }];
  let options = [
    Option<"width", "width", "int64_t", "4",
           "The most lanes of the real type that one vector has">,
    CheckRules
  ];
  let dependentDialects = ["::spiral::ol::OLDialect"];
}

def Parallelize : Pass<"parallelize"> {
  let summary = "Fit formulas to threads";
  let description = [{
    Tags each applied formula with `#ol.smp<threads, μ>`, for cache lines of 64
    bytes, and goes on as `--vectorize` does. `--parallelize=4` is short for
    `--parallelize=threads=4`. A formula that is too short to repay so many
    threads gets fewer, or none.
  }];
  let options = [
    Option<"threads", "threads", "int64_t", "2", "The most threads">,
    Option<"grain", "grain", "int64_t", "::spiral::ol::defaultGrain",
           "The least bytes of a vector for each thread">,
    CheckRules
  ];
  let dependentDialects = ["::spiral::ol::OLDialect"];
}

def FitCache : Pass<"fit-cache"> {
  let summary = "Block formulas that are far larger than the cache";
  let description = [{
    Tags each formula with `#ol.cache<bytes>`, and goes on as `--vectorize`
    does. `--fit-cache=65536` is short for `--fit-cache=bytes=65536`.
  }];
  let options = [
    Option<"bytes", "bytes", "int64_t", "::spiral::ol::defaultCacheBytes",
           "The size of the pieces">,
    CheckRules
  ];
  let dependentDialects = ["::spiral::ol::OLDialect"];
}

def Offload : Pass<"offload"> {
  let summary = "Fit formulas to the thread blocks of a GPU";
  let description = [{
    Tags each applied formula with `#ol.gpu`, and goes on as `--vectorize` does.
    `--offload=65536` is short for `--offload=shared-bytes=65536`.
  }];
  let options = [
    Option<"sharedBytes", "shared-bytes", "int64_t", "48 << 10",
           "The most shared memory of a block">,
    CheckRules
  ];
  let dependentDialects = ["::spiral::ol::OLDialect"];
}

def StreamOL : Pass<"stream"> {
  let summary = "Fit formulas to streaming hardware";
  let description = [{
    Tags each applied formula with `#ol.stream`, and goes on as `--vectorize` does.
    `--stream=4` is short for `--stream=width=4`.
  }];
  let options = [
    Option<"width", "width", "int64_t", "1", "The elements in each clock cycle">,
    Option<"radix", "radix", "int64_t", "4",
           "The largest kernel that a transform is broken into">,
    Option<"iterative", "iterative", "bool", "false",
           "Fold equal stages into one, which each vector passes several times">,
    CheckRules
  ];
  let dependentDialects = ["::spiral::ol::OLDialect"];
}

def Distribute : Pass<"distribute"> {
  let summary = "Fit formulas to ranks that share no memory";
  let description = [{
    Tags each applied formula and its function with `#ol.mpi`, and goes on as
    `--vectorize` does. `--distribute=4` is short for `--distribute=ranks=4`. The
    function still maps whole vectors, until `--ol-to-ranks`.
  }];
  let options = [
    Option<"ranks", "ranks", "int64_t", "2", "The number of ranks">,
    Option<"columns", "columns", "int64_t", "1",
           "The columns of their grid, for pencils">,
    Option<"transposed", "transposed", "::spiral::ol::Transposed",
           "::spiral::ol::Transposed::None",
           "The array that is spared its exchanges",
           [{::llvm::cl::values(
             clEnumValN(::spiral::ol::Transposed::None, "none", "Neither"),
             clEnumValN(::spiral::ol::Transposed::In, "in", "The input"),
             clEnumValN(::spiral::ol::Transposed::Out, "out", "The output"))}]>,
    CheckRules
  ];
  let dependentDialects = ["::spiral::ol::OLDialect"];
}

def CheckParallel : Pass<"ol-check-parallel"> {
  let summary = "Check that formulas are fully optimised for threads";
  let description = [{
    Reports the first part of each applied formula that runs on one thread, that
    gives threads unequal work, or in which two threads share a cache line.
  }];
}

def ApplyRule : Pass<"ol-apply-rule"> {
  let summary = "Apply one named rule, once, wherever it fits";
  let description = [{
    Takes one step of a derivation by hand, with a breakdown rule, an identity
    or a tag rule: `--ol-apply-rule="rule=dit choice=2,4"`. It is an error if
    the rule fits nowhere.
  }];
  let options = [
    Option<"rule", "rule", "std::string", "\"\"", "The name of the rule">,
    ListOption<"choice", "choice", "int64_t",
               "The rule's choice; by default its first">
  ];
  let dependentDialects = ["::spiral::ol::OLDialect"];
}

def FreeResults : Pass<"ol-free-results"> {
  let summary = "Free the results of ol.apply that do not escape";
  let description = [{
    After bufferization, deallocates each new buffer that `ol.apply` writes if
    it and its views are only read and written, within its own block.
  }];
  let dependentDialects = ["::mlir::memref::MemRefDialect"];
}

#endif // SPIRAL_DIALECT_OL_TRANSFORMS_PASSES_TD
