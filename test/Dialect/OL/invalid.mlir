// RUN: spiral-opt %s --split-input-file --verify-diagnostics

// expected-error @+1 {{size 0 is not positive}}
%0 = ol.identity 0 : !ol.op<f64, 0 -> 0>

// -----

// expected-error @+1 {{size 549755813889 exceeds the limit of 2^39 elements}}
%0 = ol.identity 4 : !ol.op<f64, 549755813889 -> 549755813889>

// -----

// expected-error @+1 {{element type 'i32' is not f32, f64 or a complex of those}}
%0 = ol.identity 4 : !ol.op<i32, 4 -> 4>

// -----

// expected-error @+1 {{size -4 is not positive}}
%0 = ol.dft -4 : !ol.op<complex<f64>, 4 -> 4>

// -----

// expected-error @+1 {{maps 8 -> 8 elements, but its type says 4 -> 4}}
%0 = ol.dft 8 : !ol.op<complex<f64>, 4 -> 4>

// -----

// expected-error @+1 {{has complex entries, but its element type is 'f64'}}
%0 = ol.dft 4 : !ol.op<f64, 4 -> 4>

// -----

// expected-error @+1 {{needs 2 equal inputs and one output of one element type}}
%0 = ol.pointwise 4 : !ol.op<f64, 4 -> 4>

// -----

// expected-error @+1 {{stride 3 does not divide size 8}}
%0 = ol.stride 8, 3 : !ol.op<f64, 8 -> 8>

// -----

// expected-error @+1 {{block 0 does not divide size 8}}
%0 = ol.twiddle 8, 0 : !ol.op<complex<f64>, 8 -> 8>

// -----

// expected-error @+1 {{entry 2 is not between 0 and 1}}
%0 = ol.permutation [0, 2] : !ol.op<f64, 2 -> 2>

// -----

// expected-error @+1 {{entry 1 occurs twice}}
%0 = ol.permutation [1, 1] : !ol.op<f64, 2 -> 2>

// -----

// expected-error @+1 {{maps 3 -> 3 elements, but its type says 2 -> 2}}
%0 = ol.diagonal [1, 2, 3] : !ol.op<f64, 2 -> 2>

// -----

// expected-error @+1 {{has an index that ranges from 0 to 2, outside the 2 elements that it addresses}}
%0 = ol.diagonal [1, 2] at [2 * i] : !ol.op<f64, 2 -> 2>

// -----

// expected-error @+1 {{has 2 indices, but needs 1}}
%0 = ol.diagonal [1, 2] at [i, i] : !ol.op<f64, 2 -> 2>

// -----

// expected-error @+1 {{order 0 is not between 1 and 2^39}}
%0 = ol.diagonal omega(0, 1) at [i] : !ol.op<complex<f64>, 2 -> 2>

// -----

%n = arith.constant 0 : index
// expected-error @+1 {{uses a value other than the variable of an enclosing sum or loop}}
%0 = ol.diagonal [1] at [%n] : !ol.op<f64, 2 -> 2>

// -----

// expected-error @+1 {{expected a constant operand}}
%0 = ol.diagonal [1] at [i mod i] : !ol.op<f64, 2 -> 2>

// -----

// expected-error @+1 {{expected a positive divisor}}
%0 = ol.diagonal [1] at [i mod 0] : !ol.op<f64, 2 -> 2>

// -----

// expected-error @+1 {{index has a coefficient beyond 2^45}}
%0 = ol.diagonal [1] at [4294967296 * 4294967296] : !ol.op<f64, 2 -> 2>

// -----

// expected-error @+1 {{division by zero}}
%0 = ol.diagonal [1/0] : !ol.op<f64, 1 -> 1>

// -----

// expected-error @+1 {{constant 0 is too large for 'f32'}}
%0 = ol.diagonal [1.0e39] : !ol.op<f32, 1 -> 1>

// -----

// expected-error @+1 {{has 3 entries, but 2 rows of 2 columns}}
%0 = ol.matrix <[1, 2, 3]> : !ol.op<f64, 2 -> 2>

// -----

