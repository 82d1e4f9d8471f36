//===- Access.cpp - Padding accesses to whole vectors ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Access.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"

using namespace spiral;

/// Vectors whose addresses follow each other, in every lane.
using Run = SmallVector<size_t>;

static SmallVector<Run> findRuns(ArrayRef<Lanes> vectors) {
  auto order = llvm::to_vector(llvm::seq(vectors.size()));
  llvm::stable_sort(order, [&](size_t a, size_t b) {
    return vectors[a].front() < vectors[b].front();
  });
  SmallVector<Run> runs;
  for (size_t next : order) {
    if (runs.empty() ||
        !llvm::equal(vectors[runs.back().back()], vectors[next],
                     [](Address a, Address b) { return a + 1 == b; }))
      runs.emplace_back();
    runs.back().push_back(next);
  }
  return runs;
}

bool spiral::isConsecutive(const Lanes &lanes) {
  return llvm::all_of(llvm::seq(std::ssize(lanes)),
                      [&](int64_t l) { return lanes[l] == lanes.front() + l; });
}

/// The access to `members`, which may have any addresses at all.
static Access withoutPadding(ArrayRef<Lanes> vectors,
                             ArrayRef<size_t> members) {
  Access access{.members = llvm::to_vector(members)};
  for (size_t member : members) {
    access.vectors.push_back(vectors[member]);
    access.requested.insert(vectors[member].begin(), vectors[member].end());
  }
  return access;
}

/// If the lanes of `run` follow each other too, or are all the same, continues
/// them to `width` lanes.
static std::optional<Access> padLanes(ArrayRef<Lanes> vectors, const Run &run,
                                      int64_t width) {
  const Lanes &first = vectors[run.front()];
  int64_t stride = first[1].offset - first[0].offset;
  if ((stride != 0 &&
       (std::abs(stride) != std::ssize(run) || run.size() > 2)) ||
      !llvm::all_of(llvm::seq(std::ssize(first)), [&](int64_t l) {
        return first[l] == first[0] + l * stride;
      }))
    return std::nullopt;
  Access access = withoutPadding(vectors, run);
  for (Lanes &lanes : access.vectors)
    while (std::ssize(lanes) < width)
      lanes.push_back(lanes.back() + stride);
  return access;
}

/// Gives each lane a row with the addresses of `piece`, and pads both the rows
/// and their number.
static Access padRows(ArrayRef<Lanes> vectors, ArrayRef<size_t> piece,
                      int64_t width) {
  const Lanes &first = vectors[piece.front()];
  Access access{.members = llvm::to_vector(piece)};
  for (int64_t column : llvm::seq<int64_t>(llvm::PowerOf2Ceil(piece.size()))) {
    Lanes &lanes = access.vectors.emplace_back();
    for (int64_t row = 0; row < width; ++row) {
      lanes.push_back(first[row % std::ssize(first)] + column);
      lanes.back().row = row;
      if (row < std::ssize(first) && column < std::ssize(piece))
        access.requested.insert(lanes.back());
    }
  }
  return access;
}

SmallVector<Access, 1> spiral::padAccesses(ArrayRef<Lanes> vectors,
                                           int64_t width) {
  SmallVector<Run> runs = findRuns(vectors);
  bool hasAllLanes = std::ssize(vectors.front()) == width;
  // The overlapping windows of a filter form runs, but need no transposition.
  if (hasAllLanes && llvm::all_of(runs, [&](const Run &run) {
        return llvm::isPowerOf2_64(run.size()) || run.size() % width == 0 ||
               isConsecutive(vectors[run.front()]);
      }))
    return {
        withoutPadding(vectors, llvm::to_vector(llvm::seq(vectors.size())))};

  SmallVector<Access, 1> accesses;
  for (const Run &run : runs) {
    if (std::optional<Access> access = padLanes(vectors, run, width)) {
      accesses.push_back(std::move(*access));
      continue;
    }
    for (size_t start = 0; start < run.size(); start += width)
      accesses.push_back(padRows(
          vectors, ArrayRef(run).drop_front(start).take_front(width), width));
  }
  return accesses;
}
