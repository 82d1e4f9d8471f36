//===- Evaluation.h - What formulas compute -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_DIALECT_OL_IR_EVALUATION_H
#define SPIRAL_DIALECT_OL_IR_EVALUATION_H

#include "Algebra/Field.h"
#include "Dialect/OL/IR/OLDialect.h"

#include "mlir/IR/Value.h"
#include "llvm/ADT/DenseMap.h"

#include <map>
#include <vector>

namespace spiral::ol {

/// `batch` vectors of one length, stored as the columns of a row-major matrix.
/// Real vectors have zero imaginary parts.
class Signal {
public:
  Signal(int64_t length, int64_t batch)
      : vectorCount(batch), elements(length * batch) {}

  int64_t length() const { return std::ssize(elements) / vectorCount; }
  int64_t batch() const { return vectorCount; }
  MutableArrayRef<WideComplex> data() { return elements; }
  ArrayRef<WideComplex> data() const { return elements; }
  MutableArrayRef<WideComplex> row(int64_t i) {
    return data().slice(i * vectorCount, vectorCount);
  }
  ArrayRef<WideComplex> row(int64_t i) const {
    return data().slice(i * vectorCount, vectorCount);
  }

  /// Reads the same elements as a matrix with `batch` columns.
  void reshape(int64_t batch) { vectorCount = batch; }
  /// Adds `factor` times `source` to row `i`.
  void accumulate(const Field &field, int64_t i, WideComplex factor,
                  ArrayRef<WideComplex> source);
  /// The signal of `length` rows whose row i is this one's row `source(i)`.
  Signal gather(int64_t length, function_ref<int64_t(int64_t)> source) const;
  /// Real and imaginary parts as alternate rows, and the reverse.
  Signal asReals() const;
  Signal asComplex() const;

private:
  int64_t vectorCount;
  std::vector<WideComplex> elements;
};

/// One signal for each port.
using Signals = SmallVector<Signal, 1>;

/// The rows of all `parts`, of which there is at least one.
Signal concatenate(Signals parts);

/// `batch` vectors for each input of `type`, with parts that are uniform in
/// [-1/2, 1/2) and exact in the type's precision.
Signals makeRandomInputs(OperatorType type, uint64_t seed, int64_t batch = 1);

/// ‖actual - expected‖₂ / ‖expected‖₂; the plain distance if `expected` is
/// zero; and infinity if a value is not finite.
double relativeError(const Signal &actual, const Signal &expected);

/// The state of a reference computation.
struct Evaluation {
  /// Applies `formula`, which is made of operator ops only.
  Signals apply(Value formula, Signals inputs);
  Signal apply(Value formula, Signal input);
  /// Computes every row of `nonTerminal` from its definition.
  Signals applyDefinition(Value nonTerminal, ArrayRef<Signal> inputs);

  /// Applies `nonTerminal` by way of `expansion`, as `definitionBudget` says.
  Signals applyExpansion(Value expansion, Value nonTerminal, Signals inputs);

  /// The entries of `array`, which are NaN unless it is an `ol.table`.
  const Signal &getEntries(Value array);

  Field field;
  std::map<const void *, Signal> tables;
  /// The current values of the enclosing loops' variables.
  DenseMap<Value, int64_t> loops;
  /// A derived formula computes its expansion. If this is positive, outputs
  /// are then replaced by the non-terminal's definition: all of them if that
  /// takes no more products than this, and otherwise a sample.
  int64_t definitionBudget = 0;
};

} // namespace spiral::ol

#endif // SPIRAL_DIALECT_OL_IR_EVALUATION_H
