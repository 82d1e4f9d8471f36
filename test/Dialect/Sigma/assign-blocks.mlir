// RUN: spiral-opt %s --split-input-file --verify-diagnostics --offload --spiral-to-sigma \
// RUN:   --sigma-assign-blocks | spiral-opt --split-input-file | FileCheck %s

// Eight transforms share a block, and the last block has four. Rows of 129
// numbers let both passes cover all banks.
// CHECK-LABEL: @ragged
// CHECK:      sigma.loop block %j < 13 {
// CHECK-NEXT:   %[[SHARED:.*]] = memref.alloca() : memref<4128xf32>
// CHECK-NEXT:   sigma.loop thread %k < 128 {
// CHECK-NEXT:     sigma.loop share %l < 128 {
// CHECK:            sigma.run %[[SHARED]][258 * i + 2 * %l + part] if [-8 * %j - (%l floordiv 16) + 99] =
// CHECK:        sigma.loop thread %k < 128 {
// CHECK:            sigma.run %arg0[4096 * %j + 512 * (%l floordiv 16) + 32 * i + 2 * (%l mod 16) + part] if
func.func @ragged(%y: memref<25600xcomplex<f32>>, %x: memref<25600xcomplex<f32>>) {
  %f = ol.dft 256 : !ol.op<complex<f32>, 256 -> 256>
  %i = ol.identity 100 : !ol.op<complex<f32>, 100 -> 100>
  %t = ol.tensor %i<100>, %f<256> : !ol.op<complex<f32>, 25600 -> 25600>
  ol.apply %t(%x) into %y : (memref<25600xcomplex<f32>>) -> memref<25600xcomplex<f32>>
  return
}

// -----

// The second launch of a long transform works in the output.
// CHECK-LABEL: @long
// CHECK-NOT: memref.alloc()
// CHECK-COUNT-2: sigma.loop block
// CHECK-NOT: sigma.loop block
func.func @long(%y: memref<65536xcomplex<f32>>, %x: memref<65536xcomplex<f32>>) {
  %f = ol.dft 65536 : !ol.op<complex<f32>, 65536 -> 65536>
  ol.apply %f(%x) into %y : (memref<65536xcomplex<f32>>) -> memref<65536xcomplex<f32>>
  return
}

// -----

func.func @dynamic(%y: memref<?x8xcomplex<f32>>, %x: memref<?x8xcomplex<f32>>) {
  %f = ol.dft 8 : !ol.op<complex<f32>, 8 -> 8>
  // expected-error @+1 {{a GPU takes whole arrays with static shapes and strides}}
  ol.apply %f(%x) into %y : (memref<?x8xcomplex<f32>>) -> memref<?x8xcomplex<f32>>
  return
}

// -----

func.func @nested() {
  sigma.loop %j < 2 {
    // expected-error @+1 {{over blocks cannot stand in another}}
    sigma.loop block %k < 2 {}
  }
  return
}
