module attributes {ol.version = 1 : i64} {
  rtl.module @fft_permute0(%enable: i1, %x_valid: i1, %x0: i24, %x1: i24) -> (y_valid, y0, y1) attributes {latency = 7 : i32, purpose = "Permutes blocks of 8 elements, through RAM banks."} {
    %0 = rtl.and %enable, %x_valid {rtl.name = "push"} : i1
    %1 = rtl.reg reset %3 if %0 {rtl.name = "write_beat"} : i2
    %2 = rtl.constant 1 : i2
    %3 = rtl.add %1, %2 : i2
    %4 = rtl.reg reset %6 if %0 {rtl.name = "write_phase"} : i4
    %5 = rtl.constant 1 : i4
    %6 = rtl.add %4, %5 : i4
    %7 = rtl.reg reset %9 if %21 {rtl.name = "write_block"} : i1
    %8 = rtl.constant true
    %9 = rtl.add %7, %8 : i1
    %10 = rtl.reg reset %11 if %18 {rtl.name = "read_beat"} : i2
    %11 = rtl.add %10, %2 : i2
    %12 = rtl.reg reset %13 if %18 {rtl.name = "read_phase"} : i4
    %13 = rtl.add %12, %5 : i4
    %14 = rtl.reg reset %15 if %23 {rtl.name = "read_block"} : i1
    %15 = rtl.add %14, %8 : i1
    %16 = rtl.equal %7, %14 : i1
    %17 = rtl.not %16 {rtl.name = "complete"} : i1
    %18 = rtl.and %enable, %17 {rtl.name = "pull"} : i1
    %19 = rtl.constant -1 : i2
    %20 = rtl.equal %1, %19 : i2
    %21 = rtl.and %0, %20 : i1
    %22 = rtl.equal %10, %19 : i2
    %23 = rtl.and %18, %22 : i1
    %24 = rtl.rom dense<[false, false, true, true, false, true, false, true, false, true, false, true, false, true, false, true]> : tensor<16xi1> [%4 : i4] {rtl.name = "to_bank0_source"} : i1
    %25 = rtl.extract %12 from 1 {rtl.name = "to_lane0_source"} : i4 -> i1
    %26 = rtl.reg %24 if %enable : i1
    %27 = rtl.reg %25 if %enable : i1
    %28 = rtl.reg %27 if %enable : i1
    %29 = rtl.reg %x0 if %enable : i24
    %30 = rtl.reg %x1 if %enable : i24
    %31 = rtl.reg reset %x_valid if %enable {rtl.name = "writing"} : i1
    %32 = rtl.concat %1, %7 : i2, i1 -> i3
    %33 = rtl.reg %32 if %enable {rtl.name = "write_address"} : i3
    %34 = rtl.select %26 : i1[%29, %30] {rtl.name = "to_bank0"} : i24
    %35 = rtl.rom dense<[0, 1, -2, -1, 0, -2, 1, -1, 0, -2, 1, -1, 0, -2, 1, -1]> : tensor<16xi2> [%12 : i4] {rtl.name = "read_row0"} : i2
    %36 = rtl.reg %35 if %enable : i2
    %37 = rtl.reg %14 if %enable : i1
    %38 = rtl.concat %36, %37 : i2, i1 -> i3
    %39 = rtl.ram 8 write %34 at %33 if %31 read %38 if %enable {rtl.name = "bank0"} : i24, i3
    %40 = rtl.select %26 : i1[%30, %29] {rtl.name = "to_bank1"} : i24
    %41 = rtl.rom dense<[-2, -1, 0, 1, 1, -1, 0, -2, 1, -1, 0, -2, 1, -1, 0, -2]> : tensor<16xi2> [%12 : i4] {rtl.name = "read_row1"} : i2
    %42 = rtl.reg %41 if %enable : i2
    %43 = rtl.concat %42, %37 : i2, i1 -> i3
    %44 = rtl.ram 8 write %40 at %33 if %31 read %43 if %enable {rtl.name = "bank1"} : i24, i3
    %45 = rtl.reg reset %17 if %enable {rtl.name = "leaving1"} : i1
    %46 = rtl.reg reset %45 if %enable {rtl.name = "leaving2"} : i1
    %47 = rtl.reg reset %46 if %enable {rtl.name = "leaving3"} : i1
    %48 = rtl.select %28 : i1[%39, %44] {rtl.name = "to_lane0"} : i24
    %49 = rtl.reg %48 if %enable : i24
    %50 = rtl.select %28 : i1[%44, %39] {rtl.name = "to_lane1"} : i24
    %51 = rtl.reg %50 if %enable : i24
    rtl.output %47, %49, %51 : i1, i24, i24
  }
  rtl.module @fft_count0(%enable: i1, %valid: i1) -> (phase) attributes {latency = 0 : i32, purpose = "Counts valid beats modulo 12."} {
    %0 = rtl.and %enable, %valid : i1
    %1 = rtl.reg reset %7 if %0 {rtl.name = "beats"} : i4
    %2 = rtl.constant 1 : i4
    %3 = rtl.add %1, %2 : i4
    %4 = rtl.constant -5 : i4
    %5 = rtl.equal %1, %4 : i4
    %6 = rtl.constant 0 : i4
    %7 = rtl.select %5 : i1[%3, %6] : i4
    rtl.output %1 : i4
  }
  rtl.module @fft_multiply0(%enable: i1, %x: i24, %phase: i4) -> (y) attributes {feedforward, purpose = "Multiplies by one of 12 factors, in turn."} {
    %0 = rtl.rom dense<[256, 256, 256, 256, 256, 256, -262144, -262144, 256, -185163, -262144, -184501]> : tensor<12xi19> [%phase : i4] {rtl.name = "factor"} : i19
    %1 = rtl.extract %0 from 0 {rtl.name = "factor_re"} : i19 -> i10
    %2 = rtl.extract %0 from 10 {rtl.name = "factor_im"} : i19 -> i9
    %3 = rtl.extract %x from 0 {rtl.name = "x_re"} : i24 -> i12
    %4 = rtl.extract %x from 12 {rtl.name = "x_im"} : i24 -> i12
    %5 = rtl.extend %3 : i12 -> i13
    %6 = rtl.extend %4 : i12 -> i13
    %7 = rtl.add %5, %6 : i13
    %8 = rtl.mul %7, %1 : i13, i10 -> i21
    %9 = rtl.extend %2 : i9 -> i10
    %10 = rtl.add %9, %1 : i10
    %11 = rtl.mul %4, %10 : i12, i10 -> i21
    %12 = rtl.extend %2 : i9 -> i10
    %13 = rtl.sub %12, %1 : i10
    %14 = rtl.mul %3, %13 : i12, i10 -> i21
    %15 = rtl.extend %8 : i21 -> i22
    %16 = rtl.extend %11 : i21 -> i22
    %17 = rtl.sub %15, %16 : i22
    %18 = rtl.extract %17 from 6 {rtl.name = "floor"} : i22 -> i16
    %19 = rtl.extract %17 from 6 {rtl.name = "odd"} : i22 -> i1
    %20 = rtl.extract %17 from 0 {rtl.name = "rest"} : i22 -> i5
    %21 = rtl.constant 0 : i5
    %22 = rtl.equal %20, %21 : i5
    %23 = rtl.not %22 : i1
    %24 = rtl.or %19, %23 : i1
    %25 = rtl.extract %17 from 5 {rtl.name = "half"} : i22 -> i1
    %26 = rtl.and %25, %24 {rtl.name = "round_up"} : i1
    %27 = rtl.constant 0 : i15
    %28 = rtl.concat %27, %26 : i15, i1 -> i16
    %29 = rtl.add %18, %28 {rtl.name = "rounded"} : i16
    %30 = rtl.extend %14 : i21 -> i22
    %31 = rtl.extend %8 : i21 -> i22
    %32 = rtl.add %30, %31 : i22
    %33 = rtl.extract %32 from 6 {rtl.name = "floor"} : i22 -> i16
    %34 = rtl.extract %32 from 6 {rtl.name = "odd"} : i22 -> i1
    %35 = rtl.extract %32 from 0 {rtl.name = "rest"} : i22 -> i5
    %36 = rtl.equal %35, %21 : i5
    %37 = rtl.not %36 : i1
    %38 = rtl.or %34, %37 : i1
    %39 = rtl.extract %32 from 5 {rtl.name = "half"} : i22 -> i1
    %40 = rtl.and %39, %38 {rtl.name = "round_up"} : i1
    %41 = rtl.concat %27, %40 : i15, i1 -> i16
    %42 = rtl.add %33, %41 {rtl.name = "rounded"} : i16
    %43 = rtl.extract %29 from 0 : i16 -> i15
    %44 = rtl.extract %42 from 0 : i16 -> i15
    %45 = rtl.concat %44, %43 : i15, i15 -> i30
    rtl.output %45 : i30
  }
  rtl.module @fft_kernel0(%enable: i1, %x0: i30, %x1: i30) -> (y0, y1) attributes {feedforward, purpose = "A kernel of 2 points, divided by 2^1, rounded and saturated."} {
    %0 = rtl.extract %x0 from 0 {rtl.name = "x0_re"} : i30 -> i15
    %1 = rtl.extract %x0 from 15 {rtl.name = "x0_im"} : i30 -> i15
    %2 = rtl.extract %x1 from 0 {rtl.name = "x1_re"} : i30 -> i15
    %3 = rtl.extract %x1 from 15 {rtl.name = "x1_im"} : i30 -> i15
    %4 = rtl.extend %0 : i15 -> i16
    %5 = rtl.extend %2 : i15 -> i16
    %6 = rtl.add %4, %5 : i16
    %7 = rtl.extend %1 : i15 -> i16
    %8 = rtl.extend %3 : i15 -> i16
    %9 = rtl.add %7, %8 : i16
    %10 = rtl.extend %0 : i15 -> i16
    %11 = rtl.extend %2 : i15 -> i16
    %12 = rtl.sub %10, %11 : i16
    %13 = rtl.extend %1 : i15 -> i16
    %14 = rtl.extend %3 : i15 -> i16
    %15 = rtl.sub %13, %14 : i16
    %16 = rtl.extract %6 from 3 {rtl.name = "floor"} : i16 -> i13
    %17 = rtl.extract %6 from 3 {rtl.name = "odd"} : i16 -> i1
    %18 = rtl.extract %6 from 0 {rtl.name = "rest"} : i16 -> i2
    %19 = rtl.constant 0 : i2
    %20 = rtl.equal %18, %19 : i2
    %21 = rtl.not %20 : i1
    %22 = rtl.or %17, %21 : i1
    %23 = rtl.extract %6 from 2 {rtl.name = "half"} : i16 -> i1
    %24 = rtl.and %23, %22 {rtl.name = "round_up"} : i1
    %25 = rtl.constant 0 : i12
    %26 = rtl.concat %25, %24 : i12, i1 -> i13
    %27 = rtl.add %16, %26 {rtl.name = "rounded"} : i13
    %28 = rtl.extract %27 from 12 : i13 -> i1
    %29 = rtl.extract %27 from 11 : i13 -> i1
    %30 = rtl.equal %29, %28 {rtl.name = "fits"} : i1
    %31 = rtl.not %28 {rtl.name = "positive"} : i1
    %32 = rtl.extend %31 : i1 -> i11
    %33 = rtl.concat %28, %32 : i1, i11 -> i12
    %34 = rtl.extract %27 from 0 : i13 -> i12
    %35 = rtl.select %30 : i1[%33, %34] {rtl.name = "saturated"} : i12
    %36 = rtl.extract %9 from 3 {rtl.name = "floor"} : i16 -> i13
    %37 = rtl.extract %9 from 3 {rtl.name = "odd"} : i16 -> i1
    %38 = rtl.extract %9 from 0 {rtl.name = "rest"} : i16 -> i2
    %39 = rtl.equal %38, %19 : i2
    %40 = rtl.not %39 : i1
    %41 = rtl.or %37, %40 : i1
    %42 = rtl.extract %9 from 2 {rtl.name = "half"} : i16 -> i1
    %43 = rtl.and %42, %41 {rtl.name = "round_up"} : i1
    %44 = rtl.concat %25, %43 : i12, i1 -> i13
    %45 = rtl.add %36, %44 {rtl.name = "rounded"} : i13
    %46 = rtl.extract %45 from 12 : i13 -> i1
    %47 = rtl.extract %45 from 11 : i13 -> i1
    %48 = rtl.equal %47, %46 {rtl.name = "fits"} : i1
    %49 = rtl.not %46 {rtl.name = "positive"} : i1
    %50 = rtl.extend %49 : i1 -> i11
    %51 = rtl.concat %46, %50 : i1, i11 -> i12
    %52 = rtl.extract %45 from 0 : i13 -> i12
    %53 = rtl.select %48 : i1[%51, %52] {rtl.name = "saturated"} : i12
    %54 = rtl.concat %53, %35 : i12, i12 -> i24
    %55 = rtl.extract %12 from 3 {rtl.name = "floor"} : i16 -> i13
    %56 = rtl.extract %12 from 3 {rtl.name = "odd"} : i16 -> i1
    %57 = rtl.extract %12 from 0 {rtl.name = "rest"} : i16 -> i2
    %58 = rtl.equal %57, %19 : i2
    %59 = rtl.not %58 : i1
    %60 = rtl.or %56, %59 : i1
    %61 = rtl.extract %12 from 2 {rtl.name = "half"} : i16 -> i1
    %62 = rtl.and %61, %60 {rtl.name = "round_up"} : i1
    %63 = rtl.concat %25, %62 : i12, i1 -> i13
    %64 = rtl.add %55, %63 {rtl.name = "rounded"} : i13
    %65 = rtl.extract %64 from 12 : i13 -> i1
    %66 = rtl.extract %64 from 11 : i13 -> i1
    %67 = rtl.equal %66, %65 {rtl.name = "fits"} : i1
    %68 = rtl.not %65 {rtl.name = "positive"} : i1
    %69 = rtl.extend %68 : i1 -> i11
    %70 = rtl.concat %65, %69 : i1, i11 -> i12
    %71 = rtl.extract %64 from 0 : i13 -> i12
    %72 = rtl.select %67 : i1[%70, %71] {rtl.name = "saturated"} : i12
    %73 = rtl.extract %15 from 3 {rtl.name = "floor"} : i16 -> i13
    %74 = rtl.extract %15 from 3 {rtl.name = "odd"} : i16 -> i1
    %75 = rtl.extract %15 from 0 {rtl.name = "rest"} : i16 -> i2
    %76 = rtl.equal %75, %19 : i2
    %77 = rtl.not %76 : i1
    %78 = rtl.or %74, %77 : i1
    %79 = rtl.extract %15 from 2 {rtl.name = "half"} : i16 -> i1
    %80 = rtl.and %79, %78 {rtl.name = "round_up"} : i1
    %81 = rtl.concat %25, %80 : i12, i1 -> i13
    %82 = rtl.add %73, %81 {rtl.name = "rounded"} : i13
    %83 = rtl.extract %82 from 12 : i13 -> i1
    %84 = rtl.extract %82 from 11 : i13 -> i1
    %85 = rtl.equal %84, %83 {rtl.name = "fits"} : i1
    %86 = rtl.not %83 {rtl.name = "positive"} : i1
    %87 = rtl.extend %86 : i1 -> i11
    %88 = rtl.concat %83, %87 : i1, i11 -> i12
    %89 = rtl.extract %82 from 0 : i13 -> i12
    %90 = rtl.select %85 : i1[%88, %89] {rtl.name = "saturated"} : i12
    %91 = rtl.concat %90, %72 : i12, i12 -> i24
    rtl.output %54, %91 : i24, i24
  }
  rtl.module @fft_stage0(%enable: i1, %x_valid: i1, %x0: i24, %x1: i24) -> (y_valid, y0, y1) attributes {feedforward, purpose = "A diagonal, and then kernels of 2 points."} {
    %0 = rtl.instance @fft_count0(%enable, %x_valid) {rtl.name = "count"} : (i1, i1) -> i4
    %1 = rtl.extract %x0 from 0 {rtl.name = "x_re"} : i24 -> i12
    %2 = rtl.extract %x0 from 12 {rtl.name = "x_im"} : i24 -> i12
    %3 = rtl.constant 0 : i2
    %4 = rtl.concat %1, %3 : i12, i2 -> i14
    %5 = rtl.extend %4 : i14 -> i15
    %6 = rtl.concat %2, %3 : i12, i2 -> i14
    %7 = rtl.extend %6 : i14 -> i15
    %8 = rtl.concat %7, %5 : i15, i15 -> i30
    %9 = rtl.instance @fft_multiply0(%enable, %x1, %0) {rtl.name = "multiply1"} : (i1, i24, i4) -> i30
    %10:2 = rtl.instance @fft_kernel0(%enable, %8, %9) {rtl.name = "kernel0"} : (i1, i30, i30) -> (i24, i24)
    rtl.output %x_valid, %10#0, %10#1 : i1, i24, i24
  }
  rtl.module @fft(%s_axis_tdata: i48, %s_axis_tvalid: i1, %m_axis_tready: i1) -> (s_axis_tready, m_axis_tdata, m_axis_tvalid, m_axis_tlast) attributes {purpose = "Transforms frames of 8 complex elements, 2 in each beat, in natural order.\0AA number has 12 bits, 10 of them after the point. Lane 0 and\0Athe real part take the low bits."} {
    %0 = rtl.constant true
    %1 = rtl.reg reset %34 if %0 {rtl.name = "held"} : i1
    %2 = rtl.not %1 {rtl.name = "running"} : i1
    %3 = rtl.reg reset %5 if %28 {rtl.name = "loop_entered"} : i4
    %4 = rtl.constant 1 : i4
    %5 = rtl.add %3, %4 : i4
    %6 = rtl.constant 3 : i4
    %7 = rtl.above %3, %6 : i4
    %8 = rtl.not %7 {rtl.name = "loading"} : i1
    %9 = rtl.and %2, %8 {rtl.name = "feeding"} : i1
    %10 = rtl.in_reset
    %11 = rtl.not %10 : i1
    %12 = rtl.and %9, %11 : i1
    %13 = rtl.reg reset %s_axis_tvalid if %9 {rtl.name = "taken_valid"} : i1
    %14 = rtl.reg %s_axis_tdata if %9 {rtl.name = "taken"} : i48
    %15 = rtl.extract %14 from 0 : i48 -> i24
    %16 = rtl.extract %14 from 24 : i48 -> i24
    %17:3 = rtl.instance @fft_permute0(%2, %27, %29, %30) {rtl.name = "loop_permute"} : (i1, i1, i24, i24) -> (i1, i24, i24)
    %18 = rtl.and %2, %17#0 : i1
    %19 = rtl.reg reset %20 if %18 {rtl.name = "loop_left"} : i4
    %20 = rtl.add %19, %4 : i4
    %21 = rtl.constant -5 : i4
    %22 = rtl.above %19, %21 {rtl.name = "done"} : i4
    %23 = rtl.not %22 : i1
    %24 = rtl.and %17#0, %23 : i1
    %25:3 = rtl.instance @fft_stage0(%2, %24, %17#1, %17#2) {rtl.name = "loop_stage"} : (i1, i1, i24, i24) -> (i1, i24, i24)
    %26 = rtl.and %17#0, %22 {rtl.name = "loop_valid"} : i1
    %27 = rtl.select %8 : i1[%25#0, %13] {rtl.name = "loop_entry"} : i1
    %28 = rtl.and %2, %27 : i1
    %29 = rtl.select %8 : i1[%25#1, %15] : i24
    %30 = rtl.select %8 : i1[%25#2, %16] : i24
    %31 = rtl.concat %17#2, %17#1 {rtl.name = "result"} : i24, i24 -> i48
    %32 = rtl.or %1, %26 {rtl.name = "offered"} : i1
    %33 = rtl.not %m_axis_tready : i1
    %34 = rtl.and %32, %33 : i1
    %35 = rtl.and %32, %m_axis_tready : i1
    %36 = rtl.reg reset %38 if %35 {rtl.name = "sent"} : i2
    %37 = rtl.constant 1 : i2
    %38 = rtl.add %36, %37 : i2
    %39 = rtl.reg %31 if %2 {rtl.name = "aside"} : i48
    %40 = rtl.select %1 : i1[%31, %39] : i48
    %41 = rtl.in_reset
    %42 = rtl.not %41 : i1
    %43 = rtl.and %32, %42 : i1
    %44 = rtl.constant -1 : i2
    %45 = rtl.equal %36, %44 : i2
    rtl.output %12, %40, %43, %45 : i1, i48, i1, i1
  }
}

