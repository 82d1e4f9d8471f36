module {
  func.func @PRDFT_half() -> !ol.family<real 2 * m -> complex m + 1> {
    %view = ol.view : !ol.op<f64, 4 -> 2 : complex<f64>>
    %M = ol.matrix <[1, 1, 0, 0, 1, -1, 0, 0]> : !ol.op<f64, 2 -> 4>
    %view_0 = ol.view : !ol.op<complex<f64>, 1 -> 2 : f64>
    %compose = ol.compose %view<4 : f64 -> 2>, %M<2 : f64 -> 4 : f64>, %view_0<1 -> 2 : f64> : !ol.op<complex<f64>, 1 -> 2>
    %0 = ol.family.kernel %compose : (!ol.op<complex<f64>, 1 -> 2>) -> !ol.family<complex 1 -> complex 2>
    %1 = ol.family.scatter[i * m] : !ol.family<complex 2 -> complex m + 1>
    %2 = ol.family.compose %1, %0 : (!ol.family<complex 2 -> complex m + 1>, !ol.family<complex 1 -> complex 2>) -> !ol.family<complex 1 -> complex m + 1>
    %3 = ol.family.gather[0] : !ol.family<complex m -> complex 1>
    %4 = ol.family.compose %2, %3 : (!ol.family<complex 1 -> complex m + 1>, !ol.family<complex m -> complex 1>) -> !ol.family<complex m -> complex m + 1>
    %view_1 = ol.view : !ol.op<f64, 4 -> 2 : complex<f64>>
    %M_2 = ol.matrix <[0, 0, 1, 0, 1, 0, 0, 0, 0, 1, 0, 1, 1, 0, 0, 0, -1, 0, 0, -1, 0, 0, 0, 1]> : !ol.op<f64, 6 -> 4>
    %view_3 = ol.view : !ol.op<complex<f64>, 3 -> 6 : f64>
    %compose_4 = ol.compose %view_1<4 : f64 -> 2>, %M_2<6 : f64 -> 4 : f64>, %view_3<3 -> 6 : f64> : !ol.op<complex<f64>, 3 -> 2>
    %5 = ol.family.kernel %compose_4 : (!ol.op<complex<f64>, 3 -> 2>) -> !ol.family<complex 3 -> complex 2>
    %6 = ol.family.roots 4 * m at[2 * j + m + 2, -1] mean from 2 : !ol.family<complex 3 -> complex 3>
    %7 = ol.family.compose %5, %6 : (!ol.family<complex 3 -> complex 2>, !ol.family<complex 3 -> complex 3>) -> !ol.family<complex 3 -> complex 2>
    %view_5 = ol.view : !ol.op<f64, 6 -> 3 : complex<f64>>
    %M_6 = ol.matrix <[1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, -1, 1, 0, -1, 0, 0, 1, 0, 1]> : !ol.op<f64, 4 -> 6>
    %view_7 = ol.view : !ol.op<complex<f64>, 2 -> 4 : f64>
    %compose_8 = ol.compose %view_5<6 : f64 -> 3>, %M_6<4 : f64 -> 6 : f64>, %view_7<2 -> 4 : f64> : !ol.op<complex<f64>, 2 -> 3>
    %8 = ol.family.kernel %compose_8 : (!ol.op<complex<f64>, 2 -> 3>) -> !ol.family<complex 2 -> complex 3>
    %9 = ol.family.compose %7, %8 : (!ol.family<complex 3 -> complex 2>, !ol.family<complex 2 -> complex 3>) -> !ol.family<complex 2 -> complex 2>
    %10 = ol.family.scatter[i * m + j + 1 - 2 * i - 2 * i * j] : !ol.family<complex 2 -> complex m + 1>
    %11 = ol.family.compose %10, %9 : (!ol.family<complex 2 -> complex m + 1>, !ol.family<complex 2 -> complex 2>) -> !ol.family<complex 2 -> complex m + 1>
    %12 = ol.family.gather[i * m + j + 1 - 2 * i - 2 * i * j] : !ol.family<complex m -> complex 2>
    %13 = ol.family.compose %11, %12 : (!ol.family<complex 2 -> complex m + 1>, !ol.family<complex m -> complex 2>) -> !ol.family<complex m -> complex m + 1>
    %14 = ol.family.sum "j"<(m floordiv 2) of %13 : (!ol.family<complex m -> complex m + 1>) -> !ol.family<complex m -> complex m + 1>
    %15 = ol.family.add %4, %14 : (!ol.family<complex m -> complex m + 1>, !ol.family<complex m -> complex m + 1>) -> !ol.family<complex m -> complex m + 1>
    %16 = ol.family.transform "DFT" m : !ol.family<complex m -> complex m>
    %17 = ol.family.scatter[i] : !ol.family<complex m -> complex m>
    %18 = ol.family.compose %17, %16 : (!ol.family<complex m -> complex m>, !ol.family<complex m -> complex m>) -> !ol.family<complex m -> complex m>
    %19 = ol.family.gather[2 * i] : !ol.family<real 2 * m -> complex m>
    %20 = ol.family.compose %18, %19 : (!ol.family<complex m -> complex m>, !ol.family<real 2 * m -> complex m>) -> !ol.family<real 2 * m -> complex m>
    %21 = ol.family.compose %15, %20 : (!ol.family<complex m -> complex m + 1>, !ol.family<real 2 * m -> complex m>) -> !ol.family<real 2 * m -> complex m + 1>
    return %21 : !ol.family<real 2 * m -> complex m + 1>
  }
  func.func @DFT_dit() -> !ol.family<complex k * m -> complex k * m> {
    %0 = ol.family.transform "DFT" k : !ol.family<complex k -> complex k>
    %1 = ol.family.gather[i] : !ol.family<complex m -> complex m>
    %2 = ol.family.tensor %0, %1 : (!ol.family<complex k -> complex k>, !ol.family<complex m -> complex m>) -> !ol.family<complex k * m -> complex k * m>
    %3 = ol.family.roots k * m at[(i floordiv m), m * (i floordiv m) - i] : !ol.family<complex k * m -> complex k * m>
    %4 = ol.family.compose %2, %3 : (!ol.family<complex k * m -> complex k * m>, !ol.family<complex k * m -> complex k * m>) -> !ol.family<complex k * m -> complex k * m>
    %5 = ol.family.gather[i] : !ol.family<complex k -> complex k>
    %6 = ol.family.transform "DFT" m : !ol.family<complex m -> complex m>
    %7 = ol.family.tensor %5, %6 : (!ol.family<complex k -> complex k>, !ol.family<complex m -> complex m>) -> !ol.family<complex k * m -> complex k * m>
    %8 = ol.family.compose %4, %7 : (!ol.family<complex k * m -> complex k * m>, !ol.family<complex k * m -> complex k * m>) -> !ol.family<complex k * m -> complex k * m>
    %9 = ol.family.gather[i * k + (i floordiv m) - k * m * (i floordiv m)] : !ol.family<complex k * m -> complex k * m>
    %10 = ol.family.compose %8, %9 : (!ol.family<complex k * m -> complex k * m>, !ol.family<complex k * m -> complex k * m>) -> !ol.family<complex k * m -> complex k * m>
    return %10 : !ol.family<complex k * m -> complex k * m>
  }
  func.func @DFTTwiddled_rader() -> !ol.family<complex m + 1 -> complex m + 1> {
    %M = ol.matrix <[1, 1]> : !ol.op<complex<f64>, 2 -> 1>
    %0 = ol.family.kernel %M : (!ol.op<complex<f64>, 2 -> 1>) -> !ol.family<complex 2 -> complex 1>
    %1 = ol.family.scatter[power(j, m + 1)] : !ol.family<complex 1 -> complex m + 1>
    %2 = ol.family.compose %1, %0 : (!ol.family<complex 1 -> complex m + 1>, !ol.family<complex 2 -> complex 1>) -> !ol.family<complex 2 -> complex m + 1>
    %3 = ol.family.gather[i * m + j - i * j] : !ol.family<complex m + 2 -> complex 2>
    %4 = ol.family.compose %2, %3 : (!ol.family<complex 2 -> complex m + 1>, !ol.family<complex m + 2 -> complex 2>) -> !ol.family<complex m + 2 -> complex m + 1>
    %5 = ol.family.sum "j"<m of %4 : (!ol.family<complex m + 2 -> complex m + 1>) -> !ol.family<complex m + 2 -> complex m + 1>
    %M_0 = ol.matrix <[1, 1]> : !ol.op<complex<f64>, 2 -> 1>
    %6 = ol.family.kernel %M_0 : (!ol.op<complex<f64>, 2 -> 1>) -> !ol.family<complex 2 -> complex 1>
    %7 = ol.family.scatter[0] : !ol.family<complex 1 -> complex m + 1>
    %8 = ol.family.compose %7, %6 : (!ol.family<complex 1 -> complex m + 1>, !ol.family<complex 2 -> complex 1>) -> !ol.family<complex 2 -> complex m + 1>
    %9 = ol.family.gather[i + m] : !ol.family<complex m + 2 -> complex 2>
    %10 = ol.family.compose %8, %9 : (!ol.family<complex 2 -> complex m + 1>, !ol.family<complex m + 2 -> complex 2>) -> !ol.family<complex m + 2 -> complex m + 1>
    %11 = ol.family.add %5, %10 : (!ol.family<complex m + 2 -> complex m + 1>, !ol.family<complex m + 2 -> complex m + 1>) -> !ol.family<complex m + 2 -> complex m + 1>
    %12 = ol.family.transform "DFT" m : !ol.family<complex m -> complex m>
    %13 = ol.family.transform "DFT" m : !ol.family<complex m -> complex m>
    %14 = ol.family.roots m + 1 at[power(m - i, m + 1), -1] : !ol.family<complex m -> complex m>
    %15 = ol.family.spectrum %13 of %14 : (!ol.family<complex m -> complex m>, !ol.family<complex m -> complex m>) -> !ol.family<complex m -> complex m>
    %16 = ol.family.compose %12, %15 : (!ol.family<complex m -> complex m>, !ol.family<complex m -> complex m>) -> !ol.family<complex m -> complex m>
    %17 = ol.family.scatter[i] : !ol.family<complex m -> complex m + 2>
    %18 = ol.family.compose %17, %16 : (!ol.family<complex m -> complex m + 2>, !ol.family<complex m -> complex m>) -> !ol.family<complex m -> complex m + 2>
    %19 = ol.family.gather[i] : !ol.family<complex m + 1 -> complex m>
    %20 = ol.family.compose %18, %19 : (!ol.family<complex m -> complex m + 2>, !ol.family<complex m + 1 -> complex m>) -> !ol.family<complex m + 1 -> complex m + 2>
    %21 = ol.family.gather[i] : !ol.family<complex 2 -> complex 2>
    %22 = ol.family.scatter[i + m] : !ol.family<complex 2 -> complex m + 2>
    %23 = ol.family.compose %22, %21 : (!ol.family<complex 2 -> complex m + 2>, !ol.family<complex 2 -> complex 2>) -> !ol.family<complex 2 -> complex m + 2>
    %24 = ol.family.gather[m - i * m] : !ol.family<complex m + 1 -> complex 2>
    %25 = ol.family.compose %23, %24 : (!ol.family<complex 2 -> complex m + 2>, !ol.family<complex m + 1 -> complex 2>) -> !ol.family<complex m + 1 -> complex m + 2>
    %26 = ol.family.add %20, %25 : (!ol.family<complex m + 1 -> complex m + 2>, !ol.family<complex m + 1 -> complex m + 2>) -> !ol.family<complex m + 1 -> complex m + 2>
    %27 = ol.family.compose %11, %26 : (!ol.family<complex m + 2 -> complex m + 1>, !ol.family<complex m + 1 -> complex m + 2>) -> !ol.family<complex m + 1 -> complex m + 1>
    %28 = ol.family.transform "DFT" m : !ol.family<complex m -> complex m>
    %29 = ol.family.scatter[i] : !ol.family<complex m -> complex m + 1>
    %30 = ol.family.compose %29, %28 : (!ol.family<complex m -> complex m + 1>, !ol.family<complex m -> complex m>) -> !ol.family<complex m -> complex m + 1>
    %31 = ol.family.gather[i] : !ol.family<complex m + 1 -> complex m>
    %32 = ol.family.compose %30, %31 : (!ol.family<complex m -> complex m + 1>, !ol.family<complex m + 1 -> complex m>) -> !ol.family<complex m + 1 -> complex m + 1>
    %33 = ol.family.gather[i] : !ol.family<complex 1 -> complex 1>
    %34 = ol.family.scatter[m] : !ol.family<complex 1 -> complex m + 1>
    %35 = ol.family.compose %34, %33 : (!ol.family<complex 1 -> complex m + 1>, !ol.family<complex 1 -> complex 1>) -> !ol.family<complex 1 -> complex m + 1>
    %36 = ol.family.gather[m] : !ol.family<complex m + 1 -> complex 1>
    %37 = ol.family.compose %35, %36 : (!ol.family<complex 1 -> complex m + 1>, !ol.family<complex m + 1 -> complex 1>) -> !ol.family<complex m + 1 -> complex m + 1>
    %38 = ol.family.add %32, %37 : (!ol.family<complex m + 1 -> complex m + 1>, !ol.family<complex m + 1 -> complex m + 1>) -> !ol.family<complex m + 1 -> complex m + 1>
    %39 = ol.family.compose %27, %38 : (!ol.family<complex m + 1 -> complex m + 1>, !ol.family<complex m + 1 -> complex m + 1>) -> !ol.family<complex m + 1 -> complex m + 1>
    %40 = ol.family.gather[i] : !ol.family<complex 1 -> complex 1>
    %41 = ol.family.scatter[j] : !ol.family<complex 1 -> complex m + 1>
    %42 = ol.family.compose %41, %40 : (!ol.family<complex 1 -> complex m + 1>, !ol.family<complex 1 -> complex 1>) -> !ol.family<complex 1 -> complex m + 1>
    %43 = ol.family.gather[power(j, m + 1)] : !ol.family<complex m + 1 -> complex 1>
    %44 = ol.family.compose %42, %43 : (!ol.family<complex 1 -> complex m + 1>, !ol.family<complex m + 1 -> complex 1>) -> !ol.family<complex m + 1 -> complex m + 1>
    %45 = ol.family.sum "j"<m of %44 : (!ol.family<complex m + 1 -> complex m + 1>) -> !ol.family<complex m + 1 -> complex m + 1>
    %46 = ol.family.gather[i] : !ol.family<complex 1 -> complex 1>
    %47 = ol.family.scatter[m] : !ol.family<complex 1 -> complex m + 1>
    %48 = ol.family.compose %47, %46 : (!ol.family<complex 1 -> complex m + 1>, !ol.family<complex 1 -> complex 1>) -> !ol.family<complex 1 -> complex m + 1>
    %49 = ol.family.gather[0] : !ol.family<complex m + 1 -> complex 1>
    %50 = ol.family.compose %48, %49 : (!ol.family<complex 1 -> complex m + 1>, !ol.family<complex m + 1 -> complex 1>) -> !ol.family<complex m + 1 -> complex m + 1>
    %51 = ol.family.add %45, %50 : (!ol.family<complex m + 1 -> complex m + 1>, !ol.family<complex m + 1 -> complex m + 1>) -> !ol.family<complex m + 1 -> complex m + 1>
    %52 = ol.family.compose %39, %51 : (!ol.family<complex m + 1 -> complex m + 1>, !ol.family<complex m + 1 -> complex m + 1>) -> !ol.family<complex m + 1 -> complex m + 1>
    %53 = ol.family.table from 1 : !ol.family<complex m + 1 -> complex m + 1>
    %54 = ol.family.compose %52, %53 : (!ol.family<complex m + 1 -> complex m + 1>, !ol.family<complex m + 1 -> complex m + 1>) -> !ol.family<complex m + 1 -> complex m + 1>
    return %54 : !ol.family<complex m + 1 -> complex m + 1>
  }
}
