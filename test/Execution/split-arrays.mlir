// A kernel on split real and imaginary parts survives as text at every stage.

// DEFINE: %{run} = spiral-opt --spiral-to-llvm | %mlir-run | FileCheck %s
// DEFINE: %{placed} = spiral-opt --spiral-to-sigma \
// DEFINE:   | spiral-opt --one-shot-bufferize=bufferize-function-boundaries --sigma-assign-buffers
// DEFINE: %{stages} = %{placed} | spiral-opt --sigma-split-loops | spiral-opt --sigma-to-icode

// RUN: spiral-opt %s --tosa-to-ol | %{placed} | FileCheck %s --check-prefix=PLACED
// RUN: spiral-opt %s --tosa-to-ol | %{stages} | %{run}
// RUN: spiral-opt %s --tosa-to-ol --expand-ol --vectorize=4 | %{stages} | %{run}

// PLACED: sigma.join
// PLACED: 17592186044416 * part

func.func private @printMemrefF32(tensor<*xf32>)

// CHECK:      [36, -4, -4, -4]
// CHECK-NEXT: [-16, 0, 0, 0]
// CHECK:      [1, 5, 1, -3]
// CHECK-NEXT: [1, 1, 1, 1]
!t = tensor<1x2x4xf32>
func.func @main() {
  %re = arith.constant dense<[[[1., 2., 3., 4.], [5., 6., 7., 8.]]]> : !t
  %im = arith.constant dense<[[[1., 0., 0., 0.], [0., 0., 0., 0.]]]> : !t
  %a, %b = tosa.fft2d %re, %im {inverse = false} : (!t, !t) -> (!t, !t)
  %real = tensor.cast %a : !t to tensor<*xf32>
  %imaginary = tensor.cast %b : !t to tensor<*xf32>
  call @printMemrefF32(%real) : (tensor<*xf32>) -> ()
  call @printMemrefF32(%imaginary) : (tensor<*xf32>) -> ()
  return
}
