//===- Polynomial.cpp - Sizes and indices in symbols ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Algebra/Polynomial.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"
#include "llvm/Support/raw_ostream.h"

using namespace spiral;
using llvm::StringRef;

bool Polynomial::Atom::operator<(const Atom &other) const {
  if (kind != other.kind || name != other.name)
    return std::tie(kind, name) < std::tie(other.kind, other.name);
  return std::ranges::lexicographical_compare(operands, other.operands,
                                              std::less<>());
}

bool Polynomial::Atom::operator==(const Atom &other) const = default;
bool Polynomial::operator==(const Polynomial &other) const = default;

bool Polynomial::operator<(const Polynomial &other) const {
  return coefficients < other.coefficients;
}

//===----------------------------------------------------------------------===//
// Arithmetic
//===----------------------------------------------------------------------===//

Polynomial::Polynomial(int64_t constant) { add({}, constant); }
Polynomial::Polynomial(Atom atom) { add({std::move(atom)}, 1); }

Polynomial Polynomial::symbol(StringRef name) {
  return Polynomial(Atom{Atom::Symbol, name.str()});
}

Polynomial Polynomial::power(const Polynomial &exponent,
                             const Polynomial &prime) {
  return Polynomial(Atom{Atom::Power, "", {exponent, prime}});
}

void Polynomial::add(const Monomial &monomial, int64_t coefficient) {
  coefficients[monomial] += coefficient;
  if (coefficients[monomial] == 0)
    coefficients.erase(monomial);
}

Polynomial spiral::operator+(Polynomial a, const Polynomial &b) {
  for (const auto &[monomial, coefficient] : b.coefficients)
    a.add(monomial, coefficient);
  return a;
}

Polynomial spiral::operator*(const Polynomial &a, const Polynomial &b) {
  Polynomial product;
  for (const auto &[left, x] : a.coefficients)
    for (const auto &[right, y] : b.coefficients) {
      Polynomial::Monomial both;
      std::merge(left.begin(), left.end(), right.begin(), right.end(),
                 std::back_inserter(both));
      product.add(both, x * y);
    }
  return product;
}

/// Whether 0 ≤ *this < bound is evident.
bool Polynomial::isBelow(const Polynomial &bound,
                         const Extents &extents) const {
  auto isPositive = [](const auto &term) {
    return term.second > 0 && llvm::all_of(term.first, [](const Atom &atom) {
             return atom.kind == Atom::Symbol;
           });
  };
  if (!llvm::all_of(coefficients, isPositive))
    return false;
  Polynomial most = mapAtoms([&](const Atom &atom) {
    auto extent = extents.find(atom.name);
    return extent == extents.end() ? Polynomial(atom) : extent->second - 1;
  });
  // Any symbol may be zero here, as the extents need not name all variables.
  Polynomial room = bound - 1 - most;
  return coefficients.empty() || llvm::all_of(room.coefficients, isPositive);
}

Polynomial Polynomial::quotient(const Polynomial &x, const Polynomial &divisor,
                                const Extents &extents) {
  // x = whole·divisor + rest
  Polynomial whole, rest = x;
  if (divisor.coefficients.size() == 1) {
    const auto &[factors, scale] = *divisor.coefficients.begin();
    for (const auto &[monomial, coefficient] : x.coefficients) {
      Monomial others;
      std::set_difference(monomial.begin(), monomial.end(), factors.begin(),
                          factors.end(), std::back_inserter(others));
      if (others.size() + factors.size() == monomial.size() &&
          (monomial.empty() || coefficient % scale == 0))
        whole.add(others, llvm::divideFloorSigned(coefficient, scale));
    }
    rest = x - whole * divisor;
  }
  if (rest.isBelow(divisor, extents))
    return whole;
  return whole + Polynomial(Atom{Atom::Quotient, "", {rest, divisor}});
}

Polynomial Polynomial::mapAtoms(
    llvm::function_ref<Polynomial(const Atom &)> replacement) const {
  Polynomial sum;
  for (const auto &[monomial, coefficient] : coefficients) {
    Polynomial product = coefficient;
    for (const Atom &atom : monomial)
      product = product * replacement(atom);
    sum = std::move(sum) + product;
  }
  return sum;
}

Polynomial Polynomial::substitute(StringRef name, const Polynomial &value,
                                  const Extents &extents) const {
  return mapAtoms([&](const Atom &atom) {
    if (atom.kind == Atom::Symbol)
      return atom.name == name ? value : Polynomial(atom);
    Polynomial a = atom.operands[0].substitute(name, value, extents),
               b = atom.operands[1].substitute(name, value, extents);
    return atom.kind == Atom::Power ? power(a, b) : quotient(a, b, extents);
  });
}

