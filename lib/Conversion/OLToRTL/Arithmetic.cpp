//===- Arithmetic.cpp - Units that compute --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Units.h"

#include "Algebra/NumberTheory.h"

#include <array>
#include <set>

using namespace spiral;
using namespace spiral::fixed;
using namespace spiral::rtl;
using llvm::formatv;

/// The real part of an element, and the imaginary part or zero.
using Parts = std::array<Number, 2>;

/// A word between stages, in the unit of the guard bits.
static Interval getWord(const Datapath &datapath) {
  Wide limit = Wide{1} << (datapath.bits - 1);
  return {-limit, limit - 1, guardBits};
}

static Parts unpack(Circuit &c, const Twine &hint, Value lane, Interval range) {
  unsigned bits = range.getBits();
  Parts x;
  for (unsigned part : llvm::seq(bitsOf(lane) / bits))
    x[part] = {range, c.name(hint + (part ? "_im" : "_re"),
                             c.extract(lane, part * bits, bits))};
  return x;
}

static Value pack(Circuit &c, int64_t parts,
                  function_ref<Number(int64_t part)> get) {
  Value re = get(0).wire;
  return parts == 1 ? re : c.concat({get(1).wire, re});
}

//===----------------------------------------------------------------------===//
// Diagonals
//===----------------------------------------------------------------------===//

/// Whether a product with it is wiring and at most a change of sign.
static bool isFree(Factor factor) {
  return (factor.re == 0 || factor.im == 0) &&
         llvm::popcount<uint64_t>(std::abs(factor.re + factor.im)) <= 1;
}

/// The range of `part` over `factors`, in the largest unit that they share.
static Interval getRange(ArrayRef<Factor> factors, int64_t fraction,
                         function_ref<int64_t(Factor)> part) {
  int zeros = 62;
  int64_t least = 0, most = 0;
  for (Factor factor : factors) {
    zeros = std::min(zeros, llvm::countr_zero<uint64_t>(factor.re | factor.im));
    least = std::min(least, part(factor));
    most = std::max(most, part(factor));
  }
  return {least >> zeros, most >> zeros, zeros - fraction};
}

/// The range of the rounded products of words with any of `factors`.
static Interval getProductRange(ArrayRef<Factor> factors, int64_t fraction,
                                Interval word) {
  Interval gain = getRange(factors, fraction, [](Factor f) {
    return std::abs(f.re) + std::abs(f.im);
  });
  int64_t exact = word.exponent + gain.exponent;
  int64_t exponent = std::clamp<int64_t>(exact, 0, word.exponent);
  Wide most =
      std::max<Wide>(roundShift(-word.least * gain.most, exponent - exact), 1);
  return {-most, most, exponent};
}

/// (a + bi)(c + di) = c(a + b) - b(c + d) + (c(a + b) + a(d - c))·i
/// It is exact, and suits DSP blocks, which have an adder before each product.
static Parts multiply(Numbers &z, const Parts &x, const Parts &w,
                      function_ref<Number(Number, int64_t sign)> narrow) {
  const auto &[a, b] = x;
  const auto &[c, d] = w;
  Number ac, bd, ad, bc;
  if (!c.wire || !d.wire) {
    ac = z.multiply(a, c);
    bd = z.multiply(b, d);
    ad = z.multiply(a, d);
    bc = z.multiply(b, c);
  } else {
    ac = bc = z.multiply(z.add(a, b), c);
    bd = z.multiply(b, narrow(z.add(d, c), 1));
    ad = z.multiply(a, narrow(z.subtract(d, c), -1));
  }
  Number re = z.round(z.subtract(ac, bd), 0);
  return {re, z.round(z.add(ad, bc), 0)};
}

static Value multiplyByConstant(Circuit &c, Value lane, Interval word,
                                Factor factor, int64_t fraction,
                                Interval product) {
  Numbers z(c);
  Number re = z.constant(factor.re, -fraction),
         im = z.constant(factor.im, -fraction);
  Parts y = multiply(z, unpack(c, "x", lane, word), {re, im},
                     [](Number sum, int64_t) { return sum; });
  return pack(c, bitsOf(lane) / word.getBits(),
              [&](int64_t part) { return z.cast(y[part], product); });
}

