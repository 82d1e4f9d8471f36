"""Global and shared memory during one launch: what is allowed there, and what it costs."""

from dataclasses import dataclass

import numpy as np
from ptx import Error

WARP, BANKS_BYTES = 32, 128
SHARED_START = 1024

# Each allocation has a slot of addresses to itself, which is never used again.
SLOT_BITS, SLOT_START = 36, 256

# A stamp tells who made an access: the block, the barriers that it had passed, and the thread.
BLOCK_SHIFT, THREAD_BITS = 32, 11
NOBODY, SEVERAL_THREADS, SEVERAL_BLOCKS = 0, (1 << THREAD_BITS) - 1, -1


def stamp(block, barriers, thread):
    return (block + 1) << BLOCK_SHIFT | barriers << THREAD_BITS | thread


def in_other_block(earlier, stamps):
    return (earlier != NOBODY) & ((earlier ^ stamps) >> BLOCK_SHIFT != 0)


def in_other_thread_since_barrier(earlier, stamps):
    return (earlier != stamps) & ((earlier ^ stamps) >> THREAD_BITS == 0)


@dataclass
class Allocation:
    bytes: np.ndarray
    alignment: int = SLOT_START
    is_table: bool = False


@dataclass
class Access:
    """One load or store, by the lanes that take part. Lane n is in warp n // 32."""

    lanes: np.ndarray
    stamps: np.ndarray
    addresses: np.ndarray
    element: np.dtype
    count: int
    is_noncoherent: bool
    stored: np.ndarray | None

    @property
    def width(self):
        return self.element.itemsize * self.count

    def select(self, chosen):
        stored = None if self.stored is None else self.stored[:, chosen]
        where = self.lanes[chosen], self.stamps[chosen], self.addresses[chosen]
        return Access(*where, self.element, self.count, self.is_noncoherent, stored)

    def forbid(self, faults, reason):
        if faults.any():
            n = faults.nonzero()[-1][0]
            block, thread = (self.stamps[n] >> BLOCK_SHIFT) - 1, self.stamps[n] & SEVERAL_THREADS
            raise Error(f"{reason}: block {block}, thread {thread}, address {self.addresses[n]:#x}")

    def check_place(self, offsets, size, alignment, outside):
        self.forbid((offsets < 0) | (offsets > size - self.width), outside)
        self.forbid((offsets | alignment) & (self.width - 1) != 0, "misaligned access")

    def move(self, data, offsets):
        size = self.element.itemsize
        elements = data[: len(data) // size * size].view(self.element)
        indices = offsets // size + np.arange(self.count)[:, None]
        if self.stored is None:
            return elements[indices]
        elements[indices] = self.stored


class History:
    """Who last wrote and read each cell of a memory. No access is narrower than a cell."""

    def __init__(self, space, size, cell):
        self.space, self.cell = space, cell
        self.writers = np.zeros(size // cell, np.int64)
        self.readers = np.zeros(size // cell, np.int64)
        self.is_noncoherent = np.zeros(size // cell, bool)

    def forbid_race(self, access, earlier, kind):
        race = f"{self.space} {kind} race"
        access.forbid(in_other_block(earlier, access.stamps), f"{race} between blocks")
        access.forbid(in_other_thread_since_barrier(earlier, access.stamps), f"{race} in a block")

    def record(self, access, offsets):
        cells = offsets // self.cell + np.arange(access.width // self.cell)[:, None]
        stamps, writers = access.stamps, self.writers[cells]
        if access.is_noncoherent:
            access.forbid(writers != NOBODY, "ld.global.nc of memory that the launch writes")
            self.is_noncoherent[cells] = True
        elif access.stored is not None:
            access.forbid(self.is_noncoherent[cells], "write to memory read with ld.global.nc")
            self.forbid_race(access, self.readers[cells], "read/write")
            self.forbid_race(access, writers, "write/write")
            # Of the lanes that share a cell, all but one find another's stamp there.
            self.writers[cells] = stamps
            self.forbid_race(access, self.writers[cells], "write/write")
        else:
            if self.space == "shared":
                access.forbid(writers == NOBODY, "read of unwritten shared memory")
            self.forbid_race(access, writers, "write/read")
            earlier = self.readers[cells]
            self.readers[cells] = stamps
            peers = self.readers[cells]
            crowded = in_other_thread_since_barrier(earlier, stamps) | (peers != stamps)
            self.readers[cells[crowded]] |= SEVERAL_THREADS
            spread = in_other_block(earlier, stamps) | in_other_block(peers, stamps)
            self.readers[cells[spread]] = SEVERAL_BLOCKS


def count_distinct(ascending):
    return 1 + int(np.count_nonzero(ascending[1:] != ascending[:-1]))


class GlobalMemory:
    def __init__(self, allocations, cell, counts):
        self.allocations, self.cell, self.counts = allocations, cell, counts
        self.histories = {}

    def perform(self, access):
        self.count(access)
        slots = access.addresses >> SLOT_BITS
        if (slots == slots[0]).all():
            return self.perform_in(int(slots[0]), access)
        loaded = np.empty((access.count, len(slots)), access.element)
        for slot in np.unique(slots):
            part = self.perform_in(int(slot), access.select(slots == slot))
            if access.stored is None:
                loaded[:, slots == slot] = part
        return loaded

    def allocation(self, slot):
        return self.allocations.get(slot) or Allocation(np.empty(0, np.uint8))

    def perform_in(self, slot, access):
        allocation = self.allocation(slot)
        size, offsets = len(allocation.bytes), access.addresses - (slot << SLOT_BITS) - SLOT_START
        access.check_place(offsets, size, allocation.alignment, "access outside any allocation")
        if slot not in self.histories:
            self.histories[slot] = History("global", size, self.cell)
        self.histories[slot].record(access, offsets)
        return access.move(allocation.bytes, offsets)

    def count(self, access):
        is_table = self.allocation(int(access.addresses[0]) >> SLOT_BITS).is_table
        kind = "stores" if access.stored is not None else "table_loads" if is_table else "loads"
        warps = access.lanes // WARP
        addresses = access.addresses[np.lexsort((access.addresses, warps))]
        is_new_warp = warps[1:] != warps[:-1]
        counts = self.counts[kind]
        counts["bytes"] += len(warps) * access.width
        counts["requests"] += count_distinct(warps)
        for name, size in ("sectors", 32), ("lines", 128):
            counts[name] += 1 + int(
                np.count_nonzero(is_new_warp | (np.diff(addresses // size) != 0))
            )


class SharedMemory:
    """That of several blocks, one after the other."""

    def __init__(self, blocks, lanes_per_block, size, alignment, cell, counts):
        self.lanes_per_block, self.size, self.alignment = lanes_per_block, size, alignment
        self.stride = -(-size // BANKS_BYTES) * BANKS_BYTES
        self.bytes = np.empty(blocks * self.stride, np.uint8)
        self.history = History("shared", len(self.bytes), cell)
        self.counts = counts

    def perform(self, access):
        offsets = access.addresses - SHARED_START
        access.check_place(offsets, self.size, self.alignment, "access outside shared memory")
        self.count(access, offsets)
        offsets += access.lanes // self.lanes_per_block * self.stride
        self.history.record(access, offsets)
        return access.move(self.bytes, offsets)

    def count(self, access, offsets):
        # Wide accesses are aligned, so they see fewer and wider banks, with one lane for each.
        width = max(access.width, 4)
        banks = BANKS_BYTES // width
        groups = access.lanes // banks
        words = np.unique(groups << 32 | offsets // width)
        demands = np.bincount(
            (words >> 32) * banks + words % banks, minlength=(groups[-1] + 1) * banks
        )
        self.counts["shared_wavefronts"] += int(demands.reshape(-1, banks).max(axis=1).sum())
        self.counts["ideal_shared_wavefronts"] += count_distinct(groups)
