//===- Definitions.h - Transforms that users add ----------------*- C++ -*-===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef SPIRAL_DIALECT_OL_IR_DEFINITIONS_H
#define SPIRAL_DIALECT_OL_IR_DEFINITIONS_H

#include "Dialect/OL/IR/OLOps.h"

#include "llvm/ADT/StringMap.h"

namespace spiral::ol {

/// What a vector holds. An operator with real entries leaves it open, and takes
/// that of its neighbours.
enum class Elements : uint8_t { Open, Real, Complex };

/// The ports of an operator. They are either both open or neither is.
struct Shape {
  /// Its type among neighbours that have this `element`.
  OperatorType getType(Type element) const;

  Size columns, rows;
  Elements input = Elements::Open, output = input;
};

/// The meaning of the `ol.defined` ops of one name: a linear operator for each
/// list of integer parameters.
class Definition {
public:
  virtual ~Definition() = default;

  /// Fails, with a diagnostic at `loc`, where the transform is not defined.
  virtual FailureOr<Shape> getShape(ArrayRef<int64_t> parameters,
                                    Location loc) const = 0;

  /// Sets at least these `rows` of y to those of the operator applied to x.
  virtual void define(DefinedOp op, ArrayRef<int64_t> rows, const Signal &x,
                      Signal &y, Field &field) const = 0;

  /// Whether all rows take `define` no longer than a few.
  virtual bool definesAllRows(DefinedOp) const { return false; }

  /// How to call it, such as `Upsample(n)`.
  virtual StringRef getUsage() const = 0;
  StringRef getName() const { return getUsage().split('(').first; }
};

/// The definitions of one context, by names in any letter case.
class Definitions : public DialectInterface::Base<Definitions> {
public:
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(Definitions)
  explicit Definitions(Dialect *dialect) : Base(dialect) {}

  static Definitions &of(MLIRContext *context) {
    return *context->getOrLoadDialect<OLDialect>()
                ->getRegisteredInterface<Definitions>();
  }

  void add(std::unique_ptr<Definition> definition) {
    byName[definition->getName().lower()] = definition.get();
    all.push_back(std::move(definition));
  }
  const Definition *lookup(StringRef name) const {
    return byName.lookup(name.lower());
  }
  /// In the order in which they were added.
  auto getAll() const {
    return llvm::map_range(all, std::mem_fn(&std::unique_ptr<Definition>::get));
  }

private:
  std::vector<std::unique_ptr<Definition>> all;
  llvm::StringMap<const Definition *> byName;
};

} // namespace spiral::ol

#endif // SPIRAL_DIALECT_OL_IR_DEFINITIONS_H
