// RUN: not spiral-compile %s --exact='I(2)' 2>&1 | FileCheck %s

func.func @copy(%in: memref<2xf64>, %out: memref<2xf64>) {
  icode.parallel %t < 2 {
    %x = icode.load %in[%t] : memref<2xf64>, f64
    // CHECK: [[@LINE+1]]:5: error: 'icode.store' op races with another thread for real 0
    icode.store %x, %out[0] : memref<2xf64>, f64
  }
  return
}
