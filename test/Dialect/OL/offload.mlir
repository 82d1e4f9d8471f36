// RUN: spiral-opt %s --offload=check-rules=1 | FileCheck %s
// RUN: spiral-opt %s --offload --expand-ol=check-rules=1 | FileCheck %s --check-prefix=TREE
// RUN: spiral-opt %s --expand-ol --offload | FileCheck %s --check-prefix=TREE
// RUN: not spiral-opt %s --offload=0 2>&1 | FileCheck %s --check-prefix=BAD
// BAD: the number of bytes must be from 1

// Each transform of a batch is a block.
// CHECK-LABEL: @batch
// CHECK: %[[IN:.*]] = ol.tagged [#ol.block] %dft
// CHECK: %[[BLOCK:.*]] = ol.buffered 1, %[[IN]]
// CHECK: ol.tensor %I{{.*}}<4>, %[[BLOCK]]<256>
// TREE-LABEL: @batch
// TREE: by time <stockham<16, 16>({{.*}} for [#ol.block]
func.func @batch(%x: tensor<1024xcomplex<f32>>) -> tensor<1024xcomplex<f32>> {
  %f = ol.dft 256 : !ol.op<complex<f32>, 256 -> 256>
  %i = ol.identity 4 : !ol.op<complex<f32>, 4 -> 4>
  %t = ol.tensor %i<4>, %f<256> : !ol.op<complex<f32>, 1024 -> 1024>
  %y = ol.apply %t(%x) : (tensor<1024xcomplex<f32>>) -> tensor<1024xcomplex<f32>>
  return %y : tensor<1024xcomplex<f32>>
}

// Eight columns share the memory of a block, and so this one takes two launches.
// CHECK-LABEL: @columns
// CHECK: ol.tagged [#ol.gpu<5376, 1>] %dft
// TREE-LABEL: @columns
// TREE-COUNT-2: ol.buffered 1,
// TREE: by time <four_step<32, 32>(
func.func @columns(%x: tensor<8192xcomplex<f32>>) -> tensor<8192xcomplex<f32>> {
  %f = ol.dft 1024 : !ol.op<complex<f32>, 1024 -> 1024>
  %i = ol.identity 8 : !ol.op<complex<f32>, 8 -> 8>
  %t = ol.tensor %f<1024>, %i<8> : !ol.op<complex<f32>, 8192 -> 8192>
  %y = ol.apply %t(%x) : (tensor<8192xcomplex<f32>>) -> tensor<8192xcomplex<f32>>
  return %y : tensor<8192xcomplex<f32>>
}
