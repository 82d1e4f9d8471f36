// RUN: spiral-opt %s --split-input-file --verify-diagnostics --rtl-pipeline

rtl.module @loop(%x: i8) -> (y) {
  // expected-error @+1 {{uses a value that is not defined before it}}
  %y = rtl.add %x, %y : i8
  rtl.output %y : i8
}

// -----

// expected-error @+1 {{needs one value for each named port}}
rtl.module @ports(%x: i8) -> (y, z) {
  rtl.output %x : i8
}

// -----

// expected-error @+1 {{cannot name a port 'aclk'}}
rtl.module @clock(%aclk: i1) -> () {
  rtl.output
}

// -----

// expected-error @+1 {{needs a name of letters, digits and underscores}}
rtl.module @"a; b"() -> () {
  rtl.output
}

// -----

rtl.module @itself() -> () {
  // expected-error @+1 {{needs an earlier module @itself}}
  rtl.instance @itself() : () -> ()
  rtl.output
}

// -----

rtl.module @beyond(%x: i8) -> (y) {
  // expected-error @+1 {{reaches beyond the 8 bits of its input}}
  %y = rtl.extract %x from 6 : i8 -> i3
  rtl.output %y : i3
}

// -----

rtl.module @address(%a: i1) -> (y) {
  // expected-error @+1 {{numbers its 3 entries with 2 bits, and not 1}}
  %y = rtl.rom dense<[1, 2, 3]> : tensor<3xi4> [%a : i1] : i4
  rtl.output %y : i4
}

// -----

rtl.module @stateful(%enable: i1, %x: i8) -> (y) attributes {feedforward} {
  // expected-error @+1 {{holds state, which a feed-forward module must leave to an instance}}
  %y = rtl.reg %x if %enable : i8
  rtl.output %y : i8
}

// -----

rtl.module @unknown(%x: i8) -> (y) {
  rtl.output %x : i8
}
rtl.module @user(%enable: i1, %x: i8) -> (y) attributes {feedforward} {
  // expected-error @+1 {{cannot be balanced, as @unknown has no latency}}
  %y = rtl.instance @unknown(%x) : (i8) -> i8
  rtl.output %y : i8
}
