// The DFT of (0, 1, ..., 7). docs/getting-started.md follows it through the dialects.

func.func @dft8(%x: tensor<8xcomplex<f64>>) -> tensor<8xcomplex<f64>> {
  %f = ol.dft 8 : !ol.op<complex<f64>, 8 -> 8>
  %y = ol.apply %f(%x) : (tensor<8xcomplex<f64>>) -> tensor<8xcomplex<f64>>
  return %y : tensor<8xcomplex<f64>>
}

func.func private @printMemrefC64(tensor<*xcomplex<f64>>) attributes {llvm.emit_c_interface}

func.func @main() {
  %x = arith.constant dense<[(0.0, 0.0), (1.0, 0.0), (2.0, 0.0), (3.0, 0.0),
                             (4.0, 0.0), (5.0, 0.0), (6.0, 0.0), (7.0, 0.0)]>
      : tensor<8xcomplex<f64>>
  %y = call @dft8(%x) : (tensor<8xcomplex<f64>>) -> tensor<8xcomplex<f64>>
  %any = tensor.cast %y : tensor<8xcomplex<f64>> to tensor<*xcomplex<f64>>
  call @printMemrefC64(%any) : (tensor<*xcomplex<f64>>) -> ()
  return
}
