//===- spiral-translate.cpp - Importers and printers ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Driver/Translations.h"

#include "mlir/Tools/mlir-translate/MlirTranslateMain.h"

int main(int argc, char **argv) {
  spiral::registerTranslations();
  return failed(mlir::mlirTranslateMain(argc, argv, "Spiral on MLIR")) ? 1 : 0;
}
