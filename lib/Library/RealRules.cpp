//===- RealRules.cpp - Transforms with real entries, of any size ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Rules.h"

using namespace spiral;
using namespace spiral::library;

using Matrix = std::vector<std::vector<Real>>;

std::optional<Trig> Trig::named(StringRef name) {
  if (name.starts_with("DCT") || name.starts_with("DST"))
    return Trig{name[1] == 'S', name.back() - '0', 1};
  if (!name.starts_with("REDFT") && !name.starts_with("RODFT"))
    return std::nullopt;
  // The digits say whether the inputs and the outputs lie between grid points.
  return Trig{name[1] == 'O', 1 + (name[5] - '0') + 2 * (name[6] - '0'), 2};
}

//===----------------------------------------------------------------------===//
// From half a spectrum X to n reals, and back
//===----------------------------------------------------------------------===//

namespace {
/// X[l] stands for the reals l and n - l, by way of `pair`, and X[0] and X[n/2]
/// for one each. With `turns`, X[l] is turned by l quarters of its frequency.
struct Unfolding {
  Matrix pair;
  Real first = 1, middle = 1;
  bool turns = false, isReversed = false;
};
} // namespace

static Family unfold(const Unfolding &how, bool isInverse) {
  auto [i, j, k, m, n] = Symbols();
  Vector x = reals(n), z = complexes(n / 2 + 1);
  auto term = [&](const Polynomial &count, const Polynomial &entry,
                  const Polynomial &place, const Family &a) {
    Elements real = x[how.isReversed ? x.size - 1 - place : place];
    return isInverse ? forEach(count, z[entry], a, real)
                     : forEach(count, real, a, z[entry]);
  };
  auto single = [&](const Real &c) {
    return isInverse ? onParts(Ends::ToComplex, {{c}, {0}})
                     : onParts(Ends::FromComplex, {{c, 0}});
  };
  Polynomial l = j + 1, pairs = n - n / 2 - 1;
  Family pair =
      onParts(isInverse ? Ends::ToComplex : Ends::FromComplex, how.pair);
  if (how.turns)
    pair = isInverse ? product({roots(1, 4 * n, l, 1), pair})
                     : product({pair, roots(1, 4 * n, l, -1)});
  return add({term(1, 0, 0, single(how.first)),
              term(pairs, l, l + i * (n - 2 * l), pair),
              term(n / 2 - pairs, n / 2, n / 2, single(how.middle))});
}

static Rule bySpectrum(const Matrix &pair, bool isInverse) {
  Polynomial n = Symbols().n;
  Family outer = unfold({pair}, isInverse);
  return {"spectrum", Offer::NoChoice, n,
          isInverse ? product({transform("IPRDFT", n), outer})
                    : product({outer, transform("PRDFT", n)})};
}

/// Type 2 is the turned spectrum of the even inputs followed by the odd ones
/// backwards, and type 3 its transpose. Sines negate those odd ones, and count
/// their frequencies from the end.
static Rule byReordering(Trig trig) {
  auto [i, j, k, m, n] = Symbols();
  bool isInverse = trig.type == 3;
  Vector x = reals(n), v = reals(n);
  auto term = [&](const Polynomial &count, const Polynomial &inX,
                  const Polynomial &inV, const Matrix &a) {
    return isInverse ? forEach(count, x[inX], onParts(Ends::Real, a), v[inV])
                     : forEach(count, v[inV], onParts(Ends::Real, a), x[inX]);
  };
  Family reordering = add({term(n / 2, 2 * j + i, j + i * (n - 1 - 2 * j),
                                {{1, 0}, {0, trig.isSine ? -1 : 1}}),
                           term(n % 2, n - 1, n / 2, {{1}})});
  // IPRDFT counts each pair twice.
  Real w = trig.weight, s = isInverse ? w / 2 : w;
  Family outer = unfold({{{s, 0}, {0, -s}},
                         isInverse ? 1 : w,
                         w * Real::sqrt(2) / 2,
                         /*turns=*/true,
                         trig.isSine},
                        isInverse);
  return {"reordered", Offer::NoChoice, n,
          isInverse ? product({reordering, transform("IPRDFT", n), outer})
                    : product({outer, transform("PRDFT", n), reordering})};
}

