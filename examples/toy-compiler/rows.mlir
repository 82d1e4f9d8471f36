func.func private @print(f64, f64)

// For any number of rows.
func.func @spectra(%x: tensor<?x3xcomplex<f64>>) -> tensor<?x3xcomplex<f64>> {
  %y = "toy.fft"(%x) : (tensor<?x3xcomplex<f64>>) -> tensor<?x3xcomplex<f64>>
  return %y : tensor<?x3xcomplex<f64>>
}

func.func @main() {
  %two = arith.constant dense<[[(1.0, 0.0), (2.0, 0.0), (4.0, 0.0)],
                               [(0.0, 1.0), (1.0, 0.0), (0.0, 0.0)]]> : tensor<2x3xcomplex<f64>>
  %x = tensor.cast %two : tensor<2x3xcomplex<f64>> to tensor<?x3xcomplex<f64>>
  %y = call @spectra(%x) : (tensor<?x3xcomplex<f64>>) -> tensor<?x3xcomplex<f64>>

  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  scf.for %row = %c0 to %c2 step %c1 {
    scf.for %k = %c0 to %c3 step %c1 {
      %z = tensor.extract %y[%row, %k] : tensor<?x3xcomplex<f64>>
      %re = complex.re %z : complex<f64>
      %im = complex.im %z : complex<f64>
      func.call @print(%re, %im) : (f64, f64) -> ()
    }
  }
  return
}
