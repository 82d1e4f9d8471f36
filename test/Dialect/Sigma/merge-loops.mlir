// RUN: spiral-opt %s --expand-ol --ol-to-sigma --sigma-merge-loops | FileCheck %s

// DFT(8) is three sums of scatter · F2 · diagonal · gather, two of them nested.
// CHECK-LABEL: @dft8
// CHECK-NEXT: %[[LAST:.*]] = sigma.sum %j < 4 {
// CHECK-DAG:    %[[S:.*]] = sigma.scatter [4 * i + %j]
// CHECK-DAG:    %[[D:.*]] = ol.diagonal omega(8, -1) at [i, %j]
// CHECK-DAG:    %[[G:.*]] = sigma.gather [4 * i + %j]
// CHECK:        ol.compose %[[S]]<2 -> 8>, %F2<2>, %[[D]]<2>, %[[G]]<8 -> 2>
// CHECK:      %[[FIRST:.*]] = sigma.sum %j < 2 {
// CHECK-NEXT:   sigma.sum %k < 2 {
// CHECK-DAG:      %[[S:.*]] = sigma.scatter [4 * %j + 2 * i + %k]
// CHECK-DAG:      %[[D:.*]] = ol.diagonal omega(4, -1) at [i, %k]
// CHECK-DAG:      %[[G:.*]] = sigma.gather [2 * i + %k]
// CHECK:          ol.compose %[[S]]<2 -> 8>, %F2<2>, %[[D]]<2>, %[[G]]<4 -> 2>
// CHECK:        sigma.sum %k < 2 {
// CHECK-DAG:      %[[S:.*]] = sigma.scatter [2 * %k + i]
// CHECK-DAG:      %[[G:.*]] = sigma.gather [4 * i + 2 * %k + %j]
// CHECK:          ol.compose %[[S]]<2 -> 4>, %F2<2>, %[[G]]<8 -> 2>
// CHECK:      ol.compose %[[LAST]], %[[FIRST]] :
func.func @dft8() -> !ol.op<complex<f64>, 8 -> 8> {
  %f = ol.dft 8 : !ol.op<complex<f64>, 8 -> 8>
  return %f : !ol.op<complex<f64>, 8 -> 8>
}

!r2 = !ol.op<f64, 2 -> 2>
!r64 = !ol.op<f64, 64 -> 64>

// What comes last merges backwards, into the scatter.
// CHECK-LABEL: @backwards
// CHECK-NEXT: %[[SUM:.*]] = sigma.sum %j < 32 {
// CHECK-DAG:    %[[S:.*]] = sigma.scatter [32 * i + %j]
// CHECK-DAG:    %[[D:.*]] = ol.diagonal [3] at [0]
// CHECK-DAG:    %[[G:.*]] = sigma.gather [-2 * %j - i + 63]
// CHECK:        ol.compose %[[S]]<2 -> 64>, %[[D]]<2>, %F2<2>, %[[G]]<64 -> 2>
// CHECK:      return %[[SUM]]
func.func @backwards() -> !r64 {
  %f = ol.butterfly : !r2
  %i = ol.identity 32 : !ol.op<f64, 32 -> 32>
  %t = ol.tensor %i<32>, %f<2> : !r64
  %l = ol.stride 64, 2 : !r64
  %j = ol.reverse 64 : !r64
  %p = ol.compose %l, %t, %j : !r64
  %s = ol.scale 3, %p : !r64
  return %s : !r64
}

// A direct sum of permutations is one more permutation.
// CHECK-LABEL: @direct_sum
// CHECK-NEXT: %[[SUM:.*]] = sigma.sum %j < 32 {
// CHECK:        sigma.gather [table[0, 1, 63, 62,
// CHECK:      return %[[SUM]]
func.func @direct_sum() -> !r64 {
  %f = ol.butterfly : !r2
  %i = ol.identity 32 : !ol.op<f64, 32 -> 32>
  %t = ol.tensor %i<32>, %f<2> : !r64
  %two = ol.identity 2 : !r2
  %j = ol.reverse 62 : !ol.op<f64, 62 -> 62>
  %d = ol.direct_sum %two<2>, %j<62> : !r64
  %p = ol.compose %t, %d : !r64
  return %p : !r64
}

// Each input of the pointwise product has the same gather.
// CHECK-LABEL: @pointwise
// CHECK-NEXT: sigma.sum %j < 64 {
// CHECK-DAG:    ol.pointwise 1
// CHECK-DAG:    sigma.gather [%j] : !ol.op<f64, (64, 64) -> (1, 1)>
func.func @pointwise() -> !ol.op<f64, (64, 64) -> 64> {
  %p = ol.pointwise 64 : !ol.op<f64, (64, 64) -> 64>
  return %p : !ol.op<f64, (64, 64) -> 64>
}
