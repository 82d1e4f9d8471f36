// --spiral-to-llvm takes a module at any stage to code that runs.

// DEFINE: %{run} = spiral-opt --spiral-to-llvm | %mlir-run | FileCheck %s
// DEFINE: %{then} = spiral-opt --cse --canonicalize
// DEFINE: %{ol} = spiral-opt %s --expand-ol --vectorize=8
// DEFINE: %{sums} = %{ol} | %{then} --ol-to-sigma
// DEFINE: %{merged} = %{sums} | %{then} --sigma-merge-loops
// DEFINE: %{placed} = %{merged} | %{then} --one-shot-bufferize="bufferize-function-boundaries function-boundary-type-conversion=identity-layout-map" --sigma-assign-buffers
// DEFINE: %{icode} = %{placed} | %{then} --sigma-split-loops --sigma-to-icode
// DEFINE: %{optimised} = %{icode} | %{then} --icode-unroll --canonicalize --icode-scalarize --icode-simplify --icode-fma

// RUN: cat %s | %{run}
// RUN: spiral-opt %s --vectorize=4 | %{run}
// RUN: %{ol} | %{run}
// RUN: %{sums} | %{run}
// RUN: %{merged} | %{run}
// RUN: %{placed} | %{run}
// RUN: %{icode} | %{run}
// RUN: %{optimised} | %{run}
// RUN: %{optimised} | %{then} --icode-to-vector | %{run}
// RUN: spiral-opt %s --spiral-to-llvm | %{run}

!signal = tensor<1024xcomplex<f64>>

func.func @dft(%x: !signal) -> !signal {
  %f = ol.dft 1024 : !ol.op<complex<f64>, 1024 -> 1024>
  %y = ol.apply %f(%x) : (!signal) -> !signal
  return %y : !signal
}

// Cyclic convolution: two kernels, and the product with two inputs.
func.func @convolve(%x: !signal, %y: !signal) -> !signal {
  %u = call @dft(%x) : (!signal) -> !signal
  %f = ol.dft 1024 : !ol.op<complex<f64>, 1024 -> 1024>
  %v = ol.apply %f(%y) : (!signal) -> !signal
  %p = ol.pointwise 1024 : !ol.op<complex<f64>, (1024, 1024) -> 1024>
  %b = ol.dft 1024 root 1 : !ol.op<complex<f64>, 1024 -> 1024>
  %s = ol.scale 1/1024, %b : !ol.op<complex<f64>, 1024 -> 1024>
  %c = ol.compose %s<1024>, %p : !ol.op<complex<f64>, (1024, 1024) -> 1024>
  %z = ol.apply %c(%u, %v) : (!signal, !signal) -> !signal
  return %z : !signal
}

func.func @print(%x: !signal, %i: index) {
  %z = tensor.extract %x[%i] : !signal
  %re = complex.re %z : complex<f64>
  %im = complex.im %z : complex<f64>
  %parts = vector.from_elements %re, %im : vector<2xf64>
  vector.print %parts : vector<2xf64>
  return
}

func.func @main() {
  // x[i] = i + 1i
  %x = tensor.generate {
  ^bb0(%i: index):
    %n = arith.index_cast %i : index to i64
    %re = arith.sitofp %n : i64 to f64
    %im = arith.constant 1.0 : f64
    %z = complex.create %re, %im : complex<f64>
    tensor.yield %z : complex<f64>
  } : !signal
  %c0 = arith.constant 0 : index
  %c5 = arith.constant 5 : index

  // y[0] = Σ x[i], and y[k] = -512 + 512i·cot(πk/1024).
  // CHECK: ( 523776, 1024 )
  // CHECK: ( -512, 33374.6 )
  %y = call @dft(%x) : (!signal) -> !signal
  call @print(%y, %c0) : (!signal, index) -> ()
  call @print(%y, %c5) : (!signal, index) -> ()

  // z[0] = Σ i·(1024 - i) - 1024 + 2i·Σ i
  // CHECK: ( 1.78956e+08, 1.04755e+06 )
  %z = call @convolve(%x, %x) : (!signal, !signal) -> !signal
  call @print(%z, %c0) : (!signal, index) -> ()
  return
}
