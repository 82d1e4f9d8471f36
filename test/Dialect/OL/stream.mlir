// RUN: spiral-opt %s --stream='width=2 radix=2 iterative' | FileCheck %s --check-prefix=TAG
// TAG: ol.tagged [#ol.stream<2, radix = 2, iterative = true>] %dft

// Each factor becomes a unit, and the identity on the left of one is time.
// RUN: spiral-opt %s --stream=4 --expand-ol=check-rules | spiral-opt | FileCheck %s
// CHECK-NOT: ol.tagged
// CHECK: %[[KERNEL:streamed_[0-9]+]] = ol.streamed <4> %unrolled
// CHECK: ol.tensor %{{I[_0-9]*}}<4>, %[[KERNEL]]<4>
// CHECK: ol.streamed <4> %T
// CHECK: ol.derived {{.*}} <dit<4, 4>{{.*}} for [#ol.stream<4>]

// RUN: spiral-opt %s --stream='width=2 radix=2 iterative' --expand-ol=check-rules | FileCheck %s --check-prefix=PEASE
// PEASE: ol.derived {{.*}} <pease<2>

// A stream takes the place of other tags.
// RUN: spiral-opt %s --vectorize=4 --stream=4 --expand-ol --ol-to-rtl -o %t
// RUN: spiral-opt %s --stream=4 --expand-ol --ol-to-rtl | diff - %t

// A streamed formula is still a formula.
// RUN: spiral-opt %s --stream=4 --expand-ol -o %t.mlir && spiral-compile %t.mlir --type=f64 --verify -o %t.so

// RUN: not spiral-opt %s --ol-to-rtl 2>&1 | FileCheck %s --check-prefix=EARLY
// EARLY: error: 'ol.dft' op is not streamed; run --stream and --expand-ol first
// RUN: not spiral-opt %s --stream=0 2>&1 | FileCheck %s --check-prefix=WIDTH
// WIDTH: error: the number of elements in a cycle must be from 1 to 4096, not 0

func.func @dft(%x: tensor<16xcomplex<f64>>) -> tensor<16xcomplex<f64>> {
  %dft = ol.dft 16 : !ol.op<complex<f64>, 16 -> 16>
  %y = ol.apply %dft(%x) : (tensor<16xcomplex<f64>>) -> tensor<16xcomplex<f64>>
  return %y : tensor<16xcomplex<f64>>
}
