//===- Index.cpp - The normal form of index functions ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Algebra/Index.h"

#include "Algebra/Size.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/raw_ostream.h"

#include <numeric>

using namespace spiral;
using llvm::ArrayRef;
using llvm::divideFloorSigned;
using llvm::SmallVector;

//===----------------------------------------------------------------------===//
// Digits
//===----------------------------------------------------------------------===//

/// The least and the greatest value of a digit's source.
static std::pair<int64_t, int64_t> sourceBounds(const Digit &digit) {
  if (digit.isOfSum())
    return {digit.nested->lowerBound(), digit.nested->upperBound()};
  if (digit.cofactor)
    return {0, (Size(digit.nested->upperBound()) * digit.cofactor->upperBound())
                   .value()};
  return {0,
          (digit.isPlain() ? digit.variable.extent : digit.table.bound()) - 1};
}

static int64_t complexityOf(const Digit &digit) {
  return 1 + (digit.nested ? digit.nested->complexity() : 0) +
         (digit.cofactor ? digit.cofactor->complexity() : 0);
}

bool Digit::wraps() const {
  if (extent == unbounded)
    return false;
  auto [least, greatest] = sourceBounds(*this);
  return least < 0 || greatest / divisor >= extent;
}

bool Digit::hasSameSource(const Digit &other) const {
  if (isPlain() || other.isPlain())
    return isPlain() == other.isPlain() && variable == other.variable;
  auto areEqual = [](const auto &a, const auto &b) {
    return a == b || (a && b && *a == *b);
  };
  return table == other.table && areEqual(nested, other.nested) &&
         areEqual(cofactor, other.cofactor);
}

bool Digit::operator==(const Digit &other) const {
  return divisor == other.divisor && extent == other.extent &&
         hasSameSource(other);
}

/// Returns (digit floordiv radix, digit mod radix) as digits of the same
/// source, which they are unless `radix` cuts across the digit's own modulus.
static std::optional<std::pair<Digit, Digit>> splitDigit(const Digit &digit,
                                                         int64_t radix) {
  if (digit.extent % radix != 0 && digit.wraps())
    return std::nullopt;
  Digit high = digit, low = digit;
  high.divisor *= radix;
  high.extent = llvm::divideCeilSigned(digit.extent, radix);
  low.extent = radix;
  return std::pair(high, low);
}

static Digit digitOfSum(const Index &sum, int64_t divisor, int64_t extent) {
  return {.nested = std::make_shared<const Index>(sum),
          .divisor = divisor,
          .extent = extent};
}

/// The order of terms: plain digits by variable and weight, then the others.
static auto sortKey(const Digit &digit) {
  return std::tuple(!digit.isPlain(), digit.variable.id, digit.divisor,
                    digit.extent);
}

//===----------------------------------------------------------------------===//
// Sums
//===----------------------------------------------------------------------===//

Index::Index(Variable variable)
    : Index(Digit{.variable = variable, .extent = variable.extent}) {}

Index::Index(const Digit &digit) { add({digit, 1}); }

Index Index::lookup(const IndexTable &table, const Index &position) {
  if (position.isConstant() && position.offset() >= 0 &&
      position.offset() < table.size())
    return table[position.offset()];
  Digit digit = digitOfSum(position, 1, table.bound());
  digit.table = table;
  return digit;
}

Index Index::product(const Index &a, const Index &b) {
  if (a.isConstant() || b.isConstant())
    return a.isConstant() ? b * a.offset() : a * b.offset();
  Digit digit = digitOfSum(a, 1, Digit::unbounded);
  digit.cofactor = std::make_shared<const Index>(b);
  if (llvm::all_of(std::array{&a, &b}, [](const Index *factor) {
        return factor->lowerBound() >= 0 && factor->upperBound() < maxFactor;
      }))
    digit.extent = sourceBounds(digit).second + 1;
  return digit;
}

Index Index::deferDigit(const Index &x, int64_t divisor, int64_t extent) {
  // Dividing a constant or one digit of a variable needs no extents.
  if (x.isConstant() || (x.terms().front().digit.isPlain() &&
                         x == Index(x.terms().front().digit)))
    return extent == Digit::unbounded ? x / divisor : x / divisor % extent;
  return digitOfSum(x, divisor, extent);
}

