// RUN: spiral-opt %s --split-input-file --verify-diagnostics --spiral-to-llvm | %mlir-run | FileCheck %s

!pair = !ol.op<complex<f64>, 2 -> 2>

// F(2) · diag(1, w) in a loop whose count and strides are known only at run time.
func.func @step(%out: memref<?xf64>, %in: memref<?xf64>, %w: memref<?xf64>,
                %count: index, %os: index, %is: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %F2 = ol.butterfly : !pair
  %D = ol.diagonal %w : memref<?xf64> at [2 * i - 2, 2 * i - 1] : !pair
  %kernel = ol.compose %F2<2>, %D<2> : !pair
  scf.for %j = %c0 to %count step %c1 {
    sigma.run %out[i * %os + 2 * %j + 4 + part] = %kernel(%in[i * %is + 4 * %j + part])
        : !pair, memref<?xf64>, memref<?xf64>
  }
  return
}

memref.global @x : memref<8xf64> = dense<[1., 2., 3., 4., 5., 6., 7., 8.]>
memref.global @w : memref<2xf64> = dense<[0., 1.]>
func.func private @printMemrefF64(memref<*xf64>)

// With w = i, the differences come first, as the stride of the output is negative.
// CHECK: [5, -1, 13, -1, -3, 5, -3, 13]
func.func @main() {
  %x = memref.get_global @x : memref<8xf64>
  %w = memref.get_global @w : memref<2xf64>
  %y = memref.alloca() : memref<8xf64>
  %in = memref.cast %x : memref<8xf64> to memref<?xf64>
  %out = memref.cast %y : memref<8xf64> to memref<?xf64>
  %table = memref.cast %w : memref<2xf64> to memref<?xf64>
  %two = arith.constant 2 : index
  %back = arith.constant -4 : index
  call @step(%out, %in, %table, %two, %back, %two)
      : (memref<?xf64>, memref<?xf64>, memref<?xf64>, index, index, index) -> ()
  %any = memref.cast %y : memref<8xf64> to memref<*xf64>
  call @printMemrefF64(%any) : (memref<*xf64>) -> ()
  return
}

// -----
func.func @divided(%x: memref<?xf64>, %s: index) {
  %F2 = ol.butterfly : !ol.op<f64, 2 -> 2>
  // expected-error @+1 {{may use a symbol only as an offset or a stride, in an array of dynamic size}}
  sigma.run %x[i + %s floordiv 2] = %F2(%x[i]) : !ol.op<f64, 2 -> 2>, memref<?xf64>, memref<?xf64>
  return
}

// -----
func.func @static(%x: memref<?xf64>, %y: memref<8xf64>, %s: index) {
  %F2 = ol.butterfly : !ol.op<f64, 2 -> 2>
  // expected-error @+1 {{may use a symbol only as an offset or a stride, in an array of dynamic size}}
  sigma.run %y[i + %s] = %F2(%x[i]) : !ol.op<f64, 2 -> 2>, memref<8xf64>, memref<?xf64>
  return
}

// -----
// Vectorising could put it into a pair loop, which reads other reals.
func.func @applied(%x: tensor<2xcomplex<f64>>, %w: memref<?xf64>) -> tensor<2xcomplex<f64>> {
  // expected-error @+1 {{with an array of dynamic size must be a factor of the kernel of a sigma.run}}
  %D = ol.diagonal %w : memref<?xf64> at [2 * i, 2 * i + 1] : !ol.op<complex<f64>, 2 -> 2>
  %y = ol.apply %D(%x) : (tensor<2xcomplex<f64>>) -> tensor<2xcomplex<f64>>
  return %y : tensor<2xcomplex<f64>>
}

// -----
func.func @sometimes_one(%x: memref<?xf64>, %w: memref<?xf64>) {
  sigma.loop %j < 4 {
    // expected-error @+1 {{has indices for entry 0 that are negative only in part}}
    %D = ol.diagonal %w : memref<?xf64> at [2 * %j - 2, 2 * %j - 1] : !ol.op<complex<f64>, 1 -> 1>
    sigma.run %x[2 * %j + part] = %D(%x[2 * %j + part]) : !ol.op<complex<f64>, 1 -> 1>, memref<?xf64>, memref<?xf64>
  }
  return
}
