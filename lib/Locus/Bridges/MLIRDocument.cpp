//===- MLIRDocument.cpp - The regions of an MLIR file ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "MLIRDocument.h"

#include "Execution/Programs.h"
#include "Locus/Bridges.h"
#include "MLIRText.h"
#include "Outlining.h"
#include "Search/Console.h"
#include "Search/Isolation.h"
#include "Support/Refusal.h"

#include "mlir/IR/Verifier.h"
#include "llvm/Support/xxhash.h"

#include <unistd.h>

namespace spiral::locus {

using llvm::createStringError;
using llvm::Error;
using llvm::Expected;
using IROp = mlir::Operation;

constexpr StringRef markerName = "locus.region", outlinedName = "locus_region";

//===----------------------------------------------------------------------===//
// Regions
//===----------------------------------------------------------------------===//

/// Whether `op` is a region as it stands, and need not be outlined.
static bool isWhole(IROp *op) {
  return isa<ModuleOp>(op) ||
         (isa<FunctionOpInterface>(op) && isa<ModuleOp>(op->getParentOp()));
}

/// The function or module that is printed anew when the region `op` changes.
static IROp *getUnit(IROp *op) {
  while (!isWhole(op))
    op = op->getParentOp();
  return op;
}

static StringRef getRegionName(IROp *op) {
  if (auto marker = op->getAttrOfType<StringAttr>(markerName))
    return marker;
  auto function = dyn_cast<FunctionOpInterface>(op);
  return function && isWhole(op) && !function.isExternal() ? function.getName()
                                                           : "";
}

static SmallVector<IROp *> findRegions(ModuleOp module) {
  SmallVector<IROp *> ops;
  module->walk<WalkOrder::PreOrder>([&](IROp *op) {
    if (!getRegionName(op).empty())
      ops.push_back(op);
  });
  return ops;
}

/// The name of the function that stands for the region `op`.
static StringRef getSymbol(IROp *op) {
  return isWhole(op) ? SymbolTable::getSymbolName(op).getValue() : outlinedName;
}

static std::string extract(IROp *op) {
  if (isWhole(op))
    return printMLIR(op);
  op->getContext()->loadDialect<func::FuncDialect>();
  OwningOpRef<func::FuncOp> function = outline(op, outlinedName);
  std::next(function->front().rbegin())->removeAttr(markerName);
  return printMLIR(*function);
}

/// Copies into `piece` the symbols of `home` that it needs, and names them.
static DenseSet<Attribute> borrowSymbols(ModuleOp piece, ModuleOp home) {
  DenseSet<Attribute> borrowed;
  for (IROp &op : *piece.getBody())
    op.walk([&](IROp *user) {
      user->getAttrDictionary().walk([&](SymbolRefAttr use) {
        StringAttr name = use.getRootReference();
        if (IROp *symbol = home.lookupSymbol(name);
            symbol && !piece.lookupSymbol(name) && borrowed.insert(name).second)
          piece.push_back(symbol->clone());
      });
    });
  return borrowed;
}

/// The text of the region `op` after `edit`, when it was `text` before.
static Expected<std::string> applyEdit(const ModuleEdit &edit, IROp *op,
                                       const std::string &text,
                                       Context &context) {
  Expected<Parsed> parsed = parseMLIR(text, "<region>", context);
  if (!parsed)
    return parsed.takeError();
  ModuleOp piece = *parsed->module;
  if (isa<ModuleOp>(op)) {
    if (Error error = edit(context, piece))
      return error;
    return printMLIR(piece);
  }
  auto home = op->getParentOfType<ModuleOp>();
  piece->setDiscardableAttrs(home->getDiscardableAttrDictionary());
  DenseSet<Attribute> borrowed = borrowSymbols(piece, home);
  // Or passes would take the callers that they see for all there are.
  for (auto function : piece.getOps<FunctionOpInterface>())
    if (!function.isExternal() && (function.getName() == getSymbol(op) ||
                                   borrowed.contains(function.getNameAttr())))
      function.setPublic();
  if (Error error = edit(context, piece))
    return error;

  IROp *own = piece.lookupSymbol(getSymbol(op));
  if (!own)
    return refuse("it removes the function");
  if (isWhole(op))
    SymbolTable::setSymbolVisibility(own, SymbolTable::getSymbolVisibility(op));
  std::string result = printMLIR(own);
  for (IROp &other : *piece.getBody())
    if (&other != own &&
        !borrowed.contains(other.getAttr(SymbolTable::getSymbolAttrName())))
      result += printMLIR(&other);
  return result;
}

/// The same, in a process that may crash or hang.
static Expected<std::string> isolateEdit(const ModuleEdit &edit, IROp *op,
                                         const std::string &text,
                                         Context &context) {
  constexpr double mostSeconds = 60;
  search::Stopwatch watch;
  // The first letter says whether code, a refusal or a mistake follows.
  Expected<std::string> tagged = search::runIsolated(
      [&]() -> Expected<std::string> {
        // Some passes print, and standard output may be the result.
        dup2(STDERR_FILENO, STDOUT_FILENO);
        Expected<std::string> result = applyEdit(edit, op, text, context);
        if (result)
          return 'C' + *result;
        char tag = result.errorIsA<Refusal>() ? 'R' : 'M';
        return tag + llvm::toString(result.takeError());
      },
      [&] {
        return watch.seconds() > mostSeconds ||
               search::Console::isInterrupted();
      });
  if (!tagged)
    return refuse(llvm::toString(tagged.takeError()));
  std::string rest = tagged->substr(1);
  if (tagged->starts_with('C'))
    return rest;
  return tagged->starts_with('R') ? refuse(rest) : createStringError(rest);
}

//===----------------------------------------------------------------------===//
// Putting regions back
//===----------------------------------------------------------------------===//

namespace {
/// The file while its regions are replaced.
struct Assembly {
  Error replace(IROp *op, const std::string &text);
  void addSymbols(ModuleOp piece, IROp *own, IROp *unit);
  std::string getText(StringRef original);

