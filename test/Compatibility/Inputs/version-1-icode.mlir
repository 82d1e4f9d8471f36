module attributes {ol.version = 1 : i64} {
  func.func @dft_64(%arg0: memref<64xcomplex<f64>>) -> memref<64xcomplex<f64>> {
    %c28 = arith.constant 28 : index
    %c32 = arith.constant 32 : index
    %c1 = arith.constant 1 : index
    %c4 = arith.constant 4 : index
    %c0 = arith.constant 0 : index
    %0 = icode.reals %arg0 : memref<64xcomplex<f64>> to memref<128xf64>
    %alloc = memref.alloc() {alignment = 64 : i64} : memref<64xcomplex<f64>>
    %1 = icode.reals %alloc : memref<64xcomplex<f64>> to memref<128xf64>
    scf.for %arg1 = %c0 to %c4 step %c1 {
      %2 = arith.muli %arg1, %c4 : index
      %3 = icode.load %0[%2] : memref<128xf64>, vector<2xf64>
      %4 = icode.load %0[%2 + 2] : memref<128xf64>, vector<2xf64>
      %5 = icode.load %0[%2 + 64] : memref<128xf64>, vector<2xf64>
      %6 = icode.load %0[%2 + 66] : memref<128xf64>, vector<2xf64>
      %7 = icode.shuffle %3, %4 [0, 2] : vector<2xf64> -> vector<2xf64>
      %8 = icode.shuffle %5, %6 [0, 2] : vector<2xf64> -> vector<2xf64>
      %9 = icode.add %7, %8 : vector<2xf64>
      %10 = icode.shuffle %3, %4 [1, 3] : vector<2xf64> -> vector<2xf64>
      %11 = icode.shuffle %5, %6 [1, 3] : vector<2xf64> -> vector<2xf64>
      %12 = icode.add %10, %11 : vector<2xf64>
      %13 = icode.sub %7, %8 : vector<2xf64>
      %14 = icode.sub %10, %11 : vector<2xf64>
      %15 = icode.load %0[%2 + 32] : memref<128xf64>, vector<2xf64>
      %16 = icode.load %0[%2 + 34] : memref<128xf64>, vector<2xf64>
      %17 = icode.load %0[%2 + 96] : memref<128xf64>, vector<2xf64>
      %18 = icode.load %0[%2 + 98] : memref<128xf64>, vector<2xf64>
      %19 = icode.shuffle %15, %16 [0, 2] : vector<2xf64> -> vector<2xf64>
      %20 = icode.shuffle %17, %18 [0, 2] : vector<2xf64> -> vector<2xf64>
      %21 = icode.add %19, %20 : vector<2xf64>
      %22 = icode.shuffle %15, %16 [1, 3] : vector<2xf64> -> vector<2xf64>
      %23 = icode.shuffle %17, %18 [1, 3] : vector<2xf64> -> vector<2xf64>
      %24 = icode.add %22, %23 : vector<2xf64>
      %25 = icode.sub %19, %20 : vector<2xf64>
      %26 = icode.sub %22, %23 : vector<2xf64>
      %27 = icode.add %9, %21 : vector<2xf64>
      %28 = icode.add %12, %24 : vector<2xf64>
      %29 = icode.sub %9, %21 : vector<2xf64>
      %30 = icode.sub %12, %24 : vector<2xf64>
      %31 = icode.add %13, %26 : vector<2xf64>
      %32 = icode.sub %14, %25 : vector<2xf64>
      %33 = icode.sub %13, %26 : vector<2xf64>
      %34 = icode.add %14, %25 : vector<2xf64>
      %35 = icode.load %0[%2 + 16] : memref<128xf64>, vector<2xf64>
      %36 = icode.load %0[%2 + 18] : memref<128xf64>, vector<2xf64>
      %37 = icode.load %0[%2 + 80] : memref<128xf64>, vector<2xf64>
      %38 = icode.load %0[%2 + 82] : memref<128xf64>, vector<2xf64>
      %39 = icode.shuffle %35, %36 [0, 2] : vector<2xf64> -> vector<2xf64>
      %40 = icode.shuffle %37, %38 [0, 2] : vector<2xf64> -> vector<2xf64>
      %41 = icode.add %39, %40 : vector<2xf64>
      %42 = icode.shuffle %35, %36 [1, 3] : vector<2xf64> -> vector<2xf64>
      %43 = icode.shuffle %37, %38 [1, 3] : vector<2xf64> -> vector<2xf64>
      %44 = icode.add %42, %43 : vector<2xf64>
      %45 = icode.sub %39, %40 : vector<2xf64>
      %46 = icode.sub %42, %43 : vector<2xf64>
      %47 = icode.load %0[%2 + 48] : memref<128xf64>, vector<2xf64>
      %48 = icode.load %0[%2 + 50] : memref<128xf64>, vector<2xf64>
      %49 = icode.load %0[%2 + 112] : memref<128xf64>, vector<2xf64>
      %50 = icode.load %0[%2 + 114] : memref<128xf64>, vector<2xf64>
      %51 = icode.shuffle %47, %48 [0, 2] : vector<2xf64> -> vector<2xf64>
      %52 = icode.shuffle %49, %50 [0, 2] : vector<2xf64> -> vector<2xf64>
      %53 = icode.add %51, %52 : vector<2xf64>
      %54 = icode.shuffle %47, %48 [1, 3] : vector<2xf64> -> vector<2xf64>
      %55 = icode.shuffle %49, %50 [1, 3] : vector<2xf64> -> vector<2xf64>
      %56 = icode.add %54, %55 : vector<2xf64>
      %57 = icode.sub %51, %52 : vector<2xf64>
      %58 = icode.sub %54, %55 : vector<2xf64>
      %59 = icode.add %41, %53 : vector<2xf64>
      %60 = icode.add %44, %56 : vector<2xf64>
      %61 = icode.sub %41, %53 : vector<2xf64>
      %62 = icode.sub %44, %56 : vector<2xf64>
      %63 = icode.add %45, %58 : vector<2xf64>
      %64 = icode.sub %46, %57 : vector<2xf64>
      %65 = icode.sub %45, %58 : vector<2xf64>
      %66 = icode.add %46, %57 : vector<2xf64>
      %67 = icode.add %27, %59 : vector<2xf64>
      %68 = icode.add %28, %60 : vector<2xf64>
      %69 = icode.sub %27, %59 : vector<2xf64>
      %70 = icode.sub %28, %60 : vector<2xf64>
      %71 = icode.add %63, %64 : vector<2xf64>
      %72 = icode.sub %64, %63 : vector<2xf64>
      %73 = icode.constant <1/2 * sqrt(2)> : vector<2xf64>
      %74 = icode.fma %73 * %71 + %31 : vector<2xf64>
      %75 = arith.muli %arg1, %c32 : index
      %76 = icode.shuffle %67, %74 [0, 2] : vector<2xf64> -> vector<2xf64>
      %77 = icode.shuffle %67, %74 [1, 3] : vector<2xf64> -> vector<2xf64>
      icode.store %76, %1[%75] : memref<128xf64>, vector<2xf64>
      icode.store %77, %1[%75 + 16] : memref<128xf64>, vector<2xf64>
      %78 = icode.fma %73 * %72 + %32 : vector<2xf64>
      %79 = icode.shuffle %68, %78 [0, 2] : vector<2xf64> -> vector<2xf64>
      %80 = icode.shuffle %68, %78 [1, 3] : vector<2xf64> -> vector<2xf64>
      icode.store %79, %1[%75 + 2] : memref<128xf64>, vector<2xf64>
      icode.store %80, %1[%75 + 18] : memref<128xf64>, vector<2xf64>
      %81 = icode.fma - %73 * %71 + %31 : vector<2xf64>
      %82 = icode.shuffle %69, %81 [0, 2] : vector<2xf64> -> vector<2xf64>
      %83 = icode.shuffle %69, %81 [1, 3] : vector<2xf64> -> vector<2xf64>
      icode.store %82, %1[%75 + 8] : memref<128xf64>, vector<2xf64>
      icode.store %83, %1[%75 + 24] : memref<128xf64>, vector<2xf64>
      %84 = icode.fma - %73 * %72 + %32 : vector<2xf64>
      %85 = icode.shuffle %70, %84 [0, 2] : vector<2xf64> -> vector<2xf64>
      %86 = icode.shuffle %70, %84 [1, 3] : vector<2xf64> -> vector<2xf64>
      icode.store %85, %1[%75 + 10] : memref<128xf64>, vector<2xf64>
      icode.store %86, %1[%75 + 26] : memref<128xf64>, vector<2xf64>
      %87 = icode.add %29, %62 : vector<2xf64>
      %88 = icode.sub %30, %61 : vector<2xf64>
      %89 = icode.sub %29, %62 : vector<2xf64>
      %90 = icode.add %30, %61 : vector<2xf64>
      %91 = icode.sub %66, %65 : vector<2xf64>
      %92 = icode.add %65, %66 : vector<2xf64>
      %93 = icode.fma %73 * %91 + %33 : vector<2xf64>
      %94 = icode.shuffle %87, %93 [0, 2] : vector<2xf64> -> vector<2xf64>
      %95 = icode.shuffle %87, %93 [1, 3] : vector<2xf64> -> vector<2xf64>
      icode.store %94, %1[%75 + 4] : memref<128xf64>, vector<2xf64>
      icode.store %95, %1[%75 + 20] : memref<128xf64>, vector<2xf64>
      %96 = icode.fma - %73 * %92 + %34 : vector<2xf64>
      %97 = icode.shuffle %88, %96 [0, 2] : vector<2xf64> -> vector<2xf64>
      %98 = icode.shuffle %88, %96 [1, 3] : vector<2xf64> -> vector<2xf64>
      icode.store %97, %1[%75 + 6] : memref<128xf64>, vector<2xf64>
      icode.store %98, %1[%75 + 22] : memref<128xf64>, vector<2xf64>
      %99 = icode.fma - %73 * %91 + %33 : vector<2xf64>
      %100 = icode.shuffle %89, %99 [0, 2] : vector<2xf64> -> vector<2xf64>
      %101 = icode.shuffle %89, %99 [1, 3] : vector<2xf64> -> vector<2xf64>
      icode.store %100, %1[%75 + 12] : memref<128xf64>, vector<2xf64>
      icode.store %101, %1[%75 + 28] : memref<128xf64>, vector<2xf64>
      %102 = icode.fma %73 * %92 + %34 : vector<2xf64>
      %103 = icode.shuffle %90, %102 [0, 2] : vector<2xf64> -> vector<2xf64>
      %104 = icode.shuffle %90, %102 [1, 3] : vector<2xf64> -> vector<2xf64>
      icode.store %103, %1[%75 + 14] : memref<128xf64>, vector<2xf64>
      icode.store %104, %1[%75 + 30] : memref<128xf64>, vector<2xf64>
    }
    scf.for %arg1 = %c0 to %c4 step %c1 {
      %2 = arith.muli %arg1, %c4 : index
      %3 = icode.load %1[%2] : memref<128xf64>, vector<2xf64>
      %4 = icode.load %1[%2 + 64] : memref<128xf64>, vector<2xf64>
      %5 = icode.load %1[%2 + 66] : memref<128xf64>, vector<2xf64>
      %6 = icode.table omega(64, -1) at <[j1 + 1, 2 * j0 + i]> over [4, 7] lanes 2 : memref<112xf64>
      %7 = arith.muli %arg1, %c28 : index
      %8 = icode.load %6[%7 + 12] : memref<112xf64>, vector<2xf64>
      %9 = icode.load %6[%7 + 14] : memref<112xf64>, vector<2xf64>
      %10 = icode.mul %4, %8 : vector<2xf64>
      %11 = icode.fma - %5 * %9 + %10 : vector<2xf64>
      %12 = icode.add %3, %11 : vector<2xf64>
      %13 = icode.load %1[%2 + 2] : memref<128xf64>, vector<2xf64>
      %14 = icode.mul %4, %9 : vector<2xf64>
      %15 = icode.fma %5 * %8 + %14 : vector<2xf64>
      %16 = icode.add %13, %15 : vector<2xf64>
      %17 = icode.sub %3, %11 : vector<2xf64>
      %18 = icode.sub %13, %15 : vector<2xf64>
      %19 = icode.load %1[%2 + 32] : memref<128xf64>, vector<2xf64>
      %20 = icode.load %1[%2 + 34] : memref<128xf64>, vector<2xf64>
      %21 = icode.load %1[%2 + 96] : memref<128xf64>, vector<2xf64>
      %22 = icode.load %1[%2 + 98] : memref<128xf64>, vector<2xf64>
      %23 = icode.load %6[%7 + 4] : memref<112xf64>, vector<2xf64>
      %24 = icode.load %6[%7 + 6] : memref<112xf64>, vector<2xf64>
      %25 = icode.load %6[%7 + 20] : memref<112xf64>, vector<2xf64>
      %26 = icode.load %6[%7 + 22] : memref<112xf64>, vector<2xf64>
      %27 = icode.mul %19, %23 : vector<2xf64>
      %28 = icode.fma - %20 * %24 + %27 : vector<2xf64>
      %29 = icode.mul %21, %25 : vector<2xf64>
      %30 = icode.fma - %22 * %26 + %29 : vector<2xf64>
      %31 = icode.add %28, %30 : vector<2xf64>
      %32 = icode.mul %19, %24 : vector<2xf64>
      %33 = icode.fma %20 * %23 + %32 : vector<2xf64>
      %34 = icode.mul %21, %26 : vector<2xf64>
      %35 = icode.fma %22 * %25 + %34 : vector<2xf64>
      %36 = icode.add %33, %35 : vector<2xf64>
      %37 = icode.sub %28, %30 : vector<2xf64>
      %38 = icode.sub %33, %35 : vector<2xf64>
      %39 = icode.add %12, %31 : vector<2xf64>
      %40 = icode.add %16, %36 : vector<2xf64>
      %41 = icode.sub %12, %31 : vector<2xf64>
      %42 = icode.sub %16, %36 : vector<2xf64>
      %43 = icode.add %17, %38 : vector<2xf64>
      %44 = icode.sub %18, %37 : vector<2xf64>
      %45 = icode.sub %17, %38 : vector<2xf64>
      %46 = icode.add %18, %37 : vector<2xf64>
      %47 = icode.load %1[%2 + 16] : memref<128xf64>, vector<2xf64>
      %48 = icode.load %1[%2 + 18] : memref<128xf64>, vector<2xf64>
      %49 = icode.load %1[%2 + 80] : memref<128xf64>, vector<2xf64>
      %50 = icode.load %1[%2 + 82] : memref<128xf64>, vector<2xf64>
      %51 = icode.load %6[%7] : memref<112xf64>, vector<2xf64>
      %52 = icode.load %6[%7 + 2] : memref<112xf64>, vector<2xf64>
      %53 = icode.load %6[%7 + 16] : memref<112xf64>, vector<2xf64>
      %54 = icode.load %6[%7 + 18] : memref<112xf64>, vector<2xf64>
      %55 = icode.mul %47, %51 : vector<2xf64>
      %56 = icode.fma - %48 * %52 + %55 : vector<2xf64>
      %57 = icode.mul %49, %53 : vector<2xf64>
      %58 = icode.fma - %50 * %54 + %57 : vector<2xf64>
      %59 = icode.add %56, %58 : vector<2xf64>
      %60 = icode.mul %47, %52 : vector<2xf64>
      %61 = icode.fma %48 * %51 + %60 : vector<2xf64>
      %62 = icode.mul %49, %54 : vector<2xf64>
      %63 = icode.fma %50 * %53 + %62 : vector<2xf64>
      %64 = icode.add %61, %63 : vector<2xf64>
      %65 = icode.sub %56, %58 : vector<2xf64>
      %66 = icode.sub %61, %63 : vector<2xf64>
      %67 = icode.load %1[%2 + 48] : memref<128xf64>, vector<2xf64>
      %68 = icode.load %1[%2 + 50] : memref<128xf64>, vector<2xf64>
      %69 = icode.load %1[%2 + 112] : memref<128xf64>, vector<2xf64>
      %70 = icode.load %1[%2 + 114] : memref<128xf64>, vector<2xf64>
      %71 = icode.load %6[%7 + 8] : memref<112xf64>, vector<2xf64>
      %72 = icode.load %6[%7 + 10] : memref<112xf64>, vector<2xf64>
      %73 = icode.load %6[%7 + 24] : memref<112xf64>, vector<2xf64>
      %74 = icode.load %6[%7 + 26] : memref<112xf64>, vector<2xf64>
      %75 = icode.mul %67, %71 : vector<2xf64>
      %76 = icode.fma - %68 * %72 + %75 : vector<2xf64>
      %77 = icode.mul %69, %73 : vector<2xf64>
      %78 = icode.fma - %70 * %74 + %77 : vector<2xf64>
      %79 = icode.add %76, %78 : vector<2xf64>
      %80 = icode.mul %67, %72 : vector<2xf64>
      %81 = icode.fma %68 * %71 + %80 : vector<2xf64>
      %82 = icode.mul %69, %74 : vector<2xf64>
      %83 = icode.fma %70 * %73 + %82 : vector<2xf64>
      %84 = icode.add %81, %83 : vector<2xf64>
      %85 = icode.sub %76, %78 : vector<2xf64>
      %86 = icode.sub %81, %83 : vector<2xf64>
      %87 = icode.add %59, %79 : vector<2xf64>
      %88 = icode.add %64, %84 : vector<2xf64>
      %89 = icode.sub %59, %79 : vector<2xf64>
      %90 = icode.sub %64, %84 : vector<2xf64>
      %91 = icode.add %65, %86 : vector<2xf64>
      %92 = icode.sub %66, %85 : vector<2xf64>
      %93 = icode.sub %65, %86 : vector<2xf64>
      %94 = icode.add %66, %85 : vector<2xf64>
      %95 = icode.add %39, %87 : vector<2xf64>
      %96 = icode.add %40, %88 : vector<2xf64>
      %97 = icode.shuffle %95, %96 [0, 2] : vector<2xf64> -> vector<2xf64>
      %98 = icode.shuffle %95, %96 [1, 3] : vector<2xf64> -> vector<2xf64>
      icode.store %97, %1[%2] : memref<128xf64>, vector<2xf64>
      icode.store %98, %1[%2 + 2] : memref<128xf64>, vector<2xf64>
      %99 = icode.sub %39, %87 : vector<2xf64>
      %100 = icode.sub %40, %88 : vector<2xf64>
      %101 = icode.shuffle %99, %100 [0, 2] : vector<2xf64> -> vector<2xf64>
      %102 = icode.shuffle %99, %100 [1, 3] : vector<2xf64> -> vector<2xf64>
      icode.store %101, %1[%2 + 64] : memref<128xf64>, vector<2xf64>
      icode.store %102, %1[%2 + 66] : memref<128xf64>, vector<2xf64>
      %103 = icode.add %91, %92 : vector<2xf64>
      %104 = icode.sub %92, %91 : vector<2xf64>
      %105 = icode.constant <1/2 * sqrt(2)> : vector<2xf64>
      %106 = icode.fma %105 * %103 + %43 : vector<2xf64>
      %107 = icode.fma %105 * %104 + %44 : vector<2xf64>
      %108 = icode.shuffle %106, %107 [0, 2] : vector<2xf64> -> vector<2xf64>
      %109 = icode.shuffle %106, %107 [1, 3] : vector<2xf64> -> vector<2xf64>
      icode.store %108, %1[%2 + 16] : memref<128xf64>, vector<2xf64>
      icode.store %109, %1[%2 + 18] : memref<128xf64>, vector<2xf64>
      %110 = icode.fma - %105 * %103 + %43 : vector<2xf64>
      %111 = icode.fma - %105 * %104 + %44 : vector<2xf64>
      %112 = icode.shuffle %110, %111 [0, 2] : vector<2xf64> -> vector<2xf64>
      %113 = icode.shuffle %110, %111 [1, 3] : vector<2xf64> -> vector<2xf64>
      icode.store %112, %1[%2 + 80] : memref<128xf64>, vector<2xf64>
      icode.store %113, %1[%2 + 82] : memref<128xf64>, vector<2xf64>
      %114 = icode.add %41, %90 : vector<2xf64>
      %115 = icode.sub %42, %89 : vector<2xf64>
      %116 = icode.shuffle %114, %115 [0, 2] : vector<2xf64> -> vector<2xf64>
      %117 = icode.shuffle %114, %115 [1, 3] : vector<2xf64> -> vector<2xf64>
      icode.store %116, %1[%2 + 32] : memref<128xf64>, vector<2xf64>
      icode.store %117, %1[%2 + 34] : memref<128xf64>, vector<2xf64>
      %118 = icode.sub %41, %90 : vector<2xf64>
      %119 = icode.add %42, %89 : vector<2xf64>
      %120 = icode.shuffle %118, %119 [0, 2] : vector<2xf64> -> vector<2xf64>
      %121 = icode.shuffle %118, %119 [1, 3] : vector<2xf64> -> vector<2xf64>
      icode.store %120, %1[%2 + 96] : memref<128xf64>, vector<2xf64>
      icode.store %121, %1[%2 + 98] : memref<128xf64>, vector<2xf64>
      %122 = icode.sub %94, %93 : vector<2xf64>
      %123 = icode.add %93, %94 : vector<2xf64>
      %124 = icode.fma %105 * %122 + %45 : vector<2xf64>
      %125 = icode.fma - %105 * %123 + %46 : vector<2xf64>
      %126 = icode.shuffle %124, %125 [0, 2] : vector<2xf64> -> vector<2xf64>
      %127 = icode.shuffle %124, %125 [1, 3] : vector<2xf64> -> vector<2xf64>
      icode.store %126, %1[%2 + 48] : memref<128xf64>, vector<2xf64>
      icode.store %127, %1[%2 + 50] : memref<128xf64>, vector<2xf64>
      %128 = icode.fma - %105 * %122 + %45 : vector<2xf64>
      %129 = icode.fma %105 * %123 + %46 : vector<2xf64>
      %130 = icode.shuffle %128, %129 [0, 2] : vector<2xf64> -> vector<2xf64>
      %131 = icode.shuffle %128, %129 [1, 3] : vector<2xf64> -> vector<2xf64>
      icode.store %130, %1[%2 + 112] : memref<128xf64>, vector<2xf64>
      icode.store %131, %1[%2 + 114] : memref<128xf64>, vector<2xf64>
    }
    return %alloc : memref<64xcomplex<f64>>
  }
}

