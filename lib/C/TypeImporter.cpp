//===- TypeImporter.cpp - From Clang's types to ours ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "TypeImporter.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;
namespace c = spiral::c;
using c::TypeImporter;

/// The arguments of `type`, if it is an instance of that template of `std`.
static ArrayRef<TemplateArgument> matchStandard(QualType type, StringRef name) {
  const auto *record = dyn_cast_or_null<ClassTemplateSpecializationDecl>(
      type->getAsCXXRecordDecl());
  if (record && record->isInStdNamespace() && record->getName() == name)
    return record->getTemplateArgs().asArray();
  return {};
}

/// The name that a library has for a number may be out of scope.
static QualType getNameable(QualType type) {
  if (!type->isArithmeticType())
    return type;
  if (const auto *alias = type->getAs<TypedefType>()) {
    const DeclContext *scope =
        alias->getDecl()->getDeclContext()->getRedeclContext();
    if (!alias->getDecl()->getName().starts_with("__") &&
        (scope->isTranslationUnit() || scope->isFunctionOrMethod()))
      return QualType(alias, 0);
  }
  return type.getCanonicalType();
}

void TypeImporter::spell(c::Type &result, QualType type) {
  std::string declaration;
  llvm::raw_string_ostream os(declaration);
  type.getUnqualifiedType().print(os, context.getPrintingPolicy(), "@");
  result.namePosition = declaration.rfind('@');
  result.spelling =
      StringRef(declaration.erase(result.namePosition, 1)).rtrim();
  result.namePosition = std::min(result.namePosition, result.spelling.size());
}

void TypeImporter::resolveHiddenTypedefs() {
  llvm::StringSet<> names;
  for (const c::Variable &variable : file.variables)
    names.insert(variable.name);
  for (auto [type, result] : types)
    if (names.contains(llvm::getToken(result->spelling, " [").first))
      spell(*result, type.getCanonicalType());
}

const c::Type *TypeImporter::import(QualType type) {
  type = type.isNull() ? context.VoidTy : type.getNonReferenceType();
  if (const c::Type *known = types.lookup(type))
    return known;
  c::Type &result = file.types.emplace_back();
  types[type] = &result;
  spell(result, getNameable(type));
  result.canonical = type.getCanonicalType().getUnqualifiedType().getAsString();
  result.isConst = type.isConstQualified();
  result.isVolatile = type.isVolatileQualified() || type->isAtomicType();
  result.isRestrict = type.isRestrictQualified();

  using TypeKind = c::Type::Kind;
  if (type->isDependentType())
    return &result;
  if (type->isIntegerType() || type->isFloatingType()) {
    result.kind =
        type->isIntegerType() ? TypeKind::Integer : TypeKind::Floating;
    result.bits = context.getTypeSize(type) / (type->isComplexType() ? 2 : 1);
    result.isSigned = type->isSignedIntegerType();
  } else if (type->isPointerType()) {
    result.kind = TypeKind::Pointer;
    result.element = import(type->getPointeeType());
  } else if (const ArrayType *array = context.getAsArrayType(type)) {
    result.kind = TypeKind::Array;
    result.element = import(array->getElementType());
    if (const auto *fixed = dyn_cast<ConstantArrayType>(array))
      result.count = fixed->getSExtSize();
  } else if (auto of = matchStandard(type, "array"); !of.empty()) {
    result.kind = TypeKind::Array;
    result.element = import(of[0].getAsType());
    result.count = of[1].getAsIntegral().getSExtValue();
  } else if (auto of = matchStandard(type, "vector");
             !of.empty() && !of[0].getAsType()->isBooleanType()) {
    result.kind = TypeKind::Vector;
    result.element = import(of[0].getAsType());
  }
  return &result;
}