  Context context;
  Parsed file;
  /// The units that have changed, with the new symbols that go before each.
  llvm::MapVector<IROp *, SmallVector<IROp *>> units;
};
} // namespace

/// Moves all but `own` from `piece` into the file, under names that are free.
void Assembly::addSymbols(ModuleOp piece, IROp *own, IROp *unit) {
  auto home = cast<ModuleOp>(unit->getParentOp());
  for (IROp &op : llvm::make_early_inc_range(*piece.getBody())) {
    auto symbol = dyn_cast<SymbolOpInterface>(op);
    if (&op == own || !symbol)
      continue;
    IROp *rival = home.lookupSymbol(symbol.getName());
    if (rival && printMLIR(rival) == printMLIR(&op))
      continue;
    std::string name = symbol.getName().str();
    while (rival && (home.lookupSymbol(name) || piece.lookupSymbol(name)))
      name += '_';
    auto fresh = StringAttr::get(&context, name);
    std::ignore = SymbolTable::replaceAllSymbolUses(&op, fresh, piece);
    symbol.setName(fresh);
    units[unit].push_back(&op);
  }
  for (IROp *op : units[unit])
    op->moveBefore(unit);
}

Error Assembly::replace(IROp *op, const std::string &text) {
  // The blob is at the end of the file, and would be lost.
  if (StringRef(text).contains("dense_resource<"))
    return refuse("the region holds a dense_resource");
  Expected<Parsed> piece = parseMLIR(text, "<region>", context);
  if (!piece)
    return piece.takeError();
  ModuleOp module = *piece->module;
  IROp *own = isa<ModuleOp>(op) ? module : module.lookupSymbol(getSymbol(op));
  if (!own)
    return createStringError("the new code has no function @" + getSymbol(op));
  IROp *unit = getUnit(op);
  units.try_emplace(unit);
  if (own != module)
    addSymbols(module, own, unit);

  if (!isWhole(op)) {
    auto function = dyn_cast<func::FuncOp>(own);
    if (!function || failed(inlineInPlace(function, op)))
      return refuse("it changes the types that pass into or out of the region");
    return Error::success();
  }
  // What was within is printed with the rest.
  units.remove_if(
      [&](const auto &entry) { return op->isProperAncestor(entry.first); });
  if (own == module) {
    op->setAttrs(module->getAttrDictionary());
    op->getRegion(0).takeBody(module.getRegion());
    return Error::success();
  }
  own->moveBefore(op);
  file.spans[own] = StringRef(file.spans.at(op));
  units[own] = SmallVector<IROp *>(units.lookup(op));
  units.erase(op);
  op->erase();
  return Error::success();
}

std::string Assembly::getText(StringRef original) {
  std::string text;
  const char *done = original.begin();
  file.module->walk<WalkOrder::PreOrder>([&](IROp *op) {
    if (!units.contains(op))
      return WalkResult::advance();
    StringRef span = file.spans.at(op);
    text.append(done, span.begin());
    done = span.end();
    std::string newLine =
        (original.split('\n').first.ends_with('\r') ? "\r\n" : "\n") +
        StringRef(text)
            .substr(text.rfind('\n') + 1)
            .take_while(llvm::isSpace)
            .str();
    std::string own;
    for (IROp *symbol : units[op])
      own += printMLIR(symbol);
    own += printMLIR(op);
    text += llvm::join(llvm::split(StringRef(own).rtrim(), '\n'), newLine);
    return WalkResult::skip();
  });
  return text.append(done, original.end());
}

class MLIRDocument : public Document {
public:
  Expected<std::string> assemble(ArrayRef<SubjectRef> subjects) const override;

