//===- OLKernelOps.td - Nonlinear kernels and linear algebra --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_DIALECT_OL_IR_OLKERNELOPS_TD
#define SPIRAL_DIALECT_OL_IR_OLKERNELOPS_TD

include "Dialect/OL/IR/OLOpBase.td"

class OL_KernelOp<string mnemonic, string format = "$size">
    : OL_LeafOp<mnemonic, mnemonic, format, [OL_NonTerminalOpInterface]> {
  let arguments = (ins OL_Int:$size);
  code declarations = [{
    std::string describe();
    std::string describeCoverage() { return "it is too large"; }
    double getNominalFlops();
  }];
  code byElements = [{
    /// One element of the output, from `x(port, position)`.
    long double defineAt(int64_t row, Elementwise x);
    void define(::llvm::ArrayRef<int64_t> rows, ::llvm::ArrayRef<Signal> inputs,
                Signal &output, Field &) {
      defineRows(rows, inputs, output,
                 [&](int64_t row, Elementwise x) { return defineAt(row, x); });
    }
  }];
  let extraClassDeclaration = declarations # byElements;
  let extraClassDefinition = [{
    void $cppClass::getAsmResultNames(::mlir::OpAsmSetValueNameFn setName) {
      setName(getResult(), "}] # mnemonic # [{");
    }
    Signals $cppClass::evaluate(Signals x, Evaluation &evaluation) {
      return evaluation.applyDefinition(*this, x);
    }
  }];
}

def OL_DotOp : OL_KernelOp<"dot"> {
  let summary = "the scalar product Σ x[i]·y[i]";
}

def OL_NormInfOp : OL_KernelOp<"norm_inf"> {
  let summary = "the largest |x[i]|";
}

def OL_ChebyshevOp : OL_KernelOp<"chebyshev"> {
  let summary = "the largest |x[i] - y[i]|";
}

def OL_PolyOp : OL_KernelOp<"poly"> {
  let summary = "a polynomial of degree `size`: (a, x) to Σ a[i]·x^i";
}

def OL_InsideOp : OL_KernelOp<"inside", "$normals `,` $bounds"> {
  let summary = "1 if A·x < b in each row, and otherwise 0";
  let description = [{
    The `normals` are A, row by row.

    ```mlir
    %p = ol.inside <[1, 1, -1, 0, 0, -1]>, <[1, 0, 0]> : !ol.op<f64, 2 -> 1>
    ```
  }];
  let arguments = (ins OL_ConstantsAttr:$normals, OL_ConstantsAttr:$bounds);
}

def OL_ZTestOp : OL_KernelOp<"z_test",
    "$size `,` custom<Factor>($mean) `,` custom<Factor>($alpha)"> {
  let summary = "1 if a sample is consistent with a mean, and otherwise 0";
  let description = [{
    Whether |x̄ - mean| < z·s/√n, where s² = Σ (x[i] - x̄)² / (n - 1), and a
    standard normal variable exceeds z with probability `alpha`/2.

    ```mlir
    %z = ol.z_test 100, 5, 1/20 : !ol.op<f64, 100 -> 1>
    ```
  }];
  let arguments = (ins OL_Int:$size, OL_ConstantsAttr:$mean, OL_ConstantsAttr:$alpha);
  let extraClassDeclaration = declarations # byElements # [{
    /// z, in `long double`.
    long double getQuantile();
  }];
}

def OL_MMMOp : OL_KernelOp<"mmm",
    "$rows `,` $depth `,` $columns (`plus` $plus^)? (`times` $times^)?"> {
  let summary = "the product of two matrices, over a semiring";
  let description = [{
    C[i, j] = ⊕ A[i, l] ⊗ B[l, j] for l < `depth`, all in row-major order. `plus`
    is `add`, `smaller` or `larger`; `times` may also be `mul`, `min` or `max`.

    ```mlir
    %p = ol.mmm 2, 3, 4 : !ol.op<f64, (6, 12) -> 8>
    %q = ol.mmm 2, 3, 4 plus smaller times add : !ol.op<f64, (6, 12) -> 8>
    ```
  }];
  let arguments = (ins OL_Int:$rows, OL_Int:$depth, OL_Int:$columns,
      DefaultValuedAttr<OL_ScalarKind, "::spiral::ol::ScalarKind::Add">:$plus,
      DefaultValuedAttr<OL_ScalarKind, "::spiral::ol::ScalarKind::Mul">:$times);
  let extraClassDeclaration = declarations # [{
    void define(::llvm::ArrayRef<int64_t> rows, ::llvm::ArrayRef<Signal> inputs,
                Signal &output, Field &);
    MatrixProduct getProduct() {
      return {{getRows(), getDepth(), getColumns()}, getPlus(), getTimes()};
    }
  }];
}

