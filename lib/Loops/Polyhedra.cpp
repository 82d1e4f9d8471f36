//===- Polyhedra.cpp - Integer sets over named symbols --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Polyhedra.h"

#include "llvm/ADT/STLExtras.h"

#include <isl/constraint.h>
#include <isl/id.h>
#include <isl/options.h>
#include <isl/point.h>
#include <isl/space.h>
#include <isl/val.h>

using namespace spiral;
using namespace spiral::loops;
using Number = Handle<isl_val, isl_val_copy, isl_val_free>;

/// Some seconds of work, after which isl gives up on a step.
constexpr unsigned long mostOperations = 30'000'000;

Linear Linear::operator-() const {
  Linear negated = {terms, -constant};
  for (int64_t &coefficient : llvm::make_second_range(negated.terms))
    coefficient = -coefficient;
  return negated;
}

static Symbol toSymbol(const char *name) { return std::stoul(name + 1); }

static int64_t toInteger(const Number &number) {
  return isl_val_get_num_si(number.get());
}

SmallVector<Symbol> Set::getSymbols() const {
  SmallVector<Symbol> symbols;
  for (int n = 0; n < isl_set_dim(get(), isl_dim_param); ++n)
    if (isl_set_involves_dims(get(), isl_dim_param, n, 1))
      symbols.push_back(
          toSymbol(isl_set_get_dim_name(get(), isl_dim_param, n)));
  return symbols;
}

Set Set::eliminate(function_ref<bool(Symbol)> isGone) const {
  isl_set *set = copy();
  for (int n = isl_set_dim(set, isl_dim_param) - 1; n >= 0 && set; --n)
    if (isGone(toSymbol(isl_set_get_dim_name(set, isl_dim_param, n))))
      set = isl_set_project_out(set, isl_dim_param, n, 1);
  return set;
}

static isl_stat collect(isl_constraint *owned, void *result) {
  Handle<isl_constraint, isl_constraint_copy, isl_constraint_free> row(owned);
  Linear linear = {{}, toInteger(isl_constraint_get_constant_val(owned))};
  for (int n = 0; n < isl_constraint_dim(owned, isl_dim_param); ++n)
    if (int64_t coefficient = toInteger(
            isl_constraint_get_coefficient_val(owned, isl_dim_param, n)))
      linear.terms[toSymbol(
          isl_constraint_get_dim_name(owned, isl_dim_param, n))] = coefficient;
  auto &constraints = *static_cast<std::vector<Linear> *>(result);
  constraints.push_back(linear);
  if (isl_constraint_is_equality(owned))
    constraints.push_back(-linear);
  return isl_stat_ok;
}

std::optional<std::vector<Linear>> Set::getHull() const {
  Handle<isl_basic_set, isl_basic_set_copy, isl_basic_set_free> hull(
      isl_basic_set_remove_divs(
          isl_set_simple_hull(isl_set_remove_divs(copy()))));
  std::vector<Linear> constraints;
  if (isl_basic_set_foreach_constraint(hull.get(), collect, &constraints))
    return std::nullopt;
  return constraints;
}

std::vector<Set> Set::getPieces() const {
  std::vector<Set> pieces;
  auto add = [](isl_basic_set *piece, void *result) {
    static_cast<std::vector<Set> *>(result)->emplace_back(
        isl_set_from_basic_set(piece));
    return isl_stat_ok;
  };
  if (isl_set_foreach_basic_set(Set(isl_set_coalesce(copy())).get(), add,
                                &pieces))
    return {*this};
  return pieces;
}

Linear Set::getSample() const {
  Handle<isl_point, isl_point_copy, isl_point_free> point(
      isl_set_sample_point(copy()));
  Linear sample;
  for (int n = 0; point.get() && n < isl_set_dim(get(), isl_dim_param); ++n)
    sample.terms[toSymbol(isl_set_get_dim_name(get(), isl_dim_param, n))] =
        toInteger(isl_point_get_coordinate_val(point.get(), isl_dim_param, n));
  return sample;
}

static isl_val *toValue(const Affine &like, int64_t value) {
  return like.get() ? isl_val_int_from_si(isl_pw_aff_get_ctx(like.get()), value)
                    : nullptr;
}

Affine Affine::operator*(int64_t factor) const {
  return isl_pw_aff_scale_val(copy(), toValue(*this, factor));
}

Affine Affine::getConstant(int64_t value) const {
  return isl_pw_aff_add_constant_val((*this * 0).copy(), toValue(*this, value));
}

Affine Affine::divideDown(int64_t divisor) const {
  return isl_pw_aff_floor(
      isl_pw_aff_scale_down_val(copy(), toValue(*this, divisor)));
}

Affine Affine::divideTowardsZero(int64_t divisor) const {
  return select(*this < *this * 0, (*this * -1).divideDown(divisor) * -1,
                divideDown(divisor));
}

Affine loops::select(const Set &condition, const Affine &a, const Affine &b) {
  return isl_pw_aff_cond(isl_set_indicator_function(condition.copy()), a.copy(),
                         b.copy());
}

Set loops::precedes(ArrayRef<Affine> a, ArrayRef<Affine> b) {
  Set before = a[0] < b[0];
  return a.size() == 1 ? before
                       : before | (a[0].is(b[0]) &
                                   precedes(a.drop_front(), b.drop_front()));
}

Polyhedra::Polyhedra() : context(isl_ctx_alloc(), isl_ctx_free) {
  isl_options_set_on_error(context.get(), ISL_ON_ERROR_CONTINUE);
  isl_ctx_set_max_operations(context.get(), mostOperations);
}

Set Polyhedra::getEverything() const {
  return isl_set_universe(isl_space_params_alloc(context.get(), 0));
}

Set Polyhedra::getNothing() const {
  return isl_set_empty(isl_space_params_alloc(context.get(), 0));
}

Affine Polyhedra::getConstant(int64_t value) const {
  return isl_pw_aff_val_on_domain(getEverything().copy(),
                                  isl_val_int_from_si(context.get(), value));
}

Affine Polyhedra::get(Symbol symbol) const {
  std::string name = "s" + std::to_string(symbol);
  return isl_pw_aff_param_on_domain_id(
      getEverything().copy(),
      isl_id_alloc(context.get(), name.c_str(), nullptr));
}

Affine Polyhedra::get(const Linear &linear) const {
  Affine sum = getConstant(linear.constant);
  for (auto [symbol, coefficient] : linear.terms)
    sum = sum + get(symbol) * coefficient;
  return sum;
}

Set Polyhedra::get(ArrayRef<Linear> constraints) const {
  Set set = getEverything();
  for (const Linear &constraint : constraints)
    set &= getConstant(0) <= get(constraint);
  return set;
}
