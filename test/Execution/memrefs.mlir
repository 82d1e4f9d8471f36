// ol.apply works on views, and inside loops.

// RUN: spiral-opt %s --vectorize=2 --spiral-to-llvm | %mlir-run | FileCheck %s

memref.global "private" constant @data : memref<4x2xf64> =
    dense<[[1.0, 10.0], [2.0, 20.0], [3.0, 30.0], [5.0, 50.0]]>

func.func private @printMemrefF64(memref<*xf64>) attributes {llvm.emit_c_interface}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %x = memref.get_global @data : memref<4x2xf64>
  %y = memref.alloca() : memref<2x4xf64>
  %f = ol.butterfly : !ol.op<f64, 2 -> 2>
  %h = ol.tensor %f<2>, %f<2> : !ol.op<f64, 4 -> 4>
  scf.for %k = %c0 to %c2 step %c1 {
    %column = memref.subview %x[0, %k] [4, 1] [1, 1]
        : memref<4x2xf64> to memref<4xf64, strided<[2], offset: ?>>
    %row = memref.subview %y[%k, 0] [1, 4] [1, 1]
        : memref<2x4xf64> to memref<4xf64, strided<[1], offset: ?>>
    ol.apply %h(%column) into %row
        : (memref<4xf64, strided<[2], offset: ?>>) -> memref<4xf64, strided<[1], offset: ?>>
  }
  // CHECK: [11, -3, -5, 1]
  // CHECK: [110, -30, -50, 10]
  %any = memref.cast %y : memref<2x4xf64> to memref<*xf64>
  call @printMemrefF64(%any) : (memref<*xf64>) -> ()
  return
}
