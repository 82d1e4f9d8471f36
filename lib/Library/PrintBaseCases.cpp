//===- PrintBaseCases.cpp - Base cases as C -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Printing.h"

#include "Target/C/Export.h"

#include "llvm/Support/FormatVariadic.h"

using namespace spiral;
using namespace spiral::library;
using llvm::formatv;

static std::string getName(const Closure &closure, const Variant &variant) {
  return formatv("run{0}_{1}_{2}", closure.steps[variant.step].name,
                 variant.size, variant.name);
}

/// What is known of a stride, or else the variable that holds it.
static std::string spell(std::optional<int64_t> stride, StringRef otherwise) {
  return stride ? std::to_string(*stride) : otherwise.str();
}

/// Prints the loop over the vectors of one row, around the `statements` of one.
static void printRow(const Signature &signature, const BaseCase &base,
                     StringRef statements, raw_ostream &os) {
  const Variant &variant = base.variant;
  bool isShort = std::max(base.rows, base.columns) <= 2;
  if (isShort && signature.transform.empty() && variant.in.lane)
    os << "#pragma GCC unroll 4\n";
  os << "    for (ptrdiff_t left = s.inner.count; left > 0; --left) {\n";
  if (signature.looksUpIn)
    os << formatv("      const Real *at = x + {0} * getPosition(w);\n",
                  spell(variant.in.stride, "is"));
  if (signature.looksUpOut)
    os << formatv("      Real *at = y + {0} * getPosition(w);\n",
                  spell(variant.out.stride, "os"));
  for (int64_t i = 0; variant.prefetches && i < base.columns; ++i)
    os << formatv("      __builtin_prefetch(ahead + is * {0}, 0, 2);\n", i);
  os << statements;
  auto advance = [&](StringRef name, std::optional<int64_t> known,
                     StringRef field) {
    if (known != 0)
      os << formatv("      {0} += {1} * {2};\n", name,
                    spell(known, ("s.inner." + field).str()), base.lanes);
  };
  advance("y", variant.out.lane, "out");
  advance("x", variant.in.lane, "in");
  if (variant.prefetches)
    advance("ahead", variant.in.lane, "in");
  advance("os", variant.getShear(variant.out), "outShear");
  advance("is", variant.getShear(variant.in), "inShear");
  if (base.getTableStep() != 0)
    os << "      w += " << spell(base.getTableStep(), "s.inner.table") << ";\n";
  if (!isShort)
    os << "      HIDE(y);\n      HIDE(x);\n";
  if (variant.prefetches)
    os << "      HIDE(ahead);\n";
  os << "    }\n";
}

static void printLoops(const Signature &signature, const BaseCase &base,
                       StringRef statements, raw_ostream &os) {
  os << "  Sweep s = *sweep;\n"
        "  for (; s.outer.count > 0; --s.outer.count) {\n"
        "    Real *y = out;\n"
        "    const Real *x = in, *w = table;\n"
        "    ptrdiff_t os = s.outStride, is = s.inStride;\n";
  if (base.variant.prefetches)
    os << "    const Real *ahead = s.outer.count > 1 ? x + s.outer.in : x;\n";
  printRow(signature, base, statements, os);
  os << "    out += s.outer.out;\n"
        "    in += s.outer.in;\n"
        "    table += s.outer.table;\n";
  if (base.variant.shears)
    os << "    s.outStride += s.outer.outShear;\n"
          "    s.inStride += s.outer.inShear;\n";
  os << "    (void)x, (void)w, (void)os, (void)is;\n  }\n";
}

