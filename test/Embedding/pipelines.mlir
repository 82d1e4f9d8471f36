// Short vectors go in blocks, and the rest one by one.
// RUN: %in-temp
// DEFINE: %{kernels} = --one-shot-bufferize=bufferize-function-boundaries --spiral-generate-kernels
// RUN: spiral-opt %s %{kernels} | FileCheck %s
// CHECK-LABEL: func.func @first_short
// CHECK:       call @{{.*}} : (memref<16x8xcomplex<f64>
// CHECK:       call @{{.*}} : (memref<8xcomplex<f64>

// Upstream's deallocation may follow, although copies and scratch are on the heap.
// RUN: spiral-opt %s %{kernels} --buffer-deallocation-pipeline -o /dev/null

// Two modules link, even if each of their functions has a C wrapper.
// RUN: for name in first second; do sed "s/@first/@$name/" %s | spiral-opt %{kernels} --llvm-request-c-wrappers \
// RUN:   --expand-strided-metadata --lower-affine --convert-scf-to-cf --convert-to-llvm --reconcile-unrealized-casts \
// RUN:   | mlir-translate --mlir-to-llvmir -o $name.ll || exit 1; done
// RUN: clang -shared -fPIC -Wno-override-module first.ll second.ll -o both.so

// The rules of the host's context apply.
// RUN: echo 'Upsample(21)' | spiral-translate --rules=%root/examples/upsample.rules --import-spl \
// RUN:   | spiral-opt --rules=%root/examples/upsample.rules %{kernels} | grep 'llvm.func internal'

func.func @first_short(%x: tensor<?x8xcomplex<f64>>) -> tensor<?x8xcomplex<f64>> {
  %f = ol.dft 8 : !ol.op<complex<f64>, 8 -> 8>
  %y = ol.apply %f(%x) : (tensor<?x8xcomplex<f64>>) -> tensor<?x8xcomplex<f64>>
  return %y : tensor<?x8xcomplex<f64>>
}

func.func @first_long(%x: tensor<4099xcomplex<f64>>) -> tensor<4099xcomplex<f64>> {
  %f = ol.dft 4099 : !ol.op<complex<f64>, 4099 -> 4099>
  %y = ol.apply %f(%x) : (tensor<4099xcomplex<f64>>) -> tensor<4099xcomplex<f64>>
  return %y : tensor<4099xcomplex<f64>>
}
