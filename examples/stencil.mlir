// One Jacobi sweep on a grid of 64 × 64 points, written by hand in scalar icode:
//   out[r][c] = (in[r-1][c] + in[r][c-1] + in[r][c+1] + in[r+1][c]) / 4
// The border of `out` is left alone. Try
//   spiral-tune examples/stencil.mlir --budget=5 -o stencil.so

func.func @stencil(%out: memref<4096xf64>, %in: memref<4096xf64>) {
  %c1 = arith.constant 1 : index
  %c63 = arith.constant 63 : index
  %c64 = arith.constant 64 : index
  %quarter = icode.constant <1/4> : f64
  scf.for %r = %c1 to %c63 step %c1 {
    %row = arith.muli %r, %c64 : index
    scf.for %c = %c1 to %c63 step %c1 {
      %at = arith.addi %row, %c : index
      %north = icode.load %in[%at + -64] : memref<4096xf64>, f64
      %west = icode.load %in[%at + -1] : memref<4096xf64>, f64
      %east = icode.load %in[%at + 1] : memref<4096xf64>, f64
      %south = icode.load %in[%at + 64] : memref<4096xf64>, f64
      %column = icode.add %north, %south : f64
      %across = icode.add %west, %east : f64
      %sum = icode.add %column, %across : f64
      %mean = icode.mul %quarter, %sum : f64
      icode.store %mean, %out[%at] : memref<4096xf64>, f64
    }
  }
  return
}
