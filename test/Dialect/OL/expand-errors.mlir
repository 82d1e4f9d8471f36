// RUN: spiral-opt %s --expand-ol --split-input-file --verify-diagnostics

!c4 = !ol.op<complex<f64>, 4 -> 4>
func.func @unknown_rule() -> !c4 {
  %f = ol.dft 4 : !c4
  // expected-error @+1 {{unknown breakdown rule 'buterfly'; did you mean 'butterfly'?}}
  %p = ol.pin <dit<2, 2>(butterfly, buterfly)> %f : !c4
  return %p : !c4
}

// -----

!c4 = !ol.op<complex<f64>, 4 -> 4>
func.func @wrong_choice() -> !c4 {
  %f = ol.dft 4 : !c4
  // expected-error @+1 {{rule dit<2, 4> does not apply to DFT(4)}}
  %p = ol.pin <dit<2, 4>(butterfly, butterfly)> %f : !c4
  return %p : !c4
}

// -----

!c4 = !ol.op<complex<f64>, 4 -> 4>
func.func @missing_child() -> !c4 {
  %f = ol.dft 4 : !c4
  // expected-error @+1 {{rule dit leaves 2 non-terminals in DFT(4), but the rule tree expands 1}}
  %p = ol.pin <dit<2, 2>(butterfly)> %f : !c4
  return %p : !c4
}

// -----

func.func @opaque(%f: !ol.op<f64, 2 -> 2>, %x: tensor<2xf64>) -> tensor<2xf64> {
  // expected-error @+1 {{uses an operator that is not defined by a formula in this function}}
  %y = ol.apply %f(%x) : (tensor<2xf64>) -> tensor<2xf64>
  return %y : tensor<2xf64>
}

// -----

!r = !ol.op<f64, 2 -> 2>
func.func @exponential() -> !r {
  %0 = ol.butterfly : !r
  %1 = ol.compose %0, %0, %0, %0, %0, %0, %0, %0, %0, %0, %0, %0, %0, %0, %0, %0, %0, %0 : !r
  %2 = ol.compose %1, %1, %1, %1, %1, %1, %1, %1, %1, %1, %1, %1, %1, %1, %1, %1, %1, %1 : !r
  %3 = ol.compose %2, %2, %2, %2, %2, %2, %2, %2, %2, %2, %2, %2, %2, %2, %2, %2, %2, %2 : !r
  // expected-error @+1 {{formula has more than 100000 operators}}
  %4 = ol.compose %3, %3, %3, %3, %3, %3, %3, %3, %3, %3, %3, %3, %3, %3, %3, %3, %3, %3 : !r
  return %4 : !r
}
