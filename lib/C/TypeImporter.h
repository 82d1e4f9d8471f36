//===- TypeImporter.h - From Clang's types to ours --------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_LIB_C_TYPEIMPORTER_H
#define SPIRAL_LIB_C_TYPEIMPORTER_H

#include "C/Syntax.h"

#include "clang/AST/TypeOrdering.h"
#include "llvm/ADT/DenseMap.h"

namespace spiral::c {

class TypeImporter {
public:
  TypeImporter(clang::ASTContext &context, File &file)
      : context(context), file(file) {}

  /// A null type is `void`, and a reference is what it refers to.
  const Type *import(clang::QualType type);

  /// Spells out each typedef that has the name of a variable of the file: where
  /// that hides the type T, `(T)-x` would be a difference.
  void resolveHiddenTypedefs();

private:
  void spell(Type &result, clang::QualType type);

  clang::ASTContext &context;
  File &file;
  llvm::DenseMap<clang::QualType, Type *> types;
};

} // namespace spiral::c

#endif // SPIRAL_LIB_C_TYPEIMPORTER_H