static Value multiplyByROM(Circuit &c, Value lane, Interval word, Value index,
                           ArrayRef<Factor> factors, int64_t fraction,
                           Interval product) {
  Interval re = getRange(factors, fraction, [](Factor f) { return f.re; });
  Interval im = getRange(factors, fraction, [](Factor f) { return f.im; });
  auto bitsFor = [](Interval range) {
    return range.least == range.most ? 0 : range.getBits();
  };
  auto encode = [&](int64_t value, Interval range) {
    return APInt(bitsFor(range), value >> (range.exponent + fraction),
                 /*isSigned=*/true);
  };
  Value entry =
      c.lookup("factor", index, llvm::map_to_vector(factors, [&](Factor f) {
                 return encode(f.im, im).concat(encode(f.re, re));
               }));
  Parts w;
  if (bitsFor(re))
    w[0] = {re, c.name("factor_re", c.extract(entry, 0, bitsFor(re)))};
  if (bitsFor(im))
    w[1] = {im,
            c.name("factor_im", c.extract(entry, bitsFor(re), bitsFor(im)))};

  Numbers z(c);
  // On the unit circle d ± c needs no more bits than either.
  Parts y =
      multiply(z, unpack(c, "x", lane, word), w, [&](Number sum, int64_t sign) {
        Interval range = getRange(factors, fraction,
                                  [&](Factor f) { return f.im + sign * f.re; });
        return bitsFor(range) ? z.cast(sum, range) : Number();
      });
  return pack(c, bitsOf(lane) / word.getBits(),
              [&](int64_t part) { return z.cast(y[part], product); });
}

RTLModuleOp Units::multiplier(const std::vector<Factor> &factors,
                              int64_t fraction, Interval product) {
  RTLModuleOp &known = multipliers[{factors, fraction, product}];
  if (known)
    return known;
  Interval word = getWord(datapath);
  Circuit c(loc);
  c.input("enable", 1);
  Value lane = c.input("x", datapath.parts * datapath.bits);
  Value index = factors.size() > 1
                    ? c.input("phase", bitsToNumber(std::ssize(factors)))
                    : Value();
  auto distinct = llvm::to_vector(std::set(factors.begin(), factors.end()));
  if (distinct.size() == 1 ||
      (distinct.size() <= 4 && llvm::all_of(distinct, isFree))) {
    auto products = llvm::map_to_vector(distinct, [&](Factor factor) {
      return multiplyByConstant(c, lane, word, factor, fraction, product);
    });
    auto numbers = llvm::map_to_vector(factors, [&](Factor factor) -> int64_t {
      return llvm::find(distinct, factor) - distinct.begin();
    });
    c.output("y",
             c.select(c.lookup("turn", index, numbers, std::ssize(distinct)),
                      products));
  } else {
    c.output("y",
             multiplyByROM(c, lane, word, index, factors, fraction, product));
  }
  std::string purpose =
      index ? formatv("Multiplies by one of {0} factors, in turn.",
                      factors.size())
                  .str()
            : formatv("Multiplies by ({0}, {1}) / 2^{2}.", factors[0].re,
                      factors[0].im, fraction)
                  .str();
  return known = finish(c, "multiply", purpose);
}

RTLModuleOp Units::counter(int64_t period) {
  RTLModuleOp &known = counters[period];
  if (known)
    return known;
  Circuit c(loc);
  Value enable = c.input("enable", 1);
  c.output("phase",
           c.count("beats", period, c.both(enable, c.input("valid", 1))));
  return known = finish(c, "count",
                        formatv("Counts valid beats modulo {0}.", period), 0);
}

/// Applies the factors of `stage` to `beat`, and returns the range of its
/// parts.
Interval Units::multiplyLanes(Circuit &c, Value enable, const Stage &stage,
                              Beat &beat) {
  ArrayRef<Factor> factors = stage.factors;
  Interval word = getWord(datapath);
  if (factors.empty())
    return word;
  Interval product = getProductRange(factors, stage.fraction, word);
  int64_t period =
      *llvm::find_if(divisors(std::ssize(factors) / width), [&](int64_t beats) {
        return factors.drop_front(beats * width) ==
               factors.drop_back(beats * width);
      });
  Value phase =
      period > 1
          ? c.instance(counter(period), {enable, beat.valid}, "count").front()
          : Value();
  for (auto [l, lane] : llvm::enumerate(beat.lanes)) {
    std::vector<Factor> column;
    for (int64_t t : llvm::seq(period))
      column.push_back(factors[t * width + l]);
    SmallVector<Value> inputs = {enable, lane};
    if (llvm::all_equal(column))
      column.resize(1);
    else
      inputs.push_back(phase);
    lane = column.size() == 1 && isFree(column[0])
               ? multiplyByConstant(c, lane, word, column[0], stage.fraction,
                                    product)
               : c.instance(multiplier(column, stage.fraction, product), inputs,
                            "multiply" + Twine(l))
                     .front();
  }
  return product;
}

