//===- Importer.cpp - From Clang's tree to ours ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Importer.h"
#include "C/Effects.h"
#include "TypeImporter.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"
#include "clang/Basic/Builtins.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;
namespace c = spiral::c;
using c::Kind;
using c::Node;

namespace {
class Importer {
public:
  Importer(ASTContext &context, c::File &file)
      : context(context), sources(context.getSourceManager()), file(file),
        types(context, file) {}

  void run() {
    importFunctions(*context.getTranslationUnitDecl());
    types.resolveHiddenTypedefs();
    c::complete(file, loaded);
  }

private:
  void importFunctions(const DeclContext &scope);
  void importFunction();
  const c::Type *import(QualType type) { return types.import(type); }
  c::Variable *import(const ValueDecl *declaration, QualType type);
  Node *import(const Stmt *statement);
  Node *importStatement(const Stmt &statement);
  Node *importDeclarator(const VarDecl &declaration);
  Node *importExpression(const Expr &expression);
  Node *importOperator(const Expr &expression);
  Node *importCall(const CallExpr &call);
  Node *importList(const InitListExpr &list);
  Node *importUnknown(Kind kind, const Stmt &statement);
  Node *make(Kind kind, StringRef text, ArrayRef<Node *> children = {});
  void place(Node &node, SourceRange range);
  StringRef findMacro(const Expr &expression);
  bool isPure(const FunctionDecl &function);

  ASTContext &context;
  SourceManager &sources;
  c::File &file;
  c::TypeImporter types;
  /// `this` is under its function.
  llvm::DenseMap<const ValueDecl *, c::Variable *> variables;
  llvm::DenseMap<const FunctionDecl *, bool> purity;
  llvm::DenseSet<const FunctionDecl *> total;
  const FunctionDecl *function = nullptr;
  unsigned depth = 0;
  /// The lvalues whose value is taken.
  llvm::DenseSet<const Node *> loaded;
};
} // namespace

c::Variable *Importer::import(const ValueDecl *declaration, QualType type) {
  declaration = cast_or_null<ValueDecl>(
      declaration ? declaration->getCanonicalDecl() : nullptr);
  if (c::Variable *known = variables.lookup(declaration))
    return known;
  const auto *variable = dyn_cast_or_null<VarDecl>(declaration);
  bool isAutomatic = !variable || variable->hasLocalStorage();
  return variables[declaration] = &file.variables.emplace_back(c::Variable{
             .name = variable ? variable->getNameAsString() : "this",
             .type = import(type),
             .isAutomatic = isAutomatic,
             .isParameter = !variable || isa<ParmVarDecl>(variable),
             .isReference = type->isReferenceType(),
             .isThreadLocal =
                 variable && variable->getTLSKind() != VarDecl::TLS_None,
             .escapes = !isAutomatic});
}

//===----------------------------------------------------------------------===//
// Nodes
//===----------------------------------------------------------------------===//

Node *Importer::make(Kind kind, StringRef text, ArrayRef<Node *> children) {
  Node &node = file.nodes.emplace_back(Node{.kind = kind, .text = text.str()});
  node.type = import(QualType());
  for (Node *child : children) {
    node.children.push_back(child);
    child->parent = &node;
  }
  return &node;
}

void Importer::place(Node &node, SourceRange range) {
  const LangOptions &language = context.getLangOpts();
  CharSourceRange text = Lexer::makeFileCharRange(
      CharSourceRange::getTokenRange(range), sources, language);
  node.isSpelled = text.isValid();
  if (!node.isSpelled)
    text = Lexer::getAsCharRange(sources.getExpansionRange(range), sources,
                                 language);
  if (text.isInvalid() || !sources.isWrittenInMainFile(text.getBegin()) ||
      !sources.isWrittenInMainFile(text.getEnd())) {
    node.isSpelled = false;
    return;
  }
  node.span = {sources.getFileOffset(text.getBegin()),
               sources.getFileOffset(text.getEnd())};
  node.isSpelled &= llvm::none_of(
      file.quotations, [&](c::Span use) { return use.contains(node.span); });
}

/// A node that may do anything, above what is known of its parts.
Node *Importer::importUnknown(Kind kind, const Stmt &statement) {
  SmallVector<Node *> parts;
  for (const Stmt *child : statement.children())
    if (child)
      parts.push_back(import(child));
  return make(kind, "", parts);
}

