// RUN: spiral-opt %s --split-input-file --verify-diagnostics --icode-join-accesses --icode-to-gpu --cse \
// RUN:   | FileCheck %s
// RUN: spiral-opt %root/examples/dft8.mlir --spiral-to-gpu='shared-bytes=32768 threads=256' \
// RUN:   | FileCheck %s --check-prefix=PIPELINE
// PIPELINE: gpu.func @{{.*}} kernel
// PIPELINE: gpu.launch_func

// Of 40 iterations, 8 threads run a second. The stores wait behind a barrier.
// CHECK-LABEL: gpu.func @swap_0(
// CHECK-SAME:    known_block_size = array<i32: 32, 1, 1>
// CHECK:       %[[THREAD:.*]] = gpu.thread_id x
// CHECK:       icode.load {{.*}} vector<2xf32>
// CHECK:       %[[ACTIVE:.*]] = arith.cmpi slt, %[[THREAD]], %c8
// CHECK:       %[[HELD:.*]] = scf.if %[[ACTIVE]] -> (vector<2xf32>)
// CHECK:       gpu.barrier
// CHECK:       icode.store
// CHECK:       scf.if %[[ACTIVE]] {
// CHECK:         icode.store %[[HELD]]
// CHECK:       gpu.launch_func @swap_kernels::@swap_0 blocks in (%c1, %c1, %c1) threads in (%c32, %c1, %c1)
func.func @swap(%x: memref<80xf32>) {
  %two = arith.constant 2 : index
  %back = arith.constant -2 : index
  icode.grid %b < 1 {
    icode.parallel buffered %t < 32 {
      icode.share %j < 40 {
        %from = arith.muli %j, %two : index
        %to = arith.muli %j, %back : index
        %re = icode.load %x[%from] : memref<80xf32>, f32
        %im = icode.load %x[%from + 1] : memref<80xf32>, f32
        icode.store %re, %x[%to + 78] : memref<80xf32>, f32
        icode.store %im, %x[%to + 79] : memref<80xf32>, f32
      }
    }
  }
  return
}

// -----

// At an odd stride, neighbours may be misaligned.
// CHECK-LABEL: gpu.func @odd_0(
// CHECK:     gpu.dynamic_shared_memory
// CHECK-NOT: vector<
// CHECK:     %[[BYTES:.*]] = arith.constant 384 : i32
// CHECK:     dynamic_shared_memory_size %[[BYTES]]
func.func @odd(%x: memref<96xf32>) {
  %three = arith.constant 3 : index
  icode.grid %b < 1 {
    %shared = memref.alloca() : memref<96xf32>
    icode.parallel %t < 32 {
      icode.share %j < 32 {
        %k = arith.muli %j, %three : index
        %re = icode.load %x[%k] : memref<96xf32>, f32
        %im = icode.load %x[%k + 1] : memref<96xf32>, f32
        icode.store %re, %shared[%k] : memref<96xf32>, f32
        icode.store %im, %shared[%k + 1] : memref<96xf32>, f32
      }
    }
  }
  return
}

// -----

func.func @loads_late(%x: memref<64xf32>) {
  icode.grid %b < 1 {
    icode.parallel %t < 32 {
      // expected-error @+1 {{runs on a GPU only as straight-line code without masks, that loads before it stores}}
      icode.share %j < 32 {
        %c = icode.constant <1> : f32
        icode.store %c, %x[%j] : memref<64xf32>, f32
        %v = icode.load %x[%j] : memref<64xf32>, f32
        icode.store %v, %x[%j + 32] : memref<64xf32>, f32
      }
    }
  }
  return
}

// -----

func.func @unshared(%x: memref<32xf32>, %c: f32) {
  icode.grid %b < 1 {
    icode.parallel %t < 32 {
      // expected-error @+1 {{must stand in an icode.share to run on a GPU}}
      icode.store %c, %x[%t] : memref<32xf32>, f32
    }
  }
  return
}

// -----

func.func @too_long() {
  icode.grid %b < 1 {
    icode.parallel %t < 1 {
      // expected-error @+1 {{gives a GPU's thread more than 4096 iterations}}
      icode.share %j < 5000 {}
    }
  }
  return
}

// -----

func.func @unequal() {
  // expected-error @+1 {{needs stages that have one number of threads}}
  icode.grid %b < 1 {
    icode.parallel %t < 32 {}
    icode.parallel %t < 64 {}
  }
  return
}

// -----

func.func @outside_a_stage(%x: memref<1xf32>, %c: f32) {
  // expected-error @+1 {{may hold stages, shared memory and pure ops, but has icode.store}}
  icode.grid %b < 1 {
    icode.store %c, %x[0] : memref<1xf32>, f32
  }
  return
}

// -----

func.func @in_a_stage() {
  icode.parallel %t < 2 {
    // expected-error @+1 {{cannot stand in another, or in a stage}}
    icode.grid %b < 1 {}
  }
  return
}

// -----

func.func @buffered_on_a_cpu() {
  // expected-error @+1 {{can be buffered only in an icode.grid}}
  icode.parallel buffered %t < 2 {}
  return
}
