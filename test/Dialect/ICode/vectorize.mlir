// RUN: spiral-opt %s --vectorize=4 --icode-vectorize | FileCheck %s
// RUN: spiral-opt %s --vectorize=4 --icode-vectorize --icode-split-masks | FileCheck %s --check-prefix=PIECES

!array = memref<16xf32>

// CHECK-LABEL: @axpy
// CHECK: scf.for
// CHECK: %[[A:.*]] = icode.load %arg1[15] : memref<16xf32>, f32
// CHECK: icode.pack %[[A]] : vector<4xf32>
// CHECK: icode.fma {{.*}} : vector<4xf32>
// CHECK: icode.store {{.*}} mask [0, 3]
// PIECES-LABEL: @axpy
// PIECES-NOT: mask
// PIECES: icode.store {{.*}}, vector<2xf32>
// PIECES: icode.store {{.*}} + 2] : memref<16xf32>, f32
func.func @axpy(%y: !array {llvm.noalias}, %x: !array {llvm.noalias}) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c11 = arith.constant 11 : index
  scf.for %j = %c0 to %c11 step %c1 {
    %a = icode.load %x[15] : !array, f32
    %u = icode.load %x[%j] : !array, f32
    %v = icode.load %y[%j] : !array, f32
    %w = icode.fma %a * %u + %v : f32
    icode.store %w, %y[%j] : !array, f32
  }
  return
}

// CHECK-LABEL: @not_vectorized
// CHECK-NOT: vector<
func.func @not_vectorized(%y: !array {llvm.noalias}, %x: !array {llvm.noalias}, %alias: !array) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  // A recurrence.
  scf.for %j = %c0 to %c8 step %c1 {
    %u = icode.load %y[%j] : !array, f32
    icode.store %u, %y[%j + 1] : !array, f32
  }
  // Arrays that may overlap.
  scf.for %j = %c0 to %c8 step %c1 {
    %u = icode.load %alias[%j] : !array, f32
    icode.store %u, %y[%j] : !array, f32
  }
  // Strides of 2 and -1.
  scf.for %j = %c0 to %c8 step %c1 {
    %twice = arith.addi %j, %j : index
    %u = icode.load %x[%twice] : !array, f32
    icode.store %u, %y[%j] : !array, f32
  }
  scf.for %j = %c0 to %c8 step %c1 {
    %back = arith.subi %c8, %j : index
    %u = icode.load %x[%back] : !array, f32
    icode.store %u, %y[%j] : !array, f32
  }
  // A store to one place.
  scf.for %j = %c0 to %c8 step %c1 {
    %u = icode.load %x[%j] : !array, f32
    icode.store %u, %y[0] : !array, f32
  }
  return
}
