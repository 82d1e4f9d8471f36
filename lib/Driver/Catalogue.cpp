//===- Catalogue.cpp - The list of transforms and their rules -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Catalogue.h"

#include "Dialect/OL/IR/Traversal.h"
#include "Dialect/OL/Rules/Rule.h"
#include "Dialect/OL/Transforms/Expansion.h"
#include "Dialect/OL/Transforms/Fusion.h"
#include "Target/LA/Import.h"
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
          "{0}({1}, 1, CDF97)", "{0}({1}, 2, Haar)", "{0}(Range(1, {1}))",
          "{0}({1}, 2, 1)", "{0}({1}, 2, 2)", "{0}({1}, 0, 0.1)",
          "{0}([[{1}]], [1])"})
      samples.push_back(llvm::formatv(call, name, n));
  samples.push_back(llvm::formatv("{0}()", name));
  return samples;
}

constexpr StringRef programUsage = "PROGRAM.la";

static void printRules(llvm::raw_ostream &os, StringRef usage,
                       ArrayRef<std::string> samples, Type real) {
  llvm::StringSet<> found;
  for (const std::string &sample : samples) {
    llvm::SourceMgr source;
    source.AddNewSourceBuffer(llvm::MemoryBuffer::getMemBuffer(sample),
                              SMLoc());
    OwningOpRef<ModuleOp> module =
        usage == programUsage ? importProgram(source, "f64", real.getContext())
                              : importSpecification(source, real);
    if (!module)
      continue;
    Value formula = getRoots(*module).back()->get();
    fuseTransforms(formula);
    for (Operation *op : getNonTerminals(formula))
      for (const Rule &rule : RuleSet::of(real.getContext()).breakdowns)
        if (!rule.getChoices(op).empty())
          found.insert(rule.getName());
  }
  SmallVector<StringRef> names(found.keys());
  llvm::sort(names);
  if (!names.empty())
    os << llvm::formatv("- `{0}`: {1}\n", usage, llvm::iterator_range(names));
}

void spiral::printCatalogue(llvm::raw_ostream &os, MLIRContext &context) {
  ScopedDiagnosticHandler silencer(&context, [](Diagnostic &) {});
  os << "# Transforms and their rules\n\n";
  SmallVector<StringRef> usages = getBlockUsages();
  for (const Definition *definition : Definitions::of(&context).getAll())
    usages.push_back(definition->getUsage());
  // These residues have roots of unity of each order up to 10.
  Type real = Float64Type::get(&context),
       residue = ModType::get(&context, 2521);
  for (StringRef usage : usages) {
    StringRef name = usage.split('(').first;
    printRules(os, usage, getSamples(name),
               name.ends_with("NTT") ? residue : real);
  }
  printRules(os, "DFT(n, 1) * Diag(...) * DFT(n)",
             {"DFT(8, 1) * Diag(8) * DFT(8)",
              "MDDFT([2, 4], 1) * Diag(8) * MDDFT([2, 4])"},
             real);
  printRules(os, programUsage, {"input A(2, 2); output B(2, 2); B = A"}, real);
}
