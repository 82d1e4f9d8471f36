//===- Model.cpp - A datapath as C ----------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Target/C/Model.h"

#include "Interface.h"

using namespace spiral;
using namespace spiral::fixed;
using llvm::formatv;

/// One pass for each stage, and one for the last permutation. In place, the
/// first must write to scratch.
static int64_t countPasses(const Datapath &datapath, bool inPlace) {
  return llvm::alignTo(datapath.stages.size() + 1, inPlace ? 2 : 1);
}

KernelInterface spiral::getModelInterface(const Datapath &datapath,
                                          StringRef name, bool inPlace) {
  auto word =
      IntegerType::get(datapath.tag.getContext(),
                       std::max<unsigned>(llvm::PowerOf2Ceil(datapath.bits), 8),
                       IntegerType::Signed);
  KernelInterface kernel;
  kernel.name = name;
  kernel.isInPlace = inPlace;
  for (bool isInput : {false, true})
    kernel.arrays.push_back({isInput ? "in" : "out", word, datapath.size,
                             datapath.parts == 2, isInput,
                             Variable{0, datapath.size}});
  if (countPasses(datapath, inPlace) > 1)
    kernel.scratchBytes = kernel.arrays[0].spannedBytes();
  return kernel;
}

static std::string describeNumbers(const Datapath &datapath) {
  return formatv(" * A number is an integer of {0} bits, divided by 2^{1}. "
                 "Each stage rounds to the\n"
                 " * nearest, from a tie to even, and saturates. Inputs of "
                 "modulus up to {2:f0}\n"
                 " * saturate nothing, and give results within {3:f1} of the "
                 "exact integers.\n",
                 datapath.bits, datapath.fraction,
                 std::floor(static_cast<double>(datapath.amplitude)),
                 std::ceil(10 * static_cast<double>(datapath.error)) / 10);
}

void spiral::exportModelHeader(const Datapath &datapath,
                               const KernelInterface &kernel, raw_ostream &os) {
  printDescription(kernel, os, describeNumbers(datapath));
  printDeclarations(kernel, "", getCSignature(kernel, false),
                    getCSignature(kernel, true), os);
}

namespace {
class ModelPrinter {
public:
  ModelPrinter(const Datapath &datapath, const KernelInterface &kernel,
               raw_ostream &os)
      : datapath(datapath), interface(kernel), name(kernel.name),
        word(getCType(kernel.arrays[0].real)), os(os) {}

  void print();

private:
  std::string round(const Twine &x, int64_t shift) const;
  void printHelpers();
  void printTable(StringRef declaration, ArrayRef<int64_t> entries);
  void printKernel(const Kernel &kernel);
  void printPass(int64_t number, const Stage &stage);

  const Datapath &datapath;
  const KernelInterface &interface;
  StringRef name, word;
  raw_ostream &os;
};
} // namespace

std::string ModelPrinter::round(const Twine &x, int64_t shift) const {
  if (shift > 0)
    return formatv("{0}_round({1}, {2})", name, x, shift);
  return shift == 0 ? x.str() : formatv("({0}) * {1}", x, int64_t{1} << -shift);
}