//===----------------------------------------------------------------------===//
// Queries
//===----------------------------------------------------------------------===//

std::optional<int64_t> Polynomial::asConstant() const {
  if (coefficients.empty())
    return 0;
  // The empty monomial sorts first.
  const auto &[last, coefficient] = *coefficients.rbegin();
  return last.empty() ? std::optional(coefficient) : std::nullopt;
}

const Polynomial::Atom *Polynomial::asAtom() const {
  if (coefficients.size() != 1)
    return nullptr;
  const auto &[monomial, coefficient] = *coefficients.begin();
  return monomial.size() == 1 && coefficient == 1 ? monomial.data() : nullptr;
}

std::set<std::string> Polynomial::symbols() const {
  std::set<std::string> names;
  for (const Monomial &monomial : llvm::make_first_range(coefficients))
    for (const Atom &atom : monomial) {
      if (atom.kind == Atom::Symbol)
        names.insert(atom.name);
      for (const Polynomial &operand : atom.operands)
        names.merge(operand.symbols());
    }
  return names;
}

bool Polynomial::uses(StringRef name) const {
  return symbols().contains(name.str());
}

bool Polynomial::isNonNegative() const {
  bool hasOnlySymbols = true;
  Polynomial fromZero = mapAtoms([&](const Atom &atom) {
    hasOnlySymbols &= atom.kind == Atom::Symbol;
    return Polynomial(atom) + 1;
  });
  return hasOnlySymbols &&
         llvm::all_of(llvm::make_second_range(fromZero.coefficients),
                      [](int64_t coefficient) { return coefficient > 0; });
}

std::optional<std::pair<Polynomial, Polynomial>>
Polynomial::splitLinear(StringRef name) const {
  Polynomial a = substitute(name, 0), b = substitute(name, 1) - a;
  if (a + b * symbol(name) != *this)
    return std::nullopt;
  return std::pair(a, b);
}

//===----------------------------------------------------------------------===//
// Printing
//===----------------------------------------------------------------------===//

static void printAtom(llvm::raw_ostream &os, const Polynomial::Atom &atom,
                      bool asC) {
  if (atom.kind == Polynomial::Atom::Symbol) {
    os << atom.name;
    return;
  }
  bool isInfix = atom.kind == Polynomial::Atom::Quotient && !asC;
  os << (isInfix                                ? "("
         : atom.kind == Polynomial::Atom::Power ? "power("
                                                : "floorDiv(");
  llvm::interleave(
      atom.operands, os,
      [&](const Polynomial &x) {
        bool isBare = !isInfix || x.asAtom() || x.asConstant() >= 0;
        os << (isBare ? "" : "(");
        x.print(os, asC);
        os << (isBare ? "" : ")");
      },
      isInfix ? " floordiv " : ", ");
  os << ')';
}

void Polynomial::print(llvm::raw_ostream &os, bool asC) const {
  if (coefficients.empty())
    os << 0;
  // Sums come before differences, and constants last.
  std::vector<std::pair<Monomial, int64_t>> ordered(coefficients.begin(),
                                                    coefficients.end());
  llvm::stable_sort(ordered, [](const auto &a, const auto &b) {
    return std::pair(a.second < 0, a.first.empty()) <
           std::pair(b.second < 0, b.first.empty());
  });
  for (auto [position, term] : llvm::enumerate(ordered)) {
    const auto &[monomial, coefficient] = term;
    if (position > 0)
      os << (coefficient < 0 ? " - " : " + ");
    else if (coefficient < 0)
      os << '-';
    if (monomial.empty() || std::abs(coefficient) != 1)
      os << std::abs(coefficient) << (monomial.empty() ? "" : " * ");
    llvm::interleave(
        monomial, os, [&](const Atom &atom) { printAtom(os, atom, asC); },
        " * ");
  }
}

llvm::raw_ostream &spiral::operator<<(llvm::raw_ostream &os,
                                      const Polynomial &x) {
  x.print(os);
  return os;
}

llvm::hash_code spiral::hash_value(const Polynomial &x) {
  llvm::hash_code hash = 0;
  for (const auto &[monomial, coefficient] : x.terms()) {
    hash = llvm::hash_combine(hash, coefficient);
    for (const Polynomial::Atom &atom : monomial)
      hash = llvm::hash_combine(hash, atom.name,
                                llvm::hash_combine_range(atom.operands));
  }
  return hash;
}
