// Each thread of a hand-written stage has its own copy of an allocation.
// RUN: spiral-opt %s --spiral-kernel-scratch | FileCheck %s

// CHECK: func.func @f({{.*}}, %[[SCRATCH:.*]]: memref<384xi8>
func.func @f(%out: memref<16xf64>) {
  // CHECK: icode.parallel %[[T:.*]] < 3
  icode.parallel %t < 3 {
    // CHECK: %[[OWN:.*]] = arith.muli %[[T]], %c128
    // CHECK: %[[SHIFT:.*]] = arith.addi %[[OWN]], %c0
    // CHECK: memref.view %[[SCRATCH]][%[[SHIFT]]]
    %own = memref.alloca() : memref<16xf64>
    %x = icode.load %own[%t] : memref<16xf64>, f64
    icode.store %x, %out[%t] : memref<16xf64>, f64
  }
  return
}
