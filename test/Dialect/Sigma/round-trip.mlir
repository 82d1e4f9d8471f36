// RUN: spiral-opt %s | spiral-opt | FileCheck %s
// RUN: spiral-opt %s --mlir-print-op-generic | spiral-opt | FileCheck %s

!r2 = !ol.op<f64, 2 -> 2>
!r6 = !ol.op<f64, 6 -> 6>

// CHECK-LABEL: @operators
func.func @operators(%a: !r6) {
  // CHECK-NEXT: sigma.sum %j < 3 {
  // CHECK-NEXT:   sigma.sum lane %k < 2 {
  // CHECK-NEXT:     sigma.gather [2 * ((2 * %j + i) mod 3) + (2 * %j + i) floordiv 3] : !ol.op<f64, 6 -> 2>
  // CHECK-NEXT:     sigma.scatter [-2 * %j - i + 5] : !ol.op<f64, 2 -> 6>
  // CHECK-NEXT:     sigma.gather [2 * table[2, 0, 1](%j) + %k] : !ol.op<f64, (6, 6) -> (1, 1)>
  %0 = sigma.sum %j < 3 {
    %1 = sigma.sum lane %k < 2 {
      %g = sigma.gather [(2 * %j + i) mod 3 * 2 + (2 * %j + i) floordiv 3] : !ol.op<f64, 6 -> 2>
      %s = sigma.scatter [5 - (i + 2 * %j)] : !ol.op<f64, 2 -> 6>
      %t = sigma.gather [table[2, 0, 1](%j) * 2 + %k] : !ol.op<f64, (6, 6) -> (1, 1)>
      ol.yield %a : !r6
    } : !r6
    ol.yield %1 : !r6
  } : !r6
  // CHECK: sigma.sum lane width 8 %j < 100 {
  %wide = sigma.sum lane width 8 %j < 100 {
    ol.yield %a : !r6
  } : !r6
  // A quotient may be negative on the way.
  // CHECK: sigma.gather [i floordiv 2] :
  %2 = sigma.gather [((i - 4) floordiv 2 + 5) mod 3] : !r6
  // CHECK-NEXT: sigma.add %arg0, %arg0 :
  %3 = sigma.add %a, %a : !r6
  // CHECK-NEXT: sigma.kernel %arg0 :
  %4 = sigma.kernel %a : !r6
  return
}

// CHECK-LABEL: @statements
func.func @statements(%y: memref<16xf64>, %x: memref<8xcomplex<f64>>) {
  %f = ol.butterfly : !ol.op<complex<f64>, 2 -> 2>
  // CHECK: sigma.loop lane %j < 4 {
  // CHECK-NEXT: sigma.run %arg0[8 * i + 4 * part + %j] = %F2(%arg1[8 * i + 2 * %j + part]) : !ol.op<complex<f64>, 2 -> 2>, memref<16xf64>, memref<8xcomplex<f64>>
  sigma.loop lane %l < 4 {
    sigma.run %y[8 * i + 4 * part + %l] = %f(%x[8 * i + 2 * %l + part])
        : !ol.op<complex<f64>, 2 -> 2>, memref<16xf64>, memref<8xcomplex<f64>>
  }
  return
}

// RUN: spiral-opt %s --canonicalize | FileCheck %s --check-prefix=FOLDED
// FOLDED-LABEL: @one_term
// FOLDED-NEXT: return %arg0
func.func @one_term(%a: !r2) -> !r2 {
  %0 = sigma.add %a : !r2
  return %0 : !r2
}

// CHECK-LABEL: @guards
func.func @guards() {
  // CHECK-NEXT: sigma.gather [i, -part, -i + 2] : !ol.op<f64, 3 -> 4 : complex<f64>>
  %0 = sigma.gather [i, -part, 2 - i] : !ol.op<f64, 3 -> 4 : complex<f64>>
  // CHECK-NEXT: sigma.scatter [i, -i + 2] : !ol.op<f64, 4 -> 3>
  %1 = sigma.scatter [i, 2 - i] : !ol.op<f64, 4 -> 3>
  return
}
