//===- Stream.cpp - Overlaps memory traffic with arithmetic ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Dialect/OL/IR/IndexScope.h"
#include "Dialect/OL/IR/Layout.h"
#include "Dialect/Sigma/IR/SigmaOps.h"
#include "Dialect/Sigma/Transforms/Passes.h"

namespace spiral::sigma {
#define GEN_PASS_DEF_STREAM
#include "Dialect/Sigma/Transforms/Passes.h.inc"
} // namespace spiral::sigma

using namespace spiral;
using namespace spiral::ol;
using namespace spiral::sigma;

namespace {

/// The reals that one iteration of a buffered loop touches through one address:
/// rows of `length` consecutive ones.
struct Piece {
  /// Where the piece begins, as a function of the loops around it.
  Index origin;
  int64_t length = 1;
  /// The digits that number the rows, the nearest first.
  SmallVector<Index::Term> rows;

  int64_t countLines(int64_t line) const;
  /// The address of line `number`, counted from the origin.
  Index getLine(Index number, int64_t line) const;
  bool fillsLines(int64_t line) const;
};

class Streamer {
public:
  explicit Streamer(LoopOp loop) : loop(loop) {}

  void streamStores(int64_t leastBytes);
  void prefetchLoads(int64_t leastBytes);

private:
  bool isFar(Value array, const Index &address, int64_t leastBytes);
  std::optional<Piece> getPiece(LoopOp level, const Index &address);
  SmallVector<Variable> getDomain(ArrayRef<LoopOp> nest);
  void prefetch(RunOp reader, ArrayRef<LoopOp> nest, const Piece &piece);

  LoopOp loop;
  IndexScope scope;
};

} // namespace

static SmallVector<RunOp> getRuns(LoopOp loop) {
  SmallVector<RunOp> runs;
  loop.walk([&](RunOp run) { runs.push_back(run); });
  return runs;
}

/// The serial loops within `outer` that enclose `run`, outermost first.
static SmallVector<LoopOp> getNest(LoopOp outer, RunOp run) {
  SmallVector<LoopOp> nest;
  for (auto loop = run->getParentOfType<LoopOp>(); loop != outer;
       loop = loop->getParentOfType<LoopOp>())
    if (!loop.isOverLanes())
      nest.insert(nest.begin(), loop);
  return nest;
}

/// The reals in a cache line.
static int64_t getLine(RunOp run) {
  return cacheLineBytes * 8 / typeOf(run.getKernel()).getRealBits();
}

int64_t Piece::countLines(int64_t line) const {
  int64_t lines = llvm::divideCeilSigned(length, line);
  for (const Index::Term &row : rows)
    lines *= row.digit.extent;
  return lines;
}

Index Piece::getLine(Index number, int64_t line) const {
  int64_t inRow = llvm::divideCeilSigned(length, line);
  Index address = number % inRow * line;
  number = number / inRow;
  for (const auto &[digit, stride] : rows) {
    address = address + number % digit.extent * stride;
    number = number / digit.extent;
  }
  return address;
}

bool Piece::fillsLines(int64_t line) const {
  auto isAligned = [&](const Index::Term &term) {
    return term.stride % line == 0;
  };
  return length % line == 0 && origin.offset() % line == 0 &&
         llvm::all_of(origin.terms(), isAligned) &&
         llvm::all_of(rows, isAligned);
}

/// Whether `address` moves with the loop through at least `leastBytes`.
bool Streamer::isFar(Value array, const Index &address, int64_t leastBytes) {
  auto type = cast<MemRefType>(array.getType());
  return getSpan(type).value_or(0) *
                 Port{type.getElementType(), 1}.elementBytes() >=
             leastBytes &&
         address.uses(scope.variable(loop.getVariable()).id);
}

/// The piece of one iteration of `level`, if it is regular.
std::optional<Piece> Streamer::getPiece(LoopOp level, const Index &address) {
  auto isInner = [&](Variable v) {
    return v.id < firstLoopId ||
           level->isProperAncestor(
               scope.loopOf(v).getParentBlock()->getParentOp());
  };
  Index within = address.select([&](const Digit &digit) {
    return llvm::any_of(Index(digit).variables(), isInner);
  });
  SmallVector<Index::Term> terms(within.terms());
  llvm::sort(terms,
             [](const auto &a, const auto &b) { return a.stride < b.stride; });
  Piece piece{address - within};
  for (const Index::Term &term : terms) {
    if (!term.digit.isPlain() || term.stride < 0)
      return std::nullopt;
    if (piece.rows.empty() && term.stride == piece.length)
      piece.length *= term.digit.extent;
    else
      piece.rows.push_back(term);
  }
  return piece;
}

SmallVector<Variable> Streamer::getDomain(ArrayRef<LoopOp> nest) {
  return llvm::map_to_vector(
      nest, [&](LoopOp own) { return scope.variable(own.getVariable()); });
}

