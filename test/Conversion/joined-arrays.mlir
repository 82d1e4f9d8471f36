// RUN: spiral-opt %s --sigma-to-icode --verify-diagnostics

func.func @crossing(%y: memref<4xf64>, %a: memref<2xf64>, %b: memref<2xf64>) {
  %x = sigma.join %a, %b : memref<2xf64>, memref<2xf64> to memref<17592186044418xf64>
  %f = ol.butterfly : !ol.op<f64, 2 -> 2>
  sigma.loop %j < 2 {
    // expected-error @+1 {{has a loop that crosses between joined arrays}}
    sigma.run %y[i + 2 * %j] = %f(%x[i + 17592186044416 * %j])
        : !ol.op<f64, 2 -> 2>, memref<4xf64>, memref<17592186044418xf64>
  }
  return
}
