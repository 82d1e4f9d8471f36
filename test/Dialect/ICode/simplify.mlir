// RUN: spiral-opt %s --icode-simplify | FileCheck %s
// RUN: spiral-opt %s --icode-fma | FileCheck %s --check-prefix=FMA
// RUN: spiral-opt %s --icode-fma=keep-flops | FileCheck %s --check-prefix=FLOPS

// (1·a + 0·b) + (-1)·b = a - b
// CHECK-LABEL: @trivial_products
// CHECK-NEXT: %0 = icode.sub %arg0, %arg1
// CHECK-NEXT: return %0
func.func @trivial_products(%a: f64, %b: f64) -> f64 {
  %zero = icode.constant <0> : f64
  %one = icode.constant <1> : f64
  %minus = icode.neg %one : f64
  %0 = icode.mul %one, %a : f64
  %1 = icode.mul %b, %zero : f64
  %2 = icode.add %0, %1 : f64
  %3 = icode.mul %minus, %b : f64
  %4 = icode.add %2, %3 : f64
  return %4 : f64
}

// (a + b)·(a - b) + (b + a)·(b - a) = 0
// CHECK-LABEL: @common_subexpressions
// CHECK-NEXT: %0 = icode.constant <0>
// CHECK-NEXT: return %0
func.func @common_subexpressions(%a: f64, %b: f64) -> f64 {
  %0 = icode.add %a, %b : f64
  %1 = icode.sub %a, %b : f64
  %2 = icode.add %b, %a : f64
  %3 = icode.sub %b, %a : f64
  %4 = icode.mul %0, %1 : f64
  %5 = icode.mul %2, %3 : f64
  %6 = icode.add %4, %5 : f64
  return %6 : f64
}

// √2·(√2·a + √2·b) = 2·(a + b), exactly
// CHECK-LABEL: @exact_constants
// CHECK-NEXT: %0 = icode.add %arg0, %arg1
// CHECK-NEXT: %1 = icode.constant <2>
// CHECK-NEXT: icode.mul %1, %0
func.func @exact_constants(%a: f64, %b: f64) -> f64 {
  %c = icode.constant <sqrt(2)> : f64
  %0 = icode.mul %c, %a : f64
  %1 = icode.mul %c, %b : f64
  %2 = icode.add %0, %1 : f64
  %3 = icode.mul %c, %2 : f64
  return %3 : f64
}

// x ± (a/2 - b/3) takes three instructions, or four and no extra flop.
// FMA-LABEL: @butterfly
// FMA-NEXT: %0 = icode.constant <2/3>
// FMA-NEXT: %1 = icode.fma - %0 * %arg1 + %arg0
// FMA-NEXT: %2 = icode.constant <1/2>
// FMA-NEXT: icode.fma %2 * %1 + %arg2
// FMA-NEXT: icode.fma - %2 * %1 + %arg2
// FMA-NEXT: return
// FLOPS-LABEL: @butterfly
// FLOPS:      icode.mul
// FLOPS-NEXT: icode.fma
// FLOPS-NEXT: icode.add
// FLOPS-NEXT: icode.sub
func.func @butterfly(%a: f64, %b: f64, %x: f64) -> (f64, f64) {
  %half = icode.constant <1/2> : f64
  %third = icode.constant <1/3> : f64
  %0 = icode.mul %half, %a : f64
  %1 = icode.mul %third, %b : f64
  %2 = icode.sub %0, %1 : f64
  %3 = icode.add %x, %2 : f64
  %4 = icode.sub %x, %2 : f64
  return %3, %4 : f64, f64
}
