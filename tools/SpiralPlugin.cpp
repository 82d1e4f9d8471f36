//===- SpiralPlugin.cpp - The dialects and passes for mlir-opt ------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Embedding/Passes.h"

#include "mlir/Tools/Plugins/DialectPlugin.h"
#include "mlir/Tools/Plugins/PassPlugin.h"
#include "llvm/Config/llvm-config.h"

extern "C" mlir::DialectPluginLibraryInfo mlirGetDialectPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, "Spiral", LLVM_VERSION_STRING,
          [](mlir::DialectRegistry *registry) {
            spiral::registerDialects(*registry);
          }};
}

extern "C" mlir::PassPluginLibraryInfo mlirGetPassPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, "Spiral", LLVM_VERSION_STRING, [] {
            spiral::registerPasses();
            spiral::registerEmbeddingPasses();
          }};
}
