//===- Resources.cpp - What a circuit is made of --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Dialect/RTL/Transforms/Resources.h"

#include "llvm/ADT/TypeSwitch.h"

using namespace spiral;
using namespace spiral::rtl;
using llvm::divideCeil;

std::optional<int64_t> rtl::countLogic(RomOp rom) {
  auto entries = llvm::to_vector(rom.getEntries());
  SmallVector<unsigned> inputs(bitsOf(rom));
  for (size_t bit = 1; bit < entries.size(); bit *= 2) {
    APInt changed(bitsOf(rom), 0);
    for (auto [i, entry] : llvm::enumerate(entries))
      changed |= entry ^ entries[i & ~bit];
    for (auto [output, count] : llvm::enumerate(inputs))
      count += changed[output];
  }
  int64_t luts = 0;
  for (unsigned count : inputs)
    luts += count < 2 ? 0 : divideCeil(uint64_t{1} << count, 64);
  constexpr int64_t worthOfBlock = 128;
  return luts <= worthOfBlock ? std::optional(luts) : std::nullopt;
}

/// A block is 512 × 36, or deeper and narrower.
static int64_t countBlocks(uint64_t depth, uint64_t bits) {
  uint64_t blocks = divideCeil(depth, 512) * divideCeil(bits, 36);
  for (auto [rows, columns] : {std::pair(1024, 18), {2048, 9}, {4096, 4}})
    blocks =
        std::min(blocks, divideCeil(depth, rows) * divideCeil(bits, columns));
  return blocks;
}

static Resources countCell(Operation *op) {
  Resources cell;
  Area &area = cell.estimate;
  TypeSwitch<Operation *>(op)
      .Case<AddOp, SubOp>([&](auto adder) {
        cell.adders = 1;
        area.luts = bitsOf(adder);
      })
      .Case<EqualOp, AboveOp>(
          [&](auto test) { area.luts = divideCeil(bitsOf(test.getLhs()), 6); })
      .Case([&](SelectOp select) {
        area.luts =
            bitsOf(select) * divideCeil(select.getChoices().size() - 1, 3);
      })
      .Case([&](MulOp product) {
        auto [narrow, wide] =
            std::minmax({bitsOf(product.getLhs()), bitsOf(product.getRhs())});
        cell.multipliers = 1;
        area.dsps =
            int64_t{divideCeil(narrow - 1, 17)} * divideCeil(wide - 1, 24);
      })
      .Case(
          [&](RegOp reg) { area.flipFlops = cell.registerBits = bitsOf(reg); })
      .Case([&](RomOp rom) {
        cell.romBits = rom.getEntries().size() * bitsOf(rom);
        if (std::optional<int64_t> luts = countLogic(rom))
          area.luts = *luts;
        else
          area.blockRAMs = countBlocks(rom.getEntries().size(), bitsOf(rom));
      })
      .Case([&](RamOp ram) {
        cell.ramWords = ram.getDepth();
        cell.ramBits = cell.ramWords * bitsOf(ram);
        // Four lookup tables hold 64 × 3 bits, or 32 × 6.
        if (ram.getDepth() > 64)
          area.blockRAMs = countBlocks(ram.getDepth(), bitsOf(ram));
        else
          area = {int64_t{4} *
                      divideCeil(bitsOf(ram), ram.getDepth() > 32 ? 3 : 6),
                  bitsOf(ram)};
      });
  return cell;
}

Resources &Resources::operator+=(const Resources &other) {
  for (auto member :
       {&Resources::adders, &Resources::multipliers, &Resources::registerBits,
        &Resources::romBits, &Resources::ramBits, &Resources::ramWords})
    this->*member += other.*member;
  for (auto member :
       {&Area::luts, &Area::flipFlops, &Area::dsps, &Area::blockRAMs})
    estimate.*member += other.estimate.*member;
  return *this;
}

Resources Resources::count(RTLModuleOp top) {
  DenseMap<StringRef, Resources> totals;
  for (auto module : top->getBlock()->getOps<RTLModuleOp>()) {
    Resources sum;
    for (Operation &op : *module.getBody()) {
      auto instance = dyn_cast<InstanceOp>(op);
      sum += instance ? totals[instance.getCallee()] : countCell(&op);
    }
    totals[module.getName()] = sum;
  }
  return totals[top.getName()];
}
