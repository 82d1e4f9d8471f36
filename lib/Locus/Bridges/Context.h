//===- Context.h - MLIR behind a module of Locus ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_LOCUS_BRIDGES_CONTEXT_H
#define SPIRAL_LIB_LOCUS_BRIDGES_CONTEXT_H

#include "Driver/Compilation.h"

namespace spiral::locus {

/// A context for one step. It has one thread, so that the process may fork, and
/// collects its errors.
class Context : public MLIRContext {
public:
  Context() : MLIRContext(getRegistry(), Threading::DISABLED) {
    printOpOnDiagnostic(false);
    getDiagEngine().registerHandler([this](Diagnostic &diagnostic) {
      if (diagnostic.getSeverity() != DiagnosticSeverity::Error || hasError())
        return;
      message = diagnostic.str();
      if (auto at = diagnostic.getLocation()->findInstanceOf<FileLineColLoc>())
        place = llvm::formatv("{0}:{1}:{2}", at.getFilename().getValue(),
                              at.getLine(), at.getColumn());
    });
  }

  bool hasError() const { return !message.empty(); }

  /// Of the first error.
  std::string message, place;

private:
  static const DialectRegistry &getRegistry() {
    static const DialectRegistry registry = [] {
      DialectRegistry everything;
      registerEverything(everything);
      return everything;
    }();
    return registry;
  }
};

} // namespace spiral::locus

#endif // SPIRAL_LIB_LOCUS_BRIDGES_CONTEXT_H