  /// `subject`, if the file is valid with it.
  Expected<SubjectRef> check(MLIRSubject subject) const {
    SmallVector<SubjectRef> subjects(
        llvm::map_range(regions, std::mem_fn(&locus::Region::original)));
    SubjectRef &own = subjects[subject.region];
    own = std::make_shared<MLIRSubject>(std::move(subject));
    if (Error error = assemble(subjects).takeError())
      return error;
    return own;
  }
};

Expected<std::string>
MLIRDocument::assemble(ArrayRef<SubjectRef> subjects) const {
  Assembly assembly;
  if (Error error =
          parseMLIR(contents, path, assembly.context).moveInto(assembly.file))
    return error;
  SmallVector<IROp *> ops = findRegions(*assembly.file.module);
  // Inner regions come first.
  for (size_t n : llvm::reverse(llvm::seq(ops.size()))) {
    const auto &subject = static_cast<const MLIRSubject &>(*subjects[n]);
    std::string original = regions[n].original->getText(), text = subject.text;
    if (text == original)
      continue;
    if (std::string now = extract(ops[n]); now != original) {
      text = now;
      for (const ModuleEdit &edit : subject.edits)
        if (Error error =
                edit ? isolateEdit(edit, ops[n], text, assembly.context)
                           .moveInto(text)
                     : createStringError("the region '" + regions[n].name +
                                         "' gets a new text, so that none "
                                         "within it can change"))
          return error;
    }
    if (Error error = assembly.replace(ops[n], text))
      return error;
  }
  if (failed(verify(*assembly.file.module)))
    return refuse("the result does not fit into its file: " +
                  assembly.context.message);
  return assembly.getText(contents);
}

Expected<SubjectRef> MLIRSubject::withText(StringRef newText) const {
  MLIRSubject next(document, region, newText.str());
  next.edits = {nullptr};
  return document.check(std::move(next));
}

Expected<SubjectRef> MLIRSubject::withEdit(const ModuleEdit &edit) const {
  Context context;
  Expected<Parsed> file = parseMLIR(document.contents, document.path, context);
  if (!file)
    return file.takeError();
  MLIRSubject next = *this;
  next.edits.push_back(edit);
  if (Error error =
          isolateEdit(edit, findRegions(*file->module)[region], text, context)
              .moveInto(next.text))
    return error;
  return document.check(std::move(next));
}

static LogicalResult checkMarker(IROp *op) {
  if (!op->hasAttr(markerName))
    return success();
  if (auto name = op->getAttrOfType<StringAttr>(markerName);
      !name || name.empty())
    return op->emitError() << markerName << " must be a name in quotes";
  if (!isWhole(op) &&
      (op->mightHaveTrait<OpTrait::IsTerminator>() ||
       isa<ModuleOp>(getUnit(op)) || isa<SymbolOpInterface>(op)))
    return op->emitError("a region must be a module, a function, or an op "
                         "within a function that is no terminator");
  return success();
}

Expected<std::unique_ptr<Document>> openMLIR(StringRef path) {
  auto document = std::make_unique<MLIRDocument>();
  document->path = path;
  if (Error error = readContents(path).moveInto(document->contents))
    return error;
  Context context;
  Expected<Parsed> file = parseMLIR(document->contents, path, context);
  if (!file)
    return file.takeError();
  if (succeeded(verify(*file->module)))
    file->module->walk([](IROp *op) { std::ignore = checkMarker(op); });
  if (context.hasError())
    return createStringError(context.place + ": error: " + context.message);

  for (IROp *op : findRegions(*file->module)) {
    auto at = op->getLoc()->findInstanceOf<FileLineColLoc>();
    std::string text = extract(op);
    document->regions.push_back(
        {getRegionName(op).str(),
         llvm::formatv("{0}:{1}", path, at ? at.getLine() : 1),
         llvm::xxh3_64bits(text),
         std::make_shared<MLIRSubject>(*document, document->regions.size(),
                                       text)});
  }
  return document;
}

} // namespace spiral::locus
