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

/// The meaning of the `ol.defined` ops of one name: a matrix for each list of
/// integer parameters. A matrix with real entries also acts on complex vectors.
class Definition {
public:
  virtual ~Definition() = default;

  struct Shape {
    Size rows, columns;
    bool isComplex = false;
  };
  /// Fails, with a diagnostic at `loc`, where the transform is not defined.
  virtual FailureOr<Shape> getShape(ArrayRef<int64_t> parameters,
                                    Location loc) const = 0;

  /// Sets these `rows` of y to those of the matrix times x.
  virtual void define(DefinedOp op, ArrayRef<int64_t> rows, const Signal &x,
                      Signal &y, Field &field) const = 0;

  virtual StringRef getName() const = 0;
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
    std::string name = definition->getName().lower();
    byName[name] = std::move(definition);
  }
  const Definition *lookup(StringRef name) const {
    auto found = byName.find(name.lower());
    return found == byName.end() ? nullptr : found->second.get();
  }

private:
  llvm::StringMap<std::unique_ptr<Definition>> byName;
};

} // namespace spiral::ol

#endif // SPIRAL_DIALECT_OL_IR_DEFINITIONS_H