def OL_TiledOp : OL_OperatorOp<"tiled", "tiled"> {
  let summary = "a matrix product, block by block";
  let description = [{
    Cuts one `dimension` of a product with these `sizes` into blocks. For rows that
    is MMM(m/b, 1, 1) ⊗ MMM(b, k, n). The first operand multiplies whole blocks, and
    the second what remains, if anything does. Along the depth, `plus` joins the
    results.

    ```mlir
    %t = ol.tiled rows [5, 3, 4] by 2 plus add, %two<(6, 12) -> 8>, %one<(3, 12) -> 4>
        : !ol.op<f64, (15, 12) -> 20>
    ```
  }];
  let arguments = (ins OL_Dimension:$dimension, DenseI64ArrayAttr:$sizes, OL_Int:$block,
                       OL_ScalarKind:$plus, Variadic<OL_OperatorType>:$parts);
  let assemblyFormat = [{
    $dimension $sizes `by` $block `plus` $plus `,`
    custom<Factors>($parts, type($parts), type($result), attr-dict)
  }];
  let extraClassDeclaration = [{
    MatrixProduct getProduct() {
      return {{getSizes()[0], getSizes()[1], getSizes()[2]}, getPlus()};
    }
    /// How many whole blocks there are.
    int64_t getCount() { return getProduct()[getDimension()] / getBlock(); }
  }];
}

defvar OL_Statement = (ins OL_Algebra:$algebra, OL_MatrixAttr:$target,
    TypedArrayAttrBase<TypedArrayAttrBase<OL_MatrixAttr, "matrices">,
                       "lists of matrices">:$terms,
    OL_ConstantsAttr:$coefficients);
defvar OL_StatementFormat = "$algebra $target `=` $coefficients `*` $terms";

def OL_AlgebraOp : OL_LeafOp<"algebra", "algebra", OL_StatementFormat,
    [DeclareOpInterfaceMethods<OL_NonTerminalOpInterface>]> {
  let summary = "one statement of linear algebra on matrices with structure";
  let description = [{
    Each matrix of the `terms` is an input, and the `target` is the output.

    | Algebra | Result |
    |---|---|
    | `sum` | The sum of the terms times their coefficients. A term is a matrix, or a product of two, of which the first may be a scalar |
    | `solve` | X with T·X = B, for the terms T, which is triangular, and B |
    | `cholesky` | The upper R with Rᵀ·R = S. Its diagonal is positive only if S is positive definite |

    ```mlir
    // S + A·Aᵀ
    %s = ol.algebra sum <8, 8, symmetric_upper> = <[1, 1]> * [
        [#ol.matrix<8, 8, symmetric_upper>],
        [#ol.matrix<8, 4, general>, #ol.matrix<8, 4, general, transposed = true>]]
        : !ol.op<f64, (64, 32, 32) -> 64>
    ```
  }];
  let arguments = OL_Statement;
}

def OL_AlgebraTilesOp : OL_LeafOp<"algebra_tiles", "tiles",
    !strconcat("$height `,` $width `,` ", OL_StatementFormat)> {
  let summary = "an `ol.algebra`, in tiles that stay in registers";
  let description = [{
    A tile of the target has up to `height` rows and `width` columns. Products
    leave out the zeros of their factors.
  }];
  let arguments = !con((ins OL_Int:$height, OL_Int:$width), OL_Statement);
}

#endif // SPIRAL_DIALECT_OL_IR_OLKERNELOPS_TD