static LogicalResult printFunction(const Closure &closure, const BaseCase &base,
                                   int64_t bits, raw_ostream &os) {
  const Signature &signature = closure.steps[base.variant.step].signature;
  std::string name = getName(closure, base.variant);
  func::FuncOp function = base.function;
  bool isKernel = base.variant.isKernel;
  FailureOr<CStatements> code =
      isKernel ? exportStatements(function, name, {"out", "in", "scratch"},
                                  /*depth=*/1)
               : exportStatements(function, name,
                                  {signature.looksUpOut ? "at" : "y",
                                   signature.looksUpIn ? "at" : "x", "w", "os",
                                   "is", "s.inner.out", "s.inner.in"},
                                  /*depth=*/3);
  if (failed(code))
    return failure();
  os << code->tables
     << formatv("static WIDE void {0}(const Sweep *sweep, Real *{1}out,\n"
                "    const Real *in, const Real *table, Real *scratch) {{\n"
                "  (void)sweep, (void)table, (void)scratch;\n",
                name, base.form == TableForm::Positions ? "restrict " : "");
  if (bits > 128 && base.rows > 4)
    os << "  ALIGN_SPILLS();\n";
  if (isKernel)
    os << code->statements;
  else
    printLoops(signature, base, code->statements, os);
  os << "}\n\n";
  return success();
}

static std::string describe(const Variant &variant, const Side &side,
                            int64_t elements) {
  return formatv("{{{0}, {1}, {2}, {3}, {4}}", spell(side.stride, "Any"),
                 spell(side.lane, "Any"), spell(variant.getShear(side), "Any"),
                 side.block, elements);
}

static void printEntry(const Closure &closure, const BaseCase &base,
                       int64_t bits, raw_ostream &os) {
  constexpr const char *forms[] = {"NoTable", "Parts", "Rotations",
                                   "Positions"};
  const Variant &variant = base.variant;
  os << formatv("    {{{0}, \"{1}{2}\", {3}, {4}, {5},\n     {6}, {7}, {8}, "
                "{9}, {10},\n",
                getName(closure, variant), variant.name, bits, variant.step,
                variant.size, base.lanes,
                describe(variant, variant.in, base.columns),
                describe(variant, variant.out, base.rows), variant.hasOneStride,
                variant.isKernel, variant.prefetches)
     << formatv("     {0}, {1}, {2}, {3}, {4}, {5}, {6:f1}f, {7:f1}f, {8}},\n",
                forms[llvm::to_underlying(base.form)],
                closure.steps[variant.step].signature.from.value_or(0),
                base.entries, variant.hasVectorTable ? base.lanes : 1,
                spell(base.getTableStep(), "Any"),
                base.reordersLanes ? "laneOrder" : "NULL", base.cycles,
                base.flops, base.scratch);
}

LogicalResult library::printBaseCases(const Closure &closure,
                                      ArrayRef<BaseCase> cases, int64_t bits,
                                      raw_ostream &os) {
  os << formatv("#if WIDEST_BITS >= {0}\n\n#define WIDE {1}\n\n", bits,
                bits == 128 ? ""
                : bits == 256
                    ? R"(TARGET("avx2,fma"))"
                    : R"(TARGET("avx2,fma,avx512f,avx512vl,avx512dq"))");
  SmallVector<int64_t> order = getLaneOrder(closure.real, bits);
  for (int64_t lanes = 2; lanes <= std::ssize(order); lanes *= 2)
    os << formatv(
        "typedef Real v{0} __attribute__((vector_size({0} * sizeof(Real)),\n"
        "    aligned(sizeof(Real)), may_alias));\n",
        lanes);
  os << formatv("\n__attribute__((unused)) static const uint8_t laneOrder[] = "
                "{{{0}};\n\n",
                llvm::iterator_range(order));
  for (const BaseCase &base : cases)
    if (failed(printFunction(closure, base, bits, os)))
      return failure();
  os << "static const BaseCase all[] = {\n";
  for (const BaseCase &base : cases)
    printEntry(closure, base, bits, os);
  os << formatv("};\n\nconst BaseCases library_base_cases_{0} = {{all, {1}, "
                "{0}, {2}};\n\n"
                "#endif\n",
                bits, cases.size(), getBlock(closure.real, bits));
  return success();
}
