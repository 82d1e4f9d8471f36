// RUN: spiral-opt %s --spiral-generate-kernels --split-input-file --verify-diagnostics
// RUN: for option in vectorize=3 threads=-1 cpu=z80 wisdom=%t.missing; do \
// RUN:   echo | not spiral-opt --spiral-generate-kernels=$option || exit 1; done 2>&1 | FileCheck %s
// CHECK: error: {{.*}}3
// CHECK: error: {{.*}}-1
// CHECK: error: unknown processor 'z80'
// CHECK: error: {{.*}}missing
// RUN: echo | not spiral-opt --pass-pipeline='builtin.module(func.func(spiral-to-llvm))' 2>&1 \
// RUN:   | grep 'spiral-to-llvm runs on builtin.module, not on func.func'

func.func @tensors(%x: tensor<2xf64>) -> tensor<2xf64> {
  %f = ol.butterfly : !ol.op<f64, 2 -> 2>
  // expected-error @+1 {{bufferize it first}}
  %y = ol.apply %f(%x) : (tensor<2xf64>) -> tensor<2xf64>
  return %y : tensor<2xf64>
}

// -----

// expected-error @+1 {{a kernel calls sched_yield, and so needs this to be an llvm.func}}
memref.global @sched_yield : memref<f64>

func.func @clash(%x: memref<32771xcomplex<f64>>, %y: memref<32771xcomplex<f64>>) {
  %f = ol.dft 32771 : !ol.op<complex<f64>, 32771 -> 32771>
  ol.apply %f(%x) into %y : (memref<32771xcomplex<f64>>) -> memref<32771xcomplex<f64>>
  return
}

// -----

gpu.module @device {
  func.func @kernel(%x: memref<2xf64>, %y: memref<2xf64>) {
    %f = ol.butterfly : !ol.op<f64, 2 -> 2>
    // expected-error @+1 {{a kernel needs a builtin.module as its symbol table}}
    ol.apply %f(%x) into %y : (memref<2xf64>) -> memref<2xf64>
    return
  }
}
