// RUN: spiral-opt %s --vectorize=2 --expand-ol --ol-to-sigma=unroll=1 --sigma-merge-loops \
// RUN:   --sigma-assign-buffers=pairs=false --sigma-split-loops | FileCheck %s
// RUN: spiral-opt %s --vectorize=2 --expand-ol --ol-to-sigma=unroll=1 --sigma-merge-loops \
// RUN:   --sigma-assign-buffers | FileCheck %s --check-prefix=PAIRS

// By default so short a transform stays interleaved.
// PAIRS-LABEL: @in_place
// PAIRS-COUNT-3: sigma.loop pair %{{.*}} < 1 {

// The first pass stores where the others can work in place, as vectors of real
// and of imaginary parts, and the last one interleaves them again. The digit
// reversal has split the first loop.
// CHECK-LABEL: @in_place(%arg0: {{.*}}, %arg1:
// CHECK-NOT:  memref.alloc
// CHECK:      sigma.loop %j < 3 {
// CHECK-NEXT:   sigma.loop lane %k < 2 {
// CHECK:          sigma.run %arg0[12 * %k + 4 * %j + 2 * part + i] = %{{.*}}(%arg1[12 * i + 4 * %j + 2 * %k + part])
// CHECK:      sigma.run %arg0[12 * %j + 4 * i + 2 * part + %k] = %{{.*}}(%arg0[12 * %j + 4 * i + 2 * part + %k])
// CHECK:      sigma.run %arg0[12 * i + 4 * %j + 2 * %k + part] = %{{.*}}(%arg0[12 * i + 4 * %j + 2 * part + %k])
func.func @in_place(%y: memref<12xcomplex<f64>>, %x: memref<12xcomplex<f64>>) {
  %f = ol.dft 12 : !ol.op<complex<f64>, 12 -> 12>
  %p = ol.pin <four_step<6, 2>(dit<2, 3>(butterfly, prime), butterfly)> %f
      : !ol.op<complex<f64>, 12 -> 12>
  ol.apply %p(%x) into %y : (memref<12xcomplex<f64>>) -> memref<12xcomplex<f64>>
  return
}

// Passes that change the length need scratch, of which two arrays are enough.
// CHECK-LABEL: @scratch
// CHECK-COUNT-2: memref.alloca()
// CHECK-NOT:     memref.alloc
func.func @scratch(%y: memref<9xf64>, %x: memref<3xf64>) {
  %i = ol.identity 3 : !ol.op<f64, 3 -> 3>
  %a = ol.matrix <[1, 2]> : !ol.op<f64, 1 -> 2>
  %b = ol.matrix <[1, 2]> : !ol.op<f64, 2 -> 1>
  %c = ol.matrix <[1, 2, 3]> : !ol.op<f64, 1 -> 3>
  %up = ol.tensor %a<1 -> 2>, %i<3> : !ol.op<f64, 3 -> 6>
  %down = ol.tensor %b<2 -> 1>, %i<3> : !ol.op<f64, 6 -> 3>
  %last = ol.tensor %c<1 -> 3>, %i<3> : !ol.op<f64, 3 -> 9>
  %p = ol.compose %last, %down<6 -> 3>, %up<3 -> 6>, %down<6 -> 3>, %up<3 -> 6> : !ol.op<f64, 3 -> 9>
  ol.apply %p(%x) into %y : (memref<3xf64>) -> memref<9xf64>
  return
}
