//===- OLTransformOps.td - Non-terminals ----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_DIALECT_OL_IR_OLTRANSFORMOPS_TD
#define SPIRAL_DIALECT_OL_IR_OLTRANSFORMOPS_TD

include "Dialect/OL/IR/OLOpBase.td"

def OL_DFTOp : OL_LeafOp<"dft", "dft", "$size (`root` $root^)?",
    [DeclareOpInterfaceMethods<OL_NonTerminalOpInterface>]> {
  let summary = "discrete Fourier transform";
  let description = [{
    y[r] = Σ ω(size, root·r·c) · x[c]. `root` is -1 unless given, as in NumPy
    and FFTW; `root 1` is the unscaled inverse.

    ```mlir
    %f = ol.dft 1024 : !ol.op<complex<f64>, 1024 -> 1024>
    ```
  }];
  let arguments = (ins OL_Int:$size, DefaultValuedAttr<OL_Int, "-1">:$root);
}

def OL_MDDFTOp : OL_LeafOp<"mddft", "mddft", "$sizes (`root` $root^)?",
    [DeclareOpInterfaceMethods<OL_NonTerminalOpInterface>]> {
  let summary = "multi-dimensional discrete Fourier transform";
  let description = [{
    The DFT along each of up to 64 dimensions of a row-major array.

    ```mlir
    %f = ol.mddft [4, 6] : !ol.op<complex<f64>, 24 -> 24>
    ```
  }];
  let arguments = (ins DenseI64ArrayAttr:$sizes,
                       DefaultValuedAttr<OL_Int, "-1">:$root);
  let extraClassDeclaration = "static constexpr size_t maxRank = 64;";
}

def OL_PRDFTOp : OL_LeafOp<"prdft", "prdft", "$sizes",
    [DeclareOpInterfaceMethods<OL_NonTerminalOpInterface>]> {
  let summary = "discrete Fourier transform of real data";
  let description = [{
    The DFT along each dimension of a real array. Of the n outputs along the
    last one it keeps the first n/2 + 1; the rest are conjugates of those.

    ```mlir
    %f = ol.prdft [8] : !ol.op<f64, 8 -> 5 : complex<f64>>
    ```
  }];
  let arguments = (ins DenseI64ArrayAttr:$sizes);
}

def OL_IPRDFTOp : OL_LeafOp<"iprdft", "iprdft", "$sizes",
    [DeclareOpInterfaceMethods<OL_NonTerminalOpInterface>]> {
  let summary = "the unscaled inverse of ol.prdft";
  let description = [{
    Transforms the last dimension last, and there ignores the imaginary parts of
    inputs 0 and, for even n, n/2.

    ```mlir
    %f = ol.iprdft [8] : !ol.op<complex<f64>, 5 -> 8 : f64>
    ```
  }];
  let arguments = (ins DenseI64ArrayAttr:$sizes);
}

def OL_TrigOp : OL_LeafOp<"trig", "trig", "$kind $size",
    [DeclareOpInterfaceMethods<OL_NonTerminalOpInterface>]> {
  let summary = "a cosine, sine, Hartley or Walsh transform";
  let description = [{
    A matrix of plain sines and cosines without weights, as in the specification
    of the same name. `mdct` has 2·size columns and `imdct` 2·size rows; `irdft`
    is the transpose of `rdft`. The elements may be complex too.

    ```mlir
    %f = ol.trig dct2 8 : !ol.op<f64, 8 -> 8>
    ```
  }];
  let arguments = (ins OL_TrigKind:$kind, OL_Int:$size);
  let extraClassDeclaration = [{
    /// The entry in row k and column l.
    Real at(int64_t k, int64_t l);
  }];
}

def OL_ConvOp : OL_LeafOp<"conv", "conv", "$size",
    [DeclareOpInterfaceMethods<OL_NonTerminalOpInterface>]> {
  let summary = "circular convolution of two vectors";
  let description = [{
    z[k] = Σ x[i] · y[(k - i) mod size].

    ```mlir
    %c = ol.conv 8 : !ol.op<f64, (8, 8) -> 8>
    ```
  }];
  let arguments = (ins OL_Int:$size);
}

