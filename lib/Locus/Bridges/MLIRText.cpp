//===- MLIRText.cpp - MLIR that keeps its spelling ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "MLIRText.h"

#include "Support/Files.h"

#include "mlir/AsmParser/AsmParser.h"
#include "mlir/AsmParser/AsmParserState.h"
#include "llvm/Support/SourceMgr.h"

using namespace spiral;
using namespace spiral::locus;
using llvm::Error;
using llvm::Expected;

/// Records the names of values in their locations, for printing to reuse.
static void keepNames(const AsmParserState &state, MLIRContext *context) {
  auto name = [&](SMRange range, Location loc) -> Location {
    StringRef text =
        StringRef(range.Start.getPointer(),
                  range.End.getPointer() - range.Start.getPointer())
            .ltrim('%');
    if (text.empty() || llvm::isDigit(text.front()))
      return loc;
    return NameLoc::get(StringAttr::get(context, text), loc);
  };
  for (const auto &op : state.getOpDefs())
    if (!op.resultGroups.empty())
      op.op->setLoc(name(op.resultGroups[0].definition.loc, op.op->getLoc()));
  for (const auto &block : state.getBlockDefs())
    for (auto [argument, own] :
         llvm::zip(block.block->getArguments(), block.arguments))
      argument.setLoc(name(own.loc, argument.getLoc()));
}

Expected<Parsed> locus::parseMLIR(const std::string &text, StringRef name,
                                  Context &context) {
  auto buffer = llvm::MemoryBuffer::getMemBuffer(
      StringRef(text).substr(text.starts_with("\xEF\xBB\xBF") ? 3 : 0), name);
  if (Error error = checkNesting(*buffer))
    return error;
  llvm::SourceMgr source;
  source.AddNewSourceBuffer(std::move(buffer), SMLoc());
  Block block;
  AsmParserState state;
  if (failed(parseAsmSourceFile(
          source, &block, ParserConfig(&context, /*verifyAfterParse=*/false),
          &state)))
    return llvm::createStringError(context.place +
                                   ": error: " + context.message);
  keepNames(state, &context);
  Parsed parsed;
  for (const auto &op : state.getOpDefs())
    if (const char *start = op.scopeLoc.Start.getPointer();
        isa<SymbolOpInterface>(op.op))
      parsed.spans[op.op] = {
          start, static_cast<size_t>(op.scopeLoc.End.getPointer() - start)};
  if (llvm::hasSingleElement(block) && isa<ModuleOp>(block.front())) {
    parsed.module = cast<ModuleOp>(block.front());
    block.front().remove();
  } else {
    parsed.module = ModuleOp::create(UnknownLoc::get(&context));
    parsed.module->getBody()->getOperations().splice(
        parsed.module->getBody()->end(), block.getOperations());
  }
  return parsed;
}

std::string locus::printMLIR(mlir::Operation *op) {
  std::string text;
  llvm::raw_string_ostream os(text);
  op->print(os, OpPrintingFlags().useLocalScope().printNameLocAsPrefix());
  return StringRef(text).rtrim().str() + '\n';
}