void ModelPrinter::printHelpers() {
  os << formatv(R"({1} {0}_wide;

static {0}_wide {0}_round({0}_wide x, int shift) {{
  return (x + (({0}_wide)1 << (shift - 1)) - 1 + ((x >> shift) & 1)) >> shift;
}

/* Like a port, it sees only the low bits. */
static {0}_wide {0}_read({2} x) {{
  return (({0}_wide)x & {3}) - (({0}_wide)x & {4});
}

static {2} {0}_saturate({0}_wide x) {{
  return ({2})(x < -{4} ? -{4} : x > {3} ? {3} : x);
}
)",
                name,
                datapath.bound < 0x1p61L ? "typedef int64_t"
                                         : "__extension__ typedef __int128",
                word, (int64_t{1} << (datapath.bits - 1)) - 1,
                int64_t{1} << (datapath.bits - 1));
}

void ModelPrinter::printTable(StringRef declaration,
                              ArrayRef<int64_t> entries) {
  constexpr size_t perLine = 12;
  os << "  static const " << declaration << "[] = {";
  for (auto [n, entry] : llvm::enumerate(entries))
    os << (n % perLine == 0 ? "\n    " : " ") << entry << ',';
  os << "\n  };\n";
}

/// Prints the steps of `kernel`, and makes y its outputs.
void ModelPrinter::printKernel(const Kernel &kernel) {
  auto at = [](int64_t number) {
    return number == Kernel::zero ? "0" : "v[" + std::to_string(number) + "]";
  };
  for (auto [n, step] : llvm::enumerate(kernel.steps)) {
    os << "    " << at(kernel.outputs.size() + n) << " = ";
    if (step.kind == Kernel::Step::Scale)
      os << round(at(step.a) + " * " + Twine(step.factor), step.shift) << ";\n";
    else
      os << at(step.a) << (step.kind == Kernel::Step::Add ? " + " : " - ")
         << at(step.b) << ";\n";
  }
  os << "    const " << name << "_wide y[] = {";
  llvm::interleaveComma(llvm::map_range(kernel.outputs, at), os);
  os << "};\n";
}

void ModelPrinter::printPass(int64_t number, const Stage &stage) {
  const Kernel &kernel = stage.kernel;
  int64_t parts = datapath.parts;
  os << formatv("\nstatic void {0}_pass{1}({2} *out, const {2} *in) {{\n", name,
                number, word);
  printTable("uint16_t sources", stage.sources);
  SmallVector<int64_t> factors;
  for (Factor factor : stage.factors)
    llvm::append_range(factors,
                       ArrayRef({factor.re, factor.im}).take_front(parts));
  if (!factors.empty())
    printTable("int64_t factors", factors);

  os << formatv(R"(  for (int32_t start = 0; start < {1}; start += {2}) {{
    {0}_wide v[{3}];
    for (int32_t i = 0; i < {2}; ++i) {{
      const {4} *x = in + {5} * (int32_t)sources[start + i];
)",
                name, datapath.size, kernel.size,
                kernel.outputs.size() + kernel.steps.size(), word, parts);
  if (!factors.empty())
    os << formatv("      const int64_t *w = factors + {0} * (start + i);\n",
                  parts);
  auto x = [&](int64_t part) {
    return formatv("{0}_read(x[{1}])", name, part).str();
  };
  for (int64_t part : llvm::seq(parts)) {
    std::string product = x(part) + (factors.empty() ? "" : " * w[0]");
    if (!factors.empty() && parts == 2)
      product += (part == 0 ? " - " : " + ") + x(1 - part) + " * w[1]";
    os << formatv("      v[{0} * i + {1}] = {2};\n", parts, part,
                  round(product, stage.fraction - guardBits));
  }
  os << "    }\n";
  printKernel(kernel);
  os << formatv(R"(    (void)v;
    for (int32_t i = 0; i < {1}; ++i)
      out[{2} * start + i] = {0}_saturate({3});
  }
}
)",
                name, kernel.outputs.size(), parts,
                round("y[i]", guardBits + stage.shift));
}

void ModelPrinter::print() {
  printDescription(interface, os, describeNumbers(datapath));
  os << "#include <stdio.h>\n#include <stdlib.h>\n\n";
  printHelpers();
  int64_t passes = countPasses(datapath, interface.isInPlace),
          stages = std::ssize(datapath.stages);
  Stage move{.sources = datapath.sources,
             .kernel = Kernel::identity(datapath.parts)};
  for (int64_t n : llvm::seq(passes)) {
    printPass(n, n < stages ? datapath.stages[n] : move);
    if (n == stages)
      llvm::sort(move.sources);
  }
  os << '\n' << getBodySignature(interface) << " {\n";
  std::string scratch = formatv("({0} *)scratch", word);
  StringRef from = "in";
  for (int64_t n : llvm::seq(passes)) {
    StringRef to = (passes - n) % 2 ? StringRef("out") : scratch;
    os << formatv("  {0}_pass{1}({2}, {3});\n", name, n, to,
                  std::exchange(from, to));
  }
  os << "}\n";
  printOtherEntries(interface, os);
}

void spiral::exportModel(const Datapath &datapath,
                         const KernelInterface &kernel, raw_ostream &os) {
  ModelPrinter(datapath, kernel, os).print();
}