/// Adds a term, keeping equal digits combined and adjacent ones joined:
///   a·(x floordiv a mod b) + x mod a = x mod ab
void Index::add(Term term) {
  Digit &digit = term.digit;
  bool isBounded = digit.extent != Digit::unbounded;
  if (isBounded && !digit.wraps())
    digit.extent = sourceBounds(digit).second / digit.divisor + 1;
  if (term.stride == 0 || digit.extent == 1)
    return;
  if (digit.isOfSum() && digit.divisor == 1 && !digit.wraps()) {
    *this = *this + *digit.nested * term.stride;
    return;
  }

  auto precedes = [](const Term &low, const Term &high) {
    using Wide = __int128;
    return high.digit.extent != Digit::unbounded &&
           Wide(low.digit.divisor) * low.digit.extent == high.digit.divisor &&
           Wide(low.stride) * low.digit.extent == high.stride;
  };

  for (Term &other : digits) {
    if (!other.digit.hasSameSource(digit))
      continue;
    Term joined = precedes(term, other) ? term : other;
    if (other.digit == digit)
      joined.stride += term.stride;
    else if (precedes(term, other) || precedes(other, term))
      joined.digit.extent = (Size(digit.extent) * other.digit.extent).value();
    else
      continue;
    digitCount -= complexityOf(other.digit);
    digits.erase(&other);
    return add(std::move(joined));
  }

  digitCount += complexityOf(digit);
  digits.insert(llvm::upper_bound(digits, term,
                                  [](const Term &a, const Term &b) {
                                    return sortKey(a.digit) < sortKey(b.digit);
                                  }),
                std::move(term));
}

Index Index::operator+(const Index &other) const {
  Index sum = *this;
  sum.constantTerm += other.constantTerm;
  for (const Term &term : other.digits)
    sum.add(term);
  return sum;
}

Index Index::operator*(int64_t factor) const {
  if (factor == 0)
    return 0;
  Index product = *this;
  product.constantTerm *= factor;
  for (Term &term : product.digits)
    term.stride *= factor;
  return product;
}

/// The offset plus the most that the terms of one sign can add, saturating.
static int64_t bound(const Index &index, bool upper) {
  constexpr int64_t saturated = int64_t{1} << 61;
  __int128 sum = index.offset();
  for (const auto &[digit, stride] : index.terms()) {
    if (digit.extent == Digit::unbounded)
      return upper ? saturated : -saturated;
    if ((stride > 0) == upper)
      sum += static_cast<__int128>(stride) * (digit.extent - 1);
  }
  return static_cast<int64_t>(std::clamp<__int128>(sum, -saturated, saturated));
}

int64_t Index::lowerBound() const { return bound(*this, /*upper=*/false); }
int64_t Index::upperBound() const { return bound(*this, /*upper=*/true); }

SmallVector<Variable> Index::variables() const {
  SmallVector<Variable> result;
  for (const Term &term : digits) {
    if (term.digit.isPlain())
      result.push_back(term.digit.variable);
    else
      llvm::append_range(result, term.digit.nested->variables());
    if (term.digit.cofactor)
      llvm::append_range(result, term.digit.cofactor->variables());
  }
  llvm::sort(result);
  result.erase(llvm::unique(result), result.end());
  return result;
}

bool Index::uses(unsigned id) const {
  return llvm::any_of(digits, [&](const Term &term) {
    const Digit &digit = term.digit;
    if (digit.isPlain())
      return digit.variable.id == id;
    return digit.nested->uses(id) ||
           (digit.cofactor && digit.cofactor->uses(id));
  });
}

Index Index::select(llvm::function_ref<bool(const Digit &)> keep) const {
  Index result;
  for (const Term &term : digits)
    if (keep(term.digit))
      result.add(term);
  return result;
}

llvm::hash_code spiral::hash_value(const Index &index) {
  llvm::hash_code hash = llvm::hash_value(index.offset());
  for (const auto &[digit, stride] : index.terms())
    hash = llvm::hash_combine(hash, sortKey(digit), stride);
  return hash;
}

