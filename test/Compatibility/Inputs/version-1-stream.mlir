module attributes {ol.version = 1 : i64} {
  func.func @fft(%arg0: tensor<8xcomplex<f64>>) -> tensor<8xcomplex<f64>> attributes {ol.fixed = #ol.fixed<12, 10>} {
    %dft = ol.dft 8 : !ol.op<complex<f64>, 8 -> 8>
    %L = ol.stride 8, 2 : !ol.op<complex<f64>, 8 -> 8>
    %F2 = ol.butterfly : !ol.op<complex<f64>, 2 -> 2>
    %unrolled = ol.unrolled %F2 : !ol.op<complex<f64>, 2 -> 2>
    %D = ol.diagonal omega(8, -1) at [i mod 2, i floordiv 2] : !ol.op<complex<f64>, 8 -> 8>
    %L_0 = ol.stride 8, 2 : !ol.op<complex<f64>, 8 -> 8>
    %F2_1 = ol.butterfly : !ol.op<complex<f64>, 2 -> 2>
    %unrolled_2 = ol.unrolled %F2_1 : !ol.op<complex<f64>, 2 -> 2>
    %D_3 = ol.diagonal omega(4, -1) at [i mod 2, i floordiv 4] : !ol.op<complex<f64>, 8 -> 8>
    %L_4 = ol.stride 8, 2 : !ol.op<complex<f64>, 8 -> 8>
    %F2_5 = ol.butterfly : !ol.op<complex<f64>, 2 -> 2>
    %unrolled_6 = ol.unrolled %F2_5 : !ol.op<complex<f64>, 2 -> 2>
    %I = ol.identity 2 : !ol.op<complex<f64>, 2 -> 2>
    %L_7 = ol.stride 4, 2 : !ol.op<complex<f64>, 4 -> 4>
    %tensor = ol.tensor %I<2>, %L_7<4> : !ol.op<complex<f64>, 8 -> 8>
    %L_8 = ol.stride 8, 2 : !ol.op<complex<f64>, 8 -> 8>
    %streamed = ol.streamed <2, radix = 2, iterative = true> %L : !ol.op<complex<f64>, 8 -> 8>
    %I_9 = ol.identity 4 : !ol.op<complex<f64>, 4 -> 4>
    %streamed_10 = ol.streamed <2, radix = 2, iterative = true> %unrolled : !ol.op<complex<f64>, 2 -> 2>
    %tensor_11 = ol.tensor %I_9<4>, %streamed_10<2> : !ol.op<complex<f64>, 8 -> 8>
    %streamed_12 = ol.streamed <2, radix = 2, iterative = true> %D : !ol.op<complex<f64>, 8 -> 8>
    %streamed_13 = ol.streamed <2, radix = 2, iterative = true> %L_0 : !ol.op<complex<f64>, 8 -> 8>
    %I_14 = ol.identity 4 : !ol.op<complex<f64>, 4 -> 4>
    %streamed_15 = ol.streamed <2, radix = 2, iterative = true> %unrolled_2 : !ol.op<complex<f64>, 2 -> 2>
    %tensor_16 = ol.tensor %I_14<4>, %streamed_15<2> : !ol.op<complex<f64>, 8 -> 8>
    %streamed_17 = ol.streamed <2, radix = 2, iterative = true> %D_3 : !ol.op<complex<f64>, 8 -> 8>
    %streamed_18 = ol.streamed <2, radix = 2, iterative = true> %L_4 : !ol.op<complex<f64>, 8 -> 8>
    %I_19 = ol.identity 4 : !ol.op<complex<f64>, 4 -> 4>
    %streamed_20 = ol.streamed <2, radix = 2, iterative = true> %unrolled_6 : !ol.op<complex<f64>, 2 -> 2>
    %tensor_21 = ol.tensor %I_19<4>, %streamed_20<2> : !ol.op<complex<f64>, 8 -> 8>
    %streamed_22 = ol.streamed <2, radix = 2, iterative = true> %tensor : !ol.op<complex<f64>, 8 -> 8>
    %streamed_23 = ol.streamed <2, radix = 2, iterative = true> %L_8 : !ol.op<complex<f64>, 8 -> 8>
    %compose = ol.compose %streamed, %tensor_11, %streamed_12, %streamed_13, %tensor_16, %streamed_17, %streamed_18, %tensor_21, %streamed_22, %streamed_23 : !ol.op<complex<f64>, 8 -> 8>
    %derived = ol.derived %compose from %dft by time <pease<2>(unroll(butterfly), unroll(butterfly), unroll(butterfly))> for [#ol.stream<2, radix = 2, iterative = true>] : !ol.op<complex<f64>, 8 -> 8>
    %scale = ol.scale 1/8, %derived : !ol.op<complex<f64>, 8 -> 8>
    %0 = ol.apply %scale(%arg0) : (tensor<8xcomplex<f64>>) -> tensor<8xcomplex<f64>>
    return %0 : tensor<8xcomplex<f64>>
  }
}
