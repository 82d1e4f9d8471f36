module attributes {ol.version = 1 : i64} {
  func.func @dft_64(%arg0: tensor<64xcomplex<f64>>) -> tensor<64xcomplex<f64>> {
    %sum = sigma.sum %j < 4 {
      %sum_1 = sigma.sum lane %k < 2 {
        %sum_2 = sigma.sum %l < 4 {
          %F2 = ol.butterfly : !ol.op<complex<f64>, 2 -> 2>
          %S_6 = sigma.scatter [4 * i + %l] : !ol.op<complex<f64>, 2 -> 8>
          %G_7 = sigma.gather [4 * i + %l] : !ol.op<complex<f64>, 8 -> 2>
          %D = ol.diagonal omega(8, -1) at [i, %l] : !ol.op<complex<f64>, 2 -> 2>
          %compose_8 = ol.compose %S_6<2 -> 8>, %F2<2>, %D<2>, %G_7<8 -> 2> : !ol.op<complex<f64>, 8 -> 8>
          ol.yield %compose_8 : !ol.op<complex<f64>, 8 -> 8>
        } : !ol.op<complex<f64>, 8 -> 8>
        %sum_3 = sigma.sum %l < 2 {
          %sum_6 = sigma.sum %m < 2 {
            %F2 = ol.butterfly : !ol.op<complex<f64>, 2 -> 2>
            %G_9 = sigma.gather [2 * i + %m] : !ol.op<complex<f64>, 4 -> 2>
            %S_10 = sigma.scatter [4 * %l + 2 * i + %m] : !ol.op<complex<f64>, 2 -> 8>
            %D = ol.diagonal omega(4, -1) at [i, %m] : !ol.op<complex<f64>, 2 -> 2>
            %compose_11 = ol.compose %S_10<2 -> 8>, %F2<2>, %D<2>, %G_9<4 -> 2> : !ol.op<complex<f64>, 4 -> 8>
            ol.yield %compose_11 : !ol.op<complex<f64>, 4 -> 8>
          } : !ol.op<complex<f64>, 4 -> 8>
          %sum_7 = sigma.sum %m < 2 {
            %F2 = ol.butterfly : !ol.op<complex<f64>, 2 -> 2>
            %S_9 = sigma.scatter [2 * %m + i] : !ol.op<complex<f64>, 2 -> 4>
            %G_10 = sigma.gather [4 * i + 2 * %m + %l] : !ol.op<complex<f64>, 8 -> 2>
            %compose_11 = ol.compose %S_9<2 -> 4>, %F2<2>, %G_10<8 -> 2> : !ol.op<complex<f64>, 8 -> 4>
            ol.yield %compose_11 : !ol.op<complex<f64>, 8 -> 4>
          } : !ol.op<complex<f64>, 8 -> 4>
          %compose_8 = ol.compose %sum_6<4 -> 8>, %sum_7<8 -> 4> : !ol.op<complex<f64>, 8 -> 8>
          ol.yield %compose_8 : !ol.op<complex<f64>, 8 -> 8>
        } : !ol.op<complex<f64>, 8 -> 8>
        %compose_4 = ol.compose %sum_2, %sum_3 : !ol.op<complex<f64>, 8 -> 8>
        %kernel = sigma.kernel %compose_4 : !ol.op<complex<f64>, 8 -> 8>
        %S = sigma.scatter [8 * i + 2 * %j + %k] : !ol.op<complex<f64>, 8 -> 64>
        %G = sigma.gather [8 * i + 2 * %j + %k] : !ol.op<complex<f64>, 64 -> 8>
        %compose_5 = ol.compose %S<8 -> 64>, %kernel<8>, %G<64 -> 8> : !ol.op<complex<f64>, 64 -> 64>
        ol.yield %compose_5 : !ol.op<complex<f64>, 64 -> 64>
      } : !ol.op<complex<f64>, 64 -> 64>
      ol.yield %sum_1 : !ol.op<complex<f64>, 64 -> 64>
    } : !ol.op<complex<f64>, 64 -> 64>
    %sum_0 = sigma.sum %j < 4 {
      %sum_1 = sigma.sum lane %k < 2 {
        %sum_2 = sigma.sum %l < 4 {
          %F2 = ol.butterfly : !ol.op<complex<f64>, 2 -> 2>
          %S_6 = sigma.scatter [4 * i + %l] : !ol.op<complex<f64>, 2 -> 8>
          %G_7 = sigma.gather [4 * i + %l] : !ol.op<complex<f64>, 8 -> 2>
          %D_8 = ol.diagonal omega(8, -1) at [i, %l] : !ol.op<complex<f64>, 2 -> 2>
          %compose_9 = ol.compose %S_6<2 -> 8>, %F2<2>, %D_8<2>, %G_7<8 -> 2> : !ol.op<complex<f64>, 8 -> 8>
          ol.yield %compose_9 : !ol.op<complex<f64>, 8 -> 8>
        } : !ol.op<complex<f64>, 8 -> 8>
        %sum_3 = sigma.sum %l < 2 {
          %sum_6 = sigma.sum %m < 2 {
            %F2 = ol.butterfly : !ol.op<complex<f64>, 2 -> 2>
            %G_9 = sigma.gather [2 * i + %m] : !ol.op<complex<f64>, 4 -> 2>
            %S_10 = sigma.scatter [4 * %l + 2 * i + %m] : !ol.op<complex<f64>, 2 -> 8>
            %D_11 = ol.diagonal omega(4, -1) at [i, %m] : !ol.op<complex<f64>, 2 -> 2>
            %compose_12 = ol.compose %S_10<2 -> 8>, %F2<2>, %D_11<2>, %G_9<4 -> 2> : !ol.op<complex<f64>, 4 -> 8>
            ol.yield %compose_12 : !ol.op<complex<f64>, 4 -> 8>
          } : !ol.op<complex<f64>, 4 -> 8>
          %sum_7 = sigma.sum %m < 2 {
            %F2 = ol.butterfly : !ol.op<complex<f64>, 2 -> 2>
            %S_9 = sigma.scatter [2 * %m + i] : !ol.op<complex<f64>, 2 -> 4>
            %G_10 = sigma.gather [4 * i + 2 * %m + %l] : !ol.op<complex<f64>, 8 -> 2>
            %compose_11 = ol.compose %S_9<2 -> 4>, %F2<2>, %G_10<8 -> 2> : !ol.op<complex<f64>, 8 -> 4>
            ol.yield %compose_11 : !ol.op<complex<f64>, 8 -> 4>
          } : !ol.op<complex<f64>, 8 -> 4>
          %compose_8 = ol.compose %sum_6<4 -> 8>, %sum_7<8 -> 4> : !ol.op<complex<f64>, 8 -> 8>
          ol.yield %compose_8 : !ol.op<complex<f64>, 8 -> 8>
        } : !ol.op<complex<f64>, 8 -> 8>
        %compose_4 = ol.compose %sum_2, %sum_3 : !ol.op<complex<f64>, 8 -> 8>
        %kernel = sigma.kernel %compose_4 : !ol.op<complex<f64>, 8 -> 8>
        %S = sigma.scatter [8 * i + 2 * %j + %k] : !ol.op<complex<f64>, 8 -> 64>
        %D = ol.diagonal omega(64, -1) at [i, 2 * %j + %k] : !ol.op<complex<f64>, 8 -> 8>
        %G = sigma.gather [16 * %j + 8 * %k + i] : !ol.op<complex<f64>, 64 -> 8>
        %compose_5 = ol.compose %S<8 -> 64>, %kernel<8>, %D<8>, %G<64 -> 8> : !ol.op<complex<f64>, 64 -> 64>
        ol.yield %compose_5 : !ol.op<complex<f64>, 64 -> 64>
      } : !ol.op<complex<f64>, 64 -> 64>
      ol.yield %sum_1 : !ol.op<complex<f64>, 64 -> 64>
    } : !ol.op<complex<f64>, 64 -> 64>
    %compose = ol.compose %sum_0, %sum : !ol.op<complex<f64>, 64 -> 64>
    %0 = ol.apply %compose(%arg0) : (tensor<64xcomplex<f64>>) -> tensor<64xcomplex<f64>>
    return %0 : tensor<64xcomplex<f64>>
  }
}

