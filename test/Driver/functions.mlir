// A kernel may be any function on arrays, as long as it needs no run-time support.

// RUN: %in-temp
// RUN: spiral-compile %s --name=kernel -o kernel.c
// RUN: gcc -DN=8 kernel.c %check-dft && ./a.out
// RUN: spiral-compile %s --name=copy | FileCheck %s --check-prefix=COPY
// RUN: spiral-compile %s --name=strided -o strided.so
// RUN: llvm-nm -Du strided.so | count 0
// RUN: not spiral-compile %s --name=twice 2>&1 | FileCheck %s --check-prefix=TWICE
// RUN: not spiral-compile %s --name=carried 2>&1 | FileCheck %s --check-prefix=CARRIED

!signal = tensor<8xcomplex<f64>>

func.func private @helper(%x: !signal) -> !signal {
  %f = ol.dft 8 : !ol.op<complex<f64>, 8 -> 8>
  // CARRIED: functions.mlir:[[@LINE+1]]:8: error: a kernel cannot allocate
  %y = ol.apply %f(%x) : (!signal) -> !signal
  return %y : !signal
}

func.func @kernel(%x: !signal) -> !signal {
  %y = call @helper(%x) : (!signal) -> !signal
  return %y : !signal
}

// COPY: __builtin_memmove(out, in, 16 * sizeof *out);
func.func @copy(%x: !signal) -> !signal {
  return %x : !signal
}

func.func @strided(%x: !signal) -> tensor<4xcomplex<f64>> {
  %y = call @helper(%x) : (!signal) -> !signal
  %even = tensor.extract_slice %y[0] [4] [2] : !signal to tensor<4xcomplex<f64>>
  return %even : tensor<4xcomplex<f64>>
}

func.func @twice(%x: !signal) -> (!signal, !signal) {
  %y = call @helper(%x) : (!signal) -> !signal
  // TWICE: functions.mlir:[[@LINE+1]]:3: error: a kernel cannot return one array twice
  return %y, %y : !signal, !signal
}

func.func @carried(%x: !signal) -> !signal {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = arith.constant 400 : index
  %z = scf.for %k = %c0 to %n step %c1 iter_args(%v = %x) -> !signal {
    %y = func.call @helper(%v) : (!signal) -> !signal
    scf.yield %y : !signal
  }
  return %z : !signal
}
