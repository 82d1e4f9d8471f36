// RUN: spiral-translate --export-c %s | FileCheck %s
// RUN: spiral-translate --export-c --name=other %s | FileCheck %s --check-prefix=NAMED

// The array that is written comes first, whatever the function's order.

// CHECK:      typedef float axpy_v4f
// CHECK:      void axpy(float *__restrict out, const float *__restrict in) {
// CHECK-NEXT:   for (long j0 = 0; j0 < 4096; j0 += 4) {
// CHECK-NEXT:     axpy_v4f t0 = *(const axpy_v4f *)&in[j0];
// CHECK-NEXT:     axpy_v4f t1 = *(const axpy_v4f *)&out[j0];
// CHECK-NEXT:     axpy_v4f t2 = t1 - 0.33333334f * t0;
// CHECK-NEXT:     *(axpy_v4f *)&out[j0] = t2;
// CHECK-NEXT:   }
// CHECK:      void axpy_with_scratch(float *out, const float *in, void *scratch) {
// NAMED: void other(
func.func @axpy(%x: memref<4096xf32>, %y: memref<4096xf32>) {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %n = arith.constant 4096 : index
  scf.for %i = %c0 to %n step %c4 {
    %a = icode.constant <-1/3> : vector<4xf32>
    %u = icode.load %x[%i] : memref<4096xf32>, vector<4xf32>
    %v = icode.load %y[%i] : memref<4096xf32>, vector<4xf32>
    %p = icode.mul %a, %u : vector<4xf32>
    %s = icode.add %p, %v : vector<4xf32>
    icode.store %s, %y[%i] : memref<4096xf32>, vector<4xf32>
  }
  return
}
