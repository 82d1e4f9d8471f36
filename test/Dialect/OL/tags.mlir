// The tags nest as mpi, smp, cache, vec, whatever the order of the passes.

// DEFINE: %{smp} = --parallelize='threads=2 grain=0'
// DEFINE: %{clean} = --canonicalize --cse
// RUN: spiral-opt %s --vectorize=4 %{smp} --fit-cache=64 --distribute=2 | FileCheck %s --check-prefix=TAGS
// TAGS: ol.tagged [#ol.mpi<2>, #ol.smp<2, 4>, #ol.cache<64>, #ol.vec<4>] %dft

// RUN: spiral-opt %s %{smp} --vectorize=4 --expand-ol --spiral-to-icode -o %t.a
// RUN: spiral-opt %s --expand-ol --vectorize=4 %{clean} %{smp} --spiral-to-icode | diff - %t.a
// RUN: spiral-opt %s --expand-ol %{smp} %{clean} --vectorize=4 --spiral-to-icode | diff - %t.a

// RUN: spiral-opt %s %{smp} --vectorize=4 --expand-ol=check-rules --ol-check-parallel \
// RUN:   | spiral-opt | FileCheck %s --check-prefix=SMP
// SMP: ol.parallel 2, 4,
// SMP: ol.derived {{.*}} <blocked<8, 4, 4>{{.*}} for [#ol.smp<2, 4>, #ol.vec<4>]

// RUN: spiral-opt %s %{smp} --spiral-to-icode | spiral-opt --icode-to-openmp | FileCheck %s --check-prefix=OMP
// OMP: omp.parallel num_threads
// OMP: omp.wsloop schedule(static)
// OMP: omp.wsloop nowait schedule(static)
// OMP-NOT: omp.parallel

// This size does not repay threads.
// RUN: spiral-opt %s --parallelize=2 --expand-ol | not grep parallel
// RUN: not spiral-opt %s --expand-ol --ol-check-parallel 2>&1 | FileCheck %s --check-prefix=SERIAL
// SERIAL: error: serial: one thread computes this
// RUN: not spiral-opt %s --parallelize=2000 2>&1 | FileCheck %s --check-prefix=MANY
// MANY: error: the number of threads must be from 1 to 1024, not 2000

// The three exchanges move strided data only where no loop can pack it.
// RUN: spiral-opt %s --distribute=4 --expand-ol=check-rules | spiral-opt --ol-to-ranks \
// RUN:   | spiral-opt | FileCheck %s --check-prefix=RANKS
// RANKS: func.func @dft(%[[OUT:.*]]: memref<1024xcomplex<f64>>, %[[IN:.*]]: memref<1024xcomplex<f64>>, %[[JOB:.*]]: memref<1xi64>)
// RANKS: sigma.loop rank %j < 4
// RANKS: icode.exchange %[[JOB]], {{.*}} message 512 send 32 receive 512
// RANKS: ol.apply
// RANKS: icode.exchange %[[JOB]], {{.*}} message 512 send 512 receive 512
// RANKS: ol.apply
// RANKS: icode.exchange %[[JOB]], {{.*}} message 512 send 512 receive 32

// Without --ol-to-ranks it remains a function of whole vectors, for any tool.
// RUN: spiral-opt %s --distribute=2 --spiral-to-llvm | mlir-translate --mlir-to-llvmir -o %t.ll
// RUN: spiral-opt %s --distribute=2 --spiral-to-sigma | spiral-translate --export-c | not grep MPI

// Each later stage prints and parses.
// RUN: spiral-opt %s --distribute=2 %{smp} --fit-cache=64 --vectorize=4 --expand-ol --ol-to-ranks \
// RUN:   | spiral-opt --spiral-to-sigma | spiral-opt --sigma-assign-buffers \
// RUN:   | spiral-opt --sigma-stream='prefetched-bytes=1 streamed-bytes=1' | tee %t.b \
// RUN:   | spiral-opt --spiral-to-icode | tee %t.c | spiral-translate --export-c | grep MPI_Alltoall
// RUN: FileCheck %s --check-prefix=STATEMENTS < %t.b
// STATEMENTS: sigma.loop thread
// STATEMENTS-NEXT: sigma.loop share
// STATEMENTS: sigma.prefetch
// STATEMENTS: sigma.run stream
// RUN: FileCheck %s --check-prefix=CODE < %t.c
// CODE: icode.rank
// CODE: icode.parallel
// CODE: icode.prefetch
// CODE: icode.store stream
// CODE: icode.fence

func.func @dft(%x: tensor<4096xcomplex<f64>>) -> tensor<4096xcomplex<f64>> {
  %f = ol.dft 4096 : !ol.op<complex<f64>, 4096 -> 4096>
  %y = ol.apply %f(%x) : (tensor<4096xcomplex<f64>>) -> tensor<4096xcomplex<f64>>
  return %y : tensor<4096xcomplex<f64>>
}
