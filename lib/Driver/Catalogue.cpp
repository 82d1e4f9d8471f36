//===- Catalogue.cpp - The list of transforms and their rules -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Catalogue.h"

#include "Dialect/OL/IR/Traversal.h"
#include "Dialect/OL/Rules/Rule.h"
#include "Dialect/OL/Transforms/Expansion.h"
#include "Target/SPL/Import.h"

#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/SourceMgr.h"

using namespace spiral;
using namespace spiral::ol;

/// Rules say only whether they apply to a given op, so they are asked about
/// these calls of `name`. Calls that make no sense fail to import.
static std::vector<std::string> getSamples(StringRef name) {
  std::vector<std::string> samples;
  for (int n : llvm::seq_inclusive(1, 36))
    for (const char *call :
         {"{0}({1})", "Complex({0}({1}))", "{0}([{1}])", "{0}([{1}, {1}, {1}])",
          "{0}({1}, {1})", "{0}({1}, 2)", "{0}({1}, [1, 2])",
          "{0}({1}, 1, CDF97)", "{0}({1}, 2, Haar)", "{0}(Range(1, {1}))"})
      samples.push_back(llvm::formatv(call, name, n));
  samples.push_back(llvm::formatv("{0}()", name));
  return samples;
}

static llvm::StringSet<> findRules(StringRef name, MLIRContext &context) {
  llvm::StringSet<> found;
  // It has roots of the orders up to 8.
  Type real = name.ends_with("NTT") ? Type(ModType::get(&context, 2521))
                                    : Float64Type::get(&context);
  for (const std::string &sample : getSamples(name)) {
    llvm::SourceMgr source;
    source.AddNewSourceBuffer(llvm::MemoryBuffer::getMemBuffer(sample),
                              SMLoc());
    OwningOpRef<ModuleOp> module = importSpecification(source, real);
    if (!module)
      continue;
    for (Operation *op : getNonTerminals(getRoots(*module).back()->get()))
      for (const Rule &rule : RuleSet::of(&context).breakdowns)
        if (!rule.getChoices(op).empty())
          found.insert(rule.getName());
  }
  return found;
}

void spiral::printCatalogue(llvm::raw_ostream &os, MLIRContext &context) {
  ScopedDiagnosticHandler silencer(&context, [](Diagnostic &) {});
  os << "# Transforms and their rules\n\n";
  SmallVector<StringRef> usages = getBlockUsages();
  for (const Definition *definition : Definitions::of(&context).getAll())
    usages.push_back(definition->getUsage());
  for (StringRef usage : usages) {
    llvm::StringSet<> found = findRules(usage.split('(').first, context);
    if (found.empty())
      continue;
    SmallVector<StringRef> names(found.keys());
    llvm::sort(names);
    os << llvm::formatv("- `{0}`: {1}\n", usage, llvm::iterator_range(names));
  }
}
