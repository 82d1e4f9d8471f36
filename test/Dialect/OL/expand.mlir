// RUN: spiral-opt %s --expand-ol | FileCheck %s --check-prefixes=CHECK,SCALAR --implicit-check-not=ol.tagged
// RUN: spiral-opt %s --expand-ol --vectorize=8 | FileCheck %s --check-prefixes=CHECK,VECTOR --implicit-check-not=ol.tagged
// RUN: spiral-opt %s --vectorize=8 --expand-ol | FileCheck %s --check-prefixes=CHECK,VECTOR --implicit-check-not=ol.tagged
// RUN: spiral-opt %s --vectorize=8 | FileCheck %s --check-prefix=TAGGED
// RUN: spiral-opt %s --expand-ol=metric=flops | FileCheck %s --check-prefix=FLOPS
// RUN: not spiral-opt %s --vectorize=6 2>&1 | FileCheck %s --check-prefix=WIDTH
// WIDTH: the number of lanes must be a power of two from 1 to 64, not 6

// CHECK-LABEL: @chosen
// CHECK:       %[[DFT:.*]] = ol.dft 64
// CHECK-NOT:   ol.dft
// SCALAR:      ol.derived %{{.*}} from %[[DFT]] by time <dit<
// VECTOR-DAG:  ol.vector_tensor 8, %unrolled
// VECTOR-DAG:  %[[L:.*]] = ol.stride 64, 8
// VECTOR-DAG:  ol.simd 8, %[[L]]
// VECTOR-DAG:  ol.simd 8, %T
// VECTOR:      ol.derived %{{.*}} from %[[DFT]] by time <short_vector<8, 8>
// TAGGED:      ol.tagged [#ol.vec<8>] %dft
// FLOPS:       by flops <unroll(split_radix(
func.func @chosen(%x: tensor<64xcomplex<f64>>) -> tensor<64xcomplex<f64>> {
  %f = ol.dft 64 : !ol.op<complex<f64>, 64 -> 64>
  %y = ol.apply %f(%x) : (tensor<64xcomplex<f64>>) -> tensor<64xcomplex<f64>>
  return %y : tensor<64xcomplex<f64>>
}

// The user's tree is kept, and takes the lanes that its sizes allow.
// CHECK-LABEL: @pinned
// VECTOR:      ol.vector_tensor 2, %F2
// CHECK:       by user <dif<2, 2>(butterfly, butterfly)>
func.func @pinned() -> !ol.op<complex<f32>, 4 -> 4> {
  %f = ol.dft 4 : !ol.op<complex<f32>, 4 -> 4>
  %p = ol.pin <dif<2, 2>(butterfly, butterfly)> %f : !ol.op<complex<f32>, 4 -> 4>
  return %p : !ol.op<complex<f32>, 4 -> 4>
}

// Transforms too small to fill a vector run one to a lane.
// CHECK-LABEL: @batch
// CHECK:       %[[D:.*]] = ol.derived {{.*}} <prime>
// VECTOR:      ol.vector_tensor 8, %[[D]]<3>
func.func @batch() -> !ol.op<complex<f64>, 48 -> 48> {
  %i = ol.identity 16 : !ol.op<complex<f64>, 16 -> 16>
  %f = ol.dft 3 : !ol.op<complex<f64>, 3 -> 3>
  %t = ol.tensor %i<16>, %f<3> : !ol.op<complex<f64>, 48 -> 48>
  return %t : !ol.op<complex<f64>, 48 -> 48>
}

// CHECK-LABEL: @transposed
// SCALAR-NEXT: ol.stride 15, 5
func.func @transposed() -> !ol.op<f64, 15 -> 15> {
  %l = ol.stride 15, 3 : !ol.op<f64, 15 -> 15>
  %t = ol.transpose %l : !ol.op<f64, 15 -> 15>
  return %t : !ol.op<f64, 15 -> 15>
}