//===----------------------------------------------------------------------===//
// Division
//===----------------------------------------------------------------------===//

/// Writes x = divisor·high + low, where the least value of `low` lies in
/// [0, divisor). With `cutDigits`, a digit that straddles the divisor is split.
static std::pair<Index, Index> separate(const Index &x, int64_t divisor,
                                        bool cutDigits) {
  Index high, low = x.offset();
  for (const auto &[digit, stride] : x.terms()) {
    if (stride % divisor == 0) {
      high = high + Index(digit) * (stride / divisor);
      continue;
    }
    int64_t radix = divisor / std::abs(stride);
    if (cutDigits && divisor % stride == 0 && radix < digit.extent) {
      if (auto parts = splitDigit(digit, radix)) {
        high = high + Index(parts->first) * (stride > 0 ? 1 : -1);
        low = low + Index(parts->second) * stride;
        continue;
      }
    }
    low = low + Index(digit) * stride;
  }
  int64_t whole = divideFloorSigned(low.lowerBound(), divisor);
  return {high + whole, low - whole * divisor};
}

/// Quotient and remainder, if no carry can cross from one to the other.
std::optional<std::pair<Index, Index>>
Index::divideExactly(int64_t divisor) const {
  auto parts = separate(*this, divisor, /*cutDigits=*/true);
  if (parts.second.upperBound() >= divisor)
    return std::nullopt;
  return parts;
}

std::pair<Index, Index> Index::divide(int64_t divisor) const {
  assert(divisor > 0 && "divisors are positive");
  if (auto exact = divideExactly(divisor))
    return *exact;

  // Keep low digits out of the nested source where a factor g of the divisor
  // sets them apart: (g·y + z) floordiv d = y floordiv (d/g), for z < g.
  auto [high, low] = separate(*this, divisor, /*cutDigits=*/false);
  for (const Term &term : low.terms()) {
    int64_t g = std::gcd(term.stride, divisor);
    auto parts = g > 1 ? low.divideExactly(g) : std::nullopt;
    if (!parts)
      continue;
    auto [quotient, remainder] = parts->first.divide(divisor / g);
    return {high + quotient, remainder * g + parts->second};
  }
  return {high + digitOfSum(low, divisor, low.upperBound() / divisor + 1),
          digitOfSum(low, 1, divisor)};
}

//===----------------------------------------------------------------------===//
// Composition and evaluation
//===----------------------------------------------------------------------===//

Index Index::compose(llvm::function_ref<Index(Variable)> replacement,
                     bool extrapolates) const {
  Index result = constantTerm;
  for (const auto &[digit, stride] : digits) {
    // Tables and products have no values beyond their ranges.
    Index source = digit.isPlain()
                       ? replacement(digit.variable)
                       : digit.nested->compose(replacement,
                                               extrapolates && digit.isOfSum());
    if (!digit.table.empty())
      source = lookup(digit.table, source);
    if (digit.cofactor)
      source = product(source, digit.cofactor->substitute(replacement));
    Index value = source / digit.divisor;
    if (extrapolates ? digit.wraps() : digit.extent != Digit::unbounded)
      value = value % digit.extent;
    result = result + value * stride;
  }
  return result;
}

Index Index::substitute(llvm::function_ref<Index(Variable)> replacement) const {
  return compose(replacement, /*extrapolates=*/false);
}

Index Index::extrapolate(
    llvm::function_ref<Index(Variable)> replacement) const {
  return compose(replacement, /*extrapolates=*/true);
}

Index Index::substitute(unsigned id, const Index &replacement) const {
  if (!uses(id))
    return *this;
  return substitute(
      [&](Variable v) { return v.id == id ? replacement : Index(v); });
}

int64_t Index::evaluate(ArrayRef<int64_t> values) const {
  int64_t result = constantTerm;
  for (const auto &[digit, stride] : digits) {
    int64_t source = digit.isPlain() ? values[digit.variable.id]
                                     : digit.nested->evaluate(values);
    if (!digit.table.empty())
      source = digit.table[source];
    if (digit.cofactor)
      source *= digit.cofactor->evaluate(values);
    int64_t value = divideFloorSigned(source, digit.divisor);
    if (digit.extent != Digit::unbounded)
      value = llvm::mod(value, digit.extent);
    result += stride * value;
  }
  return result;
}