//===----------------------------------------------------------------------===//
// Kernels
//===----------------------------------------------------------------------===//

/// Of several `shifts`, its last input chooses one.
RTLModuleOp Units::kernel(const Kernel &code, ArrayRef<int64_t> shifts,
                          Interval input) {
  RTLModuleOp &known = kernels[{code, shifts, input}];
  if (known)
    return known;
  Circuit c(loc);
  Numbers z(c);
  c.input("enable", 1);
  int64_t parts = datapath.parts;
  SmallVector<Number> values;
  for (int64_t i : llvm::seq(code.size)) {
    Parts x = unpack(c, "x" + Twine(i),
                     c.input("x" + Twine(i), parts * input.getBits()), input);
    llvm::append_range(values, ArrayRef(x).take_front(parts));
  }
  auto at = [&](int64_t number) {
    return number == Kernel::zero ? Number() : values[number];
  };
  for (const Kernel::Step &step : code.steps)
    values.push_back(
        step.kind == Kernel::Step::Add ? z.add(at(step.a), at(step.b))
        : step.kind == Kernel::Step::Subtract
            ? z.subtract(at(step.a), at(step.b))
            : z.round(
                  z.multiply(at(step.a), z.constant(step.factor, -step.shift)),
                  0));

  Interval word = getWord(datapath);
  Value choice = shifts.size() > 1
                     ? c.input("shift", bitsToNumber(std::ssize(shifts)))
                     : Value();
  auto scale = [&](const Number &x) {
    return z.select(choice, llvm::map_to_vector(shifts, [&](int64_t shift) {
                      return Number{{x.least, x.most, x.exponent - shift},
                                    x.wire};
                    }));
  };
  for (int64_t i : llvm::seq(code.size))
    c.output(
        "y" + Twine(i), pack(c, parts, [&](int64_t part) {
          return z.saturate(
              z.round(scale(at(code.outputs[i * parts + part])), word.exponent),
              word);
        }));
  return known = finish(
             c, "kernel",
             formatv("A kernel of {0} points, divided by 2^{1:$[ or 2^]}, "
                     "rounded and saturated.",
                     code.size, llvm::iterator_range(shifts)));
}

RTLModuleOp Units::arithmetic(const Stage &stage, ArrayRef<int64_t> shifts) {
  RTLModuleOp &known =
      stages[{stage.factors, stage.fraction, stage.kernel, shifts}];
  if (known)
    return known;
  Circuit c(loc);
  Value enable = c.input("enable", 1);
  unsigned bits = datapath.parts * datapath.bits;
  Beat beat = Beat::input(c, width, bits);
  Interval input = multiplyLanes(c, enable, stage, beat);

  // As few kernels side by side as keep up, and as divide a frame.
  int64_t k = stage.kernel.size;
  int64_t copies =
      *llvm::find_if(divisors(datapath.size / k),
                     [&](int64_t count) { return count * k >= width; });
  if (copies * k != width)
    beat = beat.pass(
        c, gearbox(copies * k, /*widens=*/true, bitsOf(beat.lanes[0])), enable,
        "widen");
  auto distinct = llvm::to_vector(std::set(shifts.begin(), shifts.end()));
  SmallVector<Value, 1> choice;
  if (distinct.size() > 1) {
    SmallVector<int64_t> numbers;
    for (int64_t shift : shifts)
      numbers.append(datapath.size / (copies * k),
                     llvm::find(distinct, shift) - distinct.begin());
    Value phase =
        c.instance(counter(std::ssize(numbers)), {enable, beat.valid}, "laps")
            .front();
    choice = {c.lookup("shift", phase, numbers, std::ssize(distinct))};
  }
  RTLModuleOp unit = kernel(stage.kernel, distinct, input);
  for (int64_t copy : llvm::seq(copies)) {
    MutableArrayRef<Value> lanes =
        MutableArrayRef(beat.lanes).slice(copy * k, k);
    SmallVector<Value> inputs = {enable};
    llvm::append_range(inputs, lanes);
    inputs.append(choice);
    llvm::copy(c.instance(unit, inputs, "kernel" + Twine(copy)), lanes.begin());
  }
  if (copies * k != width)
    beat = beat.pass(c, gearbox(copies * k, /*widens=*/false, bits), enable,
                     "narrow");
  beat.output(c);
  return known = finish(c, "stage",
                        formatv("{0} of {1} points.",
                                stage.factors.empty()
                                    ? "Kernels"
                                    : "A diagonal, and then kernels",
                                k));
}
