// RUN: spiral-opt %s --split-input-file --verify-diagnostics

%v = icode.constant <1> : vector<2xf64>
// expected-error @+1 {{picks lane 4 of 4}}
%0 = icode.shuffle %v, %v [0, 4] : vector<2xf64> -> vector<2xf64>

// -----

%v = icode.constant <1> : vector<2xf64>
// expected-error @+1 {{picks 2 lanes of 'vector<2xf64>', but has type 'vector<4xf64>'}}
%0 = icode.shuffle %v, %v [0, 1] : vector<2xf64> -> vector<4xf64>

// -----

%v = icode.constant <1> : vector<2xf64>
// expected-error @+1 {{picks lane 2 of 2}}
%0 = icode.extract %v[2] : vector<2xf64>

// -----

%s = icode.constant <1> : f64
// expected-error @+1 {{cannot make 'vector<4xf64>' of 2 values of type 'f64'}}
%0 = icode.pack %s, %s : vector<4xf64>

// -----

%x = memref.alloc() : memref<4xf64>
// expected-error @+1 {{accesses 2 elements from offset 3 in an array of 4}}
%0 = icode.load %x[3] : memref<4xf64>, vector<2xf64>

// -----

%v = icode.constant <1> : vector<2xf64>
%x = memref.alloc() : memref<4xf32>
// expected-error @+1 {{moves 'vector<2xf64>' to or from 'memref<4xf32>'}}
icode.store %v, %x[0] : memref<4xf32>, vector<2xf64>

// -----

%x = memref.alloc() : memref<4xcomplex<f64>>
// expected-error @+1 {{cannot view 'memref<4xcomplex<f64>>' as 'memref<4xf64>'}}
%0 = icode.reals %x : memref<4xcomplex<f64>> to memref<4xf64>

// -----

// expected-error @+1 {{has 3 entries, but room for 4 reals}}
%0 = icode.table omega(8, 1) at <[j0]> over [3] lanes 1 : memref<4xf64>

// -----

// expected-error @+1 {{has an index with a variable that has no extent}}
%0 = icode.table omega(8, 1) at <[j1]> over [3] lanes 1 : memref<6xf64>

// -----

// expected-error @+1 {{has an index that ranges from 0 to 2, outside the 2 elements}}
%0 = icode.table [1, 2] at <[j0]> over [3] lanes 1 : memref<3xf64>

// -----

// expected-error @+1 {{needs positive extents with a product of at most 16777216}}
%0 = icode.table omega(8, 1) at <[j0]> over [0] lanes 1 : memref<3xf64>

// -----

%x = memref.alloc() : memref<4xf64>
// expected-error @+1 {{needs a mask that is a range of the lanes of 'vector<2xf64>'}}
%0 = icode.load %x[0] mask [1, 3] : memref<4xf64>, vector<2xf64>

// -----

%x = memref.alloc() : memref<3xf64>
// expected-error @+1 {{vector of 1, 2, 4, ..., 64 f32, f64, i32 or i64, but got 'vector<3xf64>'}}
%0 = icode.load %x[0] : memref<3xf64>, vector<3xf64>

// -----

%x = memref.alloc() : memref<4xf64>
%g = arith.constant 0 : index
// expected-error @+1 {{needs a threshold for each guard and lane}}
%0 = icode.load %x[0] if %g >= [1] : memref<4xf64>, vector<2xf64>

// -----

// expected-error @+1 {{needs a flat array of reals or complex numbers, which is also the argument}}
%0 = icode.once : memref<2xf64> {
^bb0(%array: memref<3xf64>):
}

// -----

icode.parallel %t < 2 {
  // expected-error @+1 {{cannot stand in another}}
  icode.parallel %u < 2 {}
}

// -----

func.func @f(%job: memref<1xi64>, %x: memref<4xf64>) attributes {ol.mpi = #ol.mpi<2>} {
  // expected-error @+1 {{needs a group that is all the ranks, or a row or a column}}
  icode.exchange %job, %x to %x group 4 stride 3 message 1 send 1 receive 1 : memref<4xf64>, memref<4xf64>
  return
}

// -----

func.func @f(%v: vector<2xf64>, %x: memref<4xf64>) {
  // expected-error @+1 {{can stream only to a multiple of the vector's length}}
  icode.store stream %v, %x[1] : memref<4xf64>, vector<2xf64>
  return
}

// -----

func.func @f(%job: memref<1xi64>, %x: memref<4xf64>) attributes {ol.mpi = #ol.mpi<2>} {
  // expected-error @+1 {{cannot exchange 2 messages of 4 reals through 'memref<4xf64>'}}
  icode.exchange %job, %x to %x group 2 stride 1 message 4 send 4 receive 4 : memref<4xf64>, memref<4xf64>
  return
}

// -----

func.func @f(%v: f64, %x: memref<4xf64>) {
  // expected-error @+1 {{can stream only a whole vector}}
  icode.store stream %v, %x[0] : memref<4xf64>, f64
  return
}
