// RUN: spiral-opt %s --sigma-to-icode --split-input-file --verify-diagnostics | FileCheck %s

!array = memref<4xcomplex<f64>>

// Two butterflies of complex numbers are one addition and one subtraction.
// CHECK-LABEL: @butterflies
// CHECK-NOT: icode.shuffle
// CHECK: icode.add {{.*}} : vector<4xf64>
// CHECK-NOT: icode.shuffle
// CHECK: icode.sub {{.*}} : vector<4xf64>
// CHECK-NOT: icode.{{add|sub|shuffle}}
// CHECK: return
func.func @butterflies(%y: !array, %x: !array) {
  sigma.loop pair %j < 2 {
    %f = ol.butterfly : !ol.op<complex<f64>, 2 -> 2>
    sigma.run %y[4 * i + 2 * %j + part] = %f(%x[4 * i + 2 * %j + part])
        : !ol.op<complex<f64>, 2 -> 2>, !array, !array
  }
  return
}

// -----

func.func @reals(%y: memref<4xf64>, %x: memref<4xf64>) {
  sigma.loop pair %j < 2 {
    %f = ol.butterfly : !ol.op<f64, 2 -> 2>
    // expected-error @+1 {{has a kernel that cannot run on pairs of lanes}}
    sigma.run %y[2 * i + %j] = %f(%x[2 * i + %j]) : !ol.op<f64, 2 -> 2>, memref<4xf64>, memref<4xf64>
  }
  return
}