Node *Importer::importList(const InitListExpr &list) {
  SmallVector<Node *> parts;
  for (const Expr *part : list.inits())
    if (part && !isa<ImplicitValueInitExpr>(part))
      parts.push_back(import(part));
  const InitListExpr *written = list.getSyntacticForm();
  bool isDesignated = llvm::any_of((written ? *written : list).inits(),
                                   llvm::IsaAndPresentPred<DesignatedInitExpr>);
  return make(Kind::List, isDesignated ? "designated" : "", parts);
}

/// The name of the macro without parameters that `expression` is all of.
StringRef Importer::findMacro(const Expr &expression) {
  SourceLocation begin = expression.getBeginLoc(), end = expression.getEndLoc();
  auto getToken = [&](SourceLocation at) {
    return Lexer::getSourceText(
        CharSourceRange::getTokenRange(sources.getSpellingLoc(at)), sources,
        context.getLangOpts());
  };
  StringRef name;
  while (begin.isMacroID() && end.isMacroID() &&
         sources.getImmediateExpansionRange(begin).getBegin() ==
             sources.getImmediateExpansionRange(end).getBegin()) {
    if (sources.isMacroArgExpansion(begin)) {
      begin = sources.getImmediateSpellingLoc(begin);
      end = sources.getImmediateSpellingLoc(end);
      continue;
    }
    CharSourceRange use = sources.getImmediateExpansionRange(begin);
    if (!sources.isAtStartOfImmediateMacroExpansion(begin) ||
        !sources.isAtEndOfImmediateMacroExpansion(
            end.getLocWithOffset(getToken(end).size())))
      break;
    begin = use.getBegin();
    end = use.getEnd();
    // What `##` makes, and `__LINE__`, are nothing that can be written again.
    if (begin == end && !getToken(begin).starts_with("__") &&
        isValidAsciiIdentifier(getToken(begin)))
      name = getToken(begin);
  }
  return name;
}

/// Whether all that it touches is its own, or constant.
bool Importer::isPure(const FunctionDecl &callee) {
  static const llvm::StringSet<> standard = {
      "abs", "acos", "asin",  "atan", "atan2", "ceil", "cos",   "cosh",
      "exp", "fabs", "floor", "fma",  "fmax",  "fmin", "hypot", "log",
      "max", "min",  "pow",   "sin",  "sinh",  "sqrt", "tan",   "tanh"};
  if (callee.isInStdNamespace() && callee.getIdentifier() &&
      standard.contains(callee.getName()))
    return true;
  if (unsigned id = callee.getBuiltinID())
    return context.BuiltinInfo.isConst(id) ||
           context.BuiltinInfo.isConstWithoutErrnoAndExceptions(id) ||
           context.BuiltinInfo.isConstWithoutExceptions(id);
  const FunctionDecl *definition = nullptr;
  if (callee.hasAttr<ConstAttr>() || !callee.getBody(definition))
    return callee.hasAttr<ConstAttr>();
  if (auto [known, isNew] = purity.try_emplace(definition, false); !isNew)
    return known->second;

  // These nodes are apart from those of the file, and so are their variables.
  llvm::SaveAndRestore outer(variables, decltype(variables)());
  const Node &body = *import(definition->getBody());
  c::Effects effects(body);
  if (!mayTrap(body) && !body.find([](const Node &node) {
        return node.isLoop() || node.is(Kind::Label);
      }))
    total.insert(definition);
  return purity[definition] =
             effects.unknowns.empty() &&
             llvm::all_of(effects.accesses, [](const c::Access &access) {
               const c::Variable *variable = access.place.variable;
               return variable && !variable->isReference &&
                      (variable->isAutomatic || access.node->type->isConst);
             });
}

Node *Importer::importCall(const CallExpr &call) {
  const FunctionDecl *callee = call.getDirectCallee();
  auto isContainer = [&](const Expr *object) {
    return object->getType()->isRecordType() &&
           import(object->getType())->element;
  };
  if (const auto *op = dyn_cast<CXXOperatorCallExpr>(&call))
    if (op->getOperator() == OO_Subscript && isContainer(op->getArg(0)))
      return make(Kind::Subscript, "",
                  {import(op->getArg(0)), import(op->getArg(1))});
  if (const auto *method = dyn_cast<CXXMemberCallExpr>(&call))
    if (callee && callee->getNameAsString() == "size" &&
        isContainer(method->getImplicitObjectArgument())) {
      Node *size = make(Kind::Member, ".size()",
                        import(method->getImplicitObjectArgument()));
      loaded.insert(size);
      return size;
    }
  if (!callee || isa<CXXMethodDecl>(callee) || isa<CXXOperatorCallExpr>(call))
    return importUnknown(Kind::OtherExpression, call);

  SmallVector<Node *> arguments;
  for (const Expr *argument : call.arguments())
    arguments.push_back(import(argument));
  Node *node = make(Kind::Call, "", arguments);
  llvm::raw_string_ostream os(node->text);
  callee->getNameForDiagnostic(os, context.getPrintingPolicy(),
                               /*Qualified=*/true);
  node->isPure =
      llvm::all_of(arguments, [](Node *a) { return a->type->isNumber(); }) &&
      isPure(*callee);
  if (node->isPure)
    loaded.insert_range(arguments);
  node->isTotal =
      node->isPure && (callee->getBuiltinID() || callee->isInStdNamespace() ||
                       total.contains(callee->getDefinition()));
  return node;
}

