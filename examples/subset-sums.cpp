//===- subset-sums.cpp - A transform that is added in C++ -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// SubsetSums(b) maps 2^b elements to y[k] = Σ x[l], over all l whose bits are
// among those of k. This program prints C for any specification that uses it:
//   subset-sums 'Tensor(I(4), SubsetSums(10))'
//
//===----------------------------------------------------------------------===//

#include "Dialect/OL/Rules/Rule.h"
#include "Driver/Compilation.h"
#include "Target/SPL/Import.h"

#include "llvm/Support/SourceMgr.h"

using namespace spiral;
using namespace spiral::ol;

static Shape getShapeFor(int64_t bits) {
  return {int64_t{1} << bits, int64_t{1} << bits};
}

namespace {
struct SubsetSums : Definition {
  StringRef getUsage() const override { return "SubsetSums(bits)"; }

  FailureOr<Shape> getShape(ArrayRef<int64_t> parameters,
                            Location loc) const override {
    if (parameters.size() != 1 || parameters[0] < 1 || parameters[0] > 30)
      return emitError(loc, "expected from 1 to 30 bits");
    return getShapeFor(parameters[0]);
  }

  void define(DefinedOp op, ArrayRef<int64_t> rows, const Signal &x, Signal &y,
              Field &field) const override {
    for (int64_t k : rows) {
      llvm::fill(y.row(k), 0);
      for (int64_t l : llvm::seq(x.length()))
        if ((l & k) == l)
          y.accumulate(field, k, 1, x.row(l));
    }
  }
};
} // namespace

/// The bits of `op`, or 0 if it is another transform.
static int64_t bitsOf(DefinedOp op) {
  return op.getName() == "SubsetSums" ? op.getParameters().front() : 0;
}

static Formula subsetSums(int64_t bits) {
  return defined("SubsetSums", bits, getShapeFor(bits));
}

/// How many of the bits go to the left factor.
static Choices halves(DefinedOp op) {
  Choices choices;
  for (int64_t high = 1; high < bitsOf(op); ++high)
    choices.push_back({high});
  return choices;
}

static Formula split(DefinedOp op, const Choice &high) {
  return tensor(subsetSums(high[0]), subsetSums(bitsOf(op) - high[0]));
}

static std::optional<Formula> oneBit(DefinedOp op) {
  return bitsOf(op) == 1 ? std::optional(matrixOf(2, {1, 0, 1, 1}))
                         : std::nullopt;
}

static std::optional<Formula> unroll(DefinedOp op) {
  if (bitsOf(op) < 2 || bitsOf(op) > 4)
    return std::nullopt;
  return unrolled(subsetSums(bitsOf(op)));
}

int main(int argc, char **argv) {
  DialectRegistry registry;
  registerEverything(registry);
  MLIRContext context(registry);

  Definitions::of(&context).add(std::make_unique<SubsetSums>());
  std::vector<Rule> &rules = RuleSet::extend(&context).breakdowns;
  rules.emplace_back("subset_split", halves, split, anywhere);
  rules.emplace_back("subset_bit", oneBit, anywhere);
  rules.emplace_back("subset_unroll", unroll, inLoops);

  llvm::SourceMgr source;
  source.AddNewSourceBuffer(
      llvm::MemoryBuffer::getMemBuffer(argc > 1 ? argv[1] : "SubsetSums(4)"),
      SMLoc());
  OwningOpRef<ModuleOp> module =
      importSpecification(source, Float64Type::get(&context));
  if (!module)
    return 1;
  Backend backend = llvm::ExitOnError()(Backend::create("host", ""));
  auto kernel =
      Compilation::create(std::move(module), {.checksRules = true}, backend);
  if (failed(kernel))
    return 1;
  FailureOr<Compilation::Accuracy> accuracy = kernel->measureAccuracy();
  FailureOr<std::string> code = kernel->get(Artifact::C);
  if (failed(accuracy) || accuracy->error > accuracy->bound || failed(code))
    return 1;
  llvm::outs() << *code;
  return 0;
}
