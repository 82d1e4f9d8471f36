// RUN: spiral-opt %s --ol-apply-rule="rule=dit choice=4,2" --ol-apply-rule=rule=commute | FileCheck %s
// RUN: not spiral-opt %s --ol-apply-rule=rule=comute 2>&1 | FileCheck %s --check-prefix=UNKNOWN
// RUN: not spiral-opt %s --ol-apply-rule="rule=dit choice=3,3" 2>&1 | FileCheck %s --check-prefix=UNFIT
// UNKNOWN: unknown rule 'comute'; did you mean 'commute'?
// UNFIT: rule 'dit' fits nowhere

// CHECK: %[[F:.*]] = ol.dft 4
// CHECK: %[[I:.*]] = ol.identity 2
// CHECK: ol.tensor %[[I]]<2>, %[[F]]<4>
// CHECK: ol.twiddle 8, 2
func.func @dft() -> !ol.op<complex<f64>, 8 -> 8> {
  %f = ol.dft 8 : !ol.op<complex<f64>, 8 -> 8>
  return %f : !ol.op<complex<f64>, 8 -> 8>
}
