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

/// What a pointer advances by in the inner loop.
static std::string getAdvance(const Side &side, StringRef name, int64_t lanes) {
  return side.lane ? std::to_string(*side.lane * lanes)
                   : formatv("s.inner.{0} * {1}", name, lanes).str();
}

/// Prints the two loops around the `statements` of one vector.
static void printLoops(const Signature &signature, const BaseCase &base,
                       StringRef statements, raw_ostream &os) {
  const Variant &variant = base.variant;
  os << "  Sweep s = *sweep;\n"
        "  for (; s.outer.count > 0; --s.outer.count) {\n"
        "    Real *y = out;\n"
        "    const Real *x = in, *w = table;\n"
        "    ptrdiff_t os = s.outStride, is = s.inStride;\n"
        "    for (ptrdiff_t left = s.inner.count; left > 0; --left) {\n";
  if (signature.looksUpIn)
    os << "      const Real *at = x + is * getPosition(w);\n";
  if (signature.looksUpOut)
    os << "      Real *at = y + os * getPosition(w);\n";
  os << statements
     << formatv("      y += {0};\n      x += {1};\n",
                getAdvance(variant.out, "out", base.lanes),
                getAdvance(variant.in, "in", base.lanes));
  if (base.form != TableForm::NoTable &&
      (variant.hasVectorTable || base.lanes == 1))
    os << "      w += s.inner.table;\n";
  if (variant.shears)
    os << formatv("      os += s.inner.outShear * {0};\n"
                  "      is += s.inner.inShear * {0};\n",
                  base.lanes);
  if (!variant.isKernel && base.rows > 2)
    os << "      HIDE(y);\n      HIDE(x);\n";
  os << "    }\n"
        "    out += s.outer.out;\n"
        "    in += s.outer.in;\n"
        "    table += s.outer.table;\n";
  if (variant.shears)
    os << "    s.outStride += s.outer.outShear;\n"
          "    s.inStride += s.outer.inShear;\n";
  os << "    (void)x, (void)w, (void)os, (void)is;\n  }\n";
}

static LogicalResult printFunction(const Closure &closure, const BaseCase &base,
                                   raw_ostream &os) {
  const Signature &signature = closure.steps[base.variant.step].signature;
  std::string name = getName(closure, base.variant);
  func::FuncOp function = base.function;
  StringRef arguments[] = {signature.looksUpOut ? "at" : "y",
                           signature.looksUpIn ? "at" : "x",
                           base.variant.isKernel ? "own" : "w",
                           "os",
                           "is",
                           "s.inner.out",
                           "s.inner.in"};
  FailureOr<CStatements> code =
      exportStatements(function, name, arguments, /*depth=*/3);
  if (failed(code))
    return failure();
  os << code->tables
     << formatv("static WIDE void {0}(const Sweep *sweep, Real *out, const "
                "Real *in,\n"
                "    const Real *table, Real *scratch) {{\n  (void)scratch;\n",
                name);
  if (base.variant.isKernel && function.getNumArguments() > 2)
    os << formatv(
        "  _Alignas(64) char own[{0}];\n",
        cast<MemRefType>(function.getArgument(2).getType()).getNumElements());
  printLoops(signature, base, code->statements, os);
  os << "}\n\n";
  return success();
}

static std::string describe(const Side &side, bool hasAnyShear,
                            int64_t elements) {
  auto spell = [](std::optional<int64_t> stride) {
    return stride ? std::to_string(*stride) : "Any";
  };
  return formatv("{{{0}, {1}, {2}, {3}, {4}}", spell(side.stride),
                 spell(side.lane),
                 spell(hasAnyShear ? std::nullopt : std::optional(side.shear)),
                 side.block, elements);
}

static void printEntry(const Closure &closure, const BaseCase &base,
                       int64_t bits, raw_ostream &os) {
  constexpr const char *forms[] = {"NoTable", "Parts", "Rotations",
                                   "Positions"};
  const Variant &variant = base.variant;
  bool hasAnyShear = variant.shears && !variant.hasLanes;
  os << formatv(
            "    {{{0}, \"{1}{2}\", {3}, {4}, {5},\n     {6}, {7}, {8}, {9},\n",
            getName(closure, variant), variant.name, bits, variant.step,
            variant.size, base.lanes,
            describe(variant.in, hasAnyShear, base.columns),
            describe(variant.out, hasAnyShear, base.rows), variant.hasOneStride,
            !variant.isKernel)
     << formatv("     {0}, {1}, {2}, {3}, {4}, {5:f1}f, {6:f1}f},\n",
                forms[llvm::to_underlying(base.form)],
                closure.steps[variant.step].signature.from.value_or(0),
                base.entries, variant.hasVectorTable ? base.lanes : 1,
                base.reordersLanes ? "laneOrder" : "NULL", base.cycles,
                base.flops);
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
    if (failed(printFunction(closure, base, os)))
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
