//===- MLIRDocument.h - The regions of an MLIR file -------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_LOCUS_BRIDGES_MLIRDOCUMENT_H
#define SPIRAL_LIB_LOCUS_BRIDGES_MLIRDOCUMENT_H

#include "Context.h"
#include "Locus/Document.h"

namespace spiral::locus {

class MLIRDocument;

/// Changes a module that holds one region and what it refers to.
using ModuleEdit = std::function<llvm::Error(Context &, ModuleOp)>;

/// A region as the text of a function, followed by the symbols that passes have
/// added for it. A loop is outlined, and a module is itself.
class MLIRSubject : public Subject {
public:
  MLIRSubject(const MLIRDocument &document, size_t region, std::string text)
      : Subject(Language::MLIR), document(document), region(region),
        text(std::move(text)) {}

  std::string getText() const override { return text; }
  llvm::Expected<SubjectRef> withText(StringRef text) const override;
  /// Runs `edit` in a process of its own. A crash is a refusal.
  llvm::Expected<SubjectRef> withEdit(const ModuleEdit &edit) const;

  const MLIRDocument &document;
  size_t region;
  std::string text;
  /// What led here, to be done again if a region within this one changes too.
  /// A new text is an empty edit, as it cannot be.
  std::vector<ModuleEdit> edits;
};

} // namespace spiral::locus

#endif // SPIRAL_LIB_LOCUS_BRIDGES_MLIRDOCUMENT_H
