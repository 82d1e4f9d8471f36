//===- Blocks.cpp - Transforms and building blocks by name ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Blocks.h"
#include "Filters.h"

#include "Dialect/OL/IR/Trigonometry.h"

#include "Numbers.h"

using namespace spiral;
using namespace spiral::ol;
using namespace spiral::spl;

using Result = FailureOr<Operator>;

Operator spl::withEntries(Formula formula, Size columns, Size rows,
                          bool isComplex) {
  Operator result{std::move(formula), columns, rows};
  result.close(isComplex ? Elements::Complex : Elements::Open);
  return result;
}

static bool mayBeComplex(const Node &node) {
  return !node.number.isReal() || node.name.equals_insensitive("i") ||
         node.name.equals_insensitive("omega") ||
         llvm::any_of(node.operands, mayBeComplex);
}

FailureOr<EntryMatrix> EntryMatrix::translate(const Node &call) {
  FailureOr<Size> rows = evaluateSize(call.operands[0]);
  FailureOr<Size> columns =
      failed(rows) ? rows : evaluateSize(call.operands[1]);
  if (failed(columns))
    return failure();
  const Node &k = call.operands[2], &l = call.operands[3];
  for (const Node *index : {&k, &l})
    if (index->kind != Node::Name || isNumberName(index->name) ||
        (index == &l && l.name.equals_insensitive(k.name)))
      return emitError(index->loc, "expected a new name for the index");
  return EntryMatrix{
      {*columns, *rows,
       mayBeComplex(call.operands[4]) ? Elements::Complex : Elements::Open},
      k.name.lower(),
      l.name.lower(),
      call.operands[4]};
}

FailureOr<Constant> EntryMatrix::at(int64_t k, int64_t l) const {
  FailureOr<Constant> value = evaluateNumber(entry, {{row, k}, {column, l}});
  if (succeeded(value) && !value->isReal() && shape.input == Elements::Open)
    return emitError(entry.loc,
                     "a complex entry must be written with i or omega");
  return value;
}

/// The optional argument k of DFT and T, at `position`.
static FailureOr<int64_t> evaluateRoot(const Node &node, size_t position) {
  return node.operands.size() > position
             ? evaluateInteger(node.operands[position], {})
             : -1;
}

/// The two sizes of L(n, k) and T(n, k), where k divides n.
static FailureOr<std::pair<Size, Size>> evaluateDivisor(const Node &node,
                                                        StringRef role) {
  FailureOr<Size> n = evaluateSize(node.operands[0]);
  FailureOr<Size> k = failed(n) ? n : evaluateSize(node.operands[1]);
  if (failed(k))
    return failure();
  if (!k->divides(*n))
    return emitError(node.operands[1].loc, role)
           << " " << k->value() << " does not divide size " << n->value();
  return std::pair(*n, *k);
}

FailureOr<ArrayRef<Node>> spl::getList(const Node &node) {
  if (node.kind != Node::List || node.operands.empty())
    return emitError(node.loc, "expected a list with at least one entry, such "
                               "as [1, 0]");
  return ArrayRef(node.operands);
}

template <Formula (*make)(Size)>
static Result sized(const Node &node) {
  FailureOr<Size> n = evaluateSize(node.operands[0]);
  if (failed(n))
    return failure();
  return Operator{make(*n), *n, *n};
}

template <Formula (*make)(Size)>
static Result bilinear(const Node &node) {
  Result result = sized<make>(node);
  if (succeeded(result))
    result->inputs = 2;
  return result;
}

static Result dft(const Node &node) {
  FailureOr<Size> n = evaluateSize(node.operands[0]);
  if (failed(n))
    return failure();
  FailureOr<int64_t> root = evaluateRoot(node, 1);
  if (failed(root))
    return failure();
  return withEntries(DFT(*n, *root), *n, *n, true);
}

/// The diagonal of the powers of ω(2n, root), which turns a convolution modulo
/// t^n + 1 into one modulo t^n - 1.
static Formula twist(Size n, int64_t root) {
  return diagonal(n, [=](const Index &i, IndexScope &) {
    return Table::powers((n * 2).value(), root, i);
  });
}

template <int64_t root, bool isNegacyclic>
static Result ntt(const Node &node) {
  FailureOr<Size> n = evaluateSize(node.operands[0]);
  if (failed(n))
    return failure();
  Formula transform = DFT(*n, root);
  if (isNegacyclic)
    transform =
        root > 0 ? transform * twist(*n, root) : twist(*n, root) * transform;
  return withEntries(transform, *n, *n, true);
}

