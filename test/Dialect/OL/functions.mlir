// RUN: spiral-opt %s --split-input-file --verify-diagnostics | spiral-opt --split-input-file | FileCheck %s
// RUN: spiral-opt %s --split-input-file --verify-diagnostics --mlir-print-op-generic \
// RUN:   | spiral-opt --split-input-file | FileCheck %s

// CHECK-LABEL: @round_trip
func.func @round_trip() {
  // CHECK: ol.map : !ol.op<f32, (4, 4) -> 4>
  // CHECK: ol.number 1/3 : f32
  // CHECK: ol.scalar select(
  %map = ol.map : !ol.op<f32, (4, 4) -> 4> {
  ^bb0(%x: f32, %y: f32):
    %third = ol.number 1/3 : f32
    %less = ol.scalar less(%x, %y) : f32
    %z = ol.scalar select(%less, %third, %y) : f32
    ol.return %z : f32
  }
  // CHECK: ol.fold scan from 0x7FF0000000000000 : !ol.op<f64, 3 -> 3>
  %scan = ol.fold scan from 0x7FF0000000000000 : !ol.op<f64, 3 -> 3> {
  ^bb0(%a: f64, %x: f64):
    %b = ol.scalar min(%a, %x) : f64
    ol.return %b : f64
  }
  // CHECK: ol.route [1, 0, 1] : !ol.op<f64, (2, 3) -> (3, 2, 3)>
  %route = ol.route [1, 0, 1] : !ol.op<f64, (2, 3) -> (3, 2, 3)>
  // CHECK: ol.mmm 3, 2, 2 plus smaller times add
  %mmm = ol.mmm 3, 2, 2 plus smaller times add : !ol.op<f64, (6, 4) -> 6>
  // CHECK: ol.inside <[1, 2]>, <[3]>
  %inside = ol.inside <[1, 2]>, <[3]> : !ol.op<f64, 2 -> 1>
  // CHECK: ol.z_test 4, 0, 1/10
  %test = ol.z_test 4, 0, 1/10 : !ol.op<f64, 4 -> 1>
  return
}

// -----

// expected-error @+1 {{needs a function of 2 arguments of type 'f64'}}
%0 = ol.map : !ol.op<f64, (4, 4) -> 4> {
^bb0(%x: f64):
  ol.return %x : f64
}

// -----

%0 = ol.map : !ol.op<f64, 4 -> 4> {
^bb0(%x: f64):
  // expected-error @+1 {{use ol.scalar and ol.number}}
  %y = arith.negf %x : f64
  ol.return %y : f64
}

// -----

// expected-error @+1 {{cannot start from NaN}}
%0 = ol.fold from 0x7FF8000000000000 : !ol.op<f64, 4 -> 1> {
^bb0(%a: f64, %x: f64):
  ol.return %x : f64
}

// -----

// expected-error @+1 {{needs for each output the number of an input like it}}
%0 = ol.route [2] : !ol.op<f64, (2, 3) -> 3>

// -----

// expected-error @+1 {{needs the type '!ol.op<f64, (6, 4) -> 6>'}}
%0 = ol.mmm 3, 2, 2 : !ol.op<f64, (6, 6) -> 6>

// -----

// expected-error @+1 {{has terms whose shapes or structures do not fit}}
%0 = ol.algebra sum <2, 2, general> = <[1]> * [[#ol.matrix<2, 3, general>]] : !ol.op<f64, 6 -> 4>
