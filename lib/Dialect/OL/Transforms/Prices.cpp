//===- Prices.cpp - What the parts of a formula cost ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Prices.h"

#include "Dialect/OL/Rules/Repetition.h"

#include <cmath>

using namespace spiral;
using namespace spiral::ol;

/// The smallest level-1 data cache in common use.
constexpr double lineBytes = 64, cacheWays = 8, wayBytes = 4096;

Prices::Prices(ChosenBy metric, OperatorType type, CostModel::Context context)
    : countsFlops(metric == ChosenBy::Flops), context(context),
      size(static_cast<double>(type.getRows().value())),
      parts(type.isComplex() ? 2 : 1), realBytes(type.getRealBits() / 8.0),
      columns(static_cast<double>(type.getInput().reals())) {}

double Prices::copy() const {
  return countsFlops || context.unrolled
             ? 0
             : 4 * size * parts / static_cast<double>(context.lanes);
}

double Prices::pointwise() const {
  return size * (parts == 1 ? 1 : countsFlops ? 6 : 4);
}

double Prices::butterfly() const { return 2 * parts; }

/// Multiplying one element by a constant in straight-line code. With fused
/// multiply-adds, the next addition absorbs one real factor.
double Prices::product(WideComplex factor) const {
  long double re = std::abs(factor.real()), im = std::abs(factor.imag());
  if (re == 0 || im == 0)
    return re + im == 1 || re + im == 0 || !countsFlops ? 0 : parts;
  if (!countsFlops)
    return 2;
  return std::abs(re - im) < 1e-18 ? 4 : 6;
}

double Prices::matrix(MatrixOp op) const {
  double sum = -size * parts;
  for (const Constant &entry : op.getEntries().getValues())
    if (entry != 0)
      sum += parts + product(entry.value());
  return std::max(sum, 0.0);
}

double Prices::diagonal(const Table &table, SmallVector<int64_t> point) const {
  if (!context.unrolled || table.array) {
    // Two products and two multiply-adds for each element.
    return size * (countsFlops ? 6 : 4 / static_cast<double>(context.lanes));
  }
  double sum = 0;
  for (int64_t &i = point[positionId]; static_cast<double>(i) < size; ++i)
    sum += product(table.evaluate(point));
  return sum;
}

// These two follow from an H100's rates: in the time that a byte takes to come
// from device memory and to return, it issues 20 instructions, or passes the
// byte 9 times through shared memory and back.
double Prices::launch() const {
  if (countsFlops || !context.onGPU)
    return 0;
  // The larger a block, the fewer overlap their loads with its arithmetic.
  double bytes = size * parts * realBytes;
  double columns = std::min(static_cast<double>(context.stride),
                            lineBytes / (parts * realBytes));
  return 20 * bytes * (1 + std::pow(bytes * columns / (160 << 10), 2));
}

double Prices::threadKernel(double arithmetic, int64_t copies) const {
  constexpr double addressing = 10;
  double words = size * parts * realBytes / 4 * static_cast<double>(copies);
  // From 32 registers of data, fewer threads fit; from 64, they may spill.
  double crowding = 2 * std::log2(std::max(words / 32, 1.0)) +
                    40 * std::log2(std::max(words / 64, 1.0));
  return arithmetic + addressing + (8 + crowding) * words;
}

// The weights were fitted to timings of all good factorisations of 2^7 to 2^16
// points, with vectors of 128, 256 and 512 bits.
double Prices::kernel(double arithmetic, int64_t copies) const {
  if (countsFlops || context.unrolled)
    return arithmetic;
  if (context.onGPU)
    return threadKernel(arithmetic, copies);
  auto lanes = static_cast<double>(context.lanes);
  double vectors = size * parts * static_cast<double>(copies),
         lines = vectors * lanes * realBytes / lineBytes;
  constexpr double loopOverhead = 4;
  // A filter has far more loads than stores.
  double instructions =
      arithmetic + std::max(vectors, columns / 2) + loopOverhead;

  // Each doubling past the register file spills most values once more.
  double registers = lanes * realBytes >= 64 ? 32 : 16;
  // Pairs need half the registers, which is of no help to a far larger kernel.
  double live = (context.pairs || context.isInterleaved) && size <= 32
                    ? vectors / parts
                    : vectors;
  if (live >= registers)
    instructions += vectors * (0.5 + 7 * std::log2(live / registers));

  double strideBytes = static_cast<double>(context.stride) * parts * realBytes;
  double spanBytes = size * strideBytes;
  if (spanBytes > cacheWays * wayBytes)
    instructions += 2 * lines;
  // In place, lines of one cache set evict each other between load and store.
  if (!context.isFirst && size > cacheWays &&
      std::fmod(strideBytes, wayBytes) == 0)
    instructions += 5 * lines * std::log2(size / cacheWays);
  // Each lane of a first pass stores one run, far from the others.
  if (context.isFirst && spanBytes >= 4 * cacheWays * wayBytes)
    instructions += 16 * lanes;
  return instructions / lanes;
}

double Prices::shared(double work, int64_t tasks, int64_t threads) const {
  if (countsFlops || context.unrolled)
    return work;
  // Most lines come from another core, and all threads then wait at a barrier.
  auto lanes = static_cast<double>(context.lanes);
  double traffic = 30 * size * parts * realBytes / lineBytes,
         barrier = 2000 / lanes;
  return (work + traffic) * getImbalance(tasks, threads) /
             static_cast<double>(threads) +
         barrier;
}

double Prices::scatteredAccess() const {
  if (countsFlops || context.unrolled)
    return 0;
  return 3 * size / static_cast<double>(context.lanes);
}

/// Also stands for the shuffles that split and interleave complex numbers.
double Prices::transposition(int64_t lanes) const {
  auto nu = static_cast<double>(lanes);
  return countsFlops ? 0 : size * parts * (std::log2(nu) + 2) / nu;
}

double Prices::masking(int64_t count, int64_t lanes) const {
  // Besides the idle lanes, such vectors straddle cache lines. Below 512 bits,
  // the last is also stored in pieces.
  double awkwardness = static_cast<double>(lanes) * realBytes >= 64 ? 1.2 : 1.4;
  if (context.isInterleaved)
    lanes = std::max<int64_t>(lanes / 2, 1);
  return count % lanes == 0
             ? 1
             : awkwardness * static_cast<double>(llvm::alignTo(count, lanes)) /
                   static_cast<double>(count);
}
