// RUN: spiral-opt %s --split-input-file --verify-diagnostics | spiral-opt --split-input-file | FileCheck %s

// Digits cancel, and what a divisor leaves whole comes out of a quotient.
// CHECK-LABEL: func @normal_forms
// CHECK: gather[i] : !ol.family<complex k * m -> complex k * m>
// CHECK: gather[m + ((i + 1) floordiv 2) + 1] : !ol.family<real n * n - 1 -> complex 2>
// CHECK: transform "PRDFT" 2 * m : !ol.family<real 2 * m -> complex m + 1>
// CHECK: roots 4 * m at[power(j, m + 1), -1] mean from 2
// CHECK: gather[((-1) floordiv m) + (1 floordiv (i + 1))]
func.func @normal_forms() {
  %a = ol.family.gather [m * (i floordiv m) + i mod m] : !ol.family<complex m * k -> complex k * m>
  %b = ol.family.gather [(2 * m + i + 3) floordiv 2] : !ol.family<real (n - 1) * (n + 1) -> complex 2>
  %c = ol.family.transform "PRDFT" m + m : !ol.family<real 2 * m -> complex m + 1>
  %d = ol.family.roots 4 * m at [power(j, m + 1), -1] mean from 2 : !ol.family<complex 3 -> complex 3>
  %e = ol.family.gather [1 floordiv (i + 1) + (0 - 1) floordiv m] : !ol.family<real n -> real n>
  return
}

// -----
// expected-error @+1 {{this divisor is not known to be positive}}
%0 = ol.family.gather [n floordiv i] : !ol.family<real n -> real n>

// -----
// expected-error @+1 {{needs a positive size}}
%0 = ol.family.transform "WHT" 1 - n : !ol.family<real 1 - n -> real 1 - n>

// -----
// expected-error @+1 {{needs a positive order}}
%0 = ol.family.roots 0 at [i, 1] : !ol.family<complex n -> complex n>

// -----
// expected-error @+1 {{this divisor is not known to be positive}}
func.func private @f() -> !ol.family<real n floordiv (m - 1) -> real 1>

// -----
// expected-error @+1 {{a polynomial has at most 64 terms of 8 factors, and coefficients up to 2^24}}
func.func private @f() -> !ol.family<real 4096 * 4097 -> real 1>

// -----
// expected-error @+1 {{expected 'real' or 'complex'}}
func.func private @f() -> !ol.family<n -> n>

// -----
// expected-error @+1 {{names the unknown transform "FFT"}}
%0 = ol.family.transform "FFT" n : !ol.family<complex n -> complex n>

// -----
// expected-error @+1 {{but gives '!ol.family<real n -> complex (n floordiv 2) + 1>'}}
%0 = ol.family.transform "PRDFT" n : !ol.family<real n -> complex n>

// -----
// expected-error @+1 {{cannot read complex numbers as reals}}
%0 = ol.family.gather [i] : !ol.family<complex n -> real n>

// -----
// expected-error @+1 {{cannot write reals as complex numbers}}
%0 = ol.family.scatter [i] : !ol.family<real n -> complex n>

// -----
%p = ol.pointwise 2 : !ol.op<f64, (2, 2) -> 2>
// expected-error @+1 {{needs one input and one output in floating point}}
%0 = ol.family.kernel %p : (!ol.op<f64, (2, 2) -> 2>) -> !ol.family<real 2 -> real 2>

// -----
!k = !ol.family<real k -> real k>
!m = !ol.family<real m -> real m>
func.func @f(%a: !k, %b: !m) {
  // expected-error @+1 {{cannot apply '!ol.family<real k -> real k>' after '!ol.family<real m -> real m>'}}
  %0 = ol.family.compose %a, %b : (!k, !m) -> !k
  return
}

// -----
!k = !ol.family<real k -> real k>
func.func @f(%a: !k) {
  // expected-error @+1 {{needs an identity on one side}}
  %0 = ol.family.tensor %a, %a : (!k, !k) -> !k
  return
}

// -----
!k = !ol.family<real k -> real k>
!m = !ol.family<real m -> real m>
func.func @f(%a: !k, %b: !m) {
  // expected-error @+1 {{needs terms of one type}}
  %0 = ol.family.add %a, %b : (!k, !m) -> !k
  return
}

// -----
!k = !ol.family<real k -> real k>
func.func @f(%a: !k) {
  // expected-error @+1 {{cannot have the variable "k", which stands for a position or a size}}
  %0 = ol.family.sum "k" < 4 of %a : (!k) -> !k
  return
}

// -----
!k = !ol.family<complex k -> complex k>
func.func @f(%a: !k) {
  // expected-error @+1 {{needs a transform and roots of one type}}
  %0 = ol.family.spectrum %a of %a : (!k, !k) -> !k
  return
}
