// RUN: spiral-opt %s --split-input-file --verify-diagnostics

// expected-error @+1 {{has an index that ranges from 0 to 4, outside the 4 elements that it addresses}}
%0 = sigma.gather [4 * i] : !ol.op<f64, 4 -> 2>

// -----

// expected-error @+1 {{has an index that ranges from -1 to 0, outside the 4 elements that it addresses}}
%0 = sigma.scatter [i - 1] : !ol.op<f64, 2 -> 4>

// -----

// expected-error @+1 {{has an index that ranges from 1 to 2, outside the 2 elements that it addresses}}
%0 = sigma.gather [table[0, 1](i + 1)] : !ol.op<f64, 4 -> 2>

// -----

// expected-error @+1 {{needs one output like each input}}
%0 = sigma.gather [i] : !ol.op<f64, (4, 4) -> 2>

// -----

// expected-error @+1 {{needs one input and one output}}
%0 = sigma.scatter [i] : !ol.op<f64, (2, 2) -> 4>

// -----

%f = ol.butterfly : !ol.op<f64, 2 -> 2>
// expected-error @+1 {{has type '!ol.op<f64, 4 -> 4>', but terms of type '!ol.op<f64, 2 -> 2>'}}
%0 = sigma.sum %j < 2 { ol.yield %f : !ol.op<f64, 2 -> 2> } : !ol.op<f64, 4 -> 4>

// -----

%f = ol.butterfly : !ol.op<f64, 2 -> 2>
// expected-error @+1 {{has 65 lanes, but a vector has at most 64}}
%0 = sigma.sum lane %j < 65 { ol.yield %f : !ol.op<f64, 2 -> 2> } : !ol.op<f64, 2 -> 2>

// -----

// expected-error @+1 {{has a variable that is used outside an index}}
sigma.loop %j < 2 { %0 = arith.addi %j, %j : index }

// -----

// expected-error @+1 {{over lanes needs a body with one sigma.run}}
sigma.loop lane %j < 2 { }

// -----

%f = ol.butterfly : !ol.op<f64, 2 -> 2>
%x = memref.alloc() : memref<2xf32>
// expected-error @+1 {{needs buffers with static strides of 'f64' or its complex numbers, but has 'memref<2xf32>'}}
sigma.run %x[i] = %f(%x[i]) : !ol.op<f64, 2 -> 2>, memref<2xf32>, memref<2xf32>

// -----

%f = ol.butterfly : !ol.op<f64, 2 -> 2>
%x = memref.alloc() : memref<2xf64>
// expected-error @+1 {{has 0 inputs for a kernel of type}}
sigma.run %x[i] = %f() : !ol.op<f64, 2 -> 2>, memref<2xf64>

// -----

%f = ol.butterfly : !ol.op<f64, 2 -> 2>
%x = memref.alloc() : memref<2xf64>
// expected-error @+1 {{has an index that ranges from 0 to 2, outside the 2 elements}}
sigma.run %x[2 * i] = %f(%x[i]) : !ol.op<f64, 2 -> 2>, memref<2xf64>, memref<2xf64>

// -----

// expected-error @+1 {{must be a share loop if and only if it is directly in a thread loop}}
sigma.loop share %j < 4 {}

// -----

func.func @f(%x: memref<4xf64>) {
  // expected-error @+1 {{count 0 is not between 1 and 1024}}
  sigma.prefetch 0 %x[i] : memref<4xf64>
  return
}

// -----

%x = memref.alloc() : memref<8xf64>
// expected-error @+1 {{must have type 'memref<17592186044424xf64>'}}
%z = sigma.join %x, %x : memref<8xf64>, memref<8xf64> to memref<16xf64>

// -----

%x = memref.alloc() : memref<8xf32>
// expected-error @+1 {{needs arrays of its own reals}}
%z = sigma.join %x, %x : memref<8xf32>, memref<8xf32> to memref<17592186044424xf64>

// -----

%x = memref.alloc() : memref<8xf64>
// expected-error @+1 {{may be used by sigma.run and sigma.prefetch only}}
%z = sigma.join %x, %x : memref<8xf64>, memref<8xf64> to memref<17592186044424xf64>
memref.dealloc %z : memref<17592186044424xf64>