// Streaming wins where each line would otherwise be fetched on demand. That
// leaves out what the loop has just loaded, and rows longer than a page, which
// the hardware fetches ahead.
void Streamer::streamStores(int64_t leastBytes) {
  constexpr int64_t linesInPage = 64;
  SmallVector<RunOp> runs = getRuns(loop);
  for (RunOp run : runs) {
    Index address = scope.load(run).front();
    std::optional<Piece> whole = getPiece(loop, address);
    if (!isFar(run.getOutput(), address, leastBytes) || !whole ||
        whole->length > linesInPage * getLine(run) ||
        run.getStoreGuards() != 0 ||
        llvm::is_contained(runs.front().getInputs(), run.getOutput()))
      continue;
    // A line that is left half written is flushed so, at many times the cost.
    SmallVector<LoopOp> nest = getNest(loop, run);
    run.setStream(getPiece(nest.empty() ? loop : nest.back(), address)
                      ->fillsLines(getLine(run)));
  }
}

/// Has the passes in the last loop of `nest` prefetch the `piece` of its next
/// iteration. A burst of prefetches would wait for memory just as the loads do,
/// so they are spread over the passes, first over those that leave memory idle.
void Streamer::prefetch(RunOp reader, ArrayRef<LoopOp> nest,
                        const Piece &piece) {
  LoopOp level = nest.back();
  SmallVector<RunOp> hosts = getRuns(level);
  auto busy = std::ranges::stable_partition(
      hosts, [&](RunOp run) { return run != reader && !run.getStream(); });
  int64_t line = getLine(reader), lines = piece.countLines(line),
          iterations = 0;
  for (RunOp host :
       ArrayRef(hosts).drop_back(busy.size() == hosts.size() ? 0 : busy.size()))
    iterations += countPoints(getDomain(getNest(level, host)));
  constexpr int64_t mostAtOnce = 32;
  int64_t each = std::min<int64_t>(
      llvm::PowerOf2Ceil(llvm::divideCeil(lines, iterations)), mostAtOnce);

  // Count on by one. The outermost variable may leave its range.
  DenseMap<unsigned, Index> advanced;
  Index carry = 1;
  for (LoopOp own : llvm::reverse(nest)) {
    Variable variable = scope.variable(own.getVariable());
    Index sum = carry + variable;
    advanced[variable.id] = own == loop ? sum : sum % variable.extent;
    carry = sum / variable.extent;
  }
  Index next = piece.origin.extrapolate(
      [&](Variable v) { return advanced.lookup_or(v.id, Index(v)); });

  for (int64_t done = 0; RunOp host : hosts) {
    if (done >= lines)
      break;
    SmallVector<Variable> domain = getDomain(getNest(level, host));
    domain.push_back(positionIn(each));
    auto [indices, loops] =
        scope.pack(loop.getContext(),
                   next + piece.getLine(linearize(domain) + done, line));
    auto lanes = host->getParentOfType<LoopOp>();
    OpBuilder builder(lanes.isOverLanes() ? lanes.getOperation() : host);
    PrefetchOp::create(builder, host.getLoc(), each, reader.getInputs().front(),
                       indices, loops);
    done += countPoints(domain);
  }
}

void Streamer::prefetchLoads(int64_t leastBytes) {
  RunOp reader;
  Index address;
  loop.walk([&](RunOp run) {
    SmallVector<Index, 2> indices = scope.load(run);
    const Index &own = run.getAddresses(indices).inputs.front();
    if (!reader && isFar(run.getInputs().front(), own, leastBytes))
      std::tie(reader, address) = std::pair(run, own);
  });
  if (!reader)
    return;
  SmallVector<LoopOp> nest = getNest(loop, reader);
  nest.insert(nest.begin(), loop);
  // The outermost loop with a piece that stays in cache, as long as it has
  // other passes for the prefetches to hide behind.
  constexpr int64_t mostLines = 1024;
  int64_t line = getLine(reader);
  std::optional<Piece> piece = getPiece(loop, address);
  size_t depth = 1;
  for (; piece && piece->countLines(line) > mostLines && depth < nest.size() &&
         getRuns(nest[depth]).size() > 1;
       ++depth)
    piece = getPiece(nest[depth], address);
  if (piece && 2 * piece->length >= line)
    prefetch(reader, ArrayRef(nest).take_front(depth), *piece);
}

namespace {

struct StreamPass : sigma::impl::StreamBase<StreamPass> {
  using Base::Base;

  void runOnOperation() override {
    getOperation()->walk<WalkOrder::PreOrder>([&](LoopOp loop) {
      if (!loop.getBuffered())
        return WalkResult::advance();
      auto settings = SettingsAttr::lookup(loop);
      Streamer streamer(loop);
      streamer.streamStores(
          settings.getStreamedBytes().value_or(streamedBytes));
      streamer.prefetchLoads(
          settings.getPrefetchedBytes().value_or(prefetchedBytes));
      // Once is enough.
      loop.setBuffered(false);
      return WalkResult::skip();
    });
  }
};

} // namespace
