module attributes {ol.version = 1 : i64} {
  func.func @dft_64(%arg0: memref<64xcomplex<f64>>) -> memref<64xcomplex<f64>> {
    %alloc = memref.alloc() {alignment = 64 : i64} : memref<64xcomplex<f64>>
    sigma.loop %j < 4 {
      sigma.loop lane %k < 2 {
        %sum = sigma.sum %l < 4 {
          %S = sigma.scatter [4 * i + %l] : !ol.op<complex<f64>, 2 -> 8>
          %F2 = ol.butterfly : !ol.op<complex<f64>, 2 -> 2>
          %D = ol.diagonal omega(8, -1) at [i, %l] : !ol.op<complex<f64>, 2 -> 2>
          %G = sigma.gather [4 * i + %l] : !ol.op<complex<f64>, 8 -> 2>
          %compose_1 = ol.compose %S<2 -> 8>, %F2<2>, %D<2>, %G<8 -> 2> : !ol.op<complex<f64>, 8 -> 8>
          ol.yield %compose_1 : !ol.op<complex<f64>, 8 -> 8>
        } : !ol.op<complex<f64>, 8 -> 8>
        %sum_0 = sigma.sum %l < 2 {
          %sum_1 = sigma.sum %m < 2 {
            %S = sigma.scatter [4 * %l + 2 * i + %m] : !ol.op<complex<f64>, 2 -> 8>
            %F2 = ol.butterfly : !ol.op<complex<f64>, 2 -> 2>
            %D = ol.diagonal omega(4, -1) at [i, %m] : !ol.op<complex<f64>, 2 -> 2>
            %G = sigma.gather [2 * i + %m] : !ol.op<complex<f64>, 4 -> 2>
            %compose_4 = ol.compose %S<2 -> 8>, %F2<2>, %D<2>, %G<4 -> 2> : !ol.op<complex<f64>, 4 -> 8>
            ol.yield %compose_4 : !ol.op<complex<f64>, 4 -> 8>
          } : !ol.op<complex<f64>, 4 -> 8>
          %sum_2 = sigma.sum %m < 2 {
            %S = sigma.scatter [2 * %m + i] : !ol.op<complex<f64>, 2 -> 4>
            %F2 = ol.butterfly : !ol.op<complex<f64>, 2 -> 2>
            %G = sigma.gather [4 * i + 2 * %m + %l] : !ol.op<complex<f64>, 8 -> 2>
            %compose_4 = ol.compose %S<2 -> 4>, %F2<2>, %G<8 -> 2> : !ol.op<complex<f64>, 8 -> 4>
            ol.yield %compose_4 : !ol.op<complex<f64>, 8 -> 4>
          } : !ol.op<complex<f64>, 8 -> 4>
          %compose_3 = ol.compose %sum_1<4 -> 8>, %sum_2<8 -> 4> : !ol.op<complex<f64>, 8 -> 8>
          ol.yield %compose_3 : !ol.op<complex<f64>, 8 -> 8>
        } : !ol.op<complex<f64>, 8 -> 8>
        %compose = ol.compose %sum, %sum_0 : !ol.op<complex<f64>, 8 -> 8>
        %kernel = sigma.kernel %compose : !ol.op<complex<f64>, 8 -> 8>
        sigma.run %alloc[32 * %j + 16 * %k + 4 * (i floordiv 2) + 2 * part + i mod 2] = %kernel(%arg0[16 * i + 4 * %j + 2 * %k + part]) : !ol.op<complex<f64>, 8 -> 8>, memref<64xcomplex<f64>>, memref<64xcomplex<f64>>
      }
    }
    sigma.loop %j < 4 {
      sigma.loop lane %k < 2 {
        %sum = sigma.sum %l < 4 {
          %S = sigma.scatter [4 * i + %l] : !ol.op<complex<f64>, 2 -> 8>
          %F2 = ol.butterfly : !ol.op<complex<f64>, 2 -> 2>
          %D_2 = ol.diagonal omega(8, -1) at [i, %l] : !ol.op<complex<f64>, 2 -> 2>
          %G = sigma.gather [4 * i + %l] : !ol.op<complex<f64>, 8 -> 2>
          %compose_3 = ol.compose %S<2 -> 8>, %F2<2>, %D_2<2>, %G<8 -> 2> : !ol.op<complex<f64>, 8 -> 8>
          ol.yield %compose_3 : !ol.op<complex<f64>, 8 -> 8>
        } : !ol.op<complex<f64>, 8 -> 8>
        %sum_0 = sigma.sum %l < 2 {
          %sum_2 = sigma.sum %m < 2 {
            %S = sigma.scatter [4 * %l + 2 * i + %m] : !ol.op<complex<f64>, 2 -> 8>
            %F2 = ol.butterfly : !ol.op<complex<f64>, 2 -> 2>
            %D_5 = ol.diagonal omega(4, -1) at [i, %m] : !ol.op<complex<f64>, 2 -> 2>
            %G = sigma.gather [2 * i + %m] : !ol.op<complex<f64>, 4 -> 2>
            %compose_6 = ol.compose %S<2 -> 8>, %F2<2>, %D_5<2>, %G<4 -> 2> : !ol.op<complex<f64>, 4 -> 8>
            ol.yield %compose_6 : !ol.op<complex<f64>, 4 -> 8>
          } : !ol.op<complex<f64>, 4 -> 8>
          %sum_3 = sigma.sum %m < 2 {
            %S = sigma.scatter [2 * %m + i] : !ol.op<complex<f64>, 2 -> 4>
            %F2 = ol.butterfly : !ol.op<complex<f64>, 2 -> 2>
            %G = sigma.gather [4 * i + 2 * %m + %l] : !ol.op<complex<f64>, 8 -> 2>
            %compose_5 = ol.compose %S<2 -> 4>, %F2<2>, %G<8 -> 2> : !ol.op<complex<f64>, 8 -> 4>
            ol.yield %compose_5 : !ol.op<complex<f64>, 8 -> 4>
          } : !ol.op<complex<f64>, 8 -> 4>
          %compose_4 = ol.compose %sum_2<4 -> 8>, %sum_3<8 -> 4> : !ol.op<complex<f64>, 8 -> 8>
          ol.yield %compose_4 : !ol.op<complex<f64>, 8 -> 8>
        } : !ol.op<complex<f64>, 8 -> 8>
        %compose = ol.compose %sum, %sum_0 : !ol.op<complex<f64>, 8 -> 8>
        %kernel = sigma.kernel %compose : !ol.op<complex<f64>, 8 -> 8>
        %D = ol.diagonal omega(64, -1) at [i, 2 * %j + %k] : !ol.op<complex<f64>, 8 -> 8>
        %compose_1 = ol.compose %kernel, %D : !ol.op<complex<f64>, 8 -> 8>
        sigma.run %alloc[16 * i + 4 * %j + 2 * %k + part] = %compose_1(%alloc[16 * i + 4 * %j + 2 * part + %k]) : !ol.op<complex<f64>, 8 -> 8>, memref<64xcomplex<f64>>, memref<64xcomplex<f64>>
      }
    }
    return %alloc : memref<64xcomplex<f64>>
  }
}

