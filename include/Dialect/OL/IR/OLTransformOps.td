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

#endif // SPIRAL_DIALECT_OL_IR_OLTRANSFORMOPS_TD