std::optional<std::vector<Index>> Index::invert(ArrayRef<Variable> domain,
                                                const Index &image) const {
  if (lowerBound() != 0)
    return std::nullopt;
  // The strides must count in mixed radix, and so must each variable's digits.
  SmallVector<Term> byStride(terms());
  llvm::sort(byStride, [](const Term &a, const Term &b) {
    return std::abs(a.stride) < std::abs(b.stride);
  });
  int64_t weight = 1;
  std::vector<Index> inverse(domain.size()), reassembled(domain.size());
  for (const auto &[digit, stride] : byStride) {
    const auto *variable = llvm::find(domain, digit.variable);
    if (!digit.isPlain() || variable == domain.end() ||
        std::abs(stride) != weight)
      return std::nullopt;
    Index value = image / weight % digit.extent;
    if (stride < 0)
      value = Index(digit.extent - 1) - value;
    size_t k = variable - domain.begin();
    inverse[k] = inverse[k] + value * digit.divisor;
    reassembled[k] = reassembled[k] + Index(digit) * digit.divisor;
    weight *= digit.extent;
  }
  if (weight != countPoints(domain) ||
      !llvm::equal(reassembled, domain,
                   [](const Index &a, Variable b) { return a == Index(b); }))
    return std::nullopt;
  return inverse;
}

//===----------------------------------------------------------------------===//
// Printing
//===----------------------------------------------------------------------===//

static void printDigit(llvm::raw_ostream &os, const Digit &digit,
                       llvm::function_ref<void(Variable)> printVariable) {
  if (digit.isPlain()) {
    printVariable(digit.variable);
  } else {
    if (!digit.table.empty())
      os << digit.table;
    os << (digit.cofactor ? "((" : "(");
    digit.nested->print(os, printVariable);
    if (digit.cofactor) {
      os << ") * (";
      digit.cofactor->print(os, printVariable);
    }
    os << (digit.cofactor ? "))" : ")");
  }
  if (digit.divisor != 1)
    os << " floordiv " << digit.divisor;
  if (digit.wraps())
    os << " mod " << digit.extent;
}

void Index::print(llvm::raw_ostream &os,
                  llvm::function_ref<void(Variable)> printVariable) const {
  SmallVector<Term> byStride(terms());
  llvm::stable_sort(byStride, [](const Term &a, const Term &b) {
    return std::abs(a.stride) > std::abs(b.stride);
  });
  bool first = true;
  auto printSign = [&](int64_t value) {
    if (std::exchange(first, false))
      os << (value < 0 ? "-" : "");
    else
      os << (value < 0 ? " - " : " + ");
  };
  for (const auto &[digit, stride] : byStride) {
    printSign(stride);
    bool bracket = stride != 1 && (digit.divisor != 1 || digit.wraps());
    if (std::abs(stride) != 1)
      os << std::abs(stride) << " * ";
    os << (bracket ? "(" : "");
    printDigit(os, digit, printVariable);
    os << (bracket ? ")" : "");
  }
  if (first || constantTerm != 0) {
    printSign(constantTerm);
    os << std::abs(constantTerm);
  }
}

//===----------------------------------------------------------------------===//
// Domains
//===----------------------------------------------------------------------===//

void spiral::forEachPoint(ArrayRef<Variable> domain,
                          llvm::function_ref<void(ArrayRef<int64_t>)> visit) {
  SmallVector<int64_t> values(
      domain.empty() ? 0 : llvm::max_element(domain)->id + 1);
  for (int64_t remaining = countPoints(domain); remaining; --remaining) {
    visit(values);
    for (auto [id, extent] : llvm::reverse(domain)) {
      if (++values[id] < extent)
        break;
      values[id] = 0;
    }
  }
}

int64_t spiral::countPoints(ArrayRef<Variable> domain) {
  Size count;
  for (Variable variable : domain)
    count = count * variable.extent;
  return count.value();
}

Index spiral::linearize(ArrayRef<Variable> domain) {
  Index rank;
  for (Variable variable : domain)
    rank = rank * variable.extent + variable;
  return rank;
}
