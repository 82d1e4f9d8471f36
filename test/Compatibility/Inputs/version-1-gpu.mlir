module attributes {ol.metric = "time", ol.version = 1 : i64} {
  func.func @tensor_i_8_dft_64(%arg0: tensor<512xcomplex<f32>>) -> tensor<512xcomplex<f32>> attributes {ol.settings = #ol.settings<staged = 1>} {
    %I = ol.identity 8 : !ol.op<complex<f32>, 8 -> 8>
    %dft = ol.dft 64 : !ol.op<complex<f32>, 64 -> 64>
    %F2 = ol.butterfly : !ol.op<complex<f32>, 2 -> 2>
    %I_0 = ol.identity 2 : !ol.op<complex<f32>, 2 -> 2>
    %tensor = ol.tensor %F2<2>, %I_0<2> : !ol.op<complex<f32>, 4 -> 4>
    %T = ol.twiddle 4, 2 : !ol.op<complex<f32>, 4 -> 4>
    %I_1 = ol.identity 2 : !ol.op<complex<f32>, 2 -> 2>
    %F2_2 = ol.butterfly : !ol.op<complex<f32>, 2 -> 2>
    %tensor_3 = ol.tensor %I_1<2>, %F2_2<2> : !ol.op<complex<f32>, 4 -> 4>
    %L = ol.stride 4, 2 : !ol.op<complex<f32>, 4 -> 4>
    %compose = ol.compose %tensor, %T, %tensor_3, %L : !ol.op<complex<f32>, 4 -> 4>
    %I_4 = ol.identity 4 : !ol.op<complex<f32>, 4 -> 4>
    %tensor_5 = ol.tensor %compose<4>, %I_4<4> : !ol.op<complex<f32>, 16 -> 16>
    %T_6 = ol.twiddle 16, 4 : !ol.op<complex<f32>, 16 -> 16>
    %I_7 = ol.identity 4 : !ol.op<complex<f32>, 4 -> 4>
    %F2_8 = ol.butterfly : !ol.op<complex<f32>, 2 -> 2>
    %I_9 = ol.identity 2 : !ol.op<complex<f32>, 2 -> 2>
    %tensor_10 = ol.tensor %F2_8<2>, %I_9<2> : !ol.op<complex<f32>, 4 -> 4>
    %T_11 = ol.twiddle 4, 2 : !ol.op<complex<f32>, 4 -> 4>
    %I_12 = ol.identity 2 : !ol.op<complex<f32>, 2 -> 2>
    %F2_13 = ol.butterfly : !ol.op<complex<f32>, 2 -> 2>
    %tensor_14 = ol.tensor %I_12<2>, %F2_13<2> : !ol.op<complex<f32>, 4 -> 4>
    %L_15 = ol.stride 4, 2 : !ol.op<complex<f32>, 4 -> 4>
    %compose_16 = ol.compose %tensor_10, %T_11, %tensor_14, %L_15 : !ol.op<complex<f32>, 4 -> 4>
    %tensor_17 = ol.tensor %I_7<4>, %compose_16<4> : !ol.op<complex<f32>, 16 -> 16>
    %L_18 = ol.stride 16, 4 : !ol.op<complex<f32>, 16 -> 16>
    %compose_19 = ol.compose %tensor_5, %T_6, %tensor_17, %L_18 : !ol.op<complex<f32>, 16 -> 16>
    %unrolled = ol.unrolled %compose_19 : !ol.op<complex<f32>, 16 -> 16>
    %I_20 = ol.identity 4 : !ol.op<complex<f32>, 4 -> 4>
    %T_21 = ol.twiddle 64, 4 : !ol.op<complex<f32>, 64 -> 64>
    %L_22 = ol.stride 64, 16 : !ol.op<complex<f32>, 64 -> 64>
    %F2_23 = ol.butterfly : !ol.op<complex<f32>, 2 -> 2>
    %I_24 = ol.identity 2 : !ol.op<complex<f32>, 2 -> 2>
    %tensor_25 = ol.tensor %F2_23<2>, %I_24<2> : !ol.op<complex<f32>, 4 -> 4>
    %T_26 = ol.twiddle 4, 2 : !ol.op<complex<f32>, 4 -> 4>
    %I_27 = ol.identity 2 : !ol.op<complex<f32>, 2 -> 2>
    %F2_28 = ol.butterfly : !ol.op<complex<f32>, 2 -> 2>
    %tensor_29 = ol.tensor %I_27<2>, %F2_28<2> : !ol.op<complex<f32>, 4 -> 4>
    %L_30 = ol.stride 4, 2 : !ol.op<complex<f32>, 4 -> 4>
    %compose_31 = ol.compose %tensor_25, %T_26, %tensor_29, %L_30 : !ol.op<complex<f32>, 4 -> 4>
    %unrolled_32 = ol.unrolled %compose_31 : !ol.op<complex<f32>, 4 -> 4>
    %I_33 = ol.identity 16 : !ol.op<complex<f32>, 16 -> 16>
    %tensor_34 = ol.tensor %unrolled<16>, %I_20<4> : !ol.op<complex<f32>, 64 -> 64>
    %tensor_35 = ol.tensor %unrolled_32<4>, %I_33<16> : !ol.op<complex<f32>, 64 -> 64>
    %compose_36 = ol.compose %tensor_34, %T_21, %L_22, %tensor_35 : !ol.op<complex<f32>, 64 -> 64>
    %derived = ol.derived %compose_36 from %dft by user <stockham<4, 16>(dit<4, 4>(dit<2, 2>(butterfly, butterfly), dit<2, 2>(butterfly, butterfly)), unroll(dit<2, 2>(butterfly, butterfly)))> for [#ol.block] : !ol.op<complex<f32>, 64 -> 64>
    %buffered = ol.buffered 1, %derived : !ol.op<complex<f32>, 64 -> 64>
    %tensor_37 = ol.tensor %I<8>, %buffered<64> : !ol.op<complex<f32>, 512 -> 512>
    %0 = ol.apply %tensor_37(%arg0) : (tensor<512xcomplex<f32>>) -> tensor<512xcomplex<f32>>
    return %0 : tensor<512xcomplex<f32>>
  }
}