//===----------------------------------------------------------------------===//
// Types 1 and 4
//===----------------------------------------------------------------------===//

/// The spectrum of the input continued by its symmetries, to a period of 2m.
static Rule byExtension(Trig trig) {
  auto [i, j, k, m, n] = Symbols();
  int64_t skipped = trig.isSine;
  Vector x = reals(trig.isSine ? m - 1 : m + 1), e = reals(2 * m),
         z = complexes(m + 1);
  Real s = Real(trig.weight) / 2;
  Family axes = trig.isSine
                    ? apply(e[m * i], onParts(Ends::Real, {{0}, {0}}), x[0])
                    : apply(e[m * i], identity(reals(2)), x[m * i]);
  Family mirror = onParts(Ends::Real, {{s}, {trig.isSine ? -s : s}});
  Family part = onParts(Ends::FromComplex, {{1 - skipped, -skipped}});
  return {"extended", Offer::NoChoice, x.size,
          product({forEach(x.size, x[j], part, z[j + skipped]),
                   transform("PRDFT", 2 * m),
                   add({axes, forEach(m - 1, e[j + 1 + i * (2 * m - 2 * j - 2)],
                                      mirror, x[j + 1 - skipped])})})};
}

/// For n = 2m, with z[j] = x[2j] + i·x[n - 1 - 2j] and c = π/n,
///   y[2l] - i·y[n - 1 - 2l] = Σ z[j]·exp(-ic·(2j + 1/2)·(2l + 1/2))
static Rule type4ByHalf(Trig trig) {
  auto [i, j, k, m, n] = Symbols();
  Vector x = reals(2 * m), z = complexes(m);
  Polynomial pair = 2 * j + i * (2 * m - 1 - 4 * j);
  int64_t w = trig.weight, sine = trig.isSine;
  Family before =
      product({roots(1, 16 * m, 4 * j + 1, -1),
               onParts(Ends::ToComplex, {{1 - sine, sine}, {sine, 1 - sine}})});
  Family after =
      product({onParts(Ends::FromComplex, {{w, 0}, {0, sine ? w : -w}}),
               roots(1, 4 * m, j, -1)});
  return {"half", Offer::NoChoice, 2 * m,
          product({forEach(m, x[pair], after, z[j]), transform("DFT", m),
                   forEach(m, z[j], before, x[pair])})};
}

/// For odd n, with v as for type 2 but with the other sign,
///   y[l] = Re Σ v[j]·exp(-iπ·(4j + 1)·(2l + 1) / 4n)
static Rule type4ByWhole(Trig trig) {
  auto [i, j, k, m, n] = Symbols();
  Vector x = reals(2 * m - 1), z = complexes(x.size);
  int64_t w = trig.weight, sine = trig.isSine;
  auto term = [&](const Polynomial &count, const Polynomial &to, int64_t sign,
                  const Polynomial &from) {
    return forEach(count, z[to],
                   product({roots(1, 2 * x.size, to, -1),
                            onParts(Ends::ToComplex, {{sign}, {0}})}),
                   x[from]);
  };
  Family after =
      product({onParts(Ends::FromComplex, {{w * (1 - sine), -w * sine}}),
               roots(1, 8 * x.size, 2 * j + 1, -1)});
  return {
      "whole", Offer::NoChoice, x.size,
      product({forEach(x.size, x[j], after, z[j]), transform("DFT", x.size),
               add({term(m, j, 1, 2 * j),
                    term(m - 1, x.size - 1 - j, sine ? 1 : -1, 2 * j + 1)})})};
}

std::vector<Rule> library::getRealRules(StringRef name) {
  std::optional<Trig> trig = Trig::named(name);
  if (!trig)
    return {bySpectrum(name == "DHT" ? Matrix{{1, -1}, {1, 1}}
                                     : Matrix{{1, 0}, {0, 1}},
                       /*isInverse=*/name == "HC2R")};
  if (trig->type == 4)
    return {type4ByHalf(*trig), type4ByWhole(*trig)};
  return {trig->type == 1 ? byExtension(*trig) : byReordering(*trig)};
}
