// RUN: spiral-opt %s --rtl-pipeline | FileCheck %s
// RUN: spiral-opt %s --rtl-pipeline=adders=1 | FileCheck %s --check-prefix=DEEP

// Two adders fit a cycle. Each operand waits in one chain of registers.
// CHECK-LABEL: @sums(%enable: i1, %x: i8) -> (y) attributes {latency = 2 : i32}
// DEEP-LABEL: @sums(%enable: i1, %x: i8) -> (y) attributes {latency = 3 : i32}
rtl.module @sums(%enable: i1, %x: i8) -> (y) attributes {feedforward} {
  // CHECK-NEXT: %[[A:.*]] = rtl.add %x, %x
  // CHECK-NEXT: %[[B:.*]] = rtl.add %[[A]], %x
  %a = rtl.add %x, %x : i8
  %b = rtl.add %a, %x : i8
  // CHECK-NEXT: %[[B1:.*]] = rtl.reg %[[B]] if %enable
  // CHECK-NEXT: %[[X1:.*]] = rtl.reg %x if %enable
  // CHECK-NEXT: %[[C:.*]] = rtl.sub %[[B1]], %[[X1]]
  %c = rtl.sub %b, %x : i8
  // CHECK-NEXT: %[[C1:.*]] = rtl.reg %[[C]] if %enable
  // CHECK-NEXT: rtl.output %[[C1]]
  rtl.output %c : i8
}

// A path around an instance gets its latency, and the reset clears single bits.
// CHECK-LABEL: @around({{.*}} attributes {latency = 2 : i32}
rtl.module @around(%enable: i1, %valid: i1, %x: i8) -> (ready, y) attributes {feedforward} {
  // CHECK-NEXT: %[[Y:.*]] = rtl.instance @sums(%enable, %x)
  %y = rtl.instance @sums(%enable, %x) : (i1, i8) -> i8
  // CHECK-NEXT: %[[V1:.*]] = rtl.reg reset %valid if %enable
  // CHECK-NEXT: %[[V2:.*]] = rtl.reg reset %[[V1]] if %enable
  // CHECK-NEXT: rtl.output %[[V2]], %[[Y]]
  rtl.output %valid, %y : i1, i8
}
