// The host's own ops stay as they are, although they could be folded.
// RUN: spiral-opt %s --spiral-generate-kernels='cpu=x86-64' --mlir-print-debuginfo --mlir-print-local-scope > %t
// RUN: FileCheck %s --implicit-check-not=' ol.' --implicit-check-not=icode. < %t
// Upstream's folder takes the locations of constants.
// RUN: grep -v llvm.mlir.constant %t | not grep 'loc(unknown)'
// RUN: spiral-opt %s --vectorize=2 --expand-ol --ol-to-sigma --sigma-merge-loops --sigma-assign-buffers \
// RUN:   --sigma-split-loops --sigma-to-icode --icode-to-vector | FileCheck %s --check-prefix=STAGES
// RUN: spiral-opt %s --vectorize=2 --spiral-to-llvm --mlir-print-debuginfo --mlir-print-local-scope \
// RUN:   | grep 'llvm.fadd\|llvm.intr.fmuladd' | not grep -v 'loc(.*\("\(fft\|apply\|again\)"\|manners.mlir\)'
// REQUIRES: x86_64

// It also runs in stock mlir-opt, whose later passes know icode.
// DEFINE: %{plugin} = %built/lib/spiral/SpiralPlugin.so
// DEFINE: %{stock} = mlir-opt --load-dialect-plugin=%{plugin} --load-pass-plugin=%{plugin}
// RUN: %{stock} %s --pass-pipeline='builtin.module(spiral-generate-kernels{cpu=x86-64})' \
// RUN:   --mlir-print-debuginfo --mlir-print-local-scope | diff - %t
// RUN: %{stock} %root/examples/dft8.mlir --pass-pipeline='builtin.module(expand-ol,vectorize{8},spiral-to-llvm)' \
// RUN:   | %mlir-run | grep '(28,0), *(-4,9.65685), *(-4,4), *(-4,1.65685), *(-4,0)'

// CHECK:      func.func private @spiral_kernel_host()
// CHECK:      func.func @host
// CHECK-NEXT:   arith.constant 1
// CHECK-NEXT:   arith.constant 1
// CHECK-NEXT:   arith.addi {{.*}} loc("unused")
// CHECK-NEXT:   call @[[FIRST:spiral_kernel_host_[0-9]+]](%arg1, %arg0) {{.*}} loc("apply")
// CHECK-NEXT:   call @[[FIRST]](%arg0, %arg1) {{.*}} loc("again")
// CHECK-NOT:    call @[[FIRST]](
// CHECK-NEXT:   call @spiral_kernel_host_{{[0-9]+}}(%arg1, %arg0)
// CHECK:      llvm.func internal @spiral_code
// CHECK:        llvm.fadd {{.*}} loc("apply")
// CHECK:      func.func private @[[FIRST]]({{.*}}llvm.linkage = #llvm.linkage<internal>

// STAGES:      func.func @host
// STAGES:        %[[A:.*]] = arith.constant 1 : i32
// STAGES-NEXT:   %[[B:.*]] = arith.constant 1 : i32
// STAGES-NEXT:   arith.addi %[[A]], %[[B]]
func.func private @spiral_kernel_host()

func.func @host(%x: memref<64xcomplex<f64>>, %y: memref<64xcomplex<f64>>) {
  %a = arith.constant 1 : i32
  %b = arith.constant 1 : i32
  %unused = arith.addi %a, %b : i32 loc("unused")
  %f = ol.dft 64 : !ol.op<complex<f64>, 64 -> 64> loc("fft")
  %g = ol.dft 64 root 1 : !ol.op<complex<f64>, 64 -> 64>
  ol.apply %f(%x) into %y : (memref<64xcomplex<f64>>) -> memref<64xcomplex<f64>> loc("apply")
  ol.apply %f(%y) into %x : (memref<64xcomplex<f64>>) -> memref<64xcomplex<f64>> loc("again")
  ol.apply %g(%x) into %y : (memref<64xcomplex<f64>>) -> memref<64xcomplex<f64>>
  return
}