Node *Importer::importOperator(const Expr &expression) {
  if (const auto *op = dyn_cast<ParenExpr>(&expression))
    return make(Kind::Parentheses, "", import(op->getSubExpr()));
  if (const auto *op = dyn_cast<UnaryOperator>(&expression);
      op && op->getOpcode() <= UO_LNot)
    return make(op->isPostfix() ? Kind::Postfix : Kind::Prefix,
                UnaryOperator::getOpcodeStr(op->getOpcode()),
                import(op->getSubExpr()));
  if (const auto *op = dyn_cast<BinaryOperator>(&expression);
      op && !op->isPtrMemOp())
    return make(op->isAssignmentOp() ? Kind::Assignment : Kind::Binary,
                op->getOpcodeStr(),
                {import(op->getLHS()), import(op->getRHS())});
  if (const auto *op = dyn_cast<ConditionalOperator>(&expression))
    return make(
        Kind::Conditional, "",
        {import(op->getCond()), import(op->getLHS()), import(op->getRHS())});
  if (const auto *op = dyn_cast<ArraySubscriptExpr>(&expression);
      op && op->getBase()->getType()->isPointerType())
    return make(Kind::Subscript, "",
                {import(op->getBase()), import(op->getIdx())});
  if (const auto *op = dyn_cast<ExplicitCastExpr>(&expression);
      op && !op->isGLValue() && !op->getType()->isVariablyModifiedType())
    return make(Kind::Cast, "", import(op->getSubExpr()));
  if (const auto *op = dyn_cast<MemberExpr>(&expression))
    if (const auto *field = dyn_cast<FieldDecl>(op->getMemberDecl());
        field && !field->getType()->isReferenceType()) {
      Node *node = make(Kind::Member,
                        (op->isArrow() ? "->" : ".") + field->getName().str(),
                        import(op->getBase()));
      node->sharesStorage = field->isBitField() || !field->getIdentifier() ||
                            field->getParent()->isUnion();
      return node;
    }
  if (const auto *call = dyn_cast<CallExpr>(&expression))
    return importCall(*call);
  if (const auto *list = dyn_cast<InitListExpr>(&expression);
      list && list->getType().isTrivialType(context))
    return importList(*list);
  return importUnknown(Kind::OtherExpression, expression);
}

Node *Importer::importExpression(const Expr &expression) {
  if (isa<ImplicitCastExpr, FullExpr, MaterializeTemporaryExpr>(expression)) {
    Node *node = import(*expression.child_begin());
    if (const auto *cast = dyn_cast<ImplicitCastExpr>(&expression))
      if (cast->getCastKind() == CK_LValueToRValue)
        loaded.insert(node);
    return node;
  }
  if (expression.isTypeDependent() || expression.containsErrors())
    return importUnknown(Kind::OtherExpression, expression);

  const auto *reference = dyn_cast<DeclRefExpr>(&expression);
  const ValueDecl *named = reference ? reference->getDecl() : nullptr;
  bool isVariable = isa_and_present<VarDecl>(named);
  bool isLiteral =
      isa<IntegerLiteral, FloatingLiteral, CharacterLiteral, StringLiteral,
          CXXBoolLiteralExpr, CXXNullPtrLiteralExpr, UnaryExprOrTypeTraitExpr>(
          expression) ||
      isa_and_present<EnumConstantDecl, NonTypeTemplateParmDecl>(named);
  bool isInteger = expression.getType()->isIntegerType();
  bool isEvaluable = isInteger && !expression.isValueDependent();
  StringRef macro = isEvaluable && !isVariable ? findMacro(expression) : "";
  std::optional<llvm::APSInt> value;
  if ((isLiteral || !macro.empty()) && isEvaluable)
    value = expression.getIntegerConstantExpr(context);
  if (Expr::EvalResult constant;
      isVariable && isEvaluable && expression.EvaluateAsInt(constant, context))
    value = constant.Val.getInt();

  Node *node = nullptr;
  if (isVariable || isa<CXXThisExpr>(expression)) {
    c::Variable *variable = isVariable ? import(named, named->getType())
                                       : import(function, expression.getType());
    node = make(Kind::Reference, variable->name);
    node->variable = variable;
    variable->uses.push_back(node);
    variable->escapes |=
        isVariable && reference->refersToEnclosingVariableOrCapture();
  } else if (value && !macro.empty()) {
    node = make(Kind::Macro, macro);
  } else if (value || (isLiteral && !isEvaluable)) {
    node = make(Kind::Literal, "");
    llvm::raw_string_ostream os(node->text);
    expression.printPretty(os, nullptr, context.getPrintingPolicy());
    // A size or an enumerator can change with the macros, as they do.
    if (named || isa<UnaryExprOrTypeTraitExpr>(expression))
      node->kind = Kind::Macro;
  } else {
    node = importOperator(expression);
  }
  if (value)
    node->value = value->tryExtValue();
  node->isPrimary =
      isLiteral ||
      isa<DeclRefExpr, CXXThisExpr, ParenExpr, ArraySubscriptExpr, MemberExpr>(
          expression) ||
      node->is(Kind::Call) || node->is(Kind::Subscript) ||
      node->is(Kind::Member);
  return node;
}

