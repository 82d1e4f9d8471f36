//===- Trigonometry.cpp - The definitions of the real transforms ----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Dialect/OL/IR/Trigonometry.h"

#include "llvm/Support/FormatVariadic.h"

using namespace spiral;
using namespace spiral::ol;
using enum TrigKind;

std::optional<Sinusoid> Sinusoid::of(TrigKind kind, int64_t n) {
  if (kind == MDCT || kind == IMDCT)
    return Sinusoid{2 * n, kind == MDCT ? 1 : n + 1, kind == MDCT ? n + 1 : 1,
                    false};
  if (kind > DST8)
    return std::nullopt;
  // For types 1 to 8: what the period adds to 2n, and the two offsets.
  constexpr int64_t cosines[][3] = {{-2, 0, 0}, {0, 0, 1},  {0, 1, 0},
                                    {0, 1, 1},  {-1, 0, 0}, {-1, 0, 1},
                                    {-1, 1, 0}, {1, 1, 1}};
  constexpr int64_t sines[][3] = {{2, 2, 2}, {0, 2, 1}, {0, 1, 2}, {0, 1, 1},
                                  {1, 2, 2}, {1, 2, 1}, {1, 1, 2}, {-1, 1, 1}};
  bool isSine = kind >= DST1;
  auto [excess, row, column] =
      (isSine ? sines : cosines)[(static_cast<int>(kind) - 1) % 8];
  return Sinusoid{2 * n + excess, row, column, isSine};
}

TrigKind ol::getTransposedKind(TrigKind kind) {
  constexpr std::pair<TrigKind, TrigKind> pairs[] = {
      {DCT2, DCT3}, {DCT6, DCT7},  {DST2, DST3},
      {DST6, DST7}, {MDCT, IMDCT}, {RDFT, IRDFT}};
  for (auto [a, b] : pairs)
    if (kind == a || kind == b)
      return kind == a ? b : a;
  return kind;
}

namespace {
/// The entries of any kind, as gain·cos(π·angle(k, l) / halfTurn).
struct Cosines {
  explicit Cosines(TrigOp op)
      : kind(op.getKind()), n(op.getSize()), wave(Sinusoid::of(kind, n)),
        halfTurn(wave          ? 2 * wave->period
                 : kind == WHT ? 1
                               : 4 * n) {}

  Real at(int64_t angle) const {
    return Real::cosPi(angle, halfTurn) * (kind == DHT ? Real::sqrt(2) : 1);
  }

  int64_t angle(int64_t k, int64_t l) const {
    if (wave)
      return mulMod(2 * k + wave->row, 2 * l + wave->column, 2 * halfTurn) -
             wave->isSine * wave->period;
    if (kind == WHT)
      return llvm::popcount<uint64_t>(k & l);
    // cos x + sin x = √2·cos(x - π/4)    -sin x = cos(x + π/2)
    bool isSine = 2 * (kind == RDFT ? k : l) > n;
    return 8 * mulMod(k, l, n) + (kind == DHT ? -n : 2 * n * isSine);
  }

  TrigKind kind;
  int64_t n;
  std::optional<Sinusoid> wave;
  int64_t halfTurn;
};
} // namespace

Real TrigOp::at(int64_t k, int64_t l) {
  Cosines cosines(*this);
  return cosines.at(cosines.angle(k, l));
}

LogicalResult TrigOp::verify() {
  // The angles are exact fractions of a turn.
  constexpr int64_t largest = int64_t{1} << 29;
  int64_t n = getSize(), least = getKind() == DCT1 ? 2 : 1;
  std::string name = stringifyTrigKind(getKind()).upper();
  if (n < least || n > largest)
    return emitError(name) << " needs a size from " << least << " to 2^29, not "
                           << n;
  if (getKind() != WHT && getType().getModulus())
    return emitError(name) << " has cosines, which residues have not";
  if (getKind() == WHT && !llvm::isPowerOf2_64(n))
    return emitError(name) << " needs a power of two, not " << n;
  auto [columns, rows] = getTrigShape(getKind(), n);
  if (getType() != OperatorType::get(getType().getElementType(), columns, rows))
    return emitOpError("maps ")
           << columns.value() << " -> " << rows.value()
           << " elements of one type, but has type " << getType();
  return success();
}

void TrigOp::define(ArrayRef<int64_t> rows, ArrayRef<Signal> x, Signal &y,
                    Field &field) {
  Cosines cosines(*this);
  int64_t half = cosines.halfTurn;
  std::vector<long double> values(half + 1);
  for (int64_t angle = 0; 2 * angle <= half; ++angle) {
    values[angle] = field.valueOf(cosines.at(angle));
    values[half - angle] = field.negate(values[angle]);
  }
  for (int64_t k : rows) {
    llvm::fill(y.row(k), 0);
    for (int64_t l : llvm::seq(x.front().length())) {
      int64_t angle = std::abs(balancedMod(cosines.angle(k, l), 2 * half));
      y.accumulate(field, k, values[angle], x.front().row(l));
    }
  }
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): the interface says so.
Signals TrigOp::evaluate(Signals x, Evaluation &evaluation) {
  return evaluation.applyDefinition(*this, x);
}

std::string TrigOp::describe() {
  if (getKind() == IRDFT)
    return llvm::formatv("Transpose(RDFT({0}))", getSize());
  return llvm::formatv("{0}({1})", stringifyTrigKind(getKind()).upper(),
                       getSize());
}

std::string TrigOp::describeCoverage() {
  return "it needs a DFT whose convolution exceeds the limit of 2^30 elements";
}

double TrigOp::getNominalFlops() {
  auto n = static_cast<double>(getSize());
  return (getKind() == WHT ? 1 : 2.5) * n * std::log2(n) *
         static_cast<double>(getType().getInput().parts());
}
