//===- PrintSteps.cpp - Rules as C ----------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Printing.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace spiral;
using namespace spiral::library;
using namespace spiral::ol::family;
using llvm::formatv;

static std::string asC(const Polynomial &x) {
  std::string text;
  llvm::raw_string_ostream os(text);
  x.print(os, /*asC=*/true);
  return text;
}

static std::string asC(const Access &access) {
  return formatv("{{{0}, {1}, {2}, {3}}", asC(access.offset),
                 asC(access.stride), asC(access.step), asC(access.shear));
}

static std::string getSource(const Call &call) {
  if (!call.source)
    return formatv("{{Indices, .prime = {0}}", asC(call.prime));
  if (isa<TableOp>(call.source))
    return "{Inherited}";
  if (auto roots = dyn_cast<RootsOp>(call.source))
    return formatv("{{Roots, {0}, .isMean = {1}}", asC(roots.getOrder()),
                   roots.getMean());
  auto spectrum = cast<SpectrumOp>(call.source);
  auto transform = spectrum.getTransform().getDefiningOp<TransformOp>();
  auto taps = spectrum.getTaps().getDefiningOp<RootsOp>();
  return formatv("{{Spectrum, {0}, {1}, {2}, Step{3}, {4}, {5}, {6}}",
                 asC(taps.getOrder()), asC(getPrime(taps.getU())),
                 taps.getMean(), transform.getName(), asC(transform.getSize()),
                 asC(*Access::of(getExponent(taps.getU()), "j")),
                 asC(*Access::of(taps.getV(), "j")));
}

static void printCall(const Closure &closure, const Call &call,
                      raw_ostream &os) {
  os << formatv(
      "  addCall(e, (Call){{.step = Step{0}, .n = {1}, .count = {2},\n"
      "      .in = {3}, .out = {4}",
      closure.steps[call.step].name, asC(call.size), asC(call.count),
      asC(call.in), asC(call.out));
  if (call.source || call.prime != 0)
    os << formatv(",\n      .u = {0}, .v = {1},\n      .source = {2}",
                  asC(call.u), asC(call.v), getSource(call));
  os << (call.isCopy ? ", .isCopy = true" : "") << "});\n";
}

static void printExpansion(const Closure &closure, const Step &step,
                           const Expansion &expansion, raw_ostream &os) {
  const Rule &rule = expansion.rule;
  os << formatv("static bool expand{0}_{1}(Expansion *e, ptrdiff_t n, "
                "ptrdiff_t k) {{\n  (void)k;\n",
                step.name, rule.name);
  if (rule.size.uses("m")) {
    auto [offset, factor] = *rule.size.splitLinear("m");
    os << formatv("  const ptrdiff_t m = ({0}) / {1};\n"
                  "  if (m < 1 || {2} != n)\n    return false;\n",
                  asC(Symbols().n - offset), asC(factor), asC(rule.size));
  }
  size_t calls = 0;
  for (const Expansion::Stage &stage : expansion.stages) {
    calls += stage.calls.size();
    os << formatv("  addStage(e, (Stage){{{0}, {1}, .isStationary = {2}, "
                  ".takesBlocks = {3}});\n",
                  asC(stage.type.getRows()),
                  stage.type.getComplexOutput() ? 2 : 1, stage.isStationary,
                  stage.takesBlocks);
    for (const Call &call : stage.calls)
      printCall(closure, call, os);
  }
  os << formatv(
      "  _Static_assert({0} <= MostStages && {1} <= MostCalls, \"it fits\");\n"
      "  return true;\n}\n\n",
      expansion.stages.size(), calls);
}

static void printRules(const Step &step, raw_ostream &os) {
  constexpr const char *offers[] = {"NoChoice", "Divisors", "IfPrime",
                                    "Lengths"};
  os << formatv("    {{{0}, {1}, (const Rule[]){{",
                step.signature.isComplexIn ? 2 : 1,
                step.signature.isComplexOut ? 2 : 1);
  for (const Expansion &expansion : step.expansions)
    os << formatv("\n        {{\"{0}\", {1}, expand{2}_{0}}, ",
                  expansion.rule.name,
                  offers[llvm::to_underlying(expansion.rule.offer)], step.name);
  os << "{0}}},\n";
}

static std::string describe(const Signature &signature) {
  SmallVector<std::string> factors = {signature.looksUpOut ? "S(table)" : "S"};
  if (!signature.transform.empty())
    factors.push_back(signature.transform +
                      (signature.from ? "(n) * D" : "(n)"));
  for (Value kernel : llvm::reverse(signature.kernels))
    factors.push_back(kernel ? formatv("M({0}, {1})", ol::rowsOf(kernel),
                                       ol::columnsOf(kernel))
                                   .str()
                             : "D");
  factors.push_back(signature.looksUpIn ? "G(table)" : "G");
  return llvm::join(factors, " * ");
}

void library::printSteps(const Closure &closure, const LibraryOptions &options,
                         raw_ostream &os) {
  os << "enum {\n";
  for (const Step &step : closure.steps)
    os << "  Step" << step.name << ", // " << describe(step.signature) << '\n';
  os << "};\n\n";
  for (const Step &step : closure.steps)
    for (const Expansion &expansion : step.expansions)
      printExpansion(closure, step, expansion, os);
  os << "static const Step allSteps[] = {\n";
  for (const Step &step : closure.steps)
    printRules(step, os);
  os << "};\n\n";

  // Radices near 8 fill the registers without spilling.
  std::set<int64_t> distinct(options.radices.begin(), options.radices.end());
  distinct.insert(2);
  distinct.erase(1);
  auto radices = llvm::to_vector(distinct);
  std::ranges::stable_sort(radices, {}, [](int64_t radix) {
    return std::abs(std::log2(radix) - 3) - (radix % 4 == 0 ? 0.8 : 0);
  });
  os << formatv("static const int allRadices[] = {{{0}, 0};\n\n",
                llvm::iterator_range(radices));

  std::string widths;
  for (int64_t bits = 128; bits <= options.vectorBits; bits *= 2) {
    os << formatv("extern const BaseCases library_base_cases_{0};\n", bits);
    widths += formatv(
        "#if WIDEST_BITS >= {0}\n    &library_base_cases_{0},\n#endif\n", bits);
  }
  os << "static const BaseCases *const allWidths[] = {\n"
     << widths << "    NULL};\n\n"
     << formatv(
            "static const Catalogue catalogue = {{allSteps, {0}, allRadices, "
            "allWidths};\n",
            options.transforms.size());
}