Node *Importer::importDeclarator(const VarDecl &declaration) {
  c::Variable *variable = import(&declaration, declaration.getType());
  SmallVector<Node *> parts;
  for (QualType type = declaration.getType(); !type.isNull() &&
                                              type->isVariablyModifiedType() &&
                                              !type->getAs<TypedefType>();) {
    const ArrayType *array = context.getAsArrayType(type);
    if (const auto *sized = dyn_cast_or_null<VariableArrayType>(array))
      parts.push_back(import(sized->getSizeExpr()));
    type = array ? array->getElementType() : type->getPointeeType();
  }
  if (declaration.needsDestruction(context) ||
      declaration.hasAttr<CleanupAttr>())
    parts.push_back(make(Kind::OtherExpression, ""));
  const auto *construction =
      dyn_cast_or_null<CXXConstructExpr>(declaration.getInit());
  bool hasInitializer = declaration.hasInit() &&
                        !(construction && construction->getNumArgs() == 0 &&
                          construction->getConstructor()->isTrivial());
  if (hasInitializer)
    parts.push_back(import(declaration.getInit()));

  Node *node = make(Kind::Declarator, variable->name, parts);
  node->variable = variable;
  node->type = variable->type;
  node->hasInitializer = hasInitializer;
  variable->declarator = node;
  place(*node, declaration.getLocation());
  return node;
}