static Result negacyclicConv(const Node &node) {
  Result result = bilinear<conv>(node);
  if (failed(result))
    return failure();
  Size n = result->rows;
  result->formula = Formula([n](const Formula::Site &site) {
    if (OperatorType::get(site.element, n, n).hasRoots(2 * n.value()))
      return (twist(n, -1) * conv(n) * onBoth(twist(n, 1))).build(site);
    // The whole product, of which t^n = -1 takes the upper half from the lower.
    return (tensor(matrixOf(2, {1, -1}), I(n)) * conv(n * 2) *
            onBoth(resize(n, n * 2)))
        .build(site);
  });
  result->close(Elements::Complex);
  return result;
}

/// A list of sizes, or without `isList` a single one.
static FailureOr<SmallVector<int64_t>> evaluateSizes(const Node &node,
                                                     bool isList) {
  FailureOr<ArrayRef<Node>> dimensions =
      isList ? getList(node) : ArrayRef(node);
  if (failed(dimensions))
    return failure();
  SmallVector<int64_t> sizes;
  for (const Node &dimension : *dimensions) {
    FailureOr<Size> size = evaluateSize(dimension);
    if (failed(size))
      return failure();
    sizes.push_back(size->value());
  }
  return sizes;
}

static Result mddft(const Node &node) {
  auto sizes = evaluateSizes(node.operands[0], /*isList=*/true);
  if (failed(sizes))
    return failure();
  FailureOr<int64_t> root = evaluateRoot(node, 1);
  if (failed(root))
    return failure();
  // The caller refuses a total that is too large.
  Size total = llvm::product_of(*sizes, Size());
  return withEntries(MDDFT(*sizes, *root), total, total, true);
}

template <bool isInverse, bool hasList>
static Result realDFT(const Node &node) {
  auto sizes = evaluateSizes(node.operands[0], hasList);
  if (failed(sizes))
    return failure();
  Size reals = llvm::product_of(*sizes, Size()),
       half = halfSpectrumSize(*sizes);
  if (isInverse)
    return Operator{IPRDFT(*sizes), half, reals, Elements::Complex,
                    Elements::Real};
  return Operator{PRDFT(*sizes), reals, half, Elements::Real,
                  Elements::Complex};
}

static Result trigonometric(const Node &node) {
  FailureOr<Size> n = evaluateSize(node.operands[0]);
  if (failed(n))
    return failure();
  TrigKind kind = *symbolizeTrigKind(node.name.lower());
  auto [columns, rows] = getTrigShape(kind, *n);
  return Operator{trig(kind, *n), columns, rows};
}

template <bool pads>
static Result resized(const Node &node) {
  FailureOr<Size> n = evaluateSize(node.operands[0]);
  FailureOr<Size> m = failed(n) ? n : evaluateSize(node.operands[1]);
  if (failed(m))
    return failure();
  if (pads ? *m < *n : *m > *n)
    return emitError(node.operands[1].loc,
                     pads ? "cannot pad " : "cannot truncate ")
           << n->value() << " elements to " << m->value();
  return Operator{resize(*n, *m), *n, *m};
}

static Result butterfly(const Node &node) {
  FailureOr<Size> n = evaluateSize(node.operands[0]);
  if (failed(n))
    return failure();
  if (*n != 2)
    return emitError(node.operands[0].loc, "F has size 2 only; write DFT(")
           << n->value() << ")";
  return Operator{F2(), 2, 2};
}

static Result stride(const Node &node) {
  auto sizes = evaluateDivisor(node, "stride");
  if (failed(sizes))
    return failure();
  auto [n, k] = *sizes;
  return Operator{L(n, k), n, n};
}

static Result twiddle(const Node &node) {
  auto sizes = evaluateDivisor(node, "block");
  if (failed(sizes))
    return failure();
  FailureOr<int64_t> root = evaluateRoot(node, 2);
  if (failed(root))
    return failure();
  auto [n, m] = *sizes;
  return withEntries(T(n, m, *root), n, n, true);
}

static Result mat(const Node &node) {
  FailureOr<ArrayRef<Node>> rows = getList(node.operands[0]);
  if (failed(rows))
    return failure();
  int64_t columns = std::ssize(rows->front().operands);
  std::vector<Constant> values;
  for (const Node &row : *rows) {
    FailureOr<ArrayRef<Node>> entries = getList(row);
    if (failed(entries))
      return failure();
    if (std::ssize(*entries) != columns)
      return emitError(row.loc, "this row has ")
             << entries->size() << " entries, but the first has " << columns;
    for (const Node &entry : *entries) {
      FailureOr<Constant> value = evaluateNumber(entry, {});
      if (failed(value))
        return failure();
      values.push_back(*value);
    }
  }
  auto at = [&](int64_t r, int64_t c) { return values[r * columns + c]; };
  return withEntries(matrix(std::ssize(*rows), columns, at), columns,
                     std::ssize(*rows),
                     !llvm::all_of(values, std::mem_fn(&Constant::isReal)));
}

