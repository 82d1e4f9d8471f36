//===- ExactComparison.cpp - Equality without rounding --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Execution/ExactComparison.h"

#include "Conversion/KernelABI.h"
#include "Execution/Interpreter.h"

#include <random>

using namespace spiral;
using namespace spiral::ol;

void spiral::fitToLayouts(Signals &inputs, func::FuncOp kernel) {
  KernelInterface interface(kernel);
  // Distributed arrays are contiguous.
  if (interface.ranks)
    return;
  for (auto [input, array] : llvm::zip_equal(
           inputs, ArrayRef(interface.arrays).take_back(inputs.size()))) {
    std::vector<int64_t> last(array.layout.upperBound() + 1);
    for (int64_t i = 0; i < array.elements; ++i)
      last[array.layout.evaluate(i)] = i;
    input = input.gather(array.elements, [&](int64_t i) {
      return last[array.layout.evaluate(i)];
    });
  }
}

static Signals makeRandomResidues(OperatorType type, int64_t prime) {
  std::mt19937_64 random(prime);
  Signals inputs;
  for (Port port : type.getInputs()) {
    for (WideComplex &element :
         inputs.emplace_back(port.size.value(), 1).data()) {
      element.real(random() % prime);
      element.imag(isa<ComplexType>(port.element) ? random() % prime : 0);
    }
  }
  return inputs;
}

/// Whether the output and inputs of `kernel` are those of an operator of
/// `type`.
static bool hasPorts(func::FuncOp kernel, OperatorType type) {
  auto ports = llvm::to_vector(
      llvm::concat<const Port>(type.getOutputs(), type.getInputs()));
  KernelInterface interface(kernel);
  return llvm::count_if(interface.arrays,
                        [](const auto &array) { return !array.isInput; }) ==
             1 &&
         llvm::equal(interface.arrays, ports, [](const auto &array, Port port) {
           return port.size == array.elements && port.reals() == array.reals();
         });
}

static LogicalResult checkComparable(Value specification,
                                     const Implementation &implementation) {
  auto [name, formula, kernel] = implementation;
  OperatorType type = typeOf(specification);
  if (formula ? formula.getType() != type : !hasPorts(kernel, type))
    return emitError(specification.getLoc(), "this specification has type ")
           << type << ", which " << name << " has not";
  if (kernel && llvm::any_of(KernelInterface(kernel).arrays, [](auto &array) {
        return array.layout.upperBound() >= (1 << 24);
      }))
    return kernel.emitError("cannot compare arrays that span more than 2^24 "
                            "elements");
  return success();
}

FailureOr<int64_t>
spiral::compareExactly(Value specification,
                       ArrayRef<Implementation> implementations) {
  Location loc = specification.getLoc();
  if (std::max(rowsOf(specification), columnsOf(specification)) > maxExactSize)
    return emitError(loc, "cannot compare more than ")
           << maxExactSize << " elements exactly; use --verify";
  for (const Implementation &implementation : implementations)
    if (failed(checkComparable(specification, implementation)))
      return failure();

  // A run that lacks some roots of unity tells which they are. The definitions,
  // which take longest, wait until the implementations lack none.
  int64_t modulus = typeOf(specification).getModulus();
  for (int64_t order = modulus ? modulus - 1 : 4;
       modulus || order <= Field::maxOrder;) {
    Evaluation evaluation;
    Field &field = evaluation.field =
        modulus ? Field::modulo(modulus) : Field(order);
    Signals inputs =
        makeRandomResidues(typeOf(specification), field.getPrime());
    for (const Implementation &implementation : implementations)
      if (implementation.kernel)
        fitToLayouts(inputs, implementation.kernel);

    SmallVector<Signal> outputs;
    for (auto [name, formula, kernel] : implementations) {
      FailureOr<Signal> output = formula ? evaluation.apply(formula, inputs)[0]
                                         : interpret(kernel, inputs, field);
      if (failed(output))
        return failure();
      outputs.push_back(std::move(*output));
    }
    evaluation.definitionBudget = INT64_MAX;
    Signals expected = field.getNeededOrder() == order
                           ? evaluation.apply(specification, inputs)
                           : Signals();
    if (std::exchange(order, field.getNeededOrder()) != field.getNeededOrder())
      continue;

    for (auto [implementation, output] :
         llvm::zip_equal(implementations, outputs)) {
      auto *wrong = llvm::mismatch(output.data(), expected[0].data()).first;
      if (wrong != output.data().end())
        return emitError(loc)
               << implementation.name << " differs from this specification in "
               << "output " << wrong - output.data().begin();
    }
    return field.getPrime();
  }
  return emitError(loc, "no prime below 2^62 has all the roots that these "
                        "constants need; use --verify");
}