def OL_SpectralOp : OL_LeafOp<"spectral", "spectral",
    "(`both` $both^)? $sizes (`root` $root^)?",
    [DeclareOpInterfaceMethods<OL_NonTerminalOpInterface>]> {
  let summary = "a pointwise product between a DFT and its inverse";
  let description = [{
    F*·(F·x ∘ y), or with `both` F*·(F·x ∘ F·y), where F is the `ol.mddft` of
    these sizes and F* its unscaled inverse. `root` is 1 or -1. The order of the
    spectrum never shows, so rules leave out the permutations that restore it.

    ```mlir
    %s = ol.spectral [4, 6] : !ol.op<complex<f64>, (24, 24) -> 24>
    ```
  }];
  let arguments = (ins DenseI64ArrayAttr:$sizes,
                       DefaultValuedAttr<OL_Int, "-1">:$root, UnitAttr:$both);
}

def OL_FilterOp : OL_LeafOp<"filter", "filter",
    "(`cyclic` $cyclic^)? $taps (`lead` $lead^)?",
    [DeclareOpInterfaceMethods<OL_NonTerminalOpInterface>]> {
  let summary = "an FIR filter, Toeplitz matrix or circulant";
  let description = [{
    y[k] = Σ taps[l] · x[k + l - lead], where `lead` is less than the number of
    taps. Beyond its ends x is zero, or if the filter is `cyclic` it repeats. A
    cyclic filter is square and has no more taps than rows.

    ```mlir
    // y[k] = x[k] - x[k + 1]
    %f = ol.filter <[1, -1]> : !ol.op<f64, 9 -> 8>
    ```
  }];
  let arguments = (ins OL_ConstantsAttr:$taps,
                       DefaultValuedAttr<OL_Int, "0">:$lead, UnitAttr:$cyclic);
  let extraClassDeclaration = [{
    int64_t getLength() { return getTaps().getValues().size(); }
    /// Whether it reads all of its input, and nothing beyond.
    bool isInterior() {
      return getLead() == 0 &&
             columnsOf(*this) == rowsOf(*this) + getLength() - 1;
    }
  }];
}

def OL_WaveletOp : OL_LeafOp<"wavelet", "wavelet", [{
    (`transposed` $transposed^)? `levels` $levels $low `,` $high `lead` $lead}],
    [DeclareOpInterfaceMethods<OL_NonTerminalOpInterface>]> {
  let summary = "periodic discrete wavelet transform";
  let description = [{
    One level maps n elements to the n/2 sums Σ low[l] · x[(2k + l - lead) mod
    n], followed by those for `high`. The next level transforms the first half
    again. Both filters are real and have the same length, of at most 256.

    ```mlir
    %w = ol.wavelet levels 3 <[1, 1]>, <[1, -1]> lead 0 : !ol.op<f64, 8 -> 8>
    ```
  }];
  let arguments = (ins OL_Int:$levels, OL_ConstantsAttr:$low,
                       OL_ConstantsAttr:$high, OL_Int:$lead,
                       UnitAttr:$transposed);
  let extraClassDeclaration = [{
    FilterBank getBank() {
      return {getLow().getValues(), getHigh().getValues(), getLead()};
    }
  }];
}

def OL_DefinedOp : OL_LeafOp<"defined", "defined", "$name $parameters",
    [DeclareOpInterfaceMethods<OL_NonTerminalOpInterface>]> {
  let summary = "a transform that the user has defined";
  let description = [{
    Its sizes and meaning are those that the `Definition` of this name gives it.
    A rule file or a C++ program adds that to the context.

    ```text
    %u = ol.defined "Upsample" [9] : !ol.op<complex<f64>, 9 -> 18>
    ```
  }];
  let arguments = (ins StrAttr:$name, DenseI64ArrayAttr:$parameters);
}

#endif // SPIRAL_DIALECT_OL_IR_OLTRANSFORMOPS_TD