%f = ol.butterfly : !ol.op<f64, 2 -> 2>
%i = ol.identity 4 : !ol.op<f64, 4 -> 4>
// expected-error @+1 {{factor 1 takes 2 elements, but factor 2 gives 4}}
%0 = ol.compose %f<2>, %i<4> : !ol.op<f64, 4 -> 2>

// -----

%f = ol.butterfly : !ol.op<f64, 2 -> 2>
// expected-error @+1 {{has type '!ol.op<f64, 4 -> 4>', but its factors give '!ol.op<f64, 2 -> 2>'}}
%0 = ol.compose %f<2> : !ol.op<f64, 4 -> 4>

// -----

%f = ol.butterfly : !ol.op<f64, 2 -> 2>
%i = ol.identity 4 : !ol.op<f64, 4 -> 4>
// expected-error @+1 {{maps 8 -> 8 elements, but its type says 6 -> 6}}
%0 = ol.tensor %f<2>, %i<4> : !ol.op<f64, 6 -> 6>

// -----

%f = ol.butterfly : !ol.op<f64, 2 -> 2>
// expected-error @+1 {{expected 2 operands, but found 1}}
%0 = ol.tensor %f<2> : !ol.op<f64, 4 -> 4>

// -----

%f = ol.butterfly : !ol.op<f64, 2 -> 2>
// expected-error @+1 {{has elements of type 'complex<f64>', but an operand of type}}
%0 = "ol.direct_sum"(%f) : (!ol.op<f64, 2 -> 2>) -> !ol.op<complex<f64>, 2 -> 2>

// -----

%p = ol.pointwise 2 : !ol.op<f64, (2, 2) -> 2>
// expected-error @+1 {{needs an operand with one input and one output}}
%0 = ol.transpose %p<(2, 2) -> 2> : !ol.op<f64, 2 -> 2>

// -----

%f = ol.butterfly : !ol.op<f64, 2 -> 2>
// expected-error @+1 {{maps 6 -> 6 elements, but its type says 4 -> 4}}
%0 = ol.indexed_sum %j < 3 { ol.yield %f : !ol.op<f64, 2 -> 2> } : !ol.op<f64, 4 -> 4>

// -----

%f = ol.butterfly : !ol.op<f64, 2 -> 2>
// expected-error @+1 {{count 0 is not between 1 and 2^39}}
%0 = ol.indexed_sum %j < 0 { ol.yield %f : !ol.op<f64, 2 -> 2> } : !ol.op<f64, 4 -> 4>

// -----

%f = ol.butterfly : !ol.op<f64, 2 -> 2>
// expected-error @+1 {{needs a non-terminal, such as ol.dft, for its rule tree}}
%0 = ol.pin <butterfly> %f : !ol.op<f64, 2 -> 2>

// -----

