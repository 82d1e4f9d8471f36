//===- Family.cpp - Recipes for formulas of symbolic size -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Family.h"

using namespace spiral;
using namespace spiral::library;
using ol::FamilyType;
using ol::family::familyOf;
using Site = Family::Site;
namespace ops = ol::family;

static FamilyType typeBetween(const Site &site, const Vector &x,
                              const Vector &y) {
  return FamilyType::get(site.builder.getContext(), x.isComplex, x.size,
                         y.isComplex, y.size);
}

static Vector inputOf(Value a) {
  return {familyOf(a).getComplexInput(), familyOf(a).getColumns()};
}

static Vector outputOf(Value a) {
  return {familyOf(a).getComplexOutput(), familyOf(a).getRows()};
}

template <typename Op, typename... Arguments>
static Family leaf(const Vector &x, const Vector &y,
                   const Arguments &...arguments) {
  return Family([=](const Site &site) -> Value {
    return Op::create(site.builder, site.loc, typeBetween(site, x, y),
                      arguments...);
  });
}

Family library::transform(StringRef name, const Polynomial &n) {
  return Family([n, name = name.str()](const Site &site) -> Value {
    return ops::TransformOp::create(
        site.builder, site.loc,
        ops::getTransformType(site.builder.getContext(), name, n), name, n);
  });
}

Family library::kernel(const ol::Formula &formula) {
  return Family([=](const Site &site) -> Value {
    Value built = formula.build(site);
    auto vectorOf = [](ol::Port port) {
      return Vector{port.parts() == 2, port.size.value()};
    };
    ol::OperatorType type = ol::typeOf(built);
    return ops::KernelOp::create(site.builder, site.loc,
                                 typeBetween(site, vectorOf(type.getInput()),
                                             vectorOf(type.getOutput())),
                                 built);
  });
}

Family library::identity(const Vector &vector) {
  return leaf<ops::GatherOp>(vector, vector, ops::position());
}

Family library::stride(const Polynomial &k, const Polynomial &m) {
  Polynomial i = ops::position();
  return leaf<ops::GatherOp>(complexes(k * m), complexes(k * m),
                             k * (i % m) + i / m);
}

Family library::twiddles(const Polynomial &k, const Polynomial &m,
                         int64_t root) {
  Polynomial i = ops::position();
  return roots(k * m, k * m, i / m, i % m * root);
}

Family library::roots(const Polynomial &size, const Polynomial &order,
                      const Polynomial &u, const Polynomial &v) {
  return leaf<ops::RootsOp>(complexes(size), complexes(size), order, u, v);
}

Family library::lastMean(int64_t size, const Polynomial &order,
                         const Polynomial &u, const Polynomial &v) {
  return leaf<ops::RootsOp>(complexes(size), complexes(size), order, u, v,
                            /*mean=*/true, size - 1);
}

Family library::spectrum(const Family &transform, const Family &taps) {
  return Family([=](const Site &site) -> Value {
    Value a = transform.build(site), b = taps.build(site);
    return ops::SpectrumOp::create(site.builder, site.loc, b.getType(), a, b);
  });
}

Family library::table(const Polynomial &size, int64_t from) {
  return leaf<ops::TableOp>(complexes(size), complexes(size), from);
}

Family library::product(ArrayRef<Family> factors) {
  return Family([factors = factors.vec()](const Site &site) {
    Value left = factors.front().build(site);
    for (const Family &factor : llvm::drop_begin(factors)) {
      Value right = factor.build(site);
      left = ops::ComposeOp::create(
          site.builder, site.loc,
          typeBetween(site, inputOf(right), outputOf(left)), left, right);
    }
    return left;
  });
}

Family library::kronecker(const Family &a, const Family &b) {
  return Family([=](const Site &site) -> Value {
    Value left = a.build(site), right = b.build(site);
    Value acting = ops::isIdentity(left) ? right : left;
    Vector x = {inputOf(acting).isComplex,
                inputOf(left).size * inputOf(right).size};
    Vector y = {outputOf(acting).isComplex,
                outputOf(left).size * outputOf(right).size};
    return ops::TensorOp::create(site.builder, site.loc,
                                 typeBetween(site, x, y), left, right);
  });
}

Family library::add(ArrayRef<Family> terms) {
  return Family([terms = terms.vec()](const Site &site) -> Value {
    auto built = llvm::map_to_vector(
        terms, [&](const Family &term) { return term.build(site); });
    return ops::AddOp::create(site.builder, site.loc, built.front().getType(),
                              built);
  });
}

Family library::apply(const Elements &y, const Family &a, const Elements &x) {
  return Family([a, target = y.vector, to = y.index, source = x.vector,
                 from = x.index](const Site &site) {
    Value built = a.build(site);
    return product({leaf<ops::ScatterOp>(outputOf(built), target, to), built,
                    leaf<ops::GatherOp>(source, inputOf(built), from)})
        .build(site);
  });
}

Family library::forEach(const Polynomial &count, const Elements &y,
                        const Family &a, const Elements &x) {
  return Family([count, term = apply(y, a, x)](const Site &site) -> Value {
    Value built = term.build(site);
    return ops::SumOp::create(site.builder, site.loc, built.getType(), "j",
                              count, built);
  });
}

Family library::onParts(Ends ends, const std::vector<std::vector<Real>> &rows) {
  int64_t height = std::ssize(rows), width = std::ssize(rows.front());
  ol::Formula formula = ol::matrix(height, width, [&](int64_t r, int64_t c) {
                          return Constant(rows[r][c]);
                        }).onReals();
  if (ends == Ends::FromComplex || ends == Ends::Complex)
    formula = formula * ol::toReals(width / 2);
  if (ends == Ends::ToComplex || ends == Ends::Complex)
    formula = ol::toComplex(height / 2) * formula;
  return kernel(formula);
}