Node *Importer::importStatement(const Stmt &statement) {
  // An expression in the place of a statement.
  auto whole = [&](const Stmt *part) {
    Node *node = import(part);
    if (node->isStatement())
      return node;
    Node *evaluation = make(Kind::Evaluation, "", node);
    evaluation->span = node->span;
    evaluation->isSpelled = node->isSpelled;
    return evaluation;
  };
  SmallVector<Node *> parts;
  if (const auto *block = dyn_cast<CompoundStmt>(&statement))
    return make(Kind::Block, "", llvm::map_to_vector(block->body(), whole));
  if (const auto *declarations = dyn_cast<DeclStmt>(&statement)) {
    for (const Decl *declaration : declarations->decls())
      if (const auto *variable = dyn_cast<VarDecl>(declaration))
        parts.push_back(importDeclarator(*variable));
      else if (const auto *alias = dyn_cast<TypedefNameDecl>(declaration);
               alias && alias->getUnderlyingType()->isVariablyModifiedType())
        return importUnknown(Kind::OtherStatement, statement);
    Node *node = make(Kind::Declaration, "", parts);
    node->declaresType =
        !llvm::all_of(declarations->decls(), llvm::IsaPred<VarDecl>);
    return node;
  }
  if (const auto *loop = dyn_cast<ForStmt>(&statement);
      loop && !loop->getConditionVariable())
    return make(Kind::For, "",
                {import(loop->getInit()), import(loop->getCond()),
                 import(loop->getInc()), whole(loop->getBody())});
  if (const auto *loop = dyn_cast<WhileStmt>(&statement);
      loop && !loop->getConditionVariable())
    return make(Kind::OtherLoop, "while",
                {import(loop->getCond()), whole(loop->getBody())});
  if (const auto *loop = dyn_cast<DoStmt>(&statement))
    return make(Kind::OtherLoop, "do",
                {import(loop->getCond()), whole(loop->getBody())});
  if (const auto *loop = dyn_cast<CXXForRangeStmt>(&statement))
    return make(Kind::OtherLoop, "for",
                {make(Kind::OtherExpression, "", import(loop->getRangeInit())),
                 importDeclarator(*loop->getLoopVariable()),
                 whole(loop->getBody())});
  if (const auto *choice = dyn_cast<IfStmt>(&statement);
      choice && choice->getCond() && !choice->getInit() &&
      !choice->getConditionVariable()) {
    parts = {import(choice->getCond()), whole(choice->getThen())};
    if (choice->getElse())
      parts.push_back(whole(choice->getElse()));
    return make(Kind::If, "", parts);
  }
  if (const auto *choice = dyn_cast<SwitchStmt>(&statement);
      choice && !choice->getInit() && !choice->getConditionVariable())
    return make(Kind::Switch, "",
                {import(choice->getCond()), whole(choice->getBody())});
  if (const auto *label = dyn_cast<SwitchCase>(&statement))
    return make(Kind::Label, "", whole(label->getSubStmt()));
  if (const auto *label = dyn_cast<LabelStmt>(&statement))
    return make(Kind::Label, label->getName(), whole(label->getSubStmt()));
  if (isa<NullStmt>(statement))
    return make(Kind::Empty, "");

  Node *node = importUnknown(Kind::OtherStatement, statement);
  node->text = isa<BreakStmt>(statement)                    ? "break"
               : isa<ContinueStmt>(statement)               ? "continue"
               : isa<ReturnStmt>(statement)                 ? "return"
               : isa<GotoStmt, IndirectGotoStmt>(statement) ? "goto"
                                                            : "";
  if (!node->text.empty())
    node->kind = Kind::Jump;
  return node;
}

Node *Importer::import(const Stmt *statement) {
  if (!statement)
    return make(Kind::Empty, "");
  // Hints for a loop, which we know as directives.
  if (const auto *attributed = dyn_cast<AttributedStmt>(statement))
    return import(attributed->getSubStmt());

  const auto *expression = dyn_cast<Expr>(statement);
  llvm::SaveAndRestore deeper(depth, depth + 1);
  Node *node = nullptr;
  if (depth > c::maxDepth) {
    node = make(expression ? Kind::OtherExpression : Kind::OtherStatement, "");
    for (c::Variable *variable : llvm::make_second_range(variables))
      variable->escapes = true;
  } else {
    node = expression ? importExpression(*expression)
                      : importStatement(*statement);
  }
  if (node->span == c::Span()) {
    place(*node, statement->getSourceRange());
    if (expression)
      node->type = import(expression->getType());
    // An implicit `this` has the place of its member.
    if (const auto *self = dyn_cast<CXXThisExpr>(statement))
      node->isSpelled &= !self->isImplicit();
  }
  return node;
}

void Importer::importFunction() {
  file.bodies.push_back(import(function->getBody()));
  if (file.isCxx)
    return;
  c::Definition &definition = file.definitions[function->getName()];
  definition = {
      .body = file.bodies.back(),
      .result = import(function->getReturnType()),
      .isPlain =
          !function->isVariadic() &&
          (function->hasWrittenPrototype() || function->param_empty()) &&
          llvm::all_of(function->attrs(),
                       llvm::IsaPred<AlwaysInlineAttr, ConstAttr, PureAttr>)};
  for (const ParmVarDecl *parameter : function->parameters()) {
    definition.isPlain &=
        !parameter->getOriginalType()->isVariablyModifiedType();
    definition.parameters.push_back(import(parameter, parameter->getType()));
  }
}

void Importer::importFunctions(const DeclContext &scope) {
  for (const Decl *declaration : scope.decls()) {
    if (!sources.isInMainFile(declaration->getLocation()))
      continue;
    if (const auto *pattern = dyn_cast<TemplateDecl>(declaration))
      declaration = pattern->getTemplatedDecl();
    function = dyn_cast_or_null<FunctionDecl>(declaration);
    if (function) {
      if (function->doesThisDeclarationHaveABody() && function->getBody() &&
          !function->isImplicit())
        importFunction();
    } else if (const auto *inner = dyn_cast_or_null<DeclContext>(declaration)) {
      importFunctions(*inner);
    }
  }
}

void c::importFunctions(ASTContext &context, File &file) {
  Importer(context, file).run();
}