/// Entries(rows, columns, k, l, entry)
static Result entries(const Node &node) {
  FailureOr<EntryMatrix> given = EntryMatrix::translate(node);
  if (failed(given))
    return failure();
  auto [columns, rows, input, output] = given->shape;
  if (!given->isListable())
    return emitError(node.loc, "a matrix has at most ")
           << MatrixOp::maxColumns << " columns and 2^20 entries";
  bool isValid = true;
  Formula listed = matrix(rows, columns, [&](int64_t k, int64_t l) {
    FailureOr<Constant> entry =
        isValid ? given->at(k, l) : FailureOr<Constant>();
    isValid = succeeded(entry);
    return entry.value_or(0);
  });
  if (!isValid)
    return failure();
  return withEntries(listed, columns, rows, input == Elements::Complex);
}

static Result perm(const Node &node) {
  FailureOr<ArrayRef<Node>> entries = getList(node.operands[0]);
  if (failed(entries))
    return failure();
  SmallVector<int64_t> sources;
  for (const Node &entry : *entries) {
    FailureOr<int64_t> source = evaluateInteger(entry, {});
    if (failed(source))
      return failure();
    sources.push_back(*source);
  }
  return Operator{permutation(sources), std::ssize(sources),
                  std::ssize(sources)};
}

ArrayRef<BlockForm> spl::getBlockForms() {
  static constexpr BlockForm forms[] = {
      {"DFT", "DFT(n) or DFT(n, k)", 1, 2, dft},
      {"MDDFT", "MDDFT([n, ...]) or MDDFT([n, ...], k)", 1, 2, mddft},
      {"PRDFT", "PRDFT(n)", 1, 1, realDFT<false, false>},
      {"IPRDFT", "IPRDFT(n)", 1, 1, realDFT<true, false>},
      {"MDPRDFT", "MDPRDFT([n, ...])", 1, 1, realDFT<false, true>},
      {"IMDPRDFT", "IMDPRDFT([n, ...])", 1, 1, realDFT<true, true>},
#define TRIG(name) {name, name "(n)", 1, 1, trigonometric}
      TRIG("RDFT"),
      TRIG("DHT"),
      TRIG("WHT"),
      TRIG("MDCT"),
      TRIG("IMDCT"),
      TRIG("DCT1"),
      TRIG("DCT2"),
      TRIG("DCT3"),
      TRIG("DCT4"),
      TRIG("DCT5"),
      TRIG("DCT6"),
      TRIG("DCT7"),
      TRIG("DCT8"),
      TRIG("DST1"),
      TRIG("DST2"),
      TRIG("DST3"),
      TRIG("DST4"),
      TRIG("DST5"),
      TRIG("DST6"),
      TRIG("DST7"),
      TRIG("DST8"),
#undef TRIG
      {"Conv", "Conv(n)", 1, 1, bilinear<conv>},
      {"NTT", "NTT(n)", 1, 1, ntt<1, false>},
      {"INTT", "INTT(n)", 1, 1, ntt<-1, false>},
      {"NegacyclicNTT", "NegacyclicNTT(n)", 1, 1, ntt<1, true>},
      {"NegacyclicINTT", "NegacyclicINTT(n)", 1, 1, ntt<-1, true>},
      {"NegacyclicConv", "NegacyclicConv(n)", 1, 1, negacyclicConv},
      {"Filt", "Filt(n, [taps])", 2, 2, translateFilt},
      {"Toeplitz", "Toeplitz([...])", 1, 1, translateToeplitz},
      {"Circulant", "Circulant([...])", 1, 1, translateCirculant},
      {"DWT", "DWT(n, levels, wavelet) or DWT(n, levels, [low], [high])", 3, 4,
       translateDWT},
      {"IDWT", "IDWT(n, levels, wavelet) or IDWT(n, levels, [low], [high])", 3,
       4, translateIDWT},
      {"Pad", "Pad(n, m)", 2, 2, resized<true>},
      {"Truncate", "Truncate(n, m)", 2, 2, resized<false>},
      {"I", "I(n)", 1, 1, sized<I>},
      {"J", "J(n)", 1, 1, sized<J>},
      {"F", "F(2)", 1, 1, butterfly},
      {"L", "L(n, k)", 2, 2, stride},
      {"T", "T(n, m) or T(n, m, k)", 2, 3, twiddle},
      {"Mat", "Mat([[...], ...])", 1, 1, mat},
      {"Entries", "Entries(rows, columns, k, l, entry)", 5, 5, entries},
      {"Perm", "Perm([...])", 1, 1, perm},
      {"Pointwise", "Pointwise(n)", 1, 1, bilinear<pointwise>},
  };
  return forms;
}