%f = ol.butterfly : !ol.op<f64, 2 -> 2>
// expected-error @+1 {{needs tags of different kinds, outermost first}}
%0 = ol.tagged [#ol.vec<2>, #ol.vec<4>] %f : !ol.op<f64, 2 -> 2>

// -----

%f = ol.butterfly : !ol.op<f64, 2 -> 2>
// expected-error @+1 {{the number of lanes must be a power of two from 1 to 64, not 3}}
%0 = ol.vector_tensor 3, %f<2> : !ol.op<f64, 6 -> 6>

// -----

%f = ol.butterfly : !ol.op<f64, 2 -> 2>
// expected-error @+1 {{must be a power of two from 1 to 64, not 128}}
%0 = ol.simd 128, %f : !ol.op<f64, 2 -> 2>

// -----

%i = ol.identity 2048 : !ol.op<f64, 2048 -> 2048>
// expected-error @+1 {{size 2048 exceeds the limit of 1024 for straight-line code}}
%0 = ol.unrolled %i : !ol.op<f64, 2048 -> 2048>

// -----

%f = ol.butterfly : !ol.op<f64, 2 -> 2>
%x = tensor.empty() : tensor<3xf64>
// expected-error @+1 {{has an input of type 'tensor<3xf64>' for a port of 2 elements of type 'f64'}}
%0 = "ol.apply"(%f, %x) <{operandSegmentSizes = array<i32: 1, 1, 0>}> : (!ol.op<f64, 2 -> 2>, tensor<3xf64>) -> tensor<2xf64>

// -----

%f = ol.butterfly : !ol.op<f64, 2 -> 2>
// expected-error @+1 {{expected a vector of static shape after 1 batch dimensions, but found 'tensor<?xf64>'}}
%0 = ol.apply %f(%x) : (tensor<?xf64>) -> tensor<2xf64>

// -----

%f = ol.butterfly : !ol.op<f64, 2 -> 2>
%x = memref.alloc() : memref<2xf64>
// expected-error @+1 {{works either on tensors alone, or on memrefs 'into' memrefs}}
%0 = ol.apply %f(%x) : (memref<2xf64>) -> tensor<2xf64>

// -----

%f = ol.butterfly : !ol.op<f64, 2 -> 2>
%x = memref.alloc() : memref<2xf64>
// expected-error @+1 {{writes a memref that is also another operand}}
ol.apply %f(%x) into %x : (memref<2xf64>) -> memref<2xf64>

// -----

// expected-error @+1 {{has 0 dimensions, but needs 1 to 64}}
%0 = ol.mddft [] : !ol.op<complex<f64>, 1 -> 1>

// -----

// expected-error @+1 {{size -2 is not positive}}
%0 = ol.mddft [-2, -2] : !ol.op<complex<f64>, 4 -> 4>

// -----

// expected-error @+1 {{sizes 2 and 4 are not positive and coprime}}
%0 = ol.good_map 2, 4 : !ol.op<f64, 8 -> 8>

// -----

// expected-error @+1 {{size 9 is not a prime below 2^22}}
%0 = ol.rader_map 9, 2 : !ol.op<f64, 9 -> 9>

// -----

// expected-error @+1 {{has 2, which is no generator mod 7}}
%0 = ol.rader_map 7, 2 : !ol.op<f64, 7 -> 7>

// -----

// expected-error @+1 {{cannot view 8 reals as 6}}
%0 = ol.view : !ol.op<complex<f64>, 4 -> 6 : f64>

// -----

%f = ol.butterfly : !ol.op<f64, 2 -> 2>
// expected-error @+1 {{cannot make 'memref<3xf64>' with '!ol.op<f64, 2 -> 2>'}}
%0 = ol.table %f : !ol.op<f64, 2 -> 2> -> memref<3xf64>

// -----

// expected-error @below {{unroll is 65, but must be from 1 to 64}}
func.func private @f() attributes {ol.settings = #ol.settings<unroll = 65>}

// -----

// expected-error @below {{expected #ol.settings, but found 1 : i64}}
func.func private @f() attributes {ol.settings = 1}

// -----

// expected-error @below {{power of two}}
func.func private @f() attributes {ol.lanes = 3}

// -----

// expected-error @+1 {{group 3 does not divide size 4}}
%0 = ol.exchange 4 group 3 stride 1 send 1 receive 1 : !ol.op<f64, 48 -> 48>

// -----

// expected-error @+1 {{run 3 does not divide size 2}}
%0 = ol.exchange 2 group 2 stride 1 send 3 receive 1 : !ol.op<f64, 8 -> 8>

// -----

// expected-error @+1 {{rows 3 does not divide size 2}}
%0 = ol.deal 3, 2, 2 : !ol.op<f64, 8 -> 8>

// -----

%i = ol.identity 8 : !ol.op<f64, 8 -> 8>
// expected-error @+1 {{width 0 is not between 1 and 2^39}}
%0 = ol.buffered 0, %i : !ol.op<f64, 8 -> 8>

// -----

%i = ol.identity 8 : !ol.op<f64, 8 -> 8>
// expected-error @+1 {{the number of elements in a line must be from 1 to 4096, not 0}}
%0 = ol.parallel 2, 0, %i : !ol.op<f64, 8 -> 8>

// -----

// expected-error @+1 {{6 ranks do not form a grid of 4 columns}}
func.func private @f() attributes {ol.mpi = #ol.mpi<6, columns = 4>}
