//===- Parser.cpp - Running Clang on a file -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Importer.h"

#include "clang/AST/ASTConsumer.h"
#include "clang/Basic/DiagnosticSema.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Tooling/Tooling.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/VirtualFileSystem.h"

using namespace clang;
namespace c = spiral::c;

/// Divides the file into compiled tokens, comments and directives.
static void scan(const CompilerInstance &compiler, ArrayRef<c::Span> skipped,
                 c::File &file) {
  const SourceManager &sources = compiler.getSourceManager();
  FileID id = sources.getMainFileID();
  Lexer lexer(id, sources.getBufferOrFake(id), sources, compiler.getLangOpts());
  lexer.SetCommentRetentionState(true);
  bool isInDirective = false, isFirst = true;
  for (Token token; lexer.LexFromRawLexer(token), token.isNot(tok::eof);) {
    unsigned begin = sources.getFileOffset(token.getLocation());
    c::Span span = {begin, begin + token.getLength()};
    bool isActive = llvm::none_of(
        skipped, [&](c::Span part) { return part.contains(span); });
    isFirst |= token.isAtStartOfLine();
    isInDirective &= !token.isAtStartOfLine();
    if (isInDirective) {
      file.directives.back().span.end = span.end;
      if (token.isNot(tok::comment))
        file.directives.back().words.push_back(
            Lexer::getSpelling(token, sources, compiler.getLangOpts()));
    } else if (token.is(tok::comment)) {
      file.comments.push_back(span);
      continue;
    } else if (isFirst && token.is(tok::hash)) {
      file.directives.push_back({.span = span, .isActive = isActive});
      isInDirective = true;
    } else if (isActive) {
      file.tokens.push_back(span);
    }
    isFirst = false;
  }
}

namespace {
struct Recorder : PPCallbacks {
  Recorder(const SourceManager &sources, std::vector<c::Span> &skipped,
           std::vector<c::Span> &quotations)
      : sources(sources), skipped(skipped), quotations(quotations) {}
  void MacroExpands(const Token &, const MacroDefinition &macro,
                    SourceRange range, const MacroArgs *) override {
    CharSourceRange use = sources.getExpansionRange(range);
    if (sources.isWrittenInMainFile(use.getBegin()) &&
        llvm::any_of(macro.getMacroInfo()->tokens(), [](const Token &token) {
          return token.isOneOf(tok::hash, tok::hashhash);
        }))
      quotations.push_back({sources.getFileOffset(use.getBegin()) + 1,
                            sources.getFileOffset(use.getEnd())});
  }
  void SourceRangeSkipped(SourceRange range, SourceLocation) override {
    if (sources.isWrittenInMainFile(range.getBegin()))
      skipped.push_back({sources.getFileOffset(range.getBegin()),
                         sources.getFileOffset(range.getEnd())});
  }
  const SourceManager &sources;
  std::vector<c::Span> &skipped, &quotations;
};

struct Consumer : ASTConsumer {
  Consumer(CompilerInstance &compiler, c::File &file)
      : compiler(compiler), file(file) {
    compiler.getPreprocessor().addPPCallbacks(std::make_unique<Recorder>(
        compiler.getSourceManager(), skipped, file.quotations));
  }
  bool shouldSkipFunctionBody(Decl *function) override {
    return compiler.getSourceManager().isInSystemHeader(
        function->getLocation());
  }
  void HandleTranslationUnit(ASTContext &context) override {
    if (compiler.getDiagnostics().getClient()->getNumErrors() > 0)
      return;
    file.isCxx = compiler.getLangOpts().CPlusPlus;
    for (const auto &entry : compiler.getPreprocessor().getIdentifierTable()) {
      file.identifiers.insert(entry.getKey());
      if (entry.getValue()->hadMacroDefinition())
        file.macros.insert(entry.getKey());
    }
    scan(compiler, skipped, file);
    c::importFunctions(context, file);
  }
  CompilerInstance &compiler;
  c::File &file;
  std::vector<c::Span> skipped;
};

struct Action : ASTFrontendAction {
  explicit Action(c::File &file) : file(file) {}
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &compiler,
                                                 StringRef) override {
    compiler.getFrontendOpts().SkipFunctionBodies = true;
    return std::make_unique<Consumer>(compiler, file);
  }
  c::File &file;
};

struct FirstError : DiagnosticConsumer {
  explicit FirstError(c::File &file) : file(file) {}
  void HandleDiagnostic(DiagnosticsEngine::Level level,
                        const clang::Diagnostic &diagnostic) override {
    if (level < DiagnosticsEngine::Error || NumErrors > 0)
      return;
    SmallString<128> text("error: ");
    diagnostic.FormatDiagnostic(text);
    if (diagnostic.hasSourceManager() && diagnostic.getLocation().isValid()) {
      const SourceManager &sources = diagnostic.getSourceManager();
      SourceLocation place = sources.getFileLoc(diagnostic.getLocation());
      text = place.printToString(sources) + ": " + std::string(text);
      if (sources.isWrittenInMainFile(place) &&
          diagnostic.getID() == diag::err_undeclared_var_use) {
        file.undeclared.emplace(sources.getFileOffset(place), text);
        return;
      }
    } else {
      text = file.path + ": " + std::string(text);
    }
    message = text.str();
    ++NumErrors;
  }
  c::File &file;
  std::string message;
};
} // namespace

llvm::Expected<std::unique_ptr<c::File>>
c::File::parse(StringRef path, std::string text, ArrayRef<std::string> flags) {
  auto file = std::make_unique<File>();
  file->path = path;
  file->text = std::move(text);

  auto overlay = llvm::makeIntrusiveRefCnt<llvm::vfs::OverlayFileSystem>(
      llvm::vfs::getRealFileSystem());
  auto memory = llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
  overlay->pushOverlay(memory);
  memory->addFile(path, 0, llvm::MemoryBuffer::getMemBuffer(file->text));
  auto files =
      llvm::makeIntrusiveRefCnt<FileManager>(FileSystemOptions(), overlay);

  // What old compilers let pass is no error here either.
  bool isCxx =
      llvm::is_contained({".cc", ".cpp", ".cxx", ".c++", ".hh", ".hpp"},
                         llvm::sys::path::extension(path).lower()) ||
      path.ends_with(".C");
  std::vector<std::string> command = {"clang",
                                      "-fsyntax-only",
                                      "-Wno-everything",
                                      "-fno-spell-checking",
                                      "-ferror-limit=0",
                                      "-fno-caret-diagnostics",
                                      isCxx ? "-xc++" : "-xc"};
  llvm::append_range(command, flags);
  command.insert(command.end(), {"--", file->path});
  clang::tooling::ToolInvocation invocation(
      command, std::make_unique<Action>(*file), files.get());
  FirstError diagnostics(*file);
  invocation.setDiagnosticConsumer(&diagnostics);
  if (!invocation.run() || !diagnostics.message.empty())
    return llvm::createStringError(diagnostics.message);
  return file;
}
