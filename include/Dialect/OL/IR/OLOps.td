//===- OLOps.td - Ops of the ol dialect -----------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_DIALECT_OL_IR_OLOPS_TD
#define SPIRAL_DIALECT_OL_IR_OLOPS_TD

include "Dialect/OL/IR/OLTransformOps.td"
include "Dialect/OL/IR/OLBlockOps.td"
include "Dialect/OL/IR/OLCombinatorOps.td"
include "Dialect/OL/IR/OLMappingOps.td"
include "Dialect/OL/IR/OLFunctionOps.td"
include "Dialect/OL/IR/OLKernelOps.td"
include "Dialect/OL/IR/OLDataOps.td"

#endif // SPIRAL_DIALECT_OL_IR_OLOPS_TD
