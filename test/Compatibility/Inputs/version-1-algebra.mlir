module attributes {ol.metric = "time", ol.version = 1 : i64} {
  func.func @version_1(%arg0: memref<2x2xf64>, %arg1: memref<2x1xf64>, %arg2: memref<2x1xf64>, %arg3: memref<2x1xf64>, %arg4: memref<1xf64> {ol.status}) attributes {ol.lanes = 2 : i64} {
    %alloc = memref.alloc() {alignment = 64 : i64} : memref<2x2xf64>
    %algebra = ol.algebra sum <2, 2, symmetric_lower> = <[1, 1]> * [[#ol.matrix<2, 2, upper, transposed = true>, #ol.matrix<2, 2, upper>], [#ol.matrix<2, 1, general>, #ol.matrix<1, 2, general>]] : !ol.op<f64, (4, 4, 2, 2) -> 4>
    %tiles = ol.algebra_tiles 4, 6, sum <2, 2, symmetric_lower> = <[1, 1]> * [[#ol.matrix<2, 2, upper, transposed = true>, #ol.matrix<2, 2, upper>], [#ol.matrix<2, 1, general>, #ol.matrix<1, 2, general>]] : !ol.op<f64, (4, 4, 2, 2) -> 4>
    %simd = ol.simd 2, %tiles : !ol.op<f64, (4, 4, 2, 2) -> 4>
    %derived = ol.derived %simd from %algebra by time <algebra_tiles<4, 6>> : !ol.op<f64, (4, 4, 2, 2) -> 4>
    ol.apply %derived(%arg0, %arg0, %arg1, %arg1) into %alloc : (memref<2x2xf64>, memref<2x2xf64>, memref<2x1xf64>, memref<2x1xf64>) -> memref<2x2xf64>
    %alloc_0 = memref.alloc() {alignment = 64 : i64} : memref<2x2xf64>
    %algebra_1 = ol.algebra cholesky <2, 2, upper> = <[1]> * [[#ol.matrix<2, 2, symmetric_lower>]] : !ol.op<f64, 4 -> 4>
    %tiles_2 = ol.algebra_tiles 4, 6, cholesky <2, 2, upper> = <[1]> * [[#ol.matrix<2, 2, symmetric_lower>]] : !ol.op<f64, 4 -> 4>
    %simd_3 = ol.simd 2, %tiles_2 : !ol.op<f64, 4 -> 4>
    %derived_4 = ol.derived %simd_3 from %algebra_1 by time <algebra_tiles<4, 6>> : !ol.op<f64, 4 -> 4>
    ol.apply %derived_4(%alloc) into %alloc_0 : (memref<2x2xf64>) -> memref<2x2xf64>
    %alloc_5 = memref.alloc() : memref<1xf64>
    %fold = ol.fold from 0.000000e+00 : !ol.op<f64, 2 -> 1> {
    ^bb0(%arg5: f64, %arg6: f64):
      %0 = ol.number 0 : f64
      %1 = ol.scalar less(%0, %arg6) : f64
      %2 = ol.number 1 : f64
      %3 = ol.scalar sub(%2, %1) : f64
      %4 = ol.scalar larger(%arg5, %3) : f64
      ol.return %4 : f64
    }
    %window = ol.window 1 step 3 from 0 : !ol.op<f64, 4 -> 2>
    %simd_6 = ol.simd 2, %fold : !ol.op<f64, 2 -> 1>
    %simd_7 = ol.simd 2, %window : !ol.op<f64, 4 -> 2>
    %compose = ol.compose %simd_6<2 -> 1>, %simd_7<4 -> 2> : !ol.op<f64, 4 -> 1>
    ol.apply %compose(%alloc_0) into %alloc_5 : (memref<2x2xf64>) -> memref<1xf64>
    %alloc_8 = memref.alloc() {alignment = 64 : i64} : memref<2x1xf64>
    %algebra_9 = ol.algebra sum <1, 2, general> = <[2]> * [[#ol.matrix<1, 2, general>]] : !ol.op<f64, 2 -> 2>
    %tiles_10 = ol.algebra_tiles 4, 16, sum <1, 2, general> = <[2]> * [[#ol.matrix<1, 2, general>]] : !ol.op<f64, 2 -> 2>
    %simd_11 = ol.simd 2, %tiles_10 : !ol.op<f64, 2 -> 2>
    %derived_12 = ol.derived %simd_11 from %algebra_9 by time <algebra_tiles<4, 16>> : !ol.op<f64, 2 -> 2>
    ol.apply %derived_12(%arg2) into %alloc_8 : (memref<2x1xf64>) -> memref<2x1xf64>
    %alloc_13 = memref.alloc() {alignment = 64 : i64} : memref<2x1xf64>
    %algebra_14 = ol.algebra solve <2, 1, general> = <[1, 1]> * [[#ol.matrix<2, 2, upper, transposed = true>], [#ol.matrix<2, 1, general>]] : !ol.op<f64, (4, 2) -> 2>
    %tiles_15 = ol.algebra_tiles 4, 6, solve <2, 1, general> = <[1, 1]> * [[#ol.matrix<2, 2, upper, transposed = true>], [#ol.matrix<2, 1, general>]] : !ol.op<f64, (4, 2) -> 2>
    %simd_16 = ol.simd 2, %tiles_15 : !ol.op<f64, (4, 2) -> 2>
    %derived_17 = ol.derived %simd_16 from %algebra_14 by time <algebra_tiles<4, 6>> : !ol.op<f64, (4, 2) -> 2>
    ol.apply %derived_17(%alloc_0, %alloc_8) into %alloc_13 : (memref<2x2xf64>, memref<2x1xf64>) -> memref<2x1xf64>
    %alloc_18 = memref.alloc() {alignment = 64 : i64} : memref<2x1xf64>
    %algebra_19 = ol.algebra solve <2, 1, general> = <[1, 1]> * [[#ol.matrix<2, 2, upper>], [#ol.matrix<2, 1, general>]] : !ol.op<f64, (4, 2) -> 2>
    %tiles_20 = ol.algebra_tiles 4, 6, solve <2, 1, general> = <[1, 1]> * [[#ol.matrix<2, 2, upper>], [#ol.matrix<2, 1, general>]] : !ol.op<f64, (4, 2) -> 2>
    %simd_21 = ol.simd 2, %tiles_20 : !ol.op<f64, (4, 2) -> 2>
    %derived_22 = ol.derived %simd_21 from %algebra_19 by time <algebra_tiles<4, 6>> : !ol.op<f64, (4, 2) -> 2>
    ol.apply %derived_22(%alloc_0, %alloc_13) into %alloc_18 : (memref<2x2xf64>, memref<2x1xf64>) -> memref<2x1xf64>
    %algebra_23 = ol.algebra sum <1, 2, general> = <[1]> * [[#ol.matrix<1, 2, general>]] : !ol.op<f64, 2 -> 2>
    %tiles_24 = ol.algebra_tiles 4, 16, sum <1, 2, general> = <[1]> * [[#ol.matrix<1, 2, general>]] : !ol.op<f64, 2 -> 2>
    %simd_25 = ol.simd 2, %tiles_24 : !ol.op<f64, 2 -> 2>
    %derived_26 = ol.derived %simd_25 from %algebra_23 by time <algebra_tiles<4, 16>> : !ol.op<f64, 2 -> 2>
    ol.apply %derived_26(%alloc_18) into %arg3 : (memref<2x1xf64>) -> memref<2x1xf64>
    %map = ol.map : !ol.op<f64, 1 -> 1> {
    ^bb0(%arg5: f64):
      ol.return %arg5 : f64
    }
    %simd_27 = ol.simd 2, %map : !ol.op<f64, 1 -> 1>
    ol.apply %simd_27(%alloc_5) into %arg4 : (memref<1xf64>) -> memref<1xf64>
    memref.dealloc %alloc : memref<2x2xf64>
    memref.dealloc %alloc_0 : memref<2x2xf64>
    memref.dealloc %alloc_5 : memref<1xf64>
    memref.dealloc %alloc_8 : memref<2x1xf64>
    memref.dealloc %alloc_13 : memref<2x1xf64>
    memref.dealloc %alloc_18 : memref<2x1xf64>
    return
  }
}
